"""What holds between scores, likelihood ratios and verdicts, whatever the texts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from quillprint.answers.values import Consistency
from quillprint.attribution.likelihood import LEVELS
from quillprint.attribution.strangers import stranger_test
from quillprint.attribution.verification import CONFIRMED_STRANGERS, checks
from tests.attribution.drawn import calibration, matches, trials, varied

ORDER = [Consistency.INCONSISTENT, Consistency.INCONCLUSIVE, Consistency.CONSISTENT]
RATES = np.geomspace(1e-6, 0.5, 25).tolist()
SIZES = pytest.mark.parametrize("authors", [3, 12, 40, 300])


@SIZES
@pytest.mark.parametrize("in_class", [False, True])
def test_a_higher_ratio_never_has_a_worse_verdict(authors, in_class):
    random = np.random.default_rng(authors)
    asked = replace(varied(random, 120, authors), classmates=random.integers(0, 2, 120) * 10.0 * in_class)
    found = checks(calibration(random, authors), asked, [0.01] * 120, np.arange(120) % 40 if in_class else None)
    verdicts = [ORDER.index(check.verdict) for check in sorted(found, key=lambda check: check.log10_ratio)]
    assert verdicts == sorted(verdicts)
    assert set(verdicts) == {0, 1, 2}


@SIZES
def test_the_ratio_rises_with_the_score_and_stays_within_what_the_sample_supports(authors):
    random = np.random.default_rng(authors)
    corpus, asked = calibration(random, authors), varied(random, 50, authors)
    laws = [corpus.laws(replace(asked, score=np.full(50, score))) for score in np.linspace(-8, 30, 20)]
    ratios = np.array([corpus.stated(own.log_ratios()) for own in laws])
    assert (np.diff(ratios, axis=0) >= 0).all()
    assert np.abs(ratios).max() <= corpus.largest_ratio


@SIZES
def test_a_stricter_rate_never_gives_more_flags(authors):
    random = np.random.default_rng(authors)
    corpus, asked = calibration(random, authors), varied(random, 40, authors)
    flags = [[check.verdict is ORDER[0] for check in checks(corpus, asked, [rate] * 40)] for rate in RATES]
    assert (np.diff(np.array(flags, int), axis=0) >= 0).all()
    assert sum(flags[0]) < sum(flags[-1])


def stranger_tests(corpus, asked, rate):
    odds, everybody = corpus.odds(asked.best_match, asked.gaps), np.full(asked.gaps.shape[1], True)
    rows = map(odds.row, range(len(asked)))
    return [stranger_test(corpus, row, everybody, words=1000, authors=corpus.authors, rate=rate) for row in rows]


def named(tests):
    return np.array([test.clear and test.lead > test.threshold for test in tests])


@SIZES
@pytest.mark.parametrize("stranger_spread", [1, 1.6])
def test_a_stricter_rate_never_gives_more_names(authors, stranger_spread):
    random = np.random.default_rng(authors)
    corpus = calibration(random, authors, level=4.5, stranger_spread=stranger_spread)
    asked = trials(random, authors, level=4.5)[np.arange(24)]
    by_rate = [stranger_tests(corpus, asked, rate) for rate in RATES]
    assert all(strict[0].threshold >= loose[0].threshold for strict, loose in pairwise(by_rate))
    assert (np.diff(np.array(list(map(named, by_rate)), int), axis=0) >= 0).all()
    assert len({tests[0].stranger_probability for tests in by_rate}) == 1


@pytest.mark.parametrize("stranger_spread", [1, 1.6])
def test_a_large_corpus_names_strangers_no_more_often_than_it_states(stranger_spread):
    random = np.random.default_rng(0)
    corpus, asked = (
        calibration(random, 150, level=6, stranger_spread=stranger_spread),
        trials(random, 150, 6, stranger_spread),
    )
    tests = stranger_tests(corpus, asked, 0.05)
    assert named(tests)[~asked.insider].mean() <= 0.05
    assert named(tests)[asked.insider].mean() > 0.3
    assert tests[0].rates.assured


@SIZES
def test_a_name_goes_with_a_small_chance_of_a_stranger_and_an_unknown_author_with_a_large_one(authors):
    random = np.random.default_rng(authors)
    tests = stranger_tests(calibration(random, authors), trials(random, authors, level=4.5)[np.arange(24)], 0.05)
    chances = np.array([test.stranger_probability for test in tests])
    assert chances[named(tests)].max() < 0.21
    assert all(test.stranger_probability > 0.85 for test in tests if test.ruled_out)
    assert all(test.stranger_probability > 0.1 for test in tests if test.clear and test.lead <= test.threshold)


def test_a_text_that_says_nothing_leaves_a_stranger_as_likely_as_before():
    corpus, silent = calibration(np.random.default_rng(0), 300), matches([1], authors=300, strangeness=4)
    odds = corpus.odds(silent, np.linspace(0, 2, 300)[None])
    test = stranger_test(corpus, odds, np.full(300, True), words=1000, authors=300, rate=0.05)
    assert 0.45 < test.stranger_probability < 0.8


def test_a_subject_that_only_the_author_shares_counts_against_their_likeness():
    corpus = calibration(np.random.default_rng(0), 50)
    fresh, shared = corpus.laws(matches([5, 5], subject=[0, 6])).log_ratios()
    assert shared < fresh / 2


def test_an_author_who_is_no_candidate_counts_as_a_stranger():
    corpus, best = calibration(np.random.default_rng(0), 12), matches([7], authors=12)
    odds = corpus.odds(best, np.array([[0, 2, 6, 7]]))
    with_best, without = (
        stranger_test(corpus, odds, np.array([first, True, True, True]), words=1000, authors=12, rate=0.05)
        for first in (True, False)
    )
    assert (with_best.clear, without.clear) == (True, False)
    assert with_best.stranger_probability == 0.01
    assert without.stranger_probability > 0.8


@pytest.mark.parametrize("score", [-1.5, 0, 4, 6])
def test_a_text_of_another_kind_drifts_toward_even_with_no_cliff(score):
    corpus, strangeness = calibration(np.random.default_rng(0), 50), np.linspace(-1, 3, 2000)
    laws = corpus.laws(matches(np.full(2000, score), strangeness=strangeness))
    ratios = corpus.stated(laws.log_ratios())
    assert abs(ratios[0]) > 0.8 > 0.1 > abs(ratios[-1])
    assert np.abs(np.diff(ratios)).max() < 0.02
    assert (laws.other_kind[0], laws.other_kind[-1]) == (False, True)


@pytest.mark.parametrize("distinctness", [1, 4, 9])
def test_verdicts_err_about_as_often_as_stated_on_texts_that_follow_the_laws(distinctness):
    random = np.random.default_rng(0)
    corpus, count = calibration(random, 25), 20_000
    (check,) = checks(corpus, matches([0], distinctness=distinctness, authors=25), [0.02])
    genuine = random.choice(LEVELS, count, p=np.exp(check.laws.levels[0])) + random.normal(size=count)
    others = random.normal(size=count)
    own_ratios, others_ratios = corpus.stated(
        check.laws.log_ratios(np.array([genuine, others]).reshape(1, -1))
    ).reshape(2, -1)
    assert np.mean(genuine < check.threshold) < 0.025  # the bound is exact for equal deviations only
    assert np.mean(others >= check.threshold) == pytest.approx(check.rates.miss_rate, abs=0.01)
    assert np.mean(others_ratios > 0.77) < CONFIRMED_STRANGERS
    assert own_ratios.mean() > 0 > others_ratios.mean()


def in_class(scores):
    asked = matches(scores, authors=25, classmates=24)
    return checks(calibration(np.random.default_rng(0), 25), asked, [0.02] * 25, np.arange(25))[0]


def test_a_task_that_brings_out_little_style_is_judged_more_mildly():
    noise = np.random.default_rng(0).normal(size=25)
    assert in_class(1.5 + noise).threshold < in_class(3 + noise).threshold < in_class(4.5 + noise).threshold


def test_cheats_do_not_hide_one_another():
    noise = np.random.default_rng(0).normal(size=25)
    (alone,) = checks(calibration(np.random.default_rng(0), 25), matches([0], authors=25, classmates=24), [0.02])
    assert in_class(noise).threshold == pytest.approx(alone.threshold, abs=0.15)


def test_a_students_own_texts_do_not_set_their_law():
    scores = 3 + np.random.default_rng(0).normal(size=25)
    assert in_class(scores).threshold == pytest.approx(in_class(np.append(-3, scores[1:])).threshold)
