from dataclasses import replace

import pytest
from sklearn.metrics import f1_score

from quillprint.answers.values import Candidate, Verdict
from quillprint.evaluation.measures import Confusion, measure
from quillprint.evaluation.trials import Trial, sole_first


def trial(work, author, first, probability, entropy, *, named=False, right=(), found=(), insider=True):
    return Trial(
        author=author,
        title=f"text {work}",
        start_word=0,
        work=work,
        insider=insider,
        first=first,
        probability=probability,
        entropy=entropy,
        verdict=Verdict.ATTRIBUTED if named else Verdict.INCONCLUSIVE,
        named=first if named else None,
        vote_right=sum(right) > len(right) / 2,
        fragments_right=tuple(map(bool, right)),
        fragments_found=tuple(map(bool, found)),
    )


INSIDERS = [
    trial(0, "A", "A", 0.99, 0.05, named=True, right=[1, 1, 0], found=[1, 1, 1]),
    trial(1, "A", "A", 0.8, 0.8, right=[0], found=[1]),
    trial(2, "A", "B", 0.85, 0.7, named=True, right=[0, 0], found=[0, 1]),
    trial(3, "B", "Lone", 0.6, 1.5, right=[0], found=[0]),
    trial(4, "B", None, 0.5, 1.0, right=[0], found=[1]),
]
OUTSIDERS = [
    trial(5, "X", "A", 0.92, 0.4, named=True, insider=False),
    replace(trial(6, "X", "B", 0.8, 0.7, insider=False), verdict=Verdict.UNKNOWN_AUTHOR),
    trial(7, "Y", "B", 0.55, 1.0, insider=False),
]


@pytest.fixture(scope="module")
def measures():
    return measure(INSIDERS + OUTSIDERS, 0)


def counts(*shares):
    return [(one.count, one.trials) for one in shares]


def test_the_papers_accuracies(measures):
    assert counts(measures.document_accuracy, measures.strong_accuracy, measures.weak_accuracy) == [
        (2, 5),
        (1, 5),
        (4, 5),
    ]
    assert counts(measures.fragment_accuracy, measures.candidate_accuracy) == [(2, 8), (6, 8)]
    assert measures.fragment_accuracy.groups == 5
    assert measures.commonest_author == 3 / 5


def test_verdicts(measures):
    verdicts = measures.verdicts
    assert counts(verdicts.named_rightly, verdicts.named_wrongly, verdicts.not_named) == [(1, 5), (1, 5), (3, 5)]
    assert counts(verdicts.outsiders_named, verdicts.outsiders_called_unknown) == [(1, 3), (1, 3)]
    assert verdicts.outsiders_named.groups == 2


def test_a_value_at_a_cut_off_is_treated_as_attribute_treats_it(measures):
    entropy = next(one for one in measures.entropy_cut_offs if one.bits == 0.8)
    assert counts(entropy.kept, entropy.document_accuracy, entropy.strong_accuracy) == [(3, 5), (2, 3), (1, 3)]
    probability = next(one for one in measures.probability_cut_offs if one.probability == 0.8)
    assert counts(probability.insiders_right, probability.outsiders_right) == [(1, 5), (2, 3)]


def test_scores_and_mistakes(measures):
    true, first = [one.author for one in INSIDERS], [one.first or "" for one in INSIDERS]
    assert measures.macro_f1.value == pytest.approx(f1_score(true, first, labels=["A", "B"], average="macro"))
    assert measures.calibration_error.value == pytest.approx((0.01 + 0.2 + 0.85 + 0.6 + 0.5) / 5)
    assert [(one.author, one.right, one.trials) for one in measures.by_author] == [("B", 0, 2), ("A", 2, 3)]
    assert measures.confusions == (Confusion("A", "B", 1, 3, 1), Confusion("B", "Lone", 1, 2, 0))
    assert [one.title for one in measures.mistakes] == ["text 5", "text 2", "text 3", "text 4"]


def test_what_was_not_tried_has_no_figure():
    assert measure(INSIDERS, 0).verdicts.outsiders_named is None
    only_outsiders = measure(OUTSIDERS, 0)
    assert (only_outsiders.document_accuracy, only_outsiders.macro_f1, only_outsiders.reliability) == (None, None, ())


def test_a_tie_has_no_first():
    assert sole_first([Candidate("A", 0.5, 1), Candidate("B", 0.5, 1)]) is None
    assert sole_first([Candidate("B", 0.6, 1), Candidate("A", 0.4, 2)]) == "B"
