from itertools import combinations

import numpy as np
import pytest

from quillprint.report.answer_charts import row_names
from quillprint.report.figures import Chart, look, marks, name_marks, short_names


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["a/one.txt", "b/two.docx"], ["one", "two"]),
        (["in/a/1.txt", "in/ab/1.txt"], ["a/1", "ab/1"]),
        (["in/essay.txt", "in/essay.pdf"], ["essay.txt", "essay.pdf"]),
        (["Mr. Pim", "v1.2"], ["Mr. Pim", "v1.2"]),
        ([], []),
    ],
)
def test_names_are_as_short_as_keeps_them_apart(paths, names):
    assert short_names(paths) == names


def test_rows_are_named_by_what_tells_them_apart():
    assert row_names([("Ann", "a/x.txt"), ("Bo", "b/x.txt")]) == ["Ann", "Bo"]
    assert row_names([("Ann", "x.txt"), ("Ann", "y.txt")]) == ["x", "y"]
    assert row_names([("Ann", "x.txt"), ("Ann", "y.txt"), ("Bo", "z.txt")]) == ["Ann: x", "Ann: y", "Bo: z"]


def test_a_map_names_the_points_that_have_room_however_many_there_are():
    apart = [(x, y, f"apart {x} {y}") for x in range(6) for y in range(6)] + [(0, 0, "twin")]
    crowd = [(x, y, "crowded") for x, y in np.random.default_rng(0).normal((8, 3), 0.15, (100, 2))]
    boxes, places = [], []

    def draw(axes):
        marks(axes, apart + crowd, look(0), s=20)
        axes.margins(0.1)
        name_marks(axes, apart + crowd, 7, 20)
        boxes.extend(note.get_window_extent() for note in axes.texts)
        places.extend(axes.transData.transform([point[:2] for point in apart + crowd]))

    drawn = Chart("map", "A map", 4, draw).svg
    assert all(f">{name}</text>" in drawn for _, _, name in apart)
    assert drawn.count(">crowded</text>") < 15
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert not any(box.count_contains(places) for box in boxes)
