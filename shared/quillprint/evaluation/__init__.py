"""Measuring attribution on texts whose authors are known. `docs/evaluate.md` defines each measure."""
