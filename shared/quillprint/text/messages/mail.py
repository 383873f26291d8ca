"""A mail as it travels (`.eml`, Apple's `.emlx`, a file of a Maildir), and a mailbox of them in mbox form."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from quillprint.errors import QuillprintError, unreadable
from quillprint.text.decoding import decode
from quillprint.text.ledger import Ledger
from quillprint.text.messages.sent import Sent

if TYPE_CHECKING:
    from email.message import Message

MAIL_EXTENSIONS = frozenset([".eml", ".emlx", ".mbox", ".mbx"])
CLOSED_MAIL_EXTENSIONS = frozenset([".msg", ".pst", ".ost", ".olm"])
"""Outlook's own formats, which are not read."""
LONGEST_HEADER = 65_536
_SEPARATOR = re.compile(rb"From \S.{0,300} \d\d?:\d\d(?::\d\d)? .{0,20}\d{4}.{0,30}\s*\Z|From (?:- ?)?\r?\n")
_HEADER = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
_FROM = re.compile(rb"^from:", re.I | re.M)
_OF_TRANSPORT = re.compile(rb"^(?:message-id|mime-version|received|return-path|content-type):", re.I | re.M)
_APPLES_LENGTH = re.compile(rb"(\d{1,10}) *\n")
_ESCAPED_FROM = re.compile(rb">+From ")
_WIDER = {"iso-8859-1": "cp1252", "us-ascii": "utf-8", "gb2312": "gb18030", "tis-620": "cp874"}
"""Mail programs declare these character sets, and write in wider ones."""


def holds_mail(content: bytes, extension: str) -> bool:
    return is_mailbox(content) or is_mail(content, extension)


def is_mailbox(start: bytes) -> bool:
    first, _, rest = start[:2000].removeprefix(BOM_UTF8).lstrip().partition(b"\n")
    return bool(_SEPARATOR.match(first + b"\n") and _HEADER.match(rest + b"\n"))


def is_mail(start: bytes, extension: str = "") -> bool:
    """A memo starts with `From:` too, so a file that is not named as a mail needs a header that only a mail has."""
    header = _HEADER.match(_bare(start[:LONGEST_HEADER]))
    return bool(
        header and _FROM.search(header[0]) and (extension in MAIL_EXTENSIONS or _OF_TRANSPORT.search(header[0]))
    )


def mails_in(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Splits a mailbox into its mails. `mailbox.mbox` needs a file on disk, and splits at any line that starts with
    "From "."""
    mail: list[bytes] = []
    for line in lines:
        if _SEPARATOR.match(line.removeprefix(BOM_UTF8)):
            if any(map(bytes.strip, mail)):
                yield b"".join(mail)
            mail = []
        else:
            mail.append(line[1:] if _ESCAPED_FROM.match(line) else line)
    if any(map(bytes.strip, mail)):
        yield b"".join(mail)


def read_mails(mails: Sequence[bytes]) -> list[Sent | QuillprintError]:
    """Each mail, or why it cannot be read. It takes many, so that one call to a capped process reads them all."""
    read: list[Sent | QuillprintError] = []
    for mail in mails:
        try:
            read.append(read_mail(mail))
        except QuillprintError as error:
            read.append(error)
    return read


def read_mail(content: bytes, ledger: Ledger | None = None) -> Sent:
    """Attachments are not read, since nothing says who wrote them. A mail that a machine sent has no text."""
    from email import message_from_bytes
    from email.utils import parseaddr

    from quillprint.text.messages.markup import mail_text

    try:
        mail = message_from_bytes(_bare(content))
        was_saved_again = content.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE))
        is_automatic = _raw(mail, "auto-submitted").lower().startswith("auto") or mail.get_content_subtype() == "report"
        text = "" if is_automatic else mail_text(_body(mail, was_saved_again, ledger or Ledger()))
    except RecursionError:
        raise unreadable("The mail's parts are nested too deeply. Save its text as .txt.") from None
    sender = _raw(mail, "from")
    if named := re.fullmatch(r"(.*)<([^<>]*)>\s*", sender):  # `parseaddr` gives up at "Lee, Ann <ann@example.org>"
        name, address = named[1].strip().strip("\"'").replace('\\"', '"'), named[2]
    else:
        name, address = parseaddr(sender) if "@" in sender else (sender, "")
    date = _raw(mail, "date")
    return Sent(_decoded(name), address.strip().lower(), text, _time(date), date, _decoded(_raw(mail, "subject")))


def _bare(content: bytes) -> bytes:
    """Without what an editor or Apple Mail puts around a mail."""
    if content.startswith((BOM_UTF16_BE, BOM_UTF16_LE)):
        content = content.decode("utf-16", "replace").encode()
    content = content.removeprefix(BOM_UTF8).lstrip()
    if b"\n" not in content:  # the line ends of the old Mac OS
        content = content.replace(b"\r", b"\n")
    return content[length.end() :][: int(length[1])] if (length := _APPLES_LENGTH.match(content)) else content


def _raw(mail: "Message", name: str) -> str:
    value = next((value for key, value in mail.raw_items() if key.lower() == name), "")[:1000]
    return " ".join((value if value.isascii() else decode(value.encode(errors="surrogateescape"))).split())


def _decoded(value: str) -> str:
    from email.policy import default

    return str(default.header_factory("subject", value)) if "=?" in value else value


def _time(date: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date)
    return None


def _body(part: "Message", was_saved_again: bool, ledger: Ledger) -> str:
    """Of two alternatives it takes the HTML, which marks quotations and signatures in any language."""
    from quillprint.text.messages.markup import html_body

    kind = part.get_content_type()
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise unreadable("The mail is encrypted, or sealed by S/MIME. Open it, and save its text as .txt.")
    if part.get_content_disposition() == "attachment" or part.get_filename():
        return ""
    if kind.startswith("multipart/") and part.is_multipart():
        children: list[Message] = part.get_payload()  # type: ignore[assignment]
        children = children[::-1] if "alternative" in kind else children
        written = filter(str.strip, (_body(child, was_saved_again, ledger) for child in children))
        return next(written, "") if "alternative" in kind else "\n\n".join(written)
    if kind not in ("text/plain", "text/html"):
        return ""
    text = _characters(part, was_saved_again)
    if kind == "text/html":
        return html_body(text, ledger)
    return re.sub(r" (?<!-- )\r?\n(?!>)", "", text) if str(part.get_param("delsp")).lower() == "yes" else text


def _characters(part: "Message", was_saved_again: bool) -> str:
    content: bytes = part.get_payload(decode=True)  # type: ignore[assignment]
    charset = part.get_content_charset("utf-8")
    if was_saved_again and _raw(part, "content-transfer-encoding").lower() not in ("base64", "quoted-printable"):
        charset = "utf-8"
    with suppress(LookupError, ValueError):
        return content.decode(_WIDER.get(charset, charset))
    return decode(content)
