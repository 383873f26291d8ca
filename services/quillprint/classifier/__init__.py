"""The classifier service: text in, verdict out."""
