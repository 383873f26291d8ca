"""The values that a profile holds and a caller may override. Light enough for the command line to import at once."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from quillprint.errors import require

MOST_NEIGHBOURS = 1000
MOST_AUTHORS = 1000
"""One query can have at most this many authors scored."""
FEWEST_WORDS = 100
"""A text needs this many words to be judged by learned features."""
UNPOOLED_WORDS = 400
"""A document of this length is a known text by itself. A shorter one may be pooled with others by its author."""


class Distance(StrEnum):
    SHD = "shd"
    MHD = "mhd"
    PHD = "phd"


class Strategy(StrEnum):
    AUTO = "auto"
    SCAN = "scan"
    RANGE = "range"
    RANGE_UNFILTERED = "range-unfiltered"


class Features(StrEnum):
    LEARNED = "learned"
    FUNCTION_WORDS = "function-words"
    S3 = "s3"
    S3_ALL = "s3-all"
    S3_SELECTED = "s3-selected"
    STYLOTHAI = "stylothai"


_PERCENTILES = {Distance.SHD: (100.0, 100.0), Distance.MHD: (50.0, 100.0), Distance.PHD: (50.0, 75.0)}


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """Changes to a profile. None keeps its value. A question may change all but the first five."""

    profile: str | None = None
    features: Features | None = None
    chunk_words: int | None = None
    fragment_chunks: int | None = None
    lsh_preset: bool | None = None
    distance: Distance | None = None
    percentiles: tuple[float, float] | None = None
    k: int | None = None
    strategy: Strategy | None = None
    beta: float | None = None
    kappa: float | None = None
    max_entropy: float | None = None
    min_probability: float | None = None

    def __post_init__(self) -> None:
        for name in ("chunk_words", "fragment_chunks", "k"):
            value = getattr(self, name) or 0
            require(0 <= value <= 100_000, f"{name} cannot be {value}.")


NO_OVERRIDES = Overrides()


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One way of running the pipeline. `docs/method.md` explains each value."""

    name: str
    features: Features
    chunk_words: int = 1500
    fragment_chunks: int = 40
    lsh_preset: bool = False
    distance: Distance = Distance.MHD
    percentiles: tuple[float, float] = _PERCENTILES[Distance.MHD]
    k: int = 10
    strategy: Strategy = Strategy.RANGE
    beta: float = 15.0
    kappa: float = 50.0
    max_entropy: float = 0.0
    min_probability: float = 0.0

    def __post_init__(self) -> None:
        low, high = self.percentiles
        require(100 <= self.chunk_words <= 100_000, f"A chunk holds 100 to 100,000 words, not {self.chunk_words}.")
        require(0 <= self.fragment_chunks <= 1000, f"A fragment holds 1 to 1,000 chunks, not {self.fragment_chunks}.")
        require(1 <= self.k <= MOST_NEIGHBOURS, f"k must be from 1 to {MOST_NEIGHBOURS:,}, not {self.k}.")
        require(0 < self.beta <= 1000, f"beta must be above 0 and at most 1,000, not {self.beta:g}.")
        require(0 < self.kappa <= 100, f"kappa is a percentage above 0 and at most 100, not {self.kappa:g}.")
        require(0 <= self.max_entropy <= 64, f"The entropy cut-off is 0 to 64 bits, not {self.max_entropy:g}.")
        require(0 <= self.min_probability < 1, f"A cut-off is a probability below 1, not {self.min_probability:g}.")
        if self.distance is Distance.SHD:
            require(low == high == 100, "SHD takes the largest distance, so it has no percentiles. Use MHD or PHD.")
        else:
            require(0 <= low < high <= 100, f"Percentiles need 0 <= low < high <= 100, not {low:g} and {high:g}.")

    @property
    def label(self) -> str:
        """What a message calls it. With other features than its own, its name would mislead."""
        own = PROFILES[self.name].features is self.features
        return f"{self.name} profile" if own else f"{self.features} feature set"

    @property
    def learned(self) -> bool:
        """Whether the features are learned from the corpus, or are the measures of a paper. This chooses how a text
        is cut, fitted and scored: see `Cutting`, `fit` and `Scorer`."""
        return self.features in (Features.LEARNED, Features.FUNCTION_WORDS)

    @property
    def language(self) -> str:
        """The language whose parts of speech the features count. Empty where any will do."""
        return "" if self.learned else "th" if self.features is Features.STYLOTHAI else "en"

    @property
    def fewest_words(self) -> int:
        return FEWEST_WORDS if self.learned else self.chunk_words

    def overridden(self, overrides: Overrides) -> "Profile":
        """Naming a profile starts afresh from its values. Naming another distance brings that one's percentiles."""
        changes: dict[str, Any] = {name: value for name, value in asdict(overrides).items() if value is not None}
        base = profile_named(changes.pop("profile")) if "profile" in changes else self
        if overrides.distance not in (None, base.distance):
            changes.setdefault("percentiles", _PERCENTILES[changes["distance"]])
        return replace(base, **changes)


PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            name="adaptive", features=Features.LEARNED, percentiles=(0.0, 100.0), beta=30.0, strategy=Strategy.AUTO
        ),
        Profile(name="s3", features=Features.S3),
        Profile(
            name="whole-document",
            features=Features.S3_ALL,
            fragment_chunks=0,
            distance=Distance.PHD,
            percentiles=_PERCENTILES[Distance.PHD],
            k=20,
            kappa=100.0,
            max_entropy=0.8,
        ),
        Profile(
            name="stylothai",
            features=Features.STYLOTHAI,
            chunk_words=700,
            fragment_chunks=10,
            distance=Distance.PHD,
            percentiles=_PERCENTILES[Distance.PHD],
            k=5,
            kappa=90.0,
        ),
    )
}
DEFAULT_PROFILE = PROFILES["adaptive"]


def profile_named(name: str) -> Profile:
    require(name in PROFILES, f"There is no profile {name!r}. The profiles are {', '.join(PROFILES)}.")
    return PROFILES[name]
