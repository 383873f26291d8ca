"""Whole evaluations, through the real services."""

import random
from dataclasses import replace

import numpy as np
import pytest

from quillprint.attribution.pknn import entropy
from quillprint.client import DocumentHeader, Overrides, Reason
from quillprint.corpus.settings import DEFAULT_PROFILE, PROFILES, Distance
from quillprint.evaluation import running, study
from quillprint.evaluation.design import Design
from quillprint.evaluation.running import Ask, Fit, Runner, Skip, overrides_of
from quillprint.evaluation.study import Study
from quillprint.evaluation.sweeps import parse_sweeps
from tests.evaluation.corpora import AUTHORS, edited, essays, text
from tests.texts import addresses, held_back, passage

DESIGN = Design(profile=DEFAULT_PROFILE, language="en", folds=2, closed_set=True)
MEASURED = PROFILES["s3"].overridden(Overrides(chunk_words=200, fragment_chunks=1))


def quietly(stage, done, total):
    pass


def planned(stored, given=(), sweeps=(), **design):
    return Study(stored, given, replace(DESIGN, sweeps=tuple(parse_sweeps(sweeps)), **design), quietly)


def accuracy(client, stored):
    return planned(stored).run(client, quietly)[0].measures.document_accuracy


@pytest.fixture(scope="module")
def shuffled():
    texts = essays(count=6)
    authors = random.Random(0).sample([one.author for one in texts], len(texts))
    return [
        replace(one, author=author, title=str(index))
        for index, (one, author) in enumerate(zip(texts, authors, strict=True))
    ]


def test_shuffled_labels_give_chance(client, shuffled):
    chance = accuracy(client, shuffled)
    assert chance.trials == 24
    assert chance.low < 0.25 < chance.high < 0.6


def test_planted_near_copies_do_not_help(client, shuffled, monkeypatch):
    planted = shuffled + [text(edited(one.content()), one.author, f"{one.title} again") for one in shuffled]
    guarded = accuracy(client, planted)
    assert (guarded.trials, guarded.groups) == (48, 24)
    assert guarded.low < 0.25 < guarded.high < 0.6

    # The copies would have helped.
    monkeypatch.setattr(study, "works_of", lambda contents, authors: np.arange(len(authors)))
    monkeypatch.setattr(running, "COPIED", np.inf)
    assert accuracy(client, planted).value > guarded.high


def test_a_patchwork_of_stored_texts_is_not_scored(client):
    stored = essays(AUTHORS[:2], count=5, words=1000)
    patchwork = text(" ".join(passage(one.content(), 150) for one in stored[:5]), "Jefferson", "patchwork")
    evaluation = planned(stored, [patchwork])
    (run,) = evaluation.run(client, quietly)
    assert evaluation.makeup().copied_files == ()
    assert (run.skipped, run.measures.document_accuracy) == ({Skip.REPEATS_KNOWN: ("Jefferson: patchwork",)}, None)


def test_trials_hold_what_the_services_answer(client):
    """Under a paper's profile and among eight authors, so that true authors are often far down or missing."""
    texts = essays((*AUTHORS, "Jackson", "Truman", "Wilson", "Obama"), count=2)
    profile = MEASURED.overridden(Overrides(k=10))
    runner = Runner(
        client=client,
        texts=texts,
        works=np.arange(16),
        language="en",
        passages=1,
        seed=0,
        closed_set=True,
        outsider_rate=0.05,
    )
    asks = [Ask(index, True, 0, profile) for index in range(1, 16, 2)]
    outcomes = runner.run(Fit(tuple(range(0, 16, 2)), profile), asks, quietly)

    client.create_corpus(overrides_of(profile))
    list(client.add_many((DocumentHeader(author=one.author, title=one.title), one.content()) for one in texts[::2]))
    client.publish()
    kinds = set()
    for ask in asks:
        (trial,), questioned = outcomes[ask], texts[ask.text]
        answer = client.attribute(questioned.content(), closed_set=True)
        nearest = client.search(client.features(questioned.content()).fragments()).results
        found = [questioned.author in {one.document.author for one in result.neighbours} for result in nearest]
        assert (trial.first, trial.named) == (answer.candidates[0].author, answer.author)
        assert trial.probability == pytest.approx(answer.candidates[0].probability)
        assert list(trial.fragments_found) == found
        listed = [questioned.author in {one.author for one in vote.candidates} for vote in answer.fragments]
        kinds |= set(zip(listed, found, strict=True))
    assert kinds == {(True, True), (False, True), (False, False)}


def test_entropy_is_what_the_cut_off_compares(presidents):
    content = passage(held_back("Wilson"), 300)
    answer = presidents.attribute(content, closed_set=True)
    bits = answer.entropy
    assert bits == pytest.approx(entropy(np.array([one.probability for one in answer.candidates])), abs=1e-4)
    for margin, withheld in ((0.001, False), (-0.001, True)):
        cut = presidents.attribute(content, closed_set=True, settings=Overrides(max_entropy=bits + margin))
        assert ("bits of entropy" in cut.reason) is withheld


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_a_scratch_corpus_gets_the_very_profile(client, profile):
    profile = profile.overridden(Overrides(distance=Distance.SHD, chunk_words=333, max_entropy=0, fragment_chunks=0))
    assert client.create_corpus(overrides_of(profile)).profile == profile


def test_only_chunk_sizes_and_numbers_of_authors_need_more_fits():
    stored = essays()
    assert planned(stored, sweeps=["words", "distance", "k", "kappa", "authors=4", "chunk-words=1500"]).fits == 2
    assert planned(stored, sweeps=["chunk-words=300,1500"]).fits == 2 + 2
    assert planned(stored, sweeps=["authors=2"]).fits == 2 + 2 * 2
    assert planned(stored, closed_set=False).fits == 2 + 2


def test_a_swept_value_gives_what_that_setting_gives_by_itself(client):
    texts, profile = essays(AUTHORS[:3], count=2), MEASURED.overridden(Overrides(fragment_chunks=3, k=3))
    sides, sweeps = (texts[::2], texts[1::2]), ["chunk-words=300", "distance=shd", "words=400"]
    main, *swept = planned(*sides, sweeps=sweeps, profile=profile).run(client, quietly)
    changes = [{"chunk_words": 300}, {"distance": Distance.SHD}, {}]
    for run, change in zip(swept, changes, strict=True):
        alone = planned(*sides, profile=profile.overridden(Overrides(**change)), words=0 if change else 400)
        assert run.measures == alone.run(client, quietly)[0].measures != main.measures


def test_texts_and_authors_that_the_profile_cannot_use_are_counted_and_named(client):
    stored = essays(AUTHORS[:2], count=2) + essays(["Reagan"], count=2, words=150)
    stored += [text(passage(addresses("Obama")[n], words), "Obama", str(n)) for n, words in enumerate((150, 700))]
    (run,) = planned(stored, profile=MEASURED).run(client, quietly)
    assert run.authors_too_short == ("Reagan",)
    assert run.skipped == {
        Skip.TOO_SHORT: ("Obama: 0", "Reagan: essay 0", "Reagan: essay 1"),
        Skip.NOTHING_TO_COMPARE: ("Obama: 1",),
    }
    assert run.measures.document_accuracy.trials == 4


def test_corpora_too_small_to_evaluate(fails):
    with fails(Reason.TOO_FEW_AUTHORS, "No author has two different documents"):
        planned(essays(count=1))
    with fails(Reason.TOO_FEW_AUTHORS, "Every file is a copy"):
        planned(essays(), essays()[:1])
    with fails(Reason.TEXT_TOO_SHORT, "700 words, and 1,500 are needed"):
        planned(essays(), profile=PROFILES["s3"])
