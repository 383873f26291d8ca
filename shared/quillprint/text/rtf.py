"""The running text of RTF, as TextEdit, WordPad, Word and LibreOffice save it.

Converters to plain text keep deleted and hidden words and links' targets, and forget the styles. So this walks the
groups itself, and leaves out what is left out of a DOCX.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from quillprint.text.decoding import refuse_if_garbled
from quillprint.text.facts import FileFacts
from quillprint.text.ledger import Ledger, Part, word_count
from quillprint.text.left_out import TextPart
from quillprint.text.looks import WHITE, Colour, Look, is_same_shade, part_of, with_inheritance
from quillprint.text.paragraphs import PARAGRAPH, Collected
from quillprint.text.style_names import parts_by_style

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)|(?P<brace>[{}])"
    rb"|(?P<text>[^\\{}\r\n]+)",
    re.S,
)
_FONT = re.compile(rb"\\f(\d+)[^;{}]{0,80}?\\fcharset(\d+)")
_STYLE = re.compile(
    rb"\{\s*(?:\\\*\s*\\c|\\)s(\d+)((?:\s*\\(?!u-?\d)[a-zA-Z]+-?\d*|\{\\\*[^{}]*\})*+) ?([^;{}]{1,1000});"
)
_COLOUR_TABLE = re.compile(rb"\\colortbl([^{}]*)")
_COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_CELL_SHADING = re.compile(rb"\\(?:clcbpat|clcbpatraw|clcfpat|trcbpat|tscellcbpat)(\d{1,10})")
_UNKNOWN_PAPER = re.compile(rb"\\(?:background\b|shpfblwtxt1|cname )")
"""A page's own colour, a shape behind the text, or a colour that macOS changes between its light and dark modes."""
_MORE_OF_THE_DOCUMENT = re.compile(rb"\\par\b|[\w.!?]\s*\}[\0\s]*\Z")
_PARENT = re.compile(rb"\\sbasedon(\d+)")
_CODE_PAGE = re.compile(rb"\\ansicpg\d+")
_PROPERTY = re.compile(rb"\{(?:\\\*)?\\(author|operator|creatim|revtim|edmins|generator)(?![a-z]) ?([^{}]{0,2000})\}")
_TIME = re.compile(rb"\\yr(\d+)\\mo(\d+)\\dy(\d+)(?:\\hr(\d+))?(?:\\min(\d+))?")
_CHARSETS = {
    **{77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"},
    **{163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"},
    0: "cp1252",
}
_UNSEEN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "fldinst", "listtext", "pntext", "annotation"),
    *("header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf", "nonshppict", "shprslt"),
    *("xe", "tc", "sp", "mmath", "nonesttables", "NeXTGraphic"),
}
_PARTS = {"footnote": TextPart.NOTES, "shptxt": TextPart.TEXT_BOXES}
_CHARACTERS = {
    **dict.fromkeys(("par", "\n", "\r", "cell", "nestcell", "row", "sect", "page"), PARAGRAPH),
    **{"line": "\n", "tab": " ", "emspace": " ", "enspace": " ", "~": " ", "_": "-", "emdash": "—", "endash": "–"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"},
}


@dataclass
class _Group:
    """What a group inherits from the one around it."""

    encoding: str = ""
    """This is the encoding of the group's font, if that has one."""
    part: TextPart | None = None
    style: TextPart | None = None
    unseen: bool = False
    deleted: bool = False
    look: Look = field(default_factory=Look)
    """This is the look of the group's characters. It is replaced, never changed, since the groups around it share
    it."""
    paragraph: Look = field(default_factory=Look)
    """This is the look of the paragraph that lies behind the characters."""
    stand_ins: int = 1
    """How many characters follow a Unicode character, for programs that lack it."""


@dataclass
class _Reader:
    fonts: dict[int, str]
    colours: dict[int, Colour]
    styles: dict[str, TextPart] = field(default_factory=dict)
    look_of: Callable[[str], Look] = lambda _: Look()
    paper: Look = field(default_factory=Look)
    cells: Look = field(default_factory=Look)
    encoding: str = "cp1252"
    default_font: str = ""
    """Its encoding, unless that is the Western one, which programs name whatever the document's code page."""
    group: _Group = field(default_factory=_Group)
    pieces: list[tuple[Part | None, str]] = field(default_factory=list)
    undecoded: bytearray = field(default_factory=bytearray)
    to_skip: int = 0

    def take(self, content: bytes) -> None:
        """Bytes wait for the next control word, since a character may have two."""
        if not self.group.unseen:
            self.undecoded += content[self.to_skip :]
        self.to_skip = max(self.to_skip - len(content), 0)

    def flush(self) -> None:
        if self.undecoded:
            self.write(self.undecoded.decode(self.group.encoding or self.default_font or self.encoding, "replace"))
            self.undecoded.clear()
        self.to_skip = 0

    def write(self, text: str) -> None:
        if not ((group := self.group).unseen or group.deleted):
            boxed = Look(backdrop=None) if group.part is TextPart.TEXT_BOXES else self.paper
            self.pieces.append((part_of(boxed | group.paragraph | group.look) or group.part or group.style, text))

    def obey(self, word: str, number: int | None, *, optional: bool) -> None:
        group = self.group
        if word in _PARTS:
            group.part = _PARTS[word]
        elif word in _UNSEEN or (optional and word not in ("shpinst", "cs")):
            group.unseen = True
        elif word in _CHARACTERS:
            self.write(_CHARACTERS[word])
        elif word == "u" and number is not None:
            self.write(chr(number % 0x10000))
            self.to_skip = group.stand_ins
        elif word == "uc":
            group.stand_ins = number or 0
        elif word == "f":
            group.encoding = self.fonts.get(number or 0, "")
        elif word == "deff":
            self.default_font = self.fonts.get(number or 0, "").replace("cp1252", "")
        elif word == "pard":
            group.style, group.paragraph = None, Look()
        elif word in ("s", "cs"):
            group.style = self.styles.get(str(number)) if word == "s" else group.style
            group.look = group.look | self.look_of(str(number))
        elif word == "intbl":
            group.paragraph = self.cells | group.paragraph
        elif word == "cbpat":
            group.paragraph = group.paragraph | _look("cb", number, self.colours)
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "plain":
            group.look, group.deleted, group.encoding = Look(), False, ""
        elif word in ("mac", "ansicpg") and number != 0:
            self.encoding = "mac_roman" if number in (None, 10000) else f"cp{number}"
        elif look := _look(word, number, self.colours):
            group.look = group.look | look


def _look(word: str, number: int | None, colours: dict[int, Colour]) -> Look:
    """What a control word sets."""
    if word == "v":
        return Look(hidden=number != 0)
    if word in ("strike", "striked"):
        return Look(struck=number != 0)
    if word == "fs" and number:
        return Look(size=number / 2)
    if word == "cf":
        return Look(colour=colours.get(number or 0))
    if word in ("cb", "chcbpat", "highlight") and number in colours:
        return Look(backdrop=colours[number])
    return Look()


def rtf_text(content: bytes, ledger: Ledger) -> str:
    pieces, ledger.facts = _pieces(content, _reader_for(content)), _facts(content)

    def words(wanted: Part | None) -> int:
        return word_count("".join(text for part, text in pieces if part is wanted))

    in_boxes = words(TextPart.TEXT_BOXES)
    boxed, collected = in_boxes and in_boxes > words(None), Collected(ledger)
    for part, text in pieces:
        collected.add(text, None if boxed and part is TextPart.TEXT_BOXES else part)
    text = collected.text().encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves of pairs
    if not content.isascii():  # word processors escape other letters, but a script may write them in UTF-8
        refuse_if_garbled(text)
    return text


def _facts(content: bytes) -> FileFacts:
    found: dict[bytes, bytes] = dict(reversed(_PROPERTY.findall(content)))

    def text(word: bytes) -> str:
        with suppress(ValueError, LookupError):  # a damaged property, or an unknown code page
            return _spelled(found[word], content).encode("utf-16", "surrogatepass").decode("utf-16")
        return ""

    def date(word: bytes) -> str:
        time = _TIME.match(found.get(word, b""))
        return "{:04}-{:02}-{:02}T{:02}:{:02}".format(*map(int, time.groups(b"0"))) if time else ""

    return FileFacts.checked(
        author=text(b"author"),
        last_editor=text(b"operator"),
        created=date(b"creatim"),
        modified=date(b"revtim"),
        editing_minutes=text(b"edmins"),
        program=text(b"generator").partition("$")[0].rstrip(";"),
    )


def _spelled(name: bytes, content: bytes) -> str:
    """A name from the document's tables or properties, read in the document's code page."""
    code_page = found[0] if (found := _CODE_PAGE.search(content, 0, 1000)) else b""
    return "".join(text for _, text in _pieces(b"{%b %b }" % (code_page, name), _Reader({}, {}))).strip()


def _reader_for(content: bytes) -> _Reader:
    """One that knows the document's tables of fonts, colours and styles."""
    fonts = {int(font): _CHARSETS.get(int(charset), "") for font, charset in _FONT.findall(content)}
    entries = table[1].split(b";") if (table := _COLOUR_TABLE.search(content)) else []
    colours = {
        number: (int(found[1]), int(found[2]), int(found[3]))
        for number, entry in enumerate(entries)
        if (found := _COLOUR.search(entry))
    }
    names, looks = {}, {}
    for number, settings, name in _STYLE.findall(content):
        if (key := number.decode()) in names:  # text that only looks like a definition
            continue
        parent, look = b"".join(_PARENT.findall(settings)).decode(), Look()
        for word, value in re.findall(r"\\([a-z]+)(\d{0,10})", settings.decode("latin-1")):
            look |= _look(word, int(value) if value else None, colours)
        names[key], looks[key] = (_spelled(name, content), parent), (look, parent)
    # A row's shading may be defined after its cells, so one shaded cell leaves the backdrop of all unknown.
    shades = (colours.get(int(number), WHITE) for number in set(_CELL_SHADING.findall(content)))
    cells = Look() if all(is_same_shade(WHITE, shade) for shade in shades) else Look(backdrop=None)
    paper = Look(backdrop=None) if _UNKNOWN_PAPER.search(content) else Look()
    return _Reader(fonts, colours, parts_by_style(names), with_inheritance(looks), paper, cells)


def _pieces(content: bytes, reader: _Reader) -> list[tuple[Part | None, str]]:
    around: list[_Group] = []
    at, optional, last = 0, False, ""
    while token := _TOKEN.search(content, at):
        at = token.end()
        if token["text"] or token["byte"] or token["symbol"] in (b"\\", b"{", b"}"):
            reader.take(token["text"] or token["symbol"] or bytes.fromhex(token["byte"].decode()))
            last = ""
            continue
        reader.flush()
        word = (token["word"] or token["symbol"] or token["brace"]).decode("latin-1")
        if word == "{":
            around.append(reader.group)
            reader.group = replace(reader.group)
        elif word == "}":
            reader.group = around.pop()
            if not around and not _MORE_OF_THE_DOCUMENT.search(content, at):
                return reader.pieces
        elif word == "bin":
            at += max(int(token["number"] or 0), 0)
        elif word != "*":
            reader.obey(word, int(token["number"]) if token["number"] else None, optional=optional)
        optional, last = word == "*" and last == "{", word  # only at a group's start does a star mark it as skippable
    raise ValueError("The document ends before its groups do.")
