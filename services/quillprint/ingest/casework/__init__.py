"""The writes to a corpus's assignments, submissions and cases."""
