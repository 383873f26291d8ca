"""What the product's own rules make of recorded corpora, under given weights."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.thresholds.records import Claims, Record
from quillprint.answers.values import FLAG_RATE, OUTSIDER_RATE, Consistency
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.general import General
from quillprint.attribution.obstacles import reference_obstacles
from quillprint.attribution.strangers import stranger_test
from quillprint.attribution.verification import checks

Outcomes = defaultdict[str, list[float]]


def outcomes(records: Sequence[Record], general: General) -> Outcomes:
    """On whole texts. Obstacles that concern one author, which only withhold verdicts, are left out."""
    found: Outcomes = defaultdict(list)
    for record in records:
        calibration = replace(record.calibration, general=general)
        calibration = calibration.with_trials(record.validation) if record.validation else calibration
        _names(record, calibration, found)
        if not reference_obstacles(calibration.authors, calibration.sample_size):
            _flags("alone", record.alone[record.alone.whole], calibration, found)
            for claims in record.classes:
                _flags("in a class", claims, calibration, found)
            for claims in record.compared:
                _flags("in a comparison", claims, calibration, found)
    return found


def _names(record: Record, calibration: Calibration, found: Outcomes) -> None:
    asked = record.asked
    odds, everybody = calibration.odds(asked.best_match, asked.gaps), np.ones(asked.gaps.shape[1], np.bool_)
    for row, words in enumerate(asked.words.tolist()):
        test = stranger_test(
            calibration, odds.row(row), everybody, words=words, authors=calibration.authors, rate=OUTSIDER_RATE
        )
        named = test.clear and test.lead > test.threshold
        if asked.insider[row]:
            found["true authors named"].append(named and asked.right[row])
            found["true authors called unknown"].append(test.ruled_out)
        else:
            found["strangers named"].append(named)


def _flags(name: str, claims: Claims, calibration: Calibration, found: Outcomes) -> None:
    together = claims.claimed if name == "in a class" else None
    results = checks(calibration, claims.matches, [FLAG_RATE] * len(claims), together)
    for check, genuine in zip(results, claims.genuine.tolist(), strict=True):
        side = "genuine" if genuine else "others'"
        found[f"{name}: {side} flagged"].append(check.verdict is Consistency.INCONSISTENT)
        found[f"{name}: {side} consistent"].append(check.verdict is Consistency.CONSISTENT)
        found[f"{name}: {side} cost"].append(np.log2(1 + 10 ** (-check.log10_ratio if genuine else check.log10_ratio)))
