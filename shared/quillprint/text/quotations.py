"""Other people's words, where plain text shows them: marked lines, quoted and forwarded mail, and retweets.

The text is normalised, so a mail program's `-----` reads `——-` here. Each rule needs a form that a program writes and
prose does not, and each first looks for a character that is rare in prose, so that a novel is passed over quickly.
"""

import re
from collections.abc import Iterator

from quillprint.text.mail_headers import ADDRESS, TIME, colons, header_blocks
from quillprint.text.messages.chat_lines import may_be_chat, without_chat_lines
from quillprint.text.messages.mail import holds_mail

_QUOTED_LINE = re.compile(r"^>+(?: .*)?$\n?", re.M)
_QUOTED_IN_A_REPLY = re.compile(r"^[ \t]*>.*$\n?", re.M)
_QUOTED_NEXT = re.compile(r"\s*>")
_RETWEET = re.compile(r"RT(?<!\wRT) @\w+.*")
_PASSED_ON = (
    "original message|forwarded message|reply message|original appointment|forwarded by .{1,120}|"
    "ursprüngliche nachricht|original-?nachricht|weitergeleitete nachricht|"
    "message d'origine|message original|mail original|message transféré|"
    "mensaje original|mensaje reenviado|messaggio originale|messaggio inoltrato|"
    "mensagem original|mensagem encaminhada|oorspronkelijk bericht|origineel bericht|doorgestuurd bericht|"
    "ursprungligt meddelande|originalmeddelande|vidarebefordrat meddelande|oprindelig meddelelse|"
    "videresendt meddelelse|opprinnelig melding|videresendt melding|alkuperäinen viesti|"
    "wiadomość oryginalna|oryginalna wiadomość|wiadomość przekazana|původní (?:zpráva|e-mail)|přeposlaná zpráva|"
    "(?:исходное|пересылаемое|пересланное|перенаправленное) сообщение|(?:orijinal|özgün) (?:mesaj|.leti)|"
    "原始邮件|原始郵件|转发的?邮件|元のメッセージ|転送メッセージ|원본 메시지|ข้อความต้นฉบับ|ข้อความที่ส่งต่อ"
)
_DIVIDER = re.compile(rf"—[-—]{{1,60}}+ ?(?i:{_PASSED_ON}) ?[-—]")
_RUN_IN = re.compile(r"On (?:\w{3},? ){0,2}\d[^\n<>]{6,100}<[^\s<>]{3,100}> wrote: +[^\s>]")
"""In a table, a mail has often lost its line ends."""
_FORWARD_BEGINS = re.compile(
    "begin forwarded message|anfang der weitergeleiteten (?:nachricht|e-mail)|début du message (?:réexpédié|transféré)|"
    "inicio del mensaje reenviado|inizio messaggio inoltrato|início da mensagem (?:re)?encaminhada|"
    "begin doorgestuurd bericht|начало переадресованного сообщения",
    re.I,
)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escriure|scritto|escreveu|schreef|geschreven|skrev|kirjoitti|pisze|"
    r"napisał|napsal|napísal|írta|a scris|yazdı|έγραψε|написал|пишет|пише|menulis|đã viết|כתב|كتب)"
    r"|写道|寫道|書きました|のメール|작성|เขียนว่า"
)
_OPENING = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em|No dia|Den|På|Dne|Dnia|W dniu|Pada|Vào|Στις|ב|في|เมื่อ|在)\W.{0,30}\d|"
    r"(?:\w{2,5}\.?,? )?\d{1,4}\D{1,12}\d"
)
_DATE = re.compile(r"\b\d{1,4}[./-]\d\d?[./-]\d{2,4}\b|(?<!\d)(?:199|20\d|25\d)\d(?!\d)")
_DATE_AS_IN_PROSE = re.compile(
    r"On (?:\d\d? )?(?:January|February|March|April|May|June|July|August|September|October|November|December)\b"
)
_NAME_WROTE = re.compile(r"(?!(?:As|And|But|Then|He|She|They|I|We)\b)(?:[A-Z][\w.'-]* ){1,3}(?:wrote|writes):")
_LINE_ENDS = re.compile(r"[ \t]*(?:\n|\Z|> )")
_BEFORE_A_COLON = ("Sent", "forwarded message")
_PARTICULARS = re.compile("[@0-9]")
_LONGEST_INTRODUCTION = 300


def without_quotations(text: str) -> str:
    """The writer's own part of a normalised text. Words in quotation marks stay.

    Lines marked by `>` go, with the line that introduces them, so that answers below and between them stay. Where a
    mail is quoted without such marks, nothing shows where it ends, and all that follows goes.
    """
    if divider := _DIVIDER.search(text):
        text = text[: divider.start()].rstrip("—- ")
    if _may_hold_messages(text):
        start, end = _own_part(text)
        text = without_chat_lines(_without_replies(text[start:end]))
    if ">" in text:
        text = _QUOTED_LINE.sub("", text)
    if "@" in text:
        text = _RETWEET.sub("", text)
    return "" if holds_mail(text[:2000].encode(errors="replace"), "") else text  # a whole mail, below what was cut


def _may_hold_messages(text: str) -> bool:
    """Most prose has no address, no time of day and no word that only a mail program sets before a colon."""
    if "@" in text or ">" in text or may_be_chat(text):
        return True
    return any(text[at - 1 : at].isdigit() or text.endswith(_BEFORE_A_COLON, 0, at) for at in colons(text))


def _without_replies(text: str) -> str:
    pieces, at = [], 0
    for begins, ends, is_marked in _introductions(text):
        pieces.append(text[at:begins])
        if not is_marked:
            break
        at = ends
    else:
        pieces.append(text[at:])
    return "".join([pieces[0], *(_QUOTED_IN_A_REPLY.sub("", piece) for piece in pieces[1:])])


def _own_part(text: str) -> tuple[int, int]:
    """From the end of a saved mail's own header to the first mail that it quotes whole."""
    start, end = 0, len(text)
    if "@" in text and (introduction := _RUN_IN.search(text, 0, end)):
        end = introduction.start()
    for block in header_blocks(text[:end]):
        if not block.is_own:
            return start, start + len(text[start : block.start].rstrip("_—- \t\n"))
        start = block.end
    return start, end


def _introductions(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each line like "On Monday, Ann wrote:" starts and ends, and whether marked lines follow it."""
    done = 0
    for end in (at + 1 for at in colons(text) if _LINE_ENDS.match(text, at + 1)):
        is_marked = bool(_QUOTED_NEXT.match(text, end))
        top = max(done, end - _LONGEST_INTRODUCTION)
        lines = text[top:end].split("\n")[top > done :][-3:]
        if lines and _FORWARD_BEGINS.fullmatch(lines[-1][:-1].strip()):
            found: str | None = lines[-1]
        else:
            found = (
                _introduction(lines, is_marked=is_marked) if is_marked or _PARTICULARS.search(text, top, end) else None
            )
        if found:
            yield end - len(found), end, is_marked
            done = end


def _introduction(lines: list[str], *, is_marked: bool) -> str | None:
    """The last of the lines, or the last two or three where a program has wrapped them."""
    fitting = []
    for count in range(1, len(lines) + 1):
        if not lines[-count].strip() or lines[-count].lstrip().startswith(">"):
            break
        line = " ".join((found := "\n".join(lines[-count:])).split())
        if _introduces(line, is_marked=is_marked):
            if _OPENING.match(line):
                return found
            fitting.append(found)
    return fitting[0] if fitting else None


def _introduces(line: str, *, is_marked: bool) -> bool:
    """An essay may well say "On 3 May 2019 Marsh wrote:", so more is asked where all that follows would go."""
    wrote, address, time, date = (pattern.search(line) for pattern in (_WROTE, ADDRESS, TIME, _DATE))
    if address and (address[0].startswith("<") or is_marked):
        return bool(wrote or (date and time))
    if not wrote:
        return False
    if is_marked:
        return bool((date and (time or _OPENING.match(line))) or _NAME_WROTE.fullmatch(line))
    is_terse = len(line.split()) <= 18 and _OPENING.match(line) and not _DATE_AS_IN_PROSE.match(line)
    return bool(date and time and is_terse)
