"""What a mail program or an employer adds at the end of a mail. The text is normalised, so `-- ` reads `— ` here."""

import re
from collections.abc import Iterator

_TAIL = 4000
"""Characters. Nothing above them is looked at."""
_MOST_LINES, _MOST_WORDS, _LONGEST_LINE = 15, 100, 90
_DEVICE = (
    r"iPhone|iPad|Android|Samsung|Galaxy|BlackBerry|Huawei|Xperia|Pixel|Outlook|Windows|Yahoo|Gmail|Proton ?Mail|"
    r"[Ss]martphone|mobile|[Pp]hone|tablet"
)
_SENT_FROM = re.compile(
    r"(?:(?:Sent (?:from|via|with|using)|Get|Von meinem|Gesendet (?:von|mit)|Envoyé (?:de|depuis|à partir de)|"
    r"Obtenir|Télécharger|Enviado (?:desde|do|de)|Obtener|Obter o|Inviato da|Verstuurd vanaf|Verzonden (?:vanaf|met)|"
    r"Skickat från|Sendt fra|Wysłane z|Odesláno z|Lähetetty|Отправлено (?:с|из))(?<!Get) |Get (?=Outlook)|"
    rf"发自我的|從我的|ส่งจาก ?|나의 )(?:\S+ ){{0,3}}?(?:{_DEVICE})\S*(?: [\w.()<>/:®™-]+){{0,6}}|"
    rf"(?:{_DEVICE}) ?から送信|Outlook für \w+ herunterladen\S*|\[Quoted text hidden\]"
)
_DISCLAIMER = re.compile(
    r"\W{0,80}(?:[A-Za-z ]{5,30}[:.]\W{0,80})?"
    r"(?:th(?:is|e (?:information|contents?) [\w ]{2,30}this)|diese|ce|est[ea]|quest[oa]) "
    r"(?:e-?mail|message|communication|transmission|electronic|nachricht|courriel|mensaje|correo|messaggio|mensagem)"
    r"(?=.{0,400}(?:confiden|privileg|vertraulich|riservat))"
    r"(?=.{0,600}(?:intended|addressee|in error|adressat|empfänger|destinat))",
    re.I | re.S,
)
_CLOSING = re.compile(
    r"(?:(?:(?:with )?(?:best|kind|kindest|warm|warmest|many) )?(?:regards|wishes|thanks)|thank you|best|all the best|"
    r"cheers|(?:yours )?(?:sincerely|faithfully|truly)|yours|(?:mit )?\w+ grü(?:ß|ss)en?|(?:bien )?cordialement|"
    r"(?:un )?saludos?|atentamente|cordiali saluti|atenciosamente|cumprimentos|met vriendelijke groet(?:en)?|"
    r"med v[äe]nlig\w* h[äi]ls\w+|pozdrawiam|z poważaniem|s pozdravem|с уважением)[,.!]?",
    re.I,
)
_CONTACT = re.compile(r"\w@[\w-]+\.\w|www\.|https?://|(?:\d[ ().-]{0,2}){9}")


def without_signature(text: str) -> str:
    """Without "Sent from my iPhone", a notice of confidentiality, and the block of name, post and address.

    A closing such as "Best wishes" is the writer's choice, and stays.
    """
    size = len(text)
    while (end := _start_of_addition(text, size)) is not None:
        size = end
    return text if size == len(text) else text[:size].rstrip() + "\n"


def _start_of_addition(text: str, end: int) -> int | None:
    """Where the last addition above `end` starts."""
    lines = list(_last_lines(text, end))
    if not lines:
        return None
    if len(last := lines[0][1].strip()) < _LONGEST_LINE and _SENT_FROM.fullmatch(last):
        return lines[0][0]
    words, has_contact, is_block = 0, False, True
    for at, (start, line) in enumerate(lines):
        bare = line.strip()
        if start and _DISCLAIMER.match(text, start, end) and text.count("\n\n", start, lines[0][0]) < 3:
            return start
        if bare == "—" and words <= _MOST_WORDS and (line == "— " or (has_contact and is_block)):
            return None if text.count(f"\n{line}\n", 0, end) > 2 else start  # so many divide a story's scenes
        if has_contact and is_block and len(bare) < 40 and _CLOSING.fullmatch(bare):
            return lines[at - 1][0]
        words += bare.count(" ") + 1
        is_block = is_block and len(bare) <= _LONGEST_LINE and not bare.startswith(("PS", "P.S"))
        has_contact = has_contact or (is_block and bool(_CONTACT.search(bare)))
    return None


def _last_lines(text: str, end: int) -> Iterator[tuple[int, str]]:
    """Those that are not blank, the last first, each with its start."""
    top, count = max(end - _TAIL, 0), 0
    for line in reversed(text[top:end].split("\n")[top > 0 :]):
        end -= len(line) + 1
        if line and not line.isspace():
            yield end + 1, line
            if (count := count + 1) > _MOST_LINES:
                return
