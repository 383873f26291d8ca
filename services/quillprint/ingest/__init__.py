"""The ingest service: every write."""
