"""Thai in five folds: both profiles through the command line, then the Thai paper's tables 6 and 7."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from benchmarks.bench import Bench, report, share
from benchmarks.protocols import works
from quillprint.arrays import Floats
from quillprint.attribution.pknn import Vote, vote
from quillprint.corpus.settings import PROFILES, Distance, Overrides, Profile
from quillprint.features.stylothai import GROUPS
from quillprint.model.cutting import cutting_of
from quillprint.model.extraction import file_tokens
from quillprint.similarity.scan import ScanIndex
from quillprint.space.spaces import MeasuredSpace, measure
from quillprint.text.chunking import fragment_bounds

_PAPER = PROFILES["stylothai"]


@dataclass(frozen=True)
class _Text:
    author: int
    fold: int
    measures: Floats


def run(bench: Bench) -> None:
    for profile in ("adaptive", "stylothai"):
        report(f"thai, {profile}, five folds", share(bench.right_in_folds("thai", profile)))
    _tables(bench)


def _tables(bench: Bench) -> None:
    """No option selects feature groups, so these call the library. Each text is measured once."""
    texts = []
    for author, files in enumerate(works(bench.corpora / "thai").values()):
        for number, file in enumerate(files):
            tokens = file_tokens(file.read_bytes(), file.name, "th")
            texts.append(_Text(author, number % 5, measure(tokens, cutting_of(_PAPER).chunks(tokens), _PAPER.features)))
    for groups in (*combinations(GROUPS, 2), tuple(GROUPS)):
        report(f"thai, table 6, {' + '.join(groups)}", _documents_right(texts, groups, _PAPER))
    for distance in Distance:
        profile = _PAPER.overridden(Overrides(distance=distance))
        votes = _votes(texts, tuple(GROUPS), profile)
        right = [bool(pmf.argmax() == author) for author, found in votes for pmf in found.fragment_pmfs]
        report(f"thai, table 7, {distance.name}, fragments", share(right))
        for kappa in (50, 70, 90, 100):
            result = _documents_right(texts, tuple(GROUPS), profile.overridden(Overrides(kappa=kappa)))
            report(f"thai, table 7, {distance.name}, documents, kappa {kappa}%", result)


def _documents_right(texts: Sequence[_Text], groups: Sequence[str], profile: Profile) -> str:
    return share([bool(found.pmf.argmax() == author) for author, found in _votes(texts, groups, profile)])


def _votes(texts: Sequence[_Text], groups: Sequence[str], profile: Profile) -> Iterator[tuple[int, Vote]]:
    columns = np.array([column for group in groups for column in GROUPS[group]])
    for fold in range(5):
        known = [text for text in texts if text.fold != fold]
        pooled = np.concatenate([text.measures for text in known])
        space = MeasuredSpace.fit(pooled, columns, profile.features)
        sizes = [np.diff(fragment_bounds(len(text.measures), profile.fragment_chunks, even=False)) for text in known]
        owners = np.repeat([text.author for text in known], [len(size) for size in sizes])
        index = ScanIndex().extended(space.embed_features(pooled).vectors, np.concatenate(sizes))
        everything = np.ones(len(owners), np.bool_)
        for text in (text for text in texts if text.fold == fold):
            vectors = space.embed_features(text.measures).vectors
            queries = np.split(vectors, fragment_bounds(len(vectors), profile.fragment_chunks, even=False)[1:-1])
            found = [index.search(query, everything, k=profile.k, percentiles=profile.percentiles) for query in queries]
            neighbours = [(owners[nearest.fragments], nearest.distances) for nearest in found]
            yield text.author, vote(neighbours, texts[-1].author + 1, beta=profile.beta, kappa=profile.kappa)
