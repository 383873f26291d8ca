"""From a message's body to plain text, with other people's words marked as a plain mail marks them.

Nothing that a person wrote is cut here. The reader of plain text does that, and counts what it leaves out.
"""

import html
import re

from quillprint.text.ledger import Ledger
from quillprint.text.mail_headers import header_blocks
from quillprint.text.messages.placeholders import without_placeholders

_DIVIDER = "-----Original Message-----"
_TAG = re.compile(
    r"</(?:p|div|span|a|b|i|em|strong|blockquote|li|td|font|pre|h\d|body)>|<(?:br ?/?|p|img [^<>]+)>", re.I
)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_FORUM_QUOTE = re.compile(r"\[(/?)quote(?:[= ][^\[\]\n]{0,200})?\]", re.I)
_FORUM_MARKS = re.compile(r"\[img\][^\[\]]*\[/img\]|\[/?(?:[biu]|url|color|size|font)(?:=[^\[\]\n]{1,300})?\]", re.I)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\(https?://[^\s()]{1,2000}\)")
_ADDED_TO_PLAIN_MAIL = re.compile(r"\[(?:cid:|image: )[^\[\]\n]*\]|<(?<=\S<)(?:mailto:|tel:|https?://)[^\s<>]*>|\ufffc")
_TIGHT_QUOTE = re.compile(r"^(>+)(?=[^\W\d_]|[\"'“*(])", re.M)
_RETWEET = re.compile(r"RT(?<!\wRT) @\w")
_OPENS_A_QUOTED_MAIL = re.compile(
    r"divRplyFwdMsg|mail-editor-reference-message-container|OLK_SRC_BODY_SECTION|yahoo_quoted|moz-forward-container"
)
_SIGNATURE = re.compile(r"\b(?:gmail_signature|moz-signature|Signature|ms-outlook-mobile-signature)\b")


def quoted(text: str) -> str:
    """As marked lines, which stand apart from what is around them."""
    return "".join(f"\n> {line}" for line in text.strip().split("\n")) + "\n"


def message_text(body: str) -> str:
    """A chat's message or a table's cell, which may be HTML, a forum's BBCode, or text with escaped characters."""
    if "<" in body and _TAG.search(body):
        from quillprint.text.capped import capped

        body = capped(html_body, body, Ledger()) if len(body) > 100_000 else html_body(body, Ledger())
    elif "&" in body:
        body = _ENTITY.sub(lambda entity: html.unescape(entity[0]), body)
    if "[" in body:
        body = _LINK.sub(r"\1", _forum_text(body) if "[/" in body else body)
    if retweet := _RETWEET.search(body):
        body = body[: retweet.start()] + quoted(body[retweet.start() :])
    return _with_plain_marks(without_placeholders(body))


def mail_text(body: str) -> str:
    """A mail's plain text, or what `html_body` gives. Here even two bare hyphens open a signature."""
    return _with_plain_marks(re.sub(r"^--[ \xa0]?$", "-- ", body.replace("\r\n", "\n"), flags=re.M))


def _with_plain_marks(body: str) -> str:
    """A header at the top of a body is that of a mail which is forwarded without a word."""
    body = _TIGHT_QUOTE.sub(r"\1 ", _ADDED_TO_PLAIN_MAIL.sub("", body)).strip()
    if (block := next(header_blocks(body[:3000].replace("\r\n", "\n")), None)) and block.is_own:
        return f"{_DIVIDER}\n{body}"
    return body


def _forum_text(body: str) -> str:
    pieces, depth, at = [], 0, 0
    for mark in _FORUM_QUOTE.finditer(body):
        pieces.append((quoted if depth else str)(body[at : mark.start()]))
        depth, at = max(depth - 1, 0) if mark[1] else depth + 1, mark.end()
    return _FORUM_MARKS.sub("", "".join([*pieces, (quoted if depth else str)(body[at:])]))


def html_body(page: str, ledger: Ledger) -> str:
    """The text that a reader of the mail sees. The marks of mail programs are known in any language."""
    from lxml import etree

    from quillprint.text.trees import parse_html
    from quillprint.text.web_pages import html_text

    if (root := parse_html(page)) is None:
        return ""
    waiting = [root]
    while waiting:
        element = waiting.pop()
        marks, following = f"{element.get('id', '')} {element.get('class', '')}", element.getnext()
        introduces = "gmail_attr" in marks
        if element.tag == "blockquote" or (introduces and following is not None and following.tag == "blockquote"):
            words = " ".join("".join(element.xpath(".//text()[not(parent::style)]")).split())
            element.clear(keep_tail=True)
            element.tag, element.text = "p", f"> {words}"
            continue
        waiting += element.iterchildren(etree.Element)
        mark = _DIVIDER if introduces or _OPENS_A_QUOTED_MAIL.search(marks) else "--" * bool(_SIGNATURE.search(marks))
        if mark and element is not root:
            element.addprevious(line := etree.Element("p"))
            line.text = mark
    text = html_text([etree.tostring(root, method="html", encoding="unicode")], ledger)
    return re.sub(r"^--(?:\n+--)*$", "-- ", text, flags=re.M)
