"""The message in a table's cell."""

from dataclasses import replace

from quillprint.text.messages.mail import is_mail, read_mail
from quillprint.text.messages.markup import message_text
from quillprint.text.messages.one_writer import has_own_words
from quillprint.text.messages.sent import Sent


def cell_message(cell: str) -> Sent:
    """Its text is empty if it has no words of its author's own. A cell that holds a whole mail names its sender."""
    content = cell.encode("utf-8-sig", "replace") if ":" in cell[:40] else b""
    sent = read_mail(content) if content and is_mail(content) else Sent(text=message_text(mended(cell)))
    return sent if has_own_words(sent.text) else replace(sent, text="")


def mended(cell: str) -> str:
    """With "café" for "cafÃ©", which is what a program makes of UTF-8 when it takes it for Latin-1."""
    if cell.isascii():
        return cell
    from ftfy import fix_encoding

    return fix_encoding(cell)
