"""Assignments, submissions and cases: what a corpus holds beside its known texts."""
