"""Which columns of a table hold the messages and their authors."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.corpus_files.sheets import HEADER_ROWS, heading_key
from quillprint.errors import require

# A heading of an earlier rank wins. Two of the same rank are ambiguous.
_TEXT = (
    "fulltext",
    "text messagetext messagebody message body content contents texte texto nachricht mensaje corps cuerpo",
    "tweet tweettext post posttext selftext sms msg email emailbody utterance",
    "comment commenttext commentbody review reviewtext essay response answer",
)
_AUTHOR = (
    "author authorname writer autor auteur verfasser",
    "sender sendername from absender speaker poster blogger student studentname",
    "fromname vonname denom denombre userfullname",
    "screenname userscreenname authorusername",
    "username handle",
    "user account nickname nick person",
    "name fullname displayname",
    "authorid senderid fromid userid accountid studentid participant",
)
_AUTHOR_ID = (
    "fromaddress vonadresse deadresse dedirección senderaddress senderemail fromemail authoremail",
    "authorid senderid fromid userid accountid studentid",
)
_PASSED_ON = frozenset(
    ["isretweet", "retweetedstatusid", "retweetedstatusidstr", "forwardedfrom", "isforwarded", "forwarded"]
)
_NO = frozenset(["", "false", "0", "no", "n", "na", "nan", "none", "null", "falsch", "faux", "falso"])
_FILE = frozenset(["file", "filename", "path", "filepath", "folder", "identifier", "submission"])


@dataclass(frozen=True)
class Columns:
    row: int
    """This is the number of the row that holds the headings, counted from 1."""
    headings: Sequence[str]
    text: int
    author: int | None
    ids: Sequence[int]
    """These columns hold the author's address or number."""
    marks: Sequence[int]
    """These columns mark a retweet or a forward."""

    def author_id(self, cells: Sequence[str]) -> str:
        return next((cells[at].strip().lower()[:200] for at in self.ids if at < len(cells)), "")

    def is_passed_on(self, cells: Sequence[str]) -> bool:
        return any(cells[at].strip().lower() not in _NO for at in self.marks if at < len(cells))

    @property
    def may_be_about_files(self) -> bool:
        """A list of texts, or of marks for them, often has a column such as `comment` too."""
        keys = list(map(heading_key, self.headings))
        return self.author is None or not _FILE.isdisjoint(keys) or keys[self.text] in _TEXT[-1].split()


def find_columns(rows: Sequence[Sequence[str]]) -> Columns | None:
    """The first row with headings for a text and an author or, failing that, for a text."""
    found = [(number, cells) for number, cells in enumerate(rows[:HEADER_ROWS], 1) if _best(cells, _TEXT)]
    if not found:
        return None
    number, cells = next(((number, cells) for number, cells in found if _best(cells, _AUTHOR)), found[0])
    texts, authors = _best(cells, _TEXT), _best(cells, _AUTHOR)
    for role, places in ("text", texts), ("author", authors):
        named = " and ".join(repr(cells[place].strip()) for place in places[:4])
        require(len(places) < 2, f"The columns {named} could each hold the {role}. Rename all but one of them.")
    ids = [place for place in _best(cells, _AUTHOR_ID) if place not in authors]
    marks = [place for place, cell in enumerate(cells) if heading_key(cell[:100]) in _PASSED_ON]
    return Columns(number, cells, texts[0], authors[0] if authors else None, ids, marks)


def _best(cells: Sequence[str], ranks: Sequence[str]) -> list[int]:
    keys = [heading_key(cell[:100]) for cell in cells]
    found = ([place for place, key in enumerate(keys) if key in headings] for headings in map(str.split, ranks))
    return next(filter(None, found), [])
