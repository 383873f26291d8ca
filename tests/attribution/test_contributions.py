"""The split of a score, against the scores that cross-validation gives the same text."""

from dataclasses import replace

import numpy as np
import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE, Features
from quillprint.features.vocabulary import Counts
from quillprint.fitting.fold_writers import FoldWriters
from quillprint.fitting.learned_fit import fit_learned
from quillprint.languages import language_of
from quillprint.text.chunking import even_chunks
from quillprint.text.shingles import without_words
from tests.casework import BOUGHT, CLASS, essay
from tests.texts import addresses, passage

NAMES, WEIGHT = CLASS[:8], 0.4
tokenise = language_of("en").tokenise


@pytest.fixture(scope="module", params=[Features.LEARNED, Features.FUNCTION_WORDS])
def writers(request):
    texts = [tokenise(essay(name, number)) for name in NAMES for number in (0, 1, 3)]
    profile, authors = replace(DEFAULT_PROFILE, features=request.param), np.repeat(np.arange(len(NAMES)), 3)
    fit = fit_learned([(text, even_chunks(text, 400)) for text in texts], authors, profile, "en")
    return FoldWriters.without(fit, np.zeros(len(texts), np.bool_))


def split(writers, tokens):
    chunks = even_chunks(tokens, writers.fit.calibration.chunk_words)
    return writers.contributions(tokens, chunks, writers.fit.question(tokens), range(len(NAMES)), WEIGHT)


def lead(writers, sample):
    (scores,) = writers.fit.validation.score(writers.fold, [(sample, 0, 0)]).whole().scores(WEIGHT)
    return scores[0] - scores[1:].mean()


@pytest.mark.parametrize("words", [150, 1200, 7000])
def test_the_features_and_the_tokens_each_sum_to_the_score(writers, words):
    tokens = tokenise(passage(" ".join(addresses(NAMES[0])[2::2] * 3), words))
    found, expected = split(writers, tokens), pytest.approx(lead(writers, writers.fit.question(tokens)), abs=0.01)
    assert found.by_feature.sum() + found.by_sequence.sum() + found.constant == expected
    assert found.by_token.sum() == expected


def test_every_counted_use_has_a_place(writers):
    found = split(writers, tokenise(essay(NAMES[0], 2)))
    counts = found.counts.counts.sum(axis=0)
    placed = np.bincount(np.concatenate([family.features for family in found.uses]), minlength=len(counts))
    assert placed.tolist() == counts.tolist()


@pytest.mark.parametrize("sign", [1, -1])
def test_giving_the_top_features_the_references_values_moves_the_score_as_shown(writers, sign, monkeypatch):
    """Exactly so while the lengths of the vectors are held. Among eight authors, those take back much of the move."""
    tokens = tokenise(BOUGHT)
    found, sample, scaling = split(writers, tokens), writers.fit.question(tokens), writers.space.scaling
    top, before, scaled = np.argsort(-sign * found.by_feature)[:8], lead(writers, sample), type(scaling).scaled

    def without_them(self, counts: Counts):
        rows = scaled(self, counts)
        rows[:, top] = found.baseline[top]
        return rows

    shown, whole = found.by_feature[top].sum(), found.lead
    monkeypatch.setattr(type(scaling), "scaled", without_them)
    held = split(writers, tokens)
    vars(held)["_gains"] = found._gains
    assert whole - held.by_token.sum() == pytest.approx(shown, abs=1e-4)
    assert 0.3 < (before - lead(writers, sample)) / shown < 1.2


def test_taking_the_top_sequences_out_moves_the_score_as_shown(writers):
    found = split(writers, tokenise(BOUGHT))
    top, rest = np.argsort(-found.by_sequence)[:8], split(writers, found.tokens)
    vars(rest)["sequences"] = replace(found.sequences, values=found.sequences.values.copy())
    rest.sequences.values[top] = 0
    assert found.lead - rest.lead == pytest.approx(found.by_sequence[top].sum(), rel=0.25)


def test_the_half_that_adds_least_is_the_one_that_scores_least_alone(writers):
    tokens = tokenise(f"{passage(essay(NAMES[0], 2), 600, 0)} {passage(essay(NAMES[5], 2), 600, 0)}")
    shares, second = split(writers, tokens).by_token, np.arange(len(tokens.word_indices())) >= 600
    own, bought = (lead(writers, writers.fit.question(without_words(tokens, half))) for half in (second, ~second))
    assert own > bought
    assert shares[: len(shares) // 2].sum() > shares[len(shares) // 2 :].sum()
