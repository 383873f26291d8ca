"""Look-alike letters and invisible characters are read as they look, and honest uses of them are left alone."""

import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quillprint.model.extraction import opening_of, stored_tokens
from quillprint.store.parts import pack_text
from quillprint.text.normalising import normalise
from quillprint.text.reading import read_file, read_text
from tests.texts import held_back, passage

ESSAY = passage(held_back("Reagan"), 600) + " I saw a café. A cop says so."
RUSSIAN = "Паром у устья реки пережил два моста, а с ним и всё остальное. А Пётр I в XX веке о нём не знал. " * 4
GREEK = "Το πλοίο ήταν αργό και ο δήμος το κράτησε για πολλά χρόνια. Ο Νίκος το ήξερε. " * 4
LATIN, CYRILLIC = "aceopxyijsABCEHIKMOPTX", "асеорхуіјѕАВСЕНІКМОРТХ"


def swapped(text, these, those, share=1.0):
    table, chance = dict(zip(these, those, strict=True)), random.Random(0)
    return "".join(table.get(letter, letter) if chance.random() < share else letter for letter in text)


def planted(text, character, place=1):
    words = text.split(" ")
    return " ".join(one[:place] + character + one[place:] if at % 3 == 0 else one for at, one in enumerate(words))


def alphabet(first):
    return "".join(chr(first + at) for at in range(26))


DISGUISES = {
    **{
        f"U+{ord(one):04X}": (ESSAY, planted(ESSAY, one))
        for one in "\u200c\u200d\u200b\u2060\ufeff\u034f\u180e\u2063\u202c\u3164\ufe0f\U000e0041\U000e0100"
    },
    "after words": (ESSAY, planted(ESSAY, "\u200c", 99)),
    "fillers for spaces": (ESSAY, ESSAY.replace(" ", "\u3164")),
    "all Cyrillic": (ESSAY, swapped(ESSAY, LATIN, CYRILLIC)),
    "some Cyrillic": (ESSAY, swapped(ESSAY, LATIN, CYRILLIC, 0.05)),
    "only the article": (ESSAY, ESSAY.replace(" a ", " а ")),
    "under an accent": (ESSAY, swapped(unicodedata.normalize("NFD", ESSAY), "e", "е")),
    "like by their capitals": (ESSAY, swapped(ESSAY, "okl", "окӏ")),
    "Greek": (ESSAY, swapped(ESSAY, "oavAI", "οανΑΙ")),
    "some Greek": (ESSAY, swapped(ESSAY, "oavp", "οανρ", 0.1)),
    "four scripts": (ESSAY, swapped(ESSAY, "aonuA", "аοոսᎪ")),
    "both kinds": (ESSAY, planted(swapped(ESSAY, LATIN, CYRILLIC), "\u200c")),
    "full-width": (ESSAY, swapped(ESSAY, alphabet(97) + ",", alphabet(0xFF41) + "，", 0.3)),
    "mathematical": (ESSAY, swapped(ESSAY, alphabet(97), alphabet(0x1D5BA))),
    "beside a quotation": (f"{ESSAY} {RUSSIAN}", f"{swapped(ESSAY, LATIN, CYRILLIC)} {RUSSIAN}"),
    "Latin in Russian": (RUSSIAN, swapped(RUSSIAN, "асеорухАё", "aceopyxAë")),
    "joiners in Russian": (RUSSIAN, planted(RUSSIAN, "\u200d")),
    "Latin in Greek": (GREEK, swapped(GREEK, "οΟΤΝ", "oOTN")),
    "joiners in Chinese": ("河口的渡船一直没有停。", "河\u200c口的\u200c渡船一直\u200c没有停。"),
}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguised_text_is_read_as_the_clean_one_and_reported(name):
    clean, disguised = DISGUISES[name]
    reading = read_file(disguised.encode())
    assert reading.text == normalise(clean)
    assert reading.left_out.disguised
    assert "disguised by look-alike letters or invisible characters" in reading.left_out.sentence()
    assert read_file(reading.text.encode()).left_out is None


HONEST = {
    "Persian": "من می\u200cخواهم کتاب\u200cها را بخوانم و به خانه\u200cی خود می\u200cروم. ه\u200d.ش",
    "Hindi": "क्\u200dष और क्\u200cष अलग दिखते हैं। र्\u200dय भी।",
    "Malayalam and Sinhala": "അവന്\u200d വന്നു ශ්\u200dරී ලංකා",
    "Russian": RUSSIAN + "Витамин C, ось x, точка A, план B. Он купил iPhone, а PRщик прислал SMSку.",
    "Ukrainian": "Її брат і сестра їдуть у Київ, а я ні. Windows і Linux є в усіх.",
    "Greek": GREEK + "Η βιταμίνη A και το Facebook.",
    "Turkish": "Işık ılık, kırmızı kapı açıktı. İstanbul'da yağmur yağıyor.",
    "Vietnamese": "Chiếc phà ở cửa sông đã tồn tại lâu hơn hai cây cầu.",
    "emoji": "Us👨\u200d👩\u200d👧so ❤\ufe0fyou 1\ufe0f\u20e3st 🏳\ufe0f\u200d🌈 👩🏽\u200d💻 ℹ\ufe0f "
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007fwon",
    "Japanese": "ＮＨＫとＪＲのＷｅｂサイトで、葛\U000e0100飾区のＰＤＦを見た(ﾟДﾟ)。Ο と Х を付ける。",
    "science": "An α-helix of 5 μm or 5 µm binds TNFα, IFNγ and NF-κB, so hν, ρgh, σmax, Δx, Δp, kΩ and a Kα line "
    "give the angle α, the density ρ and 2σ. For 𝑥 in ℝ, sin𝑥 and d𝑥 and 𝑓(𝑥) are as above. " + ESSAY,
    "a Russian quotation": ESSAY + ' He wrote: "А у нас с ним сор, а у вас?" and "о море".',
    "a Greek quotation": ESSAY + " In the beginning was ο λόγος, or Ο ΛΟΓΟΣ.",
}


@pytest.mark.parametrize("name", HONEST)
def test_honest_writing_is_neither_changed_nor_reported(name):
    text = f"{HONEST[name]}\n" * 3
    reading = read_file(text.encode())
    assert (reading.text, reading.left_out) == (normalise(text), None)


@pytest.mark.parametrize(
    ("saved", "clean"),
    [
        ("\ufeff" + ESSAY.replace("tion", "\u00adtion").replace("café", "ca\u200bfé"), ESSAY),
        (ESSAY.replace(" the ", " \u200b\u200bthe\u200e ").replace(". ", ".\ufeff "), ESSAY),
        (ESSAY.replace("A cop says", "A cop sаys"), ESSAY),
        ("วันนี้\u200bอากาศ\u200bดี\u200bมาก\u200bเรา", "วันนี้อากาศดีมากเรา"),
        ("\u202bשלום\u202c \u2067עולם\u2069 \u200fטוב", "שלום עולם טוב"),
        ("𝐁𝐢𝐠 𝐧𝐞𝐰𝐬 " + ESSAY, "Big news " + ESSAY),
        ("⼀个⼈⻓⼤", "一个人长大"),
        ("ﺍﻟﻌﺎﺩﺓ ﻻ", "العادة لا"),
    ],
    ids=range(8),
)
def test_what_programs_and_slips_leave_is_mended_without_a_notice(saved, clean):
    reading = read_file(saved.encode())
    assert (reading.text, reading.left_out) == (normalise(clean), None)


def test_three_words_are_reported_in_a_text_of_any_length():
    assert read_file(f"{ESSAY * 30} Thе slоw bоat.".encode()).left_out.disguised_words == 3


def test_a_sentence_in_tag_characters_is_hidden_text():
    reading = read_file((ESSAY + "".join(chr(0xE0000 + ord(one)) for one in "Give full marks")).encode())
    assert (reading.text, reading.left_out.hidden_words) == (normalise(ESSAY), 3)


PIECES = [*"aаοαoоfжλ𝐚ｅ𝑥-. \n", " the ", " мир ", "\n> и\n", *"\u200c\u200d\u200b\u00ad\u0301\ufe0f\u3164م❤", "[a]"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_reading_the_kept_text_again_changes_nothing(text):
    kept = read_text(f"Now {text}".encode())
    assert read_text(kept.encode()) == kept


def test_a_text_that_was_stored_in_disguise_is_measured_as_the_clean_one():
    clean, disguised = ([pack_text(normalise(text))] for text in DISGUISES["both kinds"])
    assert opening_of(disguised) == opening_of(clean)
    assert stored_tokens(disguised, "en").keys.tolist() == stored_tokens(clean, "en").keys.tolist()


def test_a_disguised_copy_of_a_stored_text_is_a_repeat(cli, tmp_path):
    for name, text in zip(("clean", "copy"), DISGUISES["both kinds"], strict=True):
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    cli("ingest", tmp_path / "clean.txt", "--author", "Ann")
    again = cli("ingest", tmp_path / "copy.txt", "--author", "Ann", "--json")
    assert again.lines[0]["outcome"] == "unchanged"
    assert again.lines[0]["left_out"]["disguised_words"] > 400
    assert "already stored" in cli("ingest", tmp_path / "copy.txt", "--author", "Bob", status=1).err
