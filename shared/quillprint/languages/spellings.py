"""Ways of writing one thing, among which a writer chooses. The lists are model-written."""

from collections.abc import Iterator, Mapping, Sequence

Choice = Mapping[str, Sequence[str]]
"""For each variant's name, the words or phrases that count as it. Their terms have a space between them."""

_OUR = "arm behavi col endeav fav flav harb hon hum lab neighb rum sav vap"
_ISE = """apolog author categor character civil critic emphas familiar general global industrial legal maxim memor minim
    modern organ priorit privat real recogn social special standard summar symbol sympath util visual"""
_NEGATED = "are could did do does had has have is should was were would"
_SUBJECTS = {
    "'m": ("am", "I"),
    "'re": ("are", "they we you"),
    "'ve": ("have", "I they we you"),
    "'s": ("is", "it that there"),
}
_PAIRS = {
    "en": """I/i, cannot/can not/can't/cant, a lot/alot, towards/toward, among/amongst, while/whilst, until/till/untill,
        okay/ok, you/u, though/tho, through/thru, because/cuz/coz/becuase, going to/gonna, want to/wanna,
        all right/alright, anymore/any more, percent/per cent, programme/program, programmes/programs, grey/gray,
        judgement/judgment, defence/defense, offence/offense, learnt/learned, dreamt/dreamed, mum/mom, which/wich,
        definitely/definately, receive/recieve, believe/belive/beleive, separate/seperate, café/cafe""",
    "zh": "裏/裡, 着/著, 爲/為, 麼/麽, 衹/祇, 綫/線, 峰/峯, 群/羣, 甚 么/什 么, 甚 麼/什 麼, 其 他/其 它, 哪 里/哪 儿",
    "ja": """云/言, 居 る/い る, 出 来 る/で き る, 下 さ い/く だ さ い, 子 供/子 ど も, 殆 ど/ほ と ん ど,
        併 し/然 し/し か し, 勿 論/も ち ろ ん, 丁 度/ち ょ う ど, 沢 山/た く さ ん""",
    "th": "เขา/เค้า, ไหม/มั้ย, อย่างไร/ยังไง, เมื่อไร/เมื่อไหร่, เท่าไร/เท่าไหร่, หรือ/รึ, สังเกต/สังเกตุ, อนุญาต/อนุญาติ",
}


def listed_choices(language: str) -> list[Choice]:
    """Returns the choices of spelling in the language with this code. It is empty for one that has no list."""
    groups = (group.strip().split("/") for group in _PAIRS.get(language, "").split(",") if group)
    single = [{form if language == "en" else form.replace(" ", ""): [form] for form in group} for group in groups]
    return [*single, *(_english_families() if language == "en" else ())]


def _english_families() -> Iterator[Choice]:
    def family(stems: str, variants: Mapping[str, str], endings: str) -> Choice:
        return {
            name: [stem + middle + ending for stem in stems.split() for ending in endings.split("/")]
            for name, middle in variants.items()
        }

    yield family(_OUR, {"-our": "our", "-or": "or"}, "/s/ed/ing/ful/ite/ites/able/hood/al")
    yield family(_ISE, {"-ise": "is", "-ize": "iz"}, "e/ed/ing/ation/ations")
    yield family("cent theat lit fib", {"-re": "re", "-er": "er"}, "/s")
    yield family("travel cancel label model counsel", {"-lled": "l", "-led": ""}, "ed/ing/er/ers")
    yield family(_NEGATED, {"do not etc.": " not", "don't etc.": "n't", "dont etc.": "nt"}, "")
    pairs = [(subject, short, full) for short, (full, subjects) in _SUBJECTS.items() for subject in subjects.split()]
    yield {
        "it is etc.": [f"{subject} {full}" for subject, _, full in pairs],
        "it's etc.": [subject.lower() + short for subject, short, _ in pairs],
    }
