"""Corpora as records in Qdrant. `docs/architecture.md` gives the layout and the commit protocol."""
