"""The classifier's answers as plain values, the reasons for them, and how they show in a notebook."""
