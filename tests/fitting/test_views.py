import random

import numpy as np
import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE, Features, Overrides
from quillprint.features.sequences import COLUMNS, MOST_SEQUENCES, SequenceRows, count_each, count_sequences
from quillprint.fitting.learned_fit import fit_learned
from quillprint.fitting.own_work import folds_by_subject
from quillprint.model.extraction import file_tokens
from quillprint.search.postings import Postings
from quillprint.space.sequences import corrected_scores
from quillprint.text.chunking import even_chunks
from tests.texts import KNOWN, addresses, held_back, passage


def tokens(text):
    return file_tokens(text.encode(), "a.txt", "en")


def fitted(profile=DEFAULT_PROFILE):
    texts = [tokens(passage(addresses(name)[number], 900)) for name in KNOWN for number in (0, 1, 3)]
    return fit_learned([(text, even_chunks(text, 1500)) for text in texts], np.arange(18) // 3, profile, "en")


def test_cross_validation_scores_sequences_as_search_does():
    fit = fitted()
    known, space = fit.validation.sequences, fit.space().sequences
    question = fit.question(tokens(passage(held_back("Grant"), 900))).sequences
    vector, dense = space.vector(rows := SequenceRows.of([question])), np.zeros(COLUMNS, np.float32)
    dense[space.ranked(vector).columns] = space.ranked(vector).values
    profiles = [space.profile([one.sequences for one in fit.validation.samples[at : at + 3]]) for at in range(0, 18, 3)]
    searched = corrected_scores(profiles, [profile.product(dense) for profile in profiles], space.corrections(vector))
    assert searched == pytest.approx(known.scores(known.fit(np.ones(18, bool)), rows)[0].tolist(), abs=0.02)
    assert KNOWN[np.argmax(searched)] == "Grant"


def test_under_function_words_sequences_are_blind_to_the_subject():
    fit, text = fitted(DEFAULT_PROFILE.overridden(Overrides(features=Features.FUNCTION_WORDS))), held_back("Grant")
    other = text.replace("Congress", "Parliament").replace("treaty", "sandwich")
    first, second = (fit.question(tokens(one)).sequences for one in (text, other))
    assert text != other
    assert (first.columns.tolist(), first.counts.tolist()) == (second.columns.tolist(), second.counts.tolist())


def test_a_long_text_keeps_its_repeated_sequences():
    keys = np.random.default_rng(0).integers(0, 2**62, 30_000)
    keys[:1000] = keys[1000:2000]
    counted = count_sequences(keys)
    assert len(counted.columns) == MOST_SEQUENCES
    assert set(count_sequences(keys[:1000]).columns) <= set(counted.columns)


def test_texts_on_one_subject_share_a_fold():
    chance, noise = random.Random(0), np.random.default_rng(0)
    subjects = np.array([*(subject for _ in range(10) for subject in chance.sample(range(3), 3)), 0])
    folds = folds_by_subject(np.eye(3, 40)[subjects] + 0.1 * noise.normal(size=(31, 40)), np.arange(31) // 3)
    assert len(set(zip(subjects[:-1], folds[:-1], strict=True))) == len(set(folds[:-1])) == 3
    assert folds[-1] == -1


def test_texts_that_are_counted_together_share_no_sequence():
    random = np.random.default_rng(0)
    texts = [random.integers(0, 50, size) for size in (40, 1, 0, 2, 20_000, 3)]
    rows = count_each(texts)
    for text, start, end in zip(texts, rows.bounds, rows.bounds[1:], strict=False):
        alone = count_sequences(text)
        assert rows.columns[start:end].tolist() == alone.columns.tolist()
        assert rows.counts[start:end].tolist() == alone.counts.tolist()
    assert rows.counts[: rows.bounds[1]].sum() == 40 + 39 + 38


def test_postings_give_each_profiles_product_to_the_last_bit():
    fit = fitted()
    space, dense = fit.space().sequences, np.zeros(COLUMNS, np.float32)
    profiles = {at: space.profile([sample.sequences]) for at, sample in enumerate(fit.validation.samples)}
    query = space.ranked(
        space.vector(SequenceRows.of([fit.question(tokens(passage(held_back("Grant"), 300))).sequences]))
    )
    dense[query.columns] = query.values
    postings = Postings.of(profiles)
    assert postings.products(query, [*profiles, "new"]) == {at: one.product(dense) for at, one in profiles.items()}
    assert postings.products(query, ["new"]) == {}
