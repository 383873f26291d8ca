"""The writers from whom small corpora are drawn.

No text is used whose verdict a benchmark reports, except the presidents' addresses and three problems of fan fiction.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from benchmarks.protocols import students, words_of, works
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from quillprint.languages import language_of
from quillprint.text.reading import read_text
from quillprint.text.tokens import Tokens

KINDS = ("novels", "essays", "blogs", "fanfiction", "documents", "speeches")
FANDOMS = ("pan19-en-1", "pan18-fr-3", "pan18-pl-7")
_TASKS = ("a1", "a2", "a4", "a5")
_NOVEL_LENGTHS = ((3000, 1500), (13_500, 1500), (13_500, 6000), (60_000, 1500), (60_000, 60_000), (60_000, 60_000))
"""Of the known and the questioned texts, in words."""
_FOREIGN = {"novels": "essays", "essays": "novels", "blogs": "speeches", "documents": "novels", "speeches": "essays"}
_Texts = Sequence[Callable[[], Tokens]]
_Writers = list[tuple[_Texts, _Texts]]
"""What reads each one's known texts, and their questioned ones."""


@dataclass(frozen=True)
class Draw:
    """A corpus, and texts to ask it about."""

    language: str
    known: Sequence[Sequence[Tokens]]
    questioned: Sequence[tuple[int, Tokens]]
    """Each with its writer's number. Strangers of the same kind come after the authors."""
    foreign: Sequence[Tokens]
    """Texts of quite another kind, by one writer."""


def draw(corpora: Path, kind: str, authors: int, strangers: int, chance: random.Random) -> Draw | None:
    """None if the kind has too few writers. In some corpora, all authors or a few have only one known text."""
    language, writers = _writers(corpora, kind, authors, chance)
    if len(writers) <= authors + 1:
        return None
    singles, chosen = (
        chance.choice((0, 0, 0, 0, 0.25, 1)),
        chance.sample(writers, min(authors + strangers, len(writers))),
    )
    other = chance.choice(_writers(corpora, _FOREIGN[kind], 0, chance)[1]) if kind in _FOREIGN else ((), ())
    return Draw(
        language,
        [[read() for read in known[: 1 if chance.random() < singles else 7]] for known, _ in chosen[:authors]],
        [(writer, read()) for writer, (_, asked) in enumerate(chosen) for read in asked[:3]],
        [read() for read in other[0]],
    )


@cache
def _tokens(file: Path, language: str = "en", words: int = 0) -> Tokens:
    """With `words`, of so many from the middle."""
    text = words_of(file) if words else []
    start = max(len(text) - words, 0) // 2
    content = " ".join(text[start : start + words]).encode() if words else file.read_bytes()
    return language_of(language).tokenise(read_text(content, "text.txt"))


def _writers(corpora: Path, kind: str, authors: int, chance: random.Random) -> tuple[str, _Writers]:
    language, lengths = "en", (0, 0)
    if kind == "novels":
        files = [(own[2:], own[1:2]) for own in _works(corpora / "novels") if len(own) > 3 or authors > 25]
        lengths = chance.choice(_NOVEL_LENGTHS[: 6 if authors < 10 else 3])
    elif kind == "blogs":
        known = chance.choice((2, 4))
        files = [(own[:known], own[4:]) for own in _works(corpora / "blogs")[1200:]]
    elif kind == "essays":
        files = list(_essays(corpora / "essays", authors, chance))
    elif kind == "fanfiction":
        problem = corpora / "fanfiction" / chance.choice(FANDOMS[authors >= 8 :])
        language, asked = problem.name.split("-")[1], works(problem / "questioned")
        known_files = works(problem / "known").items()
        files = [(own, chance.sample(asked[name], len(asked[name]))) for name, own in known_files if asked.get(name)]
    elif kind == "documents":
        sources = (by_source(own) for own in _works(corpora / "disguise" / "known")[1::2])
        shuffled = (chance.sample(own, len(own)) for own in sources if len(own) > 1)
        files = [([file for source in own[1:] for file in source], own[0]) for own in shuffled]
    else:
        given = [[address.path for address in own[:5]] for own in addresses_by_president().values() if len(own) > 2]
        files = [(own[:turn] + own[turn + 1 :], [own[turn]]) for own in given for turn in [chance.randrange(len(own))]]
    return language, [
        (
            [partial(_tokens, file, language, lengths[0]) for file in known],
            [partial(_tokens, file, language, lengths[1]) for file in asked],
        )
        for known, asked in files
    ]


@cache
def _works(folder: Path) -> list[list[Path]]:
    return list(works(folder).values())


def _essays(folder: Path, authors: int, chance: random.Random) -> Iterator[tuple[list[Path], list[Path]]]:
    """Most write on one subject. None of the known essays has it, or those of an author or two do, or many."""
    screened = {own[2] for own in students(folder).values()}
    asked, most = chance.choice(_TASKS), chance.choice((2, 2, 3))
    others = chance.choice((0, 0, min(2 / (authors + 1), 0.3), 0.6))
    for own in _works(folder):
        task = asked if chance.random() >= others else chance.choice([task for task in _TASKS if task != asked])
        known = [file for file in own if file.stem != task and file not in screened]
        known = sorted(known, key=lambda file: file.stem != asked)[:most]
        yield from ((known, [file]) for file in own if file.stem == task and len(known) > 1)


def by_source(pieces: Sequence[Path]) -> list[list[Path]]:
    """A writer's pieces of `disguise`, by the document that each was cut from. Those that span two are left out."""
    sources = defaultdict(list)
    for piece in pieces:
        if source := re.match(r"src(\d+)_", piece.name):
            sources[source[1]].append(piece)
    return list(sources.values())
