"""A mail, a mailbox or a chat that is given as one text. It is read only if one person wrote all of it."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO

from quillprint.errors import unreadable
from quillprint.names.rules import name_key
from quillprint.text.disguises import as_seen
from quillprint.text.ledger import Ledger
from quillprint.text.left_out import TextPart
from quillprint.text.messages.chat_lines import chat_messages
from quillprint.text.messages.json_chats import json_messages
from quillprint.text.messages.mail import CLOSED_MAIL_EXTENSIONS, is_mailbox, mails_in, read_mail
from quillprint.text.messages.senders import author_names, people
from quillprint.text.messages.sent import Sent
from quillprint.text.normalising import normalise
from quillprint.text.quotations import without_quotations
from quillprint.text.signatures import without_signature

_MAIL_AS_A_PAGE = re.compile(r"<blockquote[^<>]{0,300}type=.?cite|gmail_(?:quote|signature)|divRplyFwdMsg|yahoo_quoted")
_CHAT_AS_A_PAGE = re.compile(r'class="(?:message default clearfix|[^"<>]{0,60}_a6-g)')


def check_is_one_text(extension: str) -> None:
    """A table's rows may be by anybody. The command line, the page and `Client.ingest` send them one by one."""
    if extension in (".csv", ".tsv", ".jsonl", ".ndjson"):
        raise unreadable("The file is a table, not one writer's text. Send its rows one by one, each as a text.")
    if extension in CLOSED_MAIL_EXTENSIONS:
        raise unreadable(
            "The file is in a format of Outlook's own. Save the mail as .eml or .txt, or export it as CSV."
        )


def own_words(text: str, ledger: Ledger) -> str:
    """A normalised text without the words of other people and of mail programs."""
    text = ledger.cut(TextPart.QUOTATIONS, text, without_quotations(text))
    return ledger.cut(TextPart.SIGNATURES, text, without_signature(text))


def has_own_words(message: str) -> bool:
    return bool(own_words(as_seen(message, Ledger()), Ledger()).strip())


def as_one_message(contents: Iterable[bytes]) -> bytes:
    """Joins messages in UTF-8. Each is cut first, or a mail that one of them quotes would take all that follows."""
    texts = (own_words(normalise(content.decode("utf-8-sig")), Ledger()) for content in contents)
    return "\n\n".join(texts).encode("utf-8-sig")


def text_of_mails(content: bytes, ledger: Ledger) -> str:
    mails = mails_in(BytesIO(content)) if is_mailbox(content) else [content]
    return _as_one_text([read_mail(mail, ledger) for mail in mails], ledger)


def text_unless_chat(text: str, ledger: Ledger) -> str:
    """A chat gives its messages, without their dates and names. Any other text is given back."""
    messages = json_messages(text) or chat_messages(text)
    return _as_one_text(messages, ledger) if messages else text


def text_of_page(page: str, ledger: Ledger) -> str:
    """Of HTML, which may be a saved mail or an exported chat."""
    from quillprint.text.messages.markup import html_body
    from quillprint.text.web_pages import html_text

    if _CHAT_AS_A_PAGE.search(page):
        raise unreadable("The file is a chat that was exported as HTML. Export it again, and choose JSON.")
    return html_body(page, ledger) if _MAIL_AS_A_PAGE.search(page) else html_text([page], ledger)


def _as_one_text(messages: Sequence[Sent], ledger: Ledger) -> str:
    written = [(sent, text) for sent in messages if (text := own_words(normalise(sent.text), ledger).strip())]
    persons = people((sent.name, sent.sender_id) for sent, _ in written).values()
    names = sorted({name_key(name): name for name in author_names(persons).values()}.values())
    if len(names) > 1:
        raise unreadable(
            f"The text holds messages by {len(names):,} senders, such as {names[0][:80]!r} and {names[1][:80]!r}, so "
            "it is not one writer's. Keep one sender's messages, or add the export as a file, which is split by sender."
        )
    if not any(sent.text for sent in messages):
        raise unreadable("No message in the file has words of its sender's own. Attachments are not read.")
    return "\n\n".join(text for _, text in written) + "\n"
