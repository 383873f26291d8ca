"""Mail and chat exports as files, one for each message."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from quillprint.corpus_files.class_exports import handed_in_among
from quillprint.corpus_files.files import File, Message, Problems, message_file
from quillprint.corpus_files.sheets import MOST_ROWS, sendable
from quillprint.errors import QuillprintError, too_large
from quillprint.names.rules import printable, tidy
from quillprint.text.capped import capped
from quillprint.text.decoding import decode
from quillprint.text.messages.chat_lines import chat_messages, may_be_chat
from quillprint.text.messages.mail import LONGEST_HEADER, MAIL_EXTENSIONS, is_mail, is_mailbox, mails_in, read_mails
from quillprint.text.messages.sent import Sent
from quillprint.text.reading import LARGEST_FILE

_SLACK_USERS = ("users.json", "org_users.json")
_PAPERWORK = ("table_of_contents", "archive_browser.html")
"""What Apple Mail and Google Takeout put beside a mailbox."""
_MAILS_AT_ONCE, _BYTES_AT_ONCE = 200, 8 * 2**20
Read = Sent | QuillprintError


@dataclass(frozen=True)
class Conversation:
    """One file of an export: a mail, a mailbox, a chat, or a day of one."""

    file: File
    messages: Sequence[Read]
    digest: str
    is_one_mail: bool = False


def conversations_among(files: Sequence[File], problems: Problems) -> tuple[list[Conversation], list[File]]:
    """The conversations, and the files that are no part of an export. Attachments and indexes are passed over."""
    found, mails, others, names = [], [], [], _slack_names(files)
    for file in files:
        try:
            if not (start := _start(file)):
                others.append(file)
            elif is_mailbox(start):
                found.append(_mailbox(file))
            elif file.path.suffix.lower() not in (".txt", ".json") and is_mail(start, file.path.suffix.lower()):
                mails.append(file)
            elif chat := _chat(file, start, names):
                found.append(chat)
            else:
                others.append(file)
        except QuillprintError as error:
            problems.report(file.path, error)
    found += _single_mails(mails, problems)
    if handed_in := handed_in_among([each.file for each in found], others):
        others += handed_in
        found = [each for each in found if each.file not in handed_in]
    if not found:
        return [], others
    if beside := _parts_of_exports(others, found):
        problems.passed_over([file.path for file in others if file.path in beside])
    return found, [file for file in others if file.path not in beside]


def message_files(conversations: Sequence[Conversation], given: Sequence[Path], problems: Problems) -> list[File]:
    """Returns the conversations' messages as files, in order of time. They count as one table, so that no command takes
    several senders' files for one writer's."""
    from quillprint.text.messages.one_writer import has_own_words

    conversations = list({each.file.path.absolute(): each for each in conversations}.values())
    table = conversations[0].file.path
    if more := len(conversations) - 1:
        table = given[0] if len(given) == 1 else table.with_name(f"{table.name} and {more:,} more")
    dated, wordless = [], 0
    for conversation in conversations:
        source, last = conversation.file.path, ""
        stem = printable(Path(conversation.file.name).stem)[:200]
        for number, sent in enumerate(conversation.messages, 1):
            path = source if conversation.is_one_mail else source / f"message {number}"
            if isinstance(sent, QuillprintError):
                problems.report(path, sent)
            elif not has_own_words(sent.text):
                wordless += 1
            else:
                last = _moment(sent.time) if sent.time else last
                title = f"{last} {stem}" if conversation.is_one_mail else f"{last} {stem} message {number}"
                date = sent.time.isoformat(timespec="seconds") if sent.time else sent.date
                details = {"date": date, "subject": sent.subject}
                details = {key: sendable(value[:200]) for key, value in details.items() if value}
                author, sender_id = tidy(sendable(sent.name)), sendable(sent.sender_id[:200])
                message = Message(table, author, title.strip(), details, source, conversation.digest, sender_id)
                dated.append((last, message_file(path, sent.text, message)))
    if wordless:
        problems.without_text(table, wordless)
    return [file for _, file in sorted(dated, key=lambda pair: pair[0])]


def _moment(time: datetime) -> str:
    """In UTC where the zone is known, so that titles sort in order of time."""
    is_placed = time.tzinfo and 1 < time.year < 9999
    return (time.astimezone(UTC) if is_placed else time).isoformat(" ")[:19]


def _start(file: File) -> bytes:
    """Empty for a file whose name rules out an export, and for one that cannot be read, which is reported later."""
    extension = file.path.suffix.lower()
    may_be_mail = extension in MAIL_EXTENSIONS or not extension or file.path.parent.name in ("cur", "new")
    if file.table or not (may_be_mail or extension in (".txt", ".json")):
        return b""
    try:
        with file.opened() as stream:
            return stream.read(LONGEST_HEADER if may_be_mail else 4096)
    except QuillprintError:
        return b""


def _slack_names(files: Sequence[File]) -> dict[str, str]:
    names: dict[str, str] = {}
    for file in files:
        if file.path.name in _SLACK_USERS and _start(file):
            from quillprint.text.messages.json_chats import slack_names

            names |= slack_names(file.read().decode("utf-8-sig", "replace"))
    return names


def _chat(file: File, start: bytes, names: dict[str, str]) -> Conversation | None:
    if file.is_table:
        from quillprint.text.messages.json_chats import json_messages

        messages = json_messages(decode(content := file.read()), names)
    elif may_be_chat(start.decode("utf-16" if b"\0" in start else "utf-8", "replace")):
        messages = chat_messages(decode(content := file.read())) or None
    else:
        return None
    if messages is None:
        return None
    _check_count(len(messages))
    return Conversation(file, messages, hashlib.sha256(content).hexdigest())


def _mailbox(file: File) -> Conversation:
    """It is read as a stream and only its texts are kept, so its attachments may make it of any size."""
    digest, messages = hashlib.sha256(), []

    def lines(stream: IO[bytes]) -> Iterator[bytes]:
        size = 0
        while line := stream.readline(2**20):
            digest.update(line)
            size = 0 if line.startswith(b"From ") else size + len(line)
            if size <= LARGEST_FILE:  # a mail's text comes before its attachments
                yield line

    with file.opened() as stream:
        for sent in _read(mails_in(lines(stream))):
            messages.append(sent)
            _check_count(len(messages))
    return Conversation(file, messages, digest.hexdigest())


def _single_mails(files: Sequence[File], problems: Problems) -> list[Conversation]:
    opened = []

    def contents() -> Iterator[bytes]:
        for file in files:
            try:
                content = file.read()
            except QuillprintError as error:
                problems.report(file.path, error)
            else:
                opened.append((file, hashlib.sha256(content).hexdigest()))
                yield content

    read = list(_read(contents()))
    return [Conversation(file, [sent], digest, True) for (file, digest), sent in zip(opened, read, strict=True)]


def _read(mails: Iterable[bytes]) -> Iterator[Read]:
    batch, size = [], 0
    for mail in mails:
        batch.append(mail)
        if (size := size + len(mail)) > _BYTES_AT_ONCE or len(batch) == _MAILS_AT_ONCE:
            yield from _under_cap(batch)
            batch, size = [], 0
    yield from _under_cap(batch) if batch else ()


def _under_cap(mails: list[bytes]) -> list[Read]:
    """One costly mail does not take the others with it."""
    try:
        return capped(read_mails, mails)
    except QuillprintError as error:
        return [sent for mail in mails for sent in _under_cap([mail])] if mails[1:] else [error]


def _check_count(messages: int) -> None:
    if messages > MOST_ROWS:
        raise too_large(f"The file has more than the limit of {MOST_ROWS:,} messages. Export a shorter period.")


def _parts_of_exports(files: Sequence[File], conversations: Sequence[Conversation]) -> set[Path]:
    """A document that was sent in a chat is in its export, and nothing says who wrote it."""
    attached = {
        (each.file.path.parent, name)
        for each in conversations
        for sent in each.messages
        if isinstance(sent, Sent)
        for name in sent.attachments
    }
    paths, has_json = {file.path for file in files}, any(each.file.is_table for each in conversations)
    return {
        path
        for path in paths
        if path.name in _PAPERWORK
        or path.with_name(f"{path.name}.msf") in paths  # an empty folder of Thunderbird's
        or (has_json and path.suffix.lower() == ".json")
        or any((folder, path.name) in attached for folder in path.parents)
    }
