"""What an evaluation is asked to do."""

from dataclasses import dataclass

from quillprint.answers.values import HIGHEST_RATE, LOWEST_RATE, OUTSIDER_RATE
from quillprint.corpus.settings import Profile
from quillprint.errors import require
from quillprint.evaluation.sweeps import Factor, Sweep
from quillprint.model.extraction import check_language


@dataclass(frozen=True, kw_only=True)
class Design:
    """Whatever can be found wrong without the texts is refused at once, and not after the first fits."""

    profile: Profile
    language: str
    folds: int = 5
    seed: int = 0
    words: int = 0
    """Each questioned passage has this many words. With 0, whole texts are questioned."""
    passages: int = 3
    """The most that are cut from one text."""
    closed_set: bool = False
    outsider_rate: float = OUTSIDER_RATE
    sweeps: tuple[Sweep, ...] = ()

    def __post_init__(self) -> None:
        check_language(self.profile, self.language)
        require(self.folds >= 2, f"Cross-validation needs at least 2 folds, not {self.folds}.")
        require(self.seed >= 0, f"A seed is 0 or more, not {self.seed}.")
        require(self.passages >= 1, f"At least 1 passage is cut from a text, not {self.passages}.")
        require(
            LOWEST_RATE <= self.outsider_rate <= HIGHEST_RATE,
            f"The outsider rate is a share above 0 and at most 0.5, not {self.outsider_rate:g}.",
        )
        lengths = [self.words] if self.words else []
        for sweep in self.sweeps:
            for value in sweep.given:
                self.profile.overridden(sweep.overrides(value))
            lengths += map(int, sweep.given if sweep.factor is Factor.WORDS else ())
        fewest = self.profile.fewest_words
        require(
            min(lengths, default=fewest) >= fewest,
            f"The {self.profile.label} needs passages of at least {fewest:,} words, not {min(lengths, default=0):,}.",
        )
