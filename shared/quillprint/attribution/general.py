"""The regression from a match to its two laws, whose weights hold for any corpus.

A small corpus has too few strangers to try, and any corpus's known texts are more like one another than a questioned
text may be. So its own cross-validation only supplies inputs. `make thresholds` derives every value in `general.json`
from corpora of several kinds.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from quillprint.arrays import Floats, Rows
from quillprint.attribution.author_match import Matches
from quillprint.attribution.likelihood import Laws, prior_levels
from quillprint.attribution.reference import FEWEST_PEERS

FILE = Path(__file__).with_name("general.json")
FEW_AUTHORS = 2 * FEWEST_PEERS + 1
_CHANCE_SUBJECT = 0.7
"""By about this much, in the units of `Usual.subject`, a text's subject may be closer than usual by chance."""


@dataclass(frozen=True)
class Usual(Rows):
    """What a corpus's cross-validation says about texts as long as each match's. With no trials, all but the distance
    are 0."""

    trust: Floats
    """It rises toward 1 with the number of documents that were tried beside another by their author."""
    stranger_spread: Floats
    """The log of the deviation of strangers' match scores."""
    level: Floats
    """The log of one more than the match score of an author's own text on a fresh subject, times the trust."""
    subject: Floats
    """The same for how far authors keep to subjects of their own."""
    feature_distance: Floats
    """That between an author and a new text of theirs."""


@dataclass(frozen=True)
class Terms(Rows):
    """The inputs of the regression, with a row for each match and a column for each of the weights of that name."""

    offset: Floats
    spread: Floats
    level: Floats

    @classmethod
    def of(cls, matches: Matches, usual: Usual) -> "Terms":
        one, few, in_class = np.ones(len(matches)), fewness(matches.authors), matches.classmates > 0
        further = few * (matches.feature_distance - usual.feature_distance)
        _, length, long = length_terms(matches.words).T
        closer = np.maximum(np.log1p(np.maximum(matches.subject, 0)) - usual.subject - _CHANCE_SUBJECT, 0)
        spread = [one, few * long, few * in_class, few * usual.subject, usual.stranger_spread * ~in_class]
        spread += [closer**2 * ~in_class, np.maximum(further, 0), np.log(np.maximum(matches.isolation, 0.5))]
        level = [one, few, np.minimum(length, 0.5), usual.trust, usual.level]
        level += [np.log(np.maximum(matches.distinctness, 0.1)), np.maximum(matches.strangeness, 0) ** 2]
        return cls(np.column_stack([further, one]), np.column_stack(spread), np.column_stack(level))


@dataclass(frozen=True)
class General:
    offset: tuple[float, ...]
    """These weights give what is added to a match's score, so that a stranger's is 0 on average."""
    spread: tuple[float, ...]
    """These give the log of the deviation of a stranger's score."""
    level: tuple[float, ...]
    """These give the log of the median level of the author's own texts. The last is that of the text's strangeness."""
    sharpness: tuple[float, ...]
    """These weights of the same terms give the log of `Laws.sharpness`."""
    short_tail: float
    """Among few authors, a stranger's highest scores fall short of a normal law's. This times `fewness` is added to
    every author's log odds against a stranger."""
    feature_distance: tuple[float, ...]
    """These weights of `length_terms` give the feature distance of an author's own text."""
    isolation: tuple[float, ...]
    """Beyond this an author has too few peers: the first among fewer than `FEW_AUTHORS`, and the second among more."""
    remoteness: float
    """Beyond this a side of a comparison is of another kind than its reference."""

    def laws(self, matches: Matches, usual: Usual) -> Laws:
        terms = Terms.of(matches, usual)
        spreads, log_levels = np.exp(terms.spread @ self.spread), terms.level @ self.level
        return Laws(
            scores=(matches.score + terms.offset @ self.offset) / spreads,
            slopes=matches.slope / spreads,
            log_levels=log_levels,
            levels=prior_levels(log_levels),
            sharpness=np.exp(terms.level @ self.sharpness),
            other_kind=np.exp(terms.level[:, -1] * self.level[-1]) < 0.6,
        )

    def most_isolation(self, authors: int) -> float:
        return self.isolation[authors >= FEW_AUTHORS]


@cache
def general_for(features: str) -> General:
    values = json.loads(FILE.read_text(encoding="utf-8"))[features]
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in values.items()
    }
    return General(**fields)


def fewness(authors: Floats) -> Floats:
    """1 for two authors, and falling to 0."""
    return 6 / (4 + authors)


def length_terms(words: Floats) -> Floats:
    """(rows, 3) a line in the log of the length that may bend at 1,000 words."""
    length = np.log(np.clip(words, 100, 12_000) / 1000)
    return np.column_stack([np.ones(len(words)), length, np.maximum(length, 0)])
