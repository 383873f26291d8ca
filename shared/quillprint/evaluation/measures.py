"""From trials to the figures that are reported. A share is None where nothing was tried."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from quillprint.answers.values import Verdict
from quillprint.evaluation import statistics
from quillprint.evaluation.statistics import Estimate, Share
from quillprint.evaluation.trials import Trial
from quillprint.evaluation.verification import VerificationMeasures, measure_verification

ENTROPY_CUT_OFFS = (0.1, 0.2, 0.4, 0.8, 1.2, 1.6, 2.4, 3.2)
PROBABILITY_CUT_OFFS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True, kw_only=True)
class Verdicts:
    named_rightly: Share | None
    named_wrongly: Share | None
    not_named: Share | None
    called_unknown: Share | None
    outsiders_named: Share | None
    outsiders_called_unknown: Share | None


@dataclass(frozen=True, kw_only=True)
class EntropyCutOff:
    bits: float
    kept: Share | None
    document_accuracy: Share | None
    strong_accuracy: Share | None
    weak_accuracy: Share | None


@dataclass(frozen=True, kw_only=True)
class ProbabilityCutOff:
    probability: float
    insiders_right: Share | None
    outsiders_right: Share | None


@dataclass(frozen=True)
class ProbabilityBin:
    stated: float
    right: Share | None


@dataclass(frozen=True)
class Confusion:
    author: str
    taken_for: str
    count: int
    trials: int
    """All of the author's."""
    named: int
    """How many of the `count` the verdict gave to the wrong author."""


@dataclass(frozen=True)
class AuthorResult:
    author: str
    right: int
    trials: int
    f1: float


@dataclass(frozen=True, kw_only=True)
class Mistake:
    author: str
    title: str
    start_word: int
    insider: bool
    first: str | None
    probability: float
    verdict: Verdict


@dataclass(frozen=True, kw_only=True)
class Measures:
    document_accuracy: Share | None
    fragment_accuracy: Share | None
    candidate_accuracy: Share | None
    strong_accuracy: Share | None
    weak_accuracy: Share | None
    commonest_author: float | None
    """The document accuracy of always answering with the author who has the most trials."""
    macro_f1: Estimate | None
    calibration_error: Estimate | None
    verdicts: Verdicts
    verification: VerificationMeasures | None
    entropy_cut_offs: tuple[EntropyCutOff, ...]
    probability_cut_offs: tuple[ProbabilityCutOff, ...]
    reliability: tuple[ProbabilityBin, ...]
    confusions: tuple[Confusion, ...]
    """The commonest first."""
    by_author: tuple[AuthorResult, ...]
    """The lowest F1 first."""
    mistakes: tuple[Mistake, ...]
    """Wrong names first, then wrong first candidates; within each, the surest first."""


def measure(trials: Sequence[Trial], seed: int) -> Measures:
    insiders, outsiders = [trial for trial in trials if trial.insider], [trial for trial in trials if not trial.insider]
    by_author, macro_f1, calibration_error = _scores(insiders, seed) if insiders else ((), None, None)
    return Measures(
        document_accuracy=_share(insiders, _right),
        fragment_accuracy=_of_fragments(insiders, lambda trial: trial.fragments_right),
        candidate_accuracy=_of_fragments(insiders, lambda trial: trial.fragments_found),
        strong_accuracy=_share(insiders, _strong),
        weak_accuracy=_share(insiders, _weak),
        commonest_author=max(measures.trials for measures in by_author) / len(insiders) if insiders else None,
        macro_f1=macro_f1,
        calibration_error=calibration_error,
        verdicts=Verdicts(
            named_rightly=_share(insiders, lambda trial: trial.named == trial.author),
            named_wrongly=_share(insiders, _misnamed),
            not_named=_share(insiders, lambda trial: trial.named is None),
            called_unknown=_share(insiders, lambda trial: trial.verdict is Verdict.UNKNOWN_AUTHOR),
            outsiders_named=_share(outsiders, _misnamed),
            outsiders_called_unknown=_share(outsiders, lambda trial: trial.verdict is Verdict.UNKNOWN_AUTHOR),
        ),
        verification=measure_verification(trials, seed),
        entropy_cut_offs=tuple(_at_entropy(insiders, bits) for bits in ENTROPY_CUT_OFFS),
        probability_cut_offs=tuple(_at_probability(insiders, outsiders, cut_off) for cut_off in PROBABILITY_CUT_OFFS),
        reliability=_reliability(insiders),
        confusions=_confusions(insiders),
        by_author=by_author,
        mistakes=_mistakes(trials),
    )


def _right(trial: Trial) -> bool:
    return trial.first == trial.author


def _strong(trial: Trial) -> bool:
    return trial.vote_right


def _weak(trial: Trial) -> bool:
    return any(trial.fragments_found)


def _misnamed(trial: Trial) -> bool:
    return trial.named not in (None, trial.author)


def _share(trials: Sequence[Trial], event: Callable[[Trial], bool]) -> Share | None:
    """Outsiders are grouped by author: what matters is the next stranger, and one stranger's texts fare alike."""
    groups = np.unique([trial.work if trial.insider else trial.author for trial in trials], return_inverse=True)[1]
    return statistics.share(np.array([event(trial) for trial in trials]), groups)


def _of_fragments(trials: Sequence[Trial], events: Callable[[Trial], Sequence[bool]]) -> Share | None:
    works = [trial.work for trial in trials for _ in events(trial)]
    return statistics.share(np.array([event for trial in trials for event in events(trial)]), np.array(works))


def _at_entropy(insiders: Sequence[Trial], bits: float) -> EntropyCutOff:
    kept = [trial for trial in insiders if trial.entropy <= bits]
    return EntropyCutOff(
        bits=bits,
        kept=_share(insiders, lambda trial: trial.entropy <= bits),
        document_accuracy=_share(kept, _right),
        strong_accuracy=_share(kept, _strong),
        weak_accuracy=_share(kept, _weak),
    )


def _at_probability(insiders: Sequence[Trial], outsiders: Sequence[Trial], cut_off: float) -> ProbabilityCutOff:
    return ProbabilityCutOff(
        probability=cut_off,
        insiders_right=_share(insiders, lambda trial: _right(trial) and trial.probability > cut_off),
        outsiders_right=_share(outsiders, lambda trial: trial.probability <= cut_off),
    )


def _scores(insiders: Sequence[Trial], seed: int) -> tuple[tuple[AuthorResult, ...], Estimate, Estimate]:
    """Each author's result, the macro F1 and the calibration error."""
    numbers: dict[str | None, int] = {}
    true = np.array([numbers.setdefault(trial.author, len(numbers)) for trial in insiders])
    first = np.array([numbers.get(trial.first, -1) for trial in insiders])
    right, works = true == first, np.array([trial.work for trial in insiders])
    columns = np.bincount(true, right), np.bincount(true), statistics.f1_scores(true, first, np.ones(len(true)))
    results = [
        AuthorResult(str(author), int(hits), int(count), float(f1))
        for author, hits, count, f1 in zip(numbers, *columns, strict=True)
    ]
    probabilities = np.array([trial.probability for trial in insiders])
    return (
        tuple(sorted(results, key=lambda measures: (measures.f1, measures.author))),
        statistics.resampled(partial(statistics.macro_f1, true, first), right, works, seed),
        statistics.resampled(partial(statistics.calibration_error, probabilities, right), right, works, seed),
    )


def _reliability(insiders: Sequence[Trial]) -> tuple[ProbabilityBin, ...]:
    bins: list[list[Trial]] = [[] for _ in range(statistics.BINS)]
    for trial, index in zip(
        insiders, statistics.bins_of(np.array([trial.probability for trial in insiders])), strict=True
    ):
        bins[index].append(trial)
    return tuple(
        ProbabilityBin(float(np.mean([trial.probability for trial in held])), _share(held, _right))
        for held in bins
        if held
    )


def _confusions(insiders: Sequence[Trial]) -> tuple[Confusion, ...]:
    totals = Counter(trial.author for trial in insiders)
    pairs = Counter((trial.author, trial.first) for trial in insiders if trial.first and not _right(trial))
    named = Counter((trial.author, trial.named) for trial in insiders)
    confusions = (Confusion(*pair, count, totals[pair[0]], named[pair]) for pair, count in pairs.items())
    return tuple(
        sorted(
            confusions,
            key=lambda confusion: (-confusion.count, -confusion.named, confusion.author, confusion.taken_for),
        )
    )


def _mistakes(trials: Sequence[Trial]) -> tuple[Mistake, ...]:
    wrong = [trial for trial in trials if _misnamed(trial) or (trial.insider and not _right(trial))]
    wrong.sort(key=lambda trial: (trial.named is None, -trial.probability))
    return tuple(Mistake(**{name: getattr(trial, name) for name in Mistake.__dataclass_fields__}) for trial in wrong)
