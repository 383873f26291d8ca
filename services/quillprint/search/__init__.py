"""The search service: nearest fragments and author scores."""
