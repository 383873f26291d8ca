from quillprint.evaluation.copies import works_of
from quillprint.evaluation.texts import passages
from quillprint.languages import spaced_out
from tests.evaluation.corpora import edited, essays
from tests.texts import addresses, passage


def works(*texts):
    return works_of([content for _, content in texts], [author for author, _ in texts]).tolist()


def test_passages_are_spread_out_and_keep_their_spacing():
    content = "".join(f"w{index}" + ("\n\n" if index % 7 == 0 else " ") for index in range(1000))
    cut = passages(content, "en", words=100, most=3)
    assert [start for start, _ in cut] == [116, 450, 783]
    for start, found in cut:
        assert found.split() == content.split()[start : start + 100]
        assert found in content
    assert [start for start, _ in passages(content, "en", words=500, most=3)] == [0, 500]
    assert passages(content, "en", words=1001, most=3) == []
    assert passages(content, "en", words=0, most=3) == [(0, content)]


def test_thai_passages_are_counted_in_words_and_gain_no_spaces():
    content = " ".join(["แมวกินปลาที่โรง เรียนของฉัน"] * 60)
    assert "โรงเรียน" in spaced_out(content, "th").split()  # a word that spans a space
    ((_, found),) = passages(content, "th", words=100, most=1)
    assert len(spaced_out(found, "th").split()) == 100
    assert found in content


def test_drafts_and_excerpts_are_one_work_with_their_original():
    book, other = " ".join(addresses("Jackson")[:6]), addresses("Jackson")[7]
    assert len(book.split()) > 50_000
    texts = [book, other, passage(book, 300, 20_000), edited(other), addresses("Jackson")[6]]
    assert works(*(("Jackson", one) for one in texts)) == [0, 1, 0, 1, 2]


def test_a_copy_under_another_name_is_the_same_work():
    first, second = addresses("Grant")[:2]
    assert works(("Grant", first), ("Grant", second), ("Other", passage(first, 900))) == [0, 1, 0]


def test_a_prompt_that_the_whole_class_repeats_joins_nothing():
    prompt = passage(addresses("Obama")[0], 500)
    assert works(*((one.author, f"{prompt} {one.content()}") for one in essays())) == list(range(16))
