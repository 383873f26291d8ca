"""Fitting one drawn corpus as the product does, and recording how its questioned texts come out."""

import os
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.thresholds.corpora import KINDS, Draw, draw
from quillprint.arrays import Bools, Ints, Rows
from quillprint.attribution.author_match import Matches
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.trials import Trials
from quillprint.classifier.compare import FEWEST_REFERENCE_AUTHORS
from quillprint.corpus.settings import DEFAULT_PROFILE, Features, Overrides
from quillprint.fitting.cross_validation import Sample
from quillprint.fitting.learned_fit import LearnedFit, fit_learned
from quillprint.fitting.own_work import class_matches
from quillprint.fitting.scored_passages import Scored
from quillprint.fitting.two_sets import match_sets
from quillprint.runtime.cores import core_count, one_blas_thread
from quillprint.runtime.memory import reuse_freed_memory
from quillprint.text.chunking import even_chunks

_STRANGERS = 24
_DRAWS = {2: 16, 3: 24, 5: 16, 8: 10, 14: 10, 25: 10, 50: 4, 100: 2, 300: 1}
"""Corpora of each kind, by their number of authors."""
_CHEATS_EVERY = 6
_MOST_COMPARED = 25


@dataclass(frozen=True)
class Claims(Rows):
    """Texts, each with a claimed author."""

    matches: Matches
    claimed: Ints
    genuine: Bools
    whole: Bools
    """False for a passage of a text."""


@dataclass(frozen=True)
class Record:
    kind: str
    calibration: Calibration
    validation: Trials | None
    asked: Trials
    """The whole questioned texts."""
    alone: Claims
    classes: list[Claims]
    compared: list[Claims]
    foreign: list[Matches]
    """Of texts of another kind."""
    planted_isolation: float
    """Of one author of another kind among these."""


def record(corpora: Path, features: Features, kind: str, authors: int, seed: int) -> Record | None:
    drawn = draw(corpora, kind, authors, max(_STRANGERS, authors), random.Random(f"{kind} {authors} {seed}"))
    if drawn is None:
        return None
    with one_blas_thread():
        fit = _fit(drawn, features)
        calibration, validation = fit.calibration, fit.validation
        fold, weight = validation.fit_without(np.zeros(len(validation.samples), np.bool_)), calibration.sequence_weight
        asked = [(fit.question(text), number, writer) for number, (writer, text) in enumerate(drawn.questioned)]
        scored, foreign = validation.score(fold, asked), list(map(fit.question, drawn.foreign))
        far = [validation.score(fold, [(sample, 0, authors)]).trials(weight).own_match for sample in foreign[:2]]
        planted = calibration.pool.around(fit.kind_of(foreign), None).isolation if foreign else np.nan
        whole = scored.whole()
        return Record(
            kind=kind,
            calibration=calibration,
            validation=fit.trials,
            asked=whole.trials(weight),
            alone=_alone(scored, weight),
            classes=_classes(calibration, whole) if authors > 5 else [],
            compared=[_compared(fit, asked)] if FEWEST_REFERENCE_AUTHORS < authors <= 50 else [],
            foreign=far,
            planted_isolation=planted if kind in ("novels", "essays") else np.nan,
        )


def _fit(drawn: Draw, features: Features) -> LearnedFit:
    profile = DEFAULT_PROFILE.overridden(Overrides(features=features))
    known = [(text, even_chunks(text, profile.chunk_words)) for own in drawn.known for text in own]
    authors = np.repeat(np.arange(len(drawn.known)), list(map(len, drawn.known)))
    return fit_learned(known, authors, profile, drawn.language).calibrated(np.zeros(len(known), np.bool_))


def _alone(scored: Scored, weight: float) -> Claims:
    """Each passage is claimed for its author or, if it is a stranger's, for any author."""
    passages, genuine = scored.passages, scored.insider
    claimed = np.where(
        genuine, passages.authors, np.random.default_rng(0).integers(len(scored.numbers), size=len(genuine))
    )
    longest = np.zeros(passages.documents.max() + 1)
    np.maximum.at(longest, passages.documents, passages.texts.words)
    whole = passages.texts.words == longest[passages.documents]
    return Claims(scored.matches(scored.scores(weight), claimed), claimed, genuine, whole)


def _classes(calibration: Calibration, whole: Scored) -> list[Claims]:
    """Every author hands in one text. In each round, some hand in a stranger's."""
    writers, first = np.unique(whole.passages.authors, return_index=True)
    own, bought, everybody = first[: calibration.authors], first[calibration.authors :], writers[: calibration.authors]
    classes = []
    for turn in range(_CHEATS_EVERY):
        genuine = (everybody % _CHEATS_EVERY != turn) | (everybody // _CHEATS_EVERY >= len(bought))
        handed_in = whole[np.where(genuine, own, bought.take(everybody // _CHEATS_EVERY + 5 * turn, mode="wrap"))]
        matches = class_matches(
            calibration, replace(handed_in, passages=replace(handed_in.passages, authors=everybody))
        )
        classes.append(Claims(matches, everybody, genuine, np.ones_like(genuine)))
    return classes


def _compared(fit: LearnedFit, asked: list[tuple[Sample, int, int]]) -> Claims:
    """Each author's texts, and as many strangers', in comparisons with the other authors as the reference."""
    own = [(writer, sample) for sample, _, writer in asked if writer < fit.calibration.authors][:_MOST_COMPARED]
    pairs = own + list(
        zip(
            (writer for writer, _ in own),
            cycle(sample for sample, _, writer in asked if writer >= fit.calibration.authors),
        )
    )
    claimed = np.array([writer for writer, _ in pairs])
    return Claims(match_sets(fit, pairs), claimed, np.arange(len(pairs)) < len(own), claimed >= 0)


def all_records(corpora: Path, features: Features) -> list[Record]:
    draws = [
        (corpora, features, kind, authors, seed)
        for kind in KINDS
        for authors, count in _DRAWS.items()
        for seed in range(count if features is Features.LEARNED else (count + 1) // 2)
    ]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(core_count(), get_context("spawn"), reuse_freed_memory) as pool:
        return [found for found in pool.map(record, *zip(*draws, strict=True)) if found]
