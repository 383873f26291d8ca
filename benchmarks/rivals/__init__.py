"""Other methods, on the same splits as ours, each with the settings that did best on the known works."""
