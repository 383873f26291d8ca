from dataclasses import replace

import numpy as np
import pytest

from quillprint.answers.reasons import ReasonCode, because
from quillprint.answers.values import ErrorRates, Verdict
from quillprint.attribution.naming import decide
from quillprint.attribution.strangers import StrangerTest
from quillprint.corpus.settings import DEFAULT_PROFILE

RATES = ErrorRates(words=0, outsider_rate=0.05, assured=False)
PASSES = StrangerTest(3, 2, clear=True, ruled_out=False, other_kind=False, stranger_probability=0.04, rates=RATES)
FAILS = replace(PASSES, lead=1)
CLEAR, CLOSE, FLAT = [0.05, 0.9, 0.05], [0.3, 0.6, 0.1], [0.3, 0.4, 0.3]


@pytest.mark.parametrize(
    ("probabilities", "test", "cut_offs", "closed_set", "verdict", "code"),
    [
        (CLEAR, PASSES, {}, 0, "attributed", "closer_than_strangers"),
        (CLOSE, replace(PASSES, clear=False), {}, 0, "inconclusive", "no_clear_candidate"),
        (CLEAR, FAILS, {}, 0, "inconclusive", "stranger_could_match"),
        (CLEAR, replace(FAILS, ruled_out=True), {}, 0, "unknown_author", "below_known_authors"),
        (CLEAR, replace(FAILS, other_kind=True), {}, 0, "inconclusive", "other_kind"),
        (CLEAR, PASSES, {"min_probability": 0.95}, 0, "unknown_author", "below_cut_off"),
        (CLEAR, PASSES, {"max_entropy": 0.5}, 0, "inconclusive", "high_entropy"),
        (CLEAR, PASSES, {"max_entropy": 0.5}, 3, "inconclusive", "high_entropy"),
        ([0.1, 0.45, 0.45], PASSES, {}, 3, "inconclusive", "tie"),
        (CLOSE, FAILS, {}, 3, "attributed", "closed_set_likeliest"),
        (FLAT, PASSES, {}, 3, "inconclusive", "closed_set_unsure"),
        (CLEAR, None, {}, 0, "inconclusive", "not_calibrated"),
        (CLEAR, None, {"min_probability": 0.8}, 0, "attributed", "above_cut_off"),
    ],
)
def test_the_rule(probabilities, test, cut_offs, closed_set, verdict, code):
    profile = replace(DEFAULT_PROFILE, **cut_offs)
    decision = decide(["A", "B", "C"], np.array(probabilities), profile, test, closed_set=closed_set)
    assert (decision.verdict, [reason.code for reason in decision.reasons]) == (verdict, [code])
    assert decision.author == ("B" if verdict == "attributed" else None)
    assert decision.reasons[0].sentence.endswith(".")


@pytest.mark.parametrize("closed_set", [0, 3])
def test_an_obstacle_forbids_any_name(closed_set):
    obstacle = because(ReasonCode.FITTED_ON_REMOVED_TEXT, author="B")
    decision = decide("ABC", np.array(CLEAR), DEFAULT_PROFILE, PASSES, closed_set=closed_set, obstacles=[obstacle])
    assert (decision.verdict, decision.author, decision.reasons) == (Verdict.INCONCLUSIVE, None, (obstacle,))


def test_a_reason_carries_its_numbers_and_keeps_names_as_text():
    (reason,) = decide(["A", "{lead}", "C"], np.array(CLEAR), DEFAULT_PROFILE, PASSES).reasons
    assert reason.numbers == {"probability": 0.9, "lead": 3, "threshold": 2, "stranger": 0.04}
    assert "closer to {lead} than" in reason.sentence
