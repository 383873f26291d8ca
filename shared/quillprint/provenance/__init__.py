"""What the names in files' properties show about a class."""
