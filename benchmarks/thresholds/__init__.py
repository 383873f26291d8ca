"""Deriving the general weights from corpora of several kinds."""
