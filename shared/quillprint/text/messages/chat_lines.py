"""A chat as lines of text, as WhatsApp exports it and as it is copied from WhatsApp or Telegram.

    3/1/26, 9:10 AM - Ann: on Android
    [01.03.26, 09:10:00] Ann: on an iPhone

The phone's settings decide how the date and time are written.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from quillprint.text.messages.sent import Sent

_HALF = r"[AaPp]\.? ?[Mm]\.?|[上下]午|午[前後]|오[전후]|[صم]|vorm\.|nachm\.|da \w{5,9}"
_AFTERNOON = re.compile(r"[Pp]\.? ?[Mm]|下午|午後|오후|م|nachm|tarde|noite")
_DAY = r"\d{1,4}[./-] ?\d\d?(?:[./-] ?\d{1,4})?\.?"
_CLOCK = rf"(?:(?:{_HALF}) ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?(?:{_HALF}))?"
_WHEN = rf"(?:{_DAY}[,،]? (?:(?:à|klo|kl\.|um|às) )?{_CLOCK}|{_CLOCK}, {_DAY})"
_FORMS = [
    re.compile(rf"^\u200e?{form}", re.M)
    for form in (
        rf"(?P<when>{_WHEN}) [-–—] ",
        rf"\[(?P<when>{_WHEN})\] ",
        rf"(?P<when>{_DAY},? \d\d?:\d\d:\d\d(?: ?(?:{_HALF}))?): ",
        rf"(?P<name>[^\n\[\]]{{1,60}}), \[(?P<when>{_WHEN})\] ?\n",
    )
]
_SENDER = re.compile(r"([^\n:]{1,60}?) ?:(?: |$)", re.M)
_LINE_OF_A_CHAT = re.compile(r"\n[\u200e\u200f]?(?:\[?\d{1,4}\u200f?[./:-] ?\d|[^\n\[]{1,62}+(?<=, )\[\d{1,4}[./:-])")
"""Far quicker than the forms, and true of each."""
_UNSEEN = re.compile("[\u200f\u202a-\u202e\u2066-\u2069\ufeff\r]")
_ATTACHMENT = re.compile(
    r"\u200e?< ?[^\s<>:]{3,15}(?: [^\s<>:]{3,15})? ?: ([^<>\n]{1,200}\.\w{2,5}) ?>|"
    r"\A\u200e?([^\n]{1,200}\.\w{2,5}) \((?i:file attached|Datei angehängt|fichier joint|archivo adjunto|"
    r"arquivo anexado|file allegato|bestand bijgevoegd|файл добавлен)\)|\A\u200e?([A-Z]{3}-\d{8}-WA\d+\.\w*) \(.*\)"
)
_NO_MESSAGE = re.compile(r"\u200e|null\Z|<[^\W\d][^<>\n]{2,40}>\Z|[A-Z]{4,10} ?:\n.*\n[A-Z]{4,10} ?: ")
"""An iPhone starts whatever nobody typed with a left-to-right mark. The last form is a poll."""
_FORWARDED = re.compile(r"\[Forwarded from ")
_TOP = 4096
_MOST_AROUND, _LONGEST_TITLE = 1000, 100
"""Characters above a chat's first line and below its last; and above a chat of a few lines."""


def may_be_chat(start: str) -> bool:
    """Whether the start of a text has a line of a chat."""
    return _form_of(start[:_TOP]) is not None


def chat_messages(text: str) -> list[Sent]:
    """Empty unless the text is a chat. An essay that quotes a few lines of one is not."""
    if not (form := _form_of(text[:_TOP])):
        return []
    if not (stamps := list(form.finditer(text := _evened(text)))):
        return []
    above, last = len(text[: stamps[0].start()].strip()), len(text) - _line_end(text, stamps[-1].end())
    if above + last > max(len(text) // 2, _MOST_AROUND) or (len(stamps) < 4 and above > _LONGEST_TITLE):
        return []
    ends = [*(stamp.start() for stamp in stamps[1:]), len(text)]
    times = _times([stamp["when"] for stamp in stamps])
    messages = [
        _message(stamp, text[stamp.end() : end], time) for stamp, end, time in zip(stamps, ends, times, strict=True)
    ]
    return messages if 2 * sum(bool(message.name) for message in messages) >= len(messages) - 4 else []


def without_chat_lines(text: str) -> str:
    """Without the lines of a chat that a text quotes, and without what lies between two that are close together."""
    if not _LINE_OF_A_CHAT.search("\n" + text):
        return text
    pieces, at = [], 0
    for stamp in sorted(_with_senders(text), key=re.Match.start):
        if not at or stamp.start() - at > _MOST_AROUND:
            pieces.append(text[at : stamp.start()])
        at = _line_end(text, stamp.end())
    return "".join([*pieces, text[at:]])


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _with_senders(text: str) -> Iterator[re.Match[str]]:
    stamps = (stamp for form in _FORMS for stamp in form.finditer(text))
    return (stamp for stamp in stamps if stamp.re is _FORMS[-1] or _SENDER.match(text, stamp.end()))


def _evened(text: str) -> str:
    return _UNSEEN.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).replace("\u202f", " ").replace("\xa0", " ")


def _form_of(start: str) -> re.Pattern[str] | None:
    """Returns the pattern that matches a chat's first line with a sender. Lines of another form were copied into a
    message from another chat."""
    if not _LINE_OF_A_CHAT.search("\n" + start.lstrip("\ufeff")):
        return None
    first = min(_with_senders(_evened(start)), key=re.Match.start, default=None)
    return first.re if first else None


def _message(stamp: re.Match[str], rest: str, time: datetime | None) -> Sent:
    from quillprint.text.messages.markup import message_text, quoted

    if not (name := stamp.groupdict().get("name")):
        # A notice has no sender, though the group's new name that it quotes may hold a colon.
        if not (sender := _SENDER.match(rest)) or sum(map(sender[1].count, '"“”„«»')) % 2:
            return Sent(time=time)
        name, rest = sender[1], rest[sender.end() :]
    rest, files = rest.strip(), []
    if attachment := _ATTACHMENT.search(rest):
        files = [file for file in attachment.groups() if file]
        rest = (rest[: attachment.start()] + rest[attachment.end() :]).strip()
        rest = "" if " • " in rest or rest in files[0] else rest  # a document's name, where a caption would be
    if _NO_MESSAGE.match(rest) or _FORWARDED.match(rest):
        rest = ""
    elif copied := next(filter(None, (form.search(rest) for form in _FORMS)), None):
        rest = rest[: copied.start()] + quoted(rest[copied.start() :])
    name = name.replace("\u200e", "").strip()
    return Sent(name, text=message_text(rest), time=time, date=stamp["when"], attachments=tuple(files))


def _times(stamps: Sequence[str]) -> Sequence[datetime | None]:
    """All are None unless only one order of day and month gives valid dates, or dates that do not run backwards."""
    parts, readings = list(map(_numbers, stamps)), []
    for year, month, day in (2, 1, 0), (2, 0, 1), (0, 1, 2):
        if (year == 0) == (parts[0][0][0] > 31):
            with suppress(ValueError, IndexError):
                times = [datetime(_year(date[year]), date[month], date[day], *clock) for date, clock in parts]
                readings += [times] if times not in readings else []
    if len(readings) > 1:
        readings = [times for times in readings if times == sorted(times)]
    return readings[0] if len(readings) == 1 else [None] * len(stamps)


def _numbers(stamp: str) -> tuple[list[int], tuple[int, int, int]]:
    numbers = list(map(int, re.findall(r"\d+", stamp)))
    if re.match(r"\d\d?:", stamp):
        date, clock = numbers[-3:], numbers[:-3]
    else:
        date, clock = numbers[:3], numbers[3:]
    if len(clock) < 2:  # no year is given
        return numbers[:2], (0, 0, 0)
    hour = clock[0] % 12 + 12 * bool(_AFTERNOON.search(stamp)) if re.search(_HALF, stamp) else clock[0]
    return date, (hour, clock[1], sum(clock[2:3]))


def _year(number: int) -> int:
    return number + 2000 if number < 100 else number
