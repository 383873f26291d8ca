"""Finding where the writer changes, naming the parts, and marking what is copied."""

import re

import lxml.html
import pytest

from quillprint.answers.reasons import ReasonCode
from quillprint.errors import Reason
from quillprint.report.pages import Frame, answers_page
from quillprint.rpc.wire import to_wire
from quillprint.rpc.withholding import withhold
from quillprint.v1.classifier_pb2 import SegmentResponse
from tests.texts import addresses, held_back, known, passage


def sentences(text, words, start=100):
    """Whole sentences, of at most so many words."""
    return re.search(r"[a-z]\. ([A-Z].*[a-z]\.) [A-Z]", passage(text, words, start))[1]


def starts(pieces):
    return [len(" ".join(pieces[:place]).split()) for place in range(len(pieces))]


def codes(answer):
    return [reason.code for reason in answer.reasons]


def test_each_part_is_found_quoted_and_named_as_attribute_names_it(presidents):
    pieces = [sentences(held_back(name), 2000) for name in ("Coolidge", "Reagan", "Jackson")]
    found = presidents.segments("\n\n".join(pieces)).segments
    assert [part.start_word for part in found] == starts(pieces)
    assert [part.first_words for part in found] == [" ".join(piece.split()[:8]) for piece in pieces]
    alone = list(map(presidents.attribute, pieces))
    assert [(part.author, part.reason) for part in found] == [(one.author, one.reason) for one in alone]
    assert found[1].author == "Reagan"


def test_a_boundary_is_shown_between_two_strangers(presidents):
    pieces = [sentences(held_back(name), 1500) for name in ("James Madison", "Obama")]
    answer = presidents.segments("\n\n".join(pieces), outsider_rate=0.001)
    assert [(part.start_word, part.author) for part in answer.segments] == [(at, None) for at in starts(pieces)]
    assert codes(answer) == [ReasonCode.UNNAMED_SHARE, ReasonCode.STYLE_CHANGES]
    assert answer.error_rates is None


def test_a_closed_set_names_what_an_open_one_withholds(presidents):
    text = "\n\n".join(sentences(held_back(name), 900) for name in ("Jefferson", "Truman"))
    assert [part.author for part in presidents.segments(text, outsider_rate=1e-6).segments] == [None, None]
    answer = presidents.segments(text, outsider_rate=1e-6, closed_set=True, candidates=["Truman", "Jefferson"])
    assert [part.author for part in answer.segments] == ["Jefferson", "Truman"]
    assert (codes(answer)[-1], answer.reasons[-1].numbers) == (ReasonCode.CLOSED_SET_PARTS, {"authors": 2})


@pytest.mark.parametrize("closed_set", [False, True])
def test_a_copy_is_marked_where_it_lies_however_small_its_share(presidents, closed_set):
    own = held_back("Coolidge")
    pieces = [sentences(own, 3500), sentences(addresses("Reagan")[1], 140, 600), sentences(own, 3500, 3600)]
    answer = presidents.segments("\n\n".join(pieces), closed_set=closed_set)
    assert [(part.start_word, part.author, part.source_author, part.source_title) for part in answer.segments] == [
        (0, "Coolidge", None, None),
        (starts(pieces)[1], None, "Reagan", "address 1"),
        (pytest.approx(starts(pieces)[2], abs=30), "Coolidge", None, None),
    ]
    assert ReasonCode.STYLE_CHANGES not in codes(answer)


def test_two_stock_phrases_of_a_stored_text_are_no_copy(presidents):
    own, stored = held_back("Coolidge").split(), addresses("Reagan")[1].split()
    for start in range(600, 900, 30):  # only some runs of words are looked up
        first, second = stored[start : start + 12], stored[start + 500 : start + 512]
        text = " ".join([*own[100:700], *first, *own[700:725], *second, *own[725:1300]])
        assert [part.source_author for part in presidents.segments(text).segments] == [None]


def test_an_asker_is_shown_where_a_copy_lies_but_not_whose_it_is(presidents):
    text = f"{sentences(held_back('Reagan'), 1200)}\n\n{sentences(addresses('Grant')[0], 400)}"
    withhold(reply := to_wire(presidents.segments(text), SegmentResponse))
    assert [part.source_author for part in reply.segments] == ["", "another author"]
    assert not re.search("Grant|address 0", str(reply))


def test_a_prompt_is_given_to_nobody(client):
    prompt = sentences(held_back("Wilson"), 300)
    client.create_corpus()
    texts = known("Jefferson", "Coolidge", "Reagan", count=3)
    list(client.add_many((header, f"{prompt}\n\n{passage(text, 1500)}") for header, text in texts))
    client.publish()
    found = client.segments(f"{prompt}\n\n{sentences(held_back('Reagan'), 1500)}", closed_set=True).segments
    assert [(part.shared, part.author) for part in found] == [(True, None), (False, "Reagan")]
    assert [(part.shared, part.author) for part in client.segments(prompt).segments] == [(True, None)]


@pytest.mark.parametrize(
    "text", ["the " * 100, "It is so. " * 400, "- - - " * 200 + passage(held_back("Grant"), 110)], ids=range(3)
)
def test_the_segments_cover_an_odd_text(presidents, text):
    found = presidents.segments(text).segments
    assert [0, *(part.end_word for part in found)] == [*(part.start_word for part in found), len(text.split())]


def test_a_short_text_is_refused(presidents, fails):
    with fails(Reason.TEXT_TOO_SHORT):
        presidents.segments(passage(held_back("Grant"), 60))


def test_a_report_quotes_first_words_as_text(presidents):
    text = f"1 < 2 & 3 > 2. {sentences(held_back('Reagan'), 1200)}\n\n{sentences(addresses('Grant')[0], 400)}"
    page = lxml.html.fromstring(answers_page(Frame("Parts"), [("", "", presidents.segments(text))]))
    first, last = page.find(".//table").findall("tr")
    assert first.find(".//q").text.startswith("1 < 2 & 3 > 2.")
    assert last[0].text == "(copied from Grant, 'address 0')"


def test_a_small_part_has_only_its_share_of_the_outsider_rate(presidents):
    pieces = sentences(held_back("Jackson"), 9000), sentences(held_back("Reagan"), 1000)
    answer = presidents.segments("\n\n".join(pieces), closed_set=True, outsider_rate=0.3)
    assert [part.author for part in answer.segments] == ["Jackson", "Reagan"]
    share = len(pieces[1].split()) / answer.words
    assert answer.error_rates.outsider_rate == pytest.approx(0.3 * share / 0.15, rel=0.05)
