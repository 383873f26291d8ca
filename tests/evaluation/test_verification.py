"""The measures of likelihood ratios, against scikit-learn and against values known in closed form."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss, roc_auc_score, roc_curve

from quillprint.answers.values import Consistency
from quillprint.evaluation.ratios import auc, cllr, cllr_min, equal_error_rate
from quillprint.evaluation.trials import Claim
from quillprint.evaluation.verification import measure_verification
from tests.casework import CLASS, essays
from tests.evaluation.test_measures import INSIDERS


@pytest.mark.parametrize("seed", range(6))
def test_against_scikit_learn(seed):
    """With unequal kinds, weights that include 0, and for odd seeds many ties."""
    generator = np.random.default_rng(seed)
    genuine = generator.random(300) < 0.3
    ratios = generator.normal(genuine * seed / 3 - 0.3, 0.8).round(1 if seed % 2 else 9)
    weights = generator.integers(0, 4, 300).astype(float)
    even = weights / np.where(genuine, weights[genuine].sum(), weights[~genuine].sum())
    best = IsotonicRegression(out_of_bounds="clip").fit(ratios, genuine, even).predict(ratios)
    alarms, hits, _ = roc_curve(genuine, ratios, sample_weight=weights)
    steps = np.arange(len(hits))
    crossing = brentq(lambda step: np.interp(step, steps, alarms + hits - 1), 0, steps[-1])
    assert [measure(ratios, genuine, weights) for measure in (auc, equal_error_rate, cllr, cllr_min)] == pytest.approx(
        [
            roc_auc_score(genuine, ratios, sample_weight=weights),
            np.interp(crossing, steps, alarms),
            log_loss(genuine, expit(ratios * math.log(10)), sample_weight=even) / math.log(2),
            log_loss(genuine, best, sample_weight=even) / math.log(2),
        ]
    )


def test_true_ratios_cost_no_more_than_the_minimum_and_inflated_ones_do():
    genuine, weights = np.arange(100_000) % 2 == 0, np.ones(100_000)
    ratios = 2 * np.random.default_rng(0).normal(np.where(genuine, 1, -1)) / math.log(10)
    assert equal_error_rate(ratios, genuine, weights) == pytest.approx(norm.cdf(-1), abs=0.005)
    assert cllr(ratios, genuine, weights) == pytest.approx(cllr_min(ratios, genuine, weights), abs=0.005)
    assert cllr(4 * ratios, genuine, weights) > cllr_min(4 * ratios, genuine, weights) + 0.3
    assert [
        measure(0 * ratios, genuine, weights) for measure in (auc, equal_error_rate, cllr, cllr_min)
    ] == pytest.approx([0.5, 0.5, 1, 1])


def trials(*pairs):
    """Each pair is a text's ratio for its author, and for another."""
    return [
        replace(
            INSIDERS[0],
            author=str(number),
            claims=(Claim(True, Consistency.CONSISTENT, own), Claim(False, Consistency.INCONCLUSIVE, other)),
        )
        for number, (own, other) in enumerate(pairs)
    ]


def test_claims_without_a_ratio_are_counted_and_left_out():
    found = measure_verification(trials((1, -1), (0.5, 0.7), (None, -0.2), (None, None)), 0)
    assert (found.unweighed, found.genuine_confirmed.count, found.others_flagged.trials) == (3, 2, 3)
    assert found.auc.low < found.auc.value == pytest.approx(5 / 6)
    curve = {point.log10_likelihood_ratio: (point.genuine, point.others) for point in found.tippett}
    assert (curve[-1], curve[0.7], curve[1.05]) == ((1, 1), (0.5, 1 / 3), (0, 0))
    assert measure_verification(trials((None, -1)), 0) is None


def test_no_interval_claims_certainty():
    found = measure_verification(trials((1, -1), (0.5, 0.2), (0.8, 0)), 0)
    assert (found.auc.value, found.auc.low, found.cllr_min.value) == (1, None, 0)


def test_an_evaluation_verifies_each_text_for_its_author_and_for_another(cli, client, tmp_path):
    client.create_corpus()
    list(client.add_many(essays(CLASS[::2], 0, 1, 2, 3)))
    target = "--server", client.address, "--corpus", client.corpus
    (line,) = cli("evaluate", "--folds", 2, "--closed-set", "--out", tmp_path / "out", "--json", *target).lines
    found = line["verification"]
    claims = found["genuine_flagged"]["trials"] + found["others_flagged"]["trials"] + found["unweighed"]
    assert claims == 2 * line["document_accuracy"]["trials"]
    assert found["auc"]["value"] > 0.8
    assert found["cllr_min"]["value"] < found["cllr"]["value"] < 1
    assert {"tippett.svg", "tippett.csv", "verification.csv"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert "cllr_min" in (tmp_path / "out/measures.csv").read_text(encoding="utf-8")
