"""The author whom a text claims: their name in the corpus, and how many words of their own it holds."""

from quillprint.attribution.obstacles import FEWEST_KNOWN_WORDS
from quillprint.classifier.case_texts import words_set_aside
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.side_by_side.samples import MOST_WORDS, sample_of
from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.fitting.known_texts import pools_of
from quillprint.store.snapshot import Snapshot
from quillprint.text.shingles import shingles_of


def claimed_author(snapshot: Snapshot, name: str) -> str:
    """The name as the corpus spells it."""
    return snapshot.authors[snapshot.author_id(name)]


def known_words(view: CorpusView, author: str) -> int:
    """Their words less the passages that the fit leaves out. Counting stops once there are enough to verify a text."""
    snapshot, shared = view.snapshot, view.model.shared_shingles

    def count() -> int:
        documents, own = snapshot.documents_by(author), 0
        if not (len(shared) and (pools := pools_of(documents, DEFAULT_PROFILE))):
            return sum(document.words for document in documents)
        for pool in pools:
            sample = sample_of(view.catalog.packed_texts(snapshot, pool), snapshot.manifest.language, MOST_WORDS)
            aside = words_set_aside(sample.tokens, shingles_of(sample.tokens), shared)
            own += max(sum(document.words for document in pool) - aside, 0)
            if own >= FEWEST_KNOWN_WORDS:
                break
        return own

    return view.recent.of(("known words", view.store.collection, snapshot.known_revision, author), count)
