"""What a paragraph style's name says of its paragraphs, in the languages that word processors are translated into.

The lists are model-written.
"""

import re
from collections.abc import Mapping

from quillprint.text.left_out import TextPart

_STRESSED = (
    "intense|intensives|intensa|destacada|duidelijk|starkt|stærkt|sterkt|erottuva|intensywny|výrazný|kiemelt|güçlü"
    "|intens|выделенная|насичена|έντονο|明显|鮮明|강한|block|long|langes|longue|larga|lunga|longa"
)
_QUOTATION = (
    "quot(?:e|ation)s?|zitate?|citations?|citas?|citazion[ei]|citaç(?:ão|ões)|citaat|citaten|cit[aá]t|citace|sitat"
    "|lainaus|cytaty?|idézet|alıntı|цитат[аы]|απόσπασμα|παράθεση|引用文?|引文|인용|คำอ้างอิง|اقتباس|ציטוט|kutipan"
)
_STYLES = {
    TextPart.QUOTATIONS: rf"(?:(?:{_STRESSED}) ?)?(?:{_QUOTATION})(?: (?:{_STRESSED}))?(?: ?\d)?|block ?text",
    TextPart.REFERENCES: r"(?:endnote )?bibliogra(?:ph|f).*|literaturverzeichnis.*|litteraturförteckning|kaynakça"
    r"|список литературы|文献目録|书目|參考書目|참고 문헌",
    TextPart.FRONT_AND_BACK_MATTER: r"(?:toc|contents) .+|table of figures|abbildungsverzeichnis"
    r"|table des illustrations|tabla de ilustraciones|indice delle figure|índice de ilustrações|перечень рисунков"
    r"|(?:index|(?:figure|illustration|table|object) index|verzeichnis|inhaltsverzeichnis|tm|tdc|sommario|sumário"
    r"|inhopg|innehåll|spis treści|оглавление|目次|目录) \d+",
    TextPart.CAPTIONS: r"(?:image |table )?caption|beschriftung|légende|epígrafe|didascalia|legenda|bijschrift"
    r"|beskrivning|billedtekst|bildetekst|название объекта|図表番号|题注|캡션",
    TextPart.CODE: r"source code",
}


def parts_by_style(styles: Mapping[str, tuple[str, str]]) -> dict[str, TextPart]:
    """Takes each style's name and parent, by its id. Gives those whose paragraphs are left out."""
    found = {
        key: part
        for key, (name, _) in styles.items()
        for part, pattern in _STYLES.items()
        if re.fullmatch(pattern, name.partition(",")[0], re.I)  # Word lists a style's other names after commas
    }
    while heirs := {key: found[parent] for key, (_, parent) in styles.items() if parent in found and key not in found}:
        found |= heirs
    return found
