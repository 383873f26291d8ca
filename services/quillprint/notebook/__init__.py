"""Quillprint for notebooks and scripts. `docs/scholars.md` shows it in use."""

from quillprint.notebook.comparing import compare
from quillprint.notebook.local import LocalCorpus, open_corpus
from quillprint.notebook.studies import SkippedFile, contrast, evaluate, explore
from quillprint.notebook.views import save

__all__ = ["LocalCorpus", "SkippedFile", "compare", "contrast", "evaluate", "explore", "open_corpus", "save"]
