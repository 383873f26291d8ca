"""The JSON exports of Telegram, Slack, Messenger and Instagram."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from quillprint.errors import unreadable
from quillprint.text.messages.markup import message_text, quoted
from quillprint.text.messages.sent import Sent

_KEYS_OF_AN_EXPORT = re.compile(r'"(?:messages|chats)"\s*:\s*[\[{]|"ts"\s*:\s*"\d')
_SLACK_TYPED = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_SLACK_MARK = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_SLACK_CODE = re.compile(r"```.*?```", re.S)
_META_NOBODY = re.compile(
    r"(?:Facebook|Instagram)[ -](?:user|Nutzer)|(?:Utilisateur|Usuario) (?:de )?(?:Facebook|Instagram)", re.I
)
_META_NOTICE = re.compile(
    r"(?:sent (?:an? (?:attachment|photo|video|sticker|GIF|link|voice message|live location|location)|\d+ photos)|"
    r"unsent a message|(?:liked|reacted \S+ to) (?:a|your) message|shared a (?:story|post|reel)|"
    r"(?:named|left|created|joined) the (?:group|call|video chat).*|(?:added|removed) .+ (?:to|from) the group|"
    r"changed the (?:group photo|(?:chat )?theme).*|set (?:the|your|his|her|their) (?:own )?(?:nickname|emoji).+|"
    r"(?:started|missed) (?:an?|your) (?:audio |video )?(?:call|chat).*|called you|pinned a message|"
    r"created a poll.+|voted for .+ in the poll.*)\.? ?|are now connected on Messenger\.?"
)


def json_messages(text: str, names: Mapping[str, str] | None = None) -> list[Sent] | None:
    """None unless the text is such an export. `names` are those of Slack's users, by their ids."""
    if not text[:100].lstrip("\ufeff \t\r\n").startswith(("{", "[")) or not _KEYS_OF_AN_EXPORT.search(text):
        return None
    try:
        export = json.loads(text.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":  # JSON Lines
            return None
        raise unreadable(f"The chat export is not whole, or not valid JSON: {error}. Export it again.") from None
    try:
        return _messages(export, names or {})
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, OSError):
        raise unreadable(
            "The file is not laid out as an export of Telegram, Slack, Messenger or Instagram is. Save its messages "
            "as a table with the columns `author` and `text`."
        ) from None


def slack_names(text: str) -> dict[str, str]:
    """Returns the users' names by their ids, from Slack's `users.json`. It is empty for another file of that name."""
    with suppress(ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return {user["id"]: _slack_name(user.get("profile", {}) | user) for user in json.loads(text)}
    return {}


def text_in_pieces(text: str | list[Any]) -> str:
    """Telegram gives a text that has links or styles as a list of strings and objects."""
    if isinstance(text, str):
        return text
    pieces = [(piece.get("type"), piece["text"]) if isinstance(piece, dict) else ("", piece) for piece in text]
    return "".join(quoted(words) if kind == "blockquote" else " " if kind == "pre" else words for kind, words in pieces)


def _messages(export: Any, names: Mapping[str, str]) -> list[Sent] | None:
    if isinstance(export, list):
        is_slack = all(isinstance(entry, dict) and "ts" in entry for entry in export)
        return [_of_slack(entry, names) for entry in export] if is_slack else None
    if "participants" in export and "messages" in export:
        return list(_of_meta(export))
    if "messages" in export:
        chats = [export]
    else:
        chats = [chat for key in ("chats", "left_chats") for chat in export.get(key, {}).get("list", [])]
    return [_of_telegram(entry, chat) for chat in chats for entry in chat.get("messages", [])] if chats else None


def _of_telegram(entry: Mapping[str, Any], chat: Mapping[str, Any]) -> Sent:
    is_typed = entry["type"] != "service" and not {"forwarded_from", "saved_from", "via_bot"} & entry.keys()
    seconds = entry.get("date_unixtime")
    return Sent(
        str(entry.get("from") or ""),
        str(entry.get("from_id") or ""),
        message_text(text_in_pieces(entry.get("text") or "")) if is_typed else "",
        datetime.fromtimestamp(int(seconds), UTC) if seconds else datetime.fromisoformat(entry["date"]),
        subject=str(chat.get("name") or ""),
        attachments=(PurePosixPath(entry["file"]).name,) if entry.get("file") else (),
    )


def _of_slack(entry: Mapping[str, Any], names: Mapping[str, str]) -> Sent:
    def shown(mark: re.Match[str]) -> str:
        target, label = mark.groups()
        if target.startswith(("@", "!")):
            return "@" + (label or names.get(target[1:]) or target[1:]).removeprefix("@")
        return "#" + label if label and target.startswith("#") else label or target

    user = str(entry.get("user") or "")
    is_typed = entry.get("subtype") in _SLACK_TYPED and not entry.get("bot_id") and user != "USLACKBOT"
    text = _SLACK_MARK.sub(shown, _SLACK_CODE.sub(" ", entry.get("text") or "")) if is_typed else ""
    own, _, others = html.unescape(text).partition(">>> ")
    return Sent(
        names.get(user) or _slack_name(entry.get("user_profile") or {}),
        user,
        message_text(own + quoted(others) if others else own),
        datetime.fromtimestamp(float(entry["ts"]), UTC),
        attachments=tuple(str(file["name"]) for file in entry.get("files", []) if file.get("name")),
    )


def _slack_name(profile: Mapping[str, Any]) -> str:
    return str(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _of_meta(export: Mapping[str, Any]) -> Iterator[Sent]:
    """Meta gives no ids, but two chats with one other person each are with two people. It lists the newest first."""
    people = Counter(_mended(one if isinstance(one, str) else one["name"]) for one in export["participants"])
    title = _mended(export.get("title") or export.get("threadName") or "")
    thread = PurePosixPath(export.get("thread_path", "")).name if people.total() == 2 else ""
    for entry in reversed(export["messages"]):
        name = _mended(entry["sender_name"] if "sender_name" in entry else entry["senderName"])
        text = _mended(entry.get("content") or entry.get("text") or "")
        is_typed = entry.get("type", "Generic") in ("Generic", "Share", "text", "link", "media") and not any(
            entry.get(key) is not None and entry[key] is not False for key in ("call_duration", "is_unsent", "isUnsent")
        )
        yield Sent(
            "" if people[name] > 1 or _META_NOBODY.fullmatch(name) else name,
            thread if name == title and people[name] == 1 else "",
            message_text(text) if is_typed and not _is_notice(text, name) else "",
            datetime.fromtimestamp((entry.get("timestamp_ms") or entry["timestamp"]) / 1000, UTC),
            subject=title,
            attachments=tuple(PurePosixPath(file["uri"]).name for file in entry.get("files", [])),
        )


def _is_notice(text: str, name: str) -> bool:
    """Meta words a notice as "Ann sent a photo.", "You sent a photo." or "Liked a message", and marks it no further."""
    if len(text) > 200:
        return False
    openings = (f"{name} ", f"{name.partition(' ')[0]} ", "You ")
    rests = [text.removeprefix(opening) for opening in openings if text.startswith(opening)]
    rests += [text[0].lower() + text[1:]] if text.startswith(("Liked ", "Reacted ")) else []
    return any(map(_META_NOTICE.fullmatch, rests))


def _mended(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
