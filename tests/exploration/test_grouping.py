"""Which branches are groups: on planted ones, on noise, and on real texts that have none."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from quillprint.corpus_files.files import Problems
from quillprint.corpus_files.finding import find_files
from quillprint.exploration.deltas import deltas
from quillprint.exploration.explore import explore_files
from quillprint.exploration.grouping import main_branches, margins, membership, stabilities, supported_branches
from quillprint.exploration.method import Delta, Method
from quillprint.exploration.reading import Reader
from quillprint.exploration.trees import Tree, ward
from quillprint.report.exploration_wording import exploration_sections
from quillprint.report.studies import present_exploration
from tests.texts import KNOWN, known, write_folder

WORDS = 2000
STRANGERS = ("Grant", "Rutherford B. Hayes", "Chester A. Arthur", "Benjamin Harrison", "William McKinley")


def groups_among(sizes, likeness, seed):
    """Each size is a writer's number of texts, and `likeness` is the cosine of two texts by one writer."""
    random, writers = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    habits, accidents = random.normal(size=(len(sizes), WORDS))[writers], random.normal(size=(len(writers), WORDS))
    condensed = deltas(likeness**0.5 * habits + (1 - likeness) ** 0.5 * accidents, Delta.WURZBURG)
    tree = Tree.of(ward(condensed))
    branches = supported_branches(tree, margins(squareform(condensed), tree, WORDS**-0.5))
    return sorted(sorted(tree.below(branch)) for branch in branches)


@pytest.mark.parametrize("texts", [3, 4, 8, 40, 200])
def test_unrelated_texts_are_hardly_ever_grouped(texts):
    grouped = sum(len(group) for seed in range(10) for group in groups_among([1] * texts, 0, seed))
    assert grouped <= 0.01 * 10 * texts


@pytest.mark.parametrize("seed", range(5))
def test_large_groups_are_found_at_a_likeness_that_would_not_make_a_pair(seed):
    assert groups_among([12] * 3, 0.08, seed) == [list(range(start, start + 12)) for start in (0, 12, 24)]
    assert groups_among([2] + [1] * 34, 0.08, seed) == []


def test_groups_of_unlike_sizes_are_found_among_strangers():
    assert groups_among([2, 8, 3] + [1] * 20, 0.25, 0) == [[0, 1], list(range(2, 10)), [10, 11, 12]]


def test_a_margin_is_from_the_farthest_member_to_the_nearest_outsider():
    condensed = pdist(np.array([[0], [1], [3], *([100 + step] for step in range(9))]))
    tree = Tree.of(ward(condensed))
    branch = next(node for node in range(tree.root) if sorted(tree.below(node)) == [0, 1, 2])
    close = np.minimum(squareform(condensed), 50)
    assert margins(close, tree, 0)[branch] == pytest.approx(50 - (3 + 2) / 2)
    assert margins(close, tree, 50)[branch] == 0


def test_there_are_as_many_main_branches_as_asked_among_ties():
    tree = Tree.of(ward(np.ones(15)))
    for count in range(1, 7):
        assert set(membership(tree, main_branches(tree, count))) == set(range(count))


def test_stability_is_the_mean_overlap_with_the_likest_fork():
    forks = ((0, 1), (2, 3), (6, 4), (5, 7)), ((0, 2), (5, 1), (3, 4), (6, 7))
    others = [Tree(5, children, (1, 2, 3, 4)) for children in forks]
    assert stabilities(np.array([0, 0, 1, 1, -1]), others) == pytest.approx([(1 + 2 / 3) / 2, (1 + 2 / 5) / 2])


def explored(folder, texts, **method):
    files = find_files([write_folder(folder, texts)], Problems())
    return explore_files(files, Method(**method), Reader(Problems(), workers=1))


@pytest.mark.parametrize(("authors", "count"), [(STRANGERS, 0), (["Coolidge"], 5)], ids=["strangers", "one writer"])
def test_the_report_says_that_there_are_no_groups(tmp_path, authors, count):
    found = explored(tmp_path, known(*authors, count=count))
    assert found.groups == ()
    assert {(text.group, text.stability) for text in found.texts} == {(None, None)}
    study = present_exploration(found)
    assert "The tree supports no groups" in study.page()
    assert "None" not in study.page() + dict(study.exhibits())["texts.csv"]


def test_pairs_by_writers_are_found_and_not_their_periods(tmp_path):
    found = explored(tmp_path, known(*KNOWN, count=1))
    assert sorted([found.texts[text].label for text in group.texts] for group in found.groups) == [
        [name, name] for name in sorted(KNOWN)
    ]


def test_groups_that_were_asked_for_are_made_and_doubted(tmp_path):
    found = explored(tmp_path, known("Coolidge", count=5), groups=2)
    assert {text.group for text in found.texts} == {1, 2}
    assert "The tree does not support these groups" in present_exploration(found).page()


def test_only_stable_groups_are_said_to_be_supported(tmp_path):
    found = explored(tmp_path, known(*KNOWN, count=1))

    def said(stable, **method):
        groups = tuple(replace(group, stability=0.9 if group.number <= stable else 0.8) for group in found.groups)
        sections = exploration_sections(replace(found, groups=groups, method=replace(found.method, **method)))
        return " ".join(line for section in sections for line in section.lines)

    last = len(found.groups)
    assert "The tree supports no stable group." in said(0)
    mixed = said(last - 1)
    for phrase in (f"{last - 1} stable groups, with {2 * last - 2} of", f"rely on them: {last}.", f"unstable: {last}."):
        assert phrase in mixed
    assert f"could be due to chance: {last}." in said(last - 1, groups=last)
