import numpy as np
import pytest
import scipy.linalg

from quillprint.features.vocabulary import Vocabulary
from quillprint.ingest.feature_selection import subspaces
from quillprint.languages import language_of
from quillprint.space import discriminant
from quillprint.space.discriminant import FEWEST_DIMENSIONS, Scatter
from quillprint.space.scaling import Scaling
from quillprint.text.chunking import Chunks, even_chunks
from tests.texts import addresses


def scatter(documents, authors):
    sizes = [np.full(len(rows), 1000) for rows in documents]
    return Scatter(lambda i: documents[i].astype(np.float32), sizes, np.array(authors))


def test_an_author_of_whom_little_is_known_gets_their_share():
    """With the plain midpoint of the two means, the larger author gets every text."""
    random = np.random.default_rng(0)
    styles = random.normal(0, 0.1**0.5, (2, 3000))
    authors = [0] + [1] * 30
    projection = scatter([styles[author] + random.normal(size=(1, 3000)) for author in authors], authors).fit(
        np.full(31, True)
    )

    def side(points):
        return np.sign(projection.coordinates(points.astype(np.float32), np.full(len(points), 1000))[:, 0])

    first, second = (side(style + random.normal(size=(100, 3000))).mean() for style in styles)
    assert first * second < -0.9
    assert projection.directions.shape == (3000, FEWEST_DIMENSIONS)


@pytest.mark.parametrize("features", [50, 400], ids=["few features", "many features"])
def test_leaving_documents_out_is_fitting_without_them(features):
    random = np.random.default_rng(1)
    documents = [random.normal(size=(5, features)) for _ in range(12)]
    authors, used = [0, 1, 2, 3] * 3, np.arange(12) < 8
    points, sizes = random.normal(size=(6, features)).astype(np.float32), np.full(6, 1000)
    ours = scatter(documents, authors).fit(used).coordinates(points, sizes)[:, :3]
    theirs = scatter(documents[:8], authors[:8]).fit(used[:8]).coordinates(points, sizes)[:, :3]
    assert np.abs(ours) == pytest.approx(np.abs(theirs), abs=2e-3)


def test_shortness_is_not_a_style():
    texts = [language_of("en").tokenise(text) for name in ("Jackson", "Grant") for text in addresses(name)]
    vocabulary = Vocabulary.learn(texts)
    scaling = Scaling.fit([vocabulary.count(tokens, even_chunks(tokens, 1500)) for tokens in texts])
    for words in (300, 1500):
        scores = np.vstack([scaling.scaled(vocabulary.count(tokens, even_chunks(tokens, words))) for tokens in texts])
        assert np.abs(scores.mean(axis=0)).mean() < 0.02


def test_feature_selection_drops_constant_and_redundant_features_first():
    points = np.random.default_rng(0).random((500, 56))
    points[:, :3] = 0.5
    points[:, 3:6] = points[:, 6:9]
    found = subspaces(points)
    assert {size: len(columns) for size, columns in found.items()} == {35: 35, 40: 40, 45: 45, 50: 50}
    assert set(range(9, 56)) <= set(found[50])
    assert set(found[35]) < set(found[40]) < set(found[45]) < set(found[50])


def test_a_sample_of_the_chunks_gives_nearly_the_same_space(monkeypatch):
    random = np.random.default_rng(2)
    authors, mixing = [0, 1, 2, 3] * 5, random.normal(size=(30, 30))
    styles = random.normal(size=(4, 30))
    documents = [styles[author] + random.normal(size=(200, 30)) @ mixing for author in authors]
    used, points, sizes = np.arange(20) > 0, np.vstack(documents).astype(np.float32), np.full(4000, 1000)
    monkeypatch.setattr(discriminant, "MOST_CHUNKS", 4000)
    whole = scatter(documents, authors).fit(used).coordinates(points, sizes)[:, :3]
    monkeypatch.setattr(discriminant, "MOST_CHUNKS", 1500)
    sampled = scatter(documents, authors).fit(used).coordinates(points, sizes)[:, :3]
    assert 0 < np.linalg.norm(whole @ whole.T - sampled @ sampled.T) < 0.2 * np.linalg.norm(whole @ whole.T)


def test_overlapping_chunks_are_counted_as_each_is_alone():
    text = language_of("en").tokenise(addresses("Jackson")[0] * 30)
    vocabulary = Vocabulary.learn([text])
    starts, ends = np.array([0, 7, 3, 900]), np.array([7, 900, len(text), 901])
    counts = vocabulary.count(text, Chunks(starts, ends))
    alone = [vocabulary.count(text, Chunks(starts[[row]], ends[[row]])) for row in range(4)]
    assert counts.counts.tolist() == [one.counts[0].tolist() for one in alone]
    assert counts.measures.tolist() == [one.measures[0].tolist() for one in alone]
    terms = len(vocabulary.terms) + 1
    assert counts.counts[:, :terms].sum(axis=1).tolist() == (ends - starts).tolist()


def test_the_directions_are_those_that_the_full_covariance_gives():
    random = np.random.default_rng(3)
    centres, noise = random.normal(size=(4, 60)).astype(np.float32), random.normal(size=(25, 60)).astype(np.float32)
    covariance = noise.T @ noise + np.square(noise).sum() / 60 * np.eye(60)
    theirs = scipy.linalg.eigh(centres.T @ centres, covariance)[1][:, ::-1][:, :3]
    assert np.abs(discriminant._discriminants(centres, noise)) == pytest.approx(np.abs(theirs), abs=1e-4)


def test_a_feature_that_follows_the_subject_counts_for_less_than_one_that_follows_the_author():
    random, authors = np.random.default_rng(4), np.repeat(np.arange(50), 4)
    means = random.normal(size=(200, 2))
    means[:, 0] = 0.5 * means[:, 0] + random.normal(size=50)[authors]
    discriminant._write_contrasts(means, np.arange(200), authors, contrasts := np.empty((150, 2)))
    steady, wandering = discriminant._variance_ratios(means.var(axis=0), contrasts, 50)
    assert steady > 3 * wandering
