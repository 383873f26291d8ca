"""Benchmarks on real corpora. `docs/results.md` gives the protocols and the current figures."""
