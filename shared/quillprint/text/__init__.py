"""Reading, normalising and chunking texts."""
