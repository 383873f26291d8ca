"""From claims of authorship, true and false, to the figures for verification."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from quillprint.answers.values import Consistency
from quillprint.arrays import Bools, Floats
from quillprint.evaluation import ratios, statistics
from quillprint.evaluation.statistics import Estimate, Share
from quillprint.evaluation.trials import Trial

_TIPPETT_STEP = 0.05


@dataclass(frozen=True)
class TippettPoint:
    log10_likelihood_ratio: float
    genuine: float
    others: float
    """The share of each kind of claim whose ratio is at least that."""


@dataclass(frozen=True, kw_only=True)
class VerificationMeasures:
    """These measures are taken over the claims that got a likelihood ratio."""

    unweighed: int
    """The claims that got none."""
    auc: Estimate
    equal_error_rate: Estimate
    cllr: Estimate
    cllr_min: Estimate
    genuine_confirmed: Share | None
    genuine_flagged: Share | None
    others_confirmed: Share | None
    others_flagged: Share | None
    tippett: tuple[TippettPoint, ...]


def measure_verification(trials: Sequence[Trial], seed: int) -> VerificationMeasures | None:
    """None unless claims of both kinds got a ratio. Intervals count the texts' true authors."""
    claims = [(trial.author, claim) for trial in trials for claim in trial.claims]
    weighed = [(author, claim) for author, claim in claims if claim.log10_ratio is not None]
    genuine = np.array([claim.genuine for _, claim in weighed], np.bool_)
    if genuine.all() or not genuine.any():
        return None
    values = np.array([claim.log10_ratio for _, claim in weighed], float)
    authors = np.unique([author for author, _ in weighed], return_inverse=True)[1]
    apart = genuine == (values > values[~genuine].max())

    def estimate(statistic: Callable[[Floats, Bools, Floats], float]) -> Estimate:
        return statistics.resampled(partial(statistic, values, genuine), apart, authors, seed)

    def share(kind: Bools, verdict: Consistency) -> Share | None:
        return statistics.share(np.array([claim.verdict is verdict for _, claim in weighed])[kind], authors[kind])

    steps = np.arange(np.floor(values.min() / _TIPPETT_STEP) - 1, np.ceil(values.max() / _TIPPETT_STEP) + 2)
    return VerificationMeasures(
        unweighed=len(claims) - len(weighed),
        auc=estimate(ratios.auc),
        equal_error_rate=estimate(ratios.equal_error_rate),
        cllr=estimate(ratios.cllr),
        cllr_min=estimate(ratios.cllr_min),
        genuine_confirmed=share(genuine, Consistency.CONSISTENT),
        genuine_flagged=share(genuine, Consistency.INCONSISTENT),
        others_confirmed=share(~genuine, Consistency.CONSISTENT),
        others_flagged=share(~genuine, Consistency.INCONSISTENT),
        tippett=tuple(
            TippettPoint(ratio, *(float((values[kind] >= ratio).mean()) for kind in (genuine, ~genuine)))
            for ratio in (_TIPPETT_STEP * steps).round(2).tolist()
        ),
    )
