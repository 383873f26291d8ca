"""A corpus as callers see it: its documents, its settings and the roster of its authors."""
