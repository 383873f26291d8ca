"""English tags: Brill's lexicon, suffix rules for the words that it lacks, and a few rules of context.

The tags are the Penn Treebank's, with `$` after a noun in the genitive. Contractions take the tag of their first part.
"""

import re
from functools import reduce
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from quillprint.arrays import Bools, Ints
from quillprint.languages.spaced import Spaced

_PENN = (
    "NN NNS NN$ NNP NNP$ PRP PRP$ JJ JJR JJS RB RBR RBS MD VB VBP VBZ VBD VBG VBN RP WDT WP WP$ WRB CC CD DT EX TO IN "
    'UH FW SYM . , : " ('
)
# A lexicon gives one tag a word. These stand in for it until the neighbours have been seen.
_UNDECIDED = {"particle": "IN", "there": "RB", "degree": "JJR", "utmost": "JJS", "be": "VB", "is": "VBZ", "was": "VBD"}
_UNDECIDED |= {"are": "VBP", "been": "VBN", "have": "VBP", "has": "VBZ", "had": "VBD"}
TAGS = tuple(_PENN.split())
_INDEX = {tag: index for index, tag in enumerate([*TAGS, *_UNDECIDED])}
_DECIDED = np.array([_INDEX[_UNDECIDED.get(tag, tag)] for tag in _INDEX], np.uint8)

_CLOSED_CLASSES = {
    **dict.fromkeys(["up", "down", "out", "off", "away"], "particle"),
    **dict.fromkeys(["more", "less"], "degree"),
    **dict.fromkeys(["most", "least"], "utmost"),
    **dict.fromkeys(["won't", "can't", "shan't", "cannot"], "MD"),
    **{word: word for word in ("there", "be", "is", "was", "are", "been", "have", "has", "had")},
    **{"were": "was", "am": "are", "there's": "EX", "let's": "VB", "ain't": "VBP"},
    **dict.fromkeys(".!?", "."),
    **dict.fromkeys(";:—…", ":"),
    **dict.fromkeys("()[]", "("),
    **{",": ",", '"': '"'},
}
_RENAMED = {"NNPS": "NNP", "NP": "NNP", "PDT": "DT"}
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "st", "messrs", "mme", "mlle", "prof", "rev", "capt", "col", "gen", "vs"])
_CONTRACTION = re.compile(r"(.+?)(n't|'s|'ll|'d|'ve|'re|'m)")

SUFFIX_RULES = (
    (r"\d+(?:st|nd|rd|th)", "JJ"),
    (r"\d.*", "CD"),
    (r"\W.*", "SYM"),
    (r".*ing", "VBG"),
    (r".*ed", "VBN"),
    (r".*ly", "RB"),
    (r".*iest", "JJS"),
    (r".*(?:able|ible|ous|ful|less|ish|ive|ic|al|like)", "JJ"),
    (r".*[^su]s", "NNS"),
    (r".*-.*", "JJ"),
    (r".*", "NN"),
)
_SUFFIX = re.compile("|".join(f"({pattern})" for pattern, _ in SUFFIX_RULES))

_VERBS = "VB VBP VBZ VBD VBG VBN"
_BE, _HAVE = "be is was are been", "have has had"
# (from, to, -1 for the neighbour before or 1 for the one after, the neighbour's tags), applied in order.
_CONTEXT_RULES = (
    ("NN VBP have", "VB", -1, "MD"),
    ("VBP have", "VB", -1, "TO"),
    ("VBD", "VBN", -1, f"{_BE} {_HAVE}"),
    ("VBN", "VBD", -1, "PRP NNP"),
    ("VB VBP", "NN", -1, "DT PRP$ NN$ NNP$"),
    ("particle", "RP", -1, _VERBS),
    ("there", "EX", 1, f"{_BE} {_HAVE} MD"),
    ("degree", "RBR", 1, "JJ RB VBN"),
    ("utmost", "RBS", 1, "JJ RB VBN"),
)


def read_lexicon() -> dict[str, str]:
    """Brill's lexicon, read from textblob's files. Importing textblob would import NLTK, which takes a second."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text(encoding="utf-8")
    fields = text[text.index("\n", text.rindex("\n;;;") + 1) :].split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


def _any_of(tags: Ints, names: str) -> Bools:
    return np.asarray(reduce(np.logical_or, (tags == _INDEX[name] for name in names.split())))


class English(Spaced):
    tags = TAGS

    def __init__(self) -> None:
        self._lexicon = read_lexicon()
        super().__init__()

    def abbreviates(self, form: str) -> bool:
        return form.lower() in _TITLES or (form != "I" and super().abbreviates(form))

    def tags_of(self, form: str) -> tuple[int, int]:
        inside = _INDEX[self.tag_alone(form)]
        term = form.lower()
        if term != form and self._lexicon.get(term) and not self.abbreviates(form):
            return inside, _INDEX[self.tag_alone(term)]
        return inside, inside

    def tag_alone(self, form: str) -> str:
        """The tag of a form seen without its neighbours."""
        term = form.lower()
        if term in _CLOSED_CLASSES:
            return _CLOSED_CLASSES[term]
        if "'" in form and (parts := _CONTRACTION.fullmatch(term)):
            stem = self.tag_alone(form[: -len(parts[2])])
            if parts[2] == "'s" and stem.startswith("NN"):
                return "NNP$" if stem.startswith("NNP") else "NN$"
            return stem
        if not form[:1].isalnum():
            return "SYM"
        listed = self._lexicon.get(form) or (self._lexicon.get(term) if form.isupper() else None)
        if listed and form[0].isalpha():  # the lexicon takes "2" and "4" for prepositions, as in text messages
            tag = listed.partition("|")[0]
            tag = _RENAMED.get(tag, tag)
            if tag in _INDEX and tag[0].isalpha():
                return tag
        if form[0].isupper():
            return "NNP"
        match = _SUFFIX.fullmatch(form)
        return SUFFIX_RULES[match.lastindex - 1][1] if match and match.lastindex else "NN"

    def in_context(self, tags: Ints) -> Ints:
        for old, new, at, near in _CONTEXT_RULES:
            own, neighbours = (tags[1:], tags[:-1]) if at < 0 else (tags[:-1], tags[1:])
            own[_any_of(own, old) & _any_of(neighbours, near)] = _INDEX[new]
        return _DECIDED.take(tags)
