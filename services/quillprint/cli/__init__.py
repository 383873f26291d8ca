"""The `quillprint` command."""
