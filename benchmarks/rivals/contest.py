"""What a rival is, and how its setting is chosen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from benchmarks.rivals.cases import Case
from quillprint.arrays import Ints

Setting = TypeVar("Setting")


@dataclass(frozen=True)
class Rival(Generic[Setting]):
    name: str
    settings: Sequence[Setting]
    answers: Callable[[Case, Sequence[Setting]], Iterable[Ints]]
    """One for each of the settings given."""
    among: Callable[[Case, Setting, Mapping[int, Ints]], Ints] | None = None
    """The answer for some of the questioned texts, given by number, each with a few candidates of its own."""

    def best_setting(self, rehearsals: Iterable[Case]) -> Setting:
        """The first of those that get most right. The rehearsals must be made of known works alone."""
        right = [[sum(case.right(answer)) for answer in self.answers(case, self.settings)] for case in rehearsals]
        return self.settings[int(np.sum(right, axis=0).argmax())]

    def answer(self, case: Case, setting: Setting) -> Ints:
        (answer,) = self.answers(case, [setting])
        return answer
