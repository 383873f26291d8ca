"""The "From: … Sent: … To: …" that a mail program sets above a mail when it is saved, printed, quoted or forwarded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

TIME = re.compile(r":(?<=\d:)[0-5]\d(?!\d)")
ADDRESS = re.compile(r"(?:< ?)?(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*")
_LABELS = {
    "from": "From|Von|De|Da|Van|Från|Fra|Od|Lähettäjä|Feladó|Kimden|От|От кого|Від|Από|"
    "发件人|寄件者|差出人|보낸 사람|จาก",
    "date": "Sent|Date|Gesendet|Datum|Envoyé|Envoyé le|Enviado|Enviado el|Enviada|Enviada em|Fecha|Data|Inviato|"
    "Verzonden|Skickat|Sendt|Dato|Wysłano|Wysłane|Odesláno|Lähetetty|Elküldve|Gönderildi|Tarih|Отправлено|Дата|"
    "Надіслано|Στάλθηκε|发送时间|日期|寄件日期|送信日時|日付|보낸 날짜|ส่ง|วันที่",
    "to": "To|An|À|A|Pour|Para|Aan|Till|Til|Do|Komu|Vastaanottaja|Címzett|Kime|Кому|Προς|"
    "收件人|收件者|宛先|받는 사람|ถึง",
    "subject": "Subject|Betreff|Objet|Sujet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Předmět|Aihe|Tárgy|Konu|"
    "Тема|Θέμα|主题|主旨|件名|제목|เรื่อง",
    "other": "Cc|CC|cc|Bcc|Kopie|Kopia|Копия|抄送|Reply-To|Importance|Attachments",
}
_KINDS = {label: kind for kind, labels in _LABELS.items() for label in labels.split("|")}
_LABEL = re.compile(rf"(?<![^\s*])({'|'.join(sorted(_KINDS, key=len, reverse=True))})\*? ?[:：]\Z")
_PRINTED_BY_GMAIL = re.compile(r"^[^\n<>]{1,80}<[^\s<>]+@[^\s<>]+>[^\n<>]{8,50}:\d\d[^\n<>]{0,12}\s+To: .*", re.M)
_GMAIL_TITLE = re.compile(r"\b\d+ messages?\s*\Z")
_LONGEST_FIELD = 2000
_LONGEST_TITLE = 500


@dataclass(frozen=True)
class HeaderBlock:
    start: int
    end: int
    is_own: bool
    """Whether it heads the text itself, and not a mail that the text quotes."""


def colons(text: str) -> Iterator[int]:
    """Yields the place of each colon in the text. `str.find` goes through a novel many times as fast as a pattern
    does."""
    text, at = text.replace("：", ":"), -1
    while (at := text.find(":", at + 1)) >= 0:
        yield at


def header_blocks(text: str) -> Iterator[HeaderBlock]:
    """Yields the text's blocks of mail headers, in order. A memo's or a letter's heading names no time of day, and is
    not one."""
    blocks = list(_labelled_blocks(text))
    for line in _PRINTED_BY_GMAIL.finditer(text) if "<" in text and "@" in text else ():
        above = text[: line.start()] if line.start() < _LONGEST_TITLE else "…"
        if not _LABEL.search(line[0].partition("To: ")[0]):
            is_own = not above.strip() or bool(_GMAIL_TITLE.search(above))
            blocks.append(HeaderBlock(line.start(), line.end(), is_own))
    yield from sorted(blocks, key=lambda block: block.start)


def _labelled_blocks(text: str) -> Iterator[HeaderBlock]:
    for labels in _runs_of_labels(text):
        if len(labels) < 2:
            continue
        start, end = _line_start(text, labels[0].start()), _line_end(text, labels[-1].end())
        block, kinds = text[start:end], {_KINDS[label[1]] for label in labels}
        is_timed = bool(TIME.search(text, start, end + 60)) or any(label[1] == "Sent" for label in labels)
        if kinds == {"to", "other", "subject"}:  # Lotus Notes gives the sender and the time above, with no labels
            if TIME.search(text, max(start - 60, 0), start):
                yield HeaderBlock(start, end, is_own=False)
        elif "from" not in kinds:
            continue
        elif start < _LONGEST_TITLE and _is_title(text[:start].strip(), block):
            if (is_timed and len(kinds) > 2) or ADDRESS.search(block):
                yield HeaderBlock(start, end, is_own=True)
        elif is_timed and len(kinds) > 2:
            yield HeaderBlock(start, end, is_own=False)


def _runs_of_labels(text: str) -> Iterator[list[re.Match[str]]]:
    """A run opens a line. Its other labels may follow on that line, where a mail has lost its line ends."""
    run: list[re.Match[str]] = []
    for label in filter(None, (_LABEL.search(text, max(at - 14, 0), at + 1) for at in colons(text))):
        if run and _continues(run, label, text):
            run.append(label)
        else:
            yield run
            before = text[max(label.start() - 40, 0) : label.start()].rpartition("\n")[2]
            run = [] if before.strip(" \t*_—-") else [label]
    yield run


def _continues(run: list[re.Match[str]], label: re.Match[str], text: str) -> bool:
    if len(run) > 12 or label.start() - run[-1].end() > _LONGEST_FIELD:
        return False
    if _KINDS[label[1]] != "other" and any(_KINDS[earlier[1]] == _KINDS[label[1]] for earlier in run):
        return False
    return "\n\n" not in text[run[-1].end() : label.start()].strip(" \t\n*")


def _is_title(above: str, block: str) -> bool:
    """Outlook prints the name of the mailbox's owner above a mail, and other programs its subject."""
    title = above.rstrip("_—- \t\n")
    return not above or (" " in title and "\n" not in title and title in block)


def _line_start(text: str, at: int) -> int:
    return max(text.rfind("\n", max(at - 40, 0), at) + 1, at - 40, 0)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at, at + 200)
    return end + 1 if end >= 0 else len(text) if len(text) - at < 200 else at
