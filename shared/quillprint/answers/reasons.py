"""Why a verdict is what it is: stable codes, and the sentence for each. No sentence names a command or a flag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto


class ReasonCode(StrEnum):
    """Each has a twin in `reasons.proto`."""

    REPEATS_STORED_TEXT = auto()
    MOSTLY_SHARED = auto()
    REPEATS_KNOWN_TEXT = auto()
    FITTED_ON_REMOVED_TEXT = auto()
    TIE = auto()
    HIGH_ENTROPY = auto()
    BELOW_CUT_OFF = auto()
    ABOVE_CUT_OFF = auto()
    NOT_CALIBRATED = auto()
    CLOSED_SET_LIKELIEST = auto()
    CLOSED_SET_UNSURE = auto()
    CLOSER_THAN_STRANGERS = auto()
    NO_CLEAR_CANDIDATE = auto()
    STRANGER_COULD_MATCH = auto()
    BELOW_KNOWN_AUTHORS = auto()
    OTHER_KIND = auto()
    FEW_KNOWN_WORDS = auto()
    FEW_AUTHORS = auto()
    FEW_DOCUMENTS = auto()
    UNLIKE_CLAIMED_AUTHOR = auto()
    MORE_LIKE_ANOTHER = auto()
    LIKE_CLAIMED_AUTHOR = auto()
    NEITHER_WAY = auto()
    AUTHORS_SHARE = auto()
    UNNAMED_SHARE = auto()
    FEW_PEERS = auto()
    CLASS_REFERENCE = auto()
    MIXED_AUTHORS = auto()
    FEW_REFERENCE_AUTHORS = auto()
    WRONG_REFERENCE = auto()
    ONLY_TEXT = auto()
    PARTY_IN_REFERENCE = auto()
    POOLED = auto()
    MATCHES_ANOTHER_AUTHOR = auto()
    MATCHES_OWN_TEXT = auto()
    MOSTLY_REUSED = auto()
    STYLE_CHANGES = auto()
    CLOSED_SET_PARTS = auto()
    LIKE_IN_ONE_PART = auto()


_STRANGER = "The chance that none of the candidates wrote it is about {stranger:.0%}."
_SENTENCES = {
    ReasonCode.REPEATS_STORED_TEXT: (
        "{share:.0%} of this text repeats the stored {title!r} by {author}{others}. A stored text cannot vouch for "
        "itself, so the style of those words was not judged."
    ),
    ReasonCode.MOSTLY_SHARED: (
        "{share:.0%} of this text stands in texts by several authors. Too little is left to judge."
    ),
    ReasonCode.FITTED_ON_REMOVED_TEXT: (
        "The corpus was fitted on a text by {author} that has since been removed, and needs a refit."
    ),
    ReasonCode.TIE: ("{author} ties with {others}."),
    ReasonCode.HIGH_ENTROPY: ("The PMF has {bits:.2f} bits of entropy, and the cut-off is {cut_off:g}."),
    ReasonCode.BELOW_CUT_OFF: ("No candidate's probability exceeds the cut-off of {cut_off:g}."),
    ReasonCode.ABOVE_CUT_OFF: (
        "The probability of {author} exceeds the cut-off of {cut_off:g}. How often this rule errs on this corpus has "
        "not been measured."
    ),
    ReasonCode.NOT_CALIBRATED: ("The {profile} is not calibrated, so it cannot rule out a stranger."),
    ReasonCode.CLOSED_SET_LIKELIEST: (
        "Given that one of these {authors:,.0f} authors wrote the text, {author} is the likeliest. That somebody else"
        " wrote it was not considered."
    ),
    ReasonCode.CLOSED_SET_UNSURE: (
        "Given that one of these {authors:,.0f} authors wrote the text, {author} is the likeliest, but more likely "
        "wrong than right. A longer text may help."
    ),
    ReasonCode.CLOSER_THAN_STRANGERS: (
        "The text is closer to {author} than to any other candidate, and closer than a stranger's text is likely to "
        "come. " + _STRANGER
    ),
    ReasonCode.NO_CLEAR_CANDIDATE: (
        f"No candidate stands clear of the others. {_STRANGER} A longer text, or more known texts, may help."
    ),
    ReasonCode.STRANGER_COULD_MATCH: (
        "{author} is the nearest candidate, but a stranger's text could come as close. "
        f"{_STRANGER} A longer text, more known texts or more authors may help."
    ),
    ReasonCode.BELOW_KNOWN_AUTHORS: (
        "The candidates' own texts of this length nearly always come closer to them than this one does. " + _STRANGER
    ),
    ReasonCode.OTHER_KIND: (
        "The text is another kind of writing than the known texts, so they say little about its writer. Add known "
        "texts of its kind, by the candidates and by other people."
    ),
    ReasonCode.FEW_KNOWN_WORDS: (
        "Only {words:,.0f} words by {author} are known, not counting passages that other texts have too, such as a "
        "prompt. Add texts of theirs to reach at least {needed:.0f}."
    ),
    ReasonCode.FEW_AUTHORS: (
        "The corpus has too few authors to compare with: it takes at least {needed:.0f}. Add texts of the same kind by "
        "other people: twenty or more is best."
    ),
    ReasonCode.FEW_DOCUMENTS: (
        "The corpus is too small to show how texts score. That takes {needed:.0f} authors, or as many documents by "
        "authors who have at least two each. Add texts of the same kind, by these authors or by other people."
    ),
    ReasonCode.UNLIKE_CLAIMED_AUTHOR: (
        "Texts by {author} should be this unlike their known ones in at most {flag_rate:.1%} of cases. That is a "
        "reason to look, not proof: another genre, subject or editor can have the same effect."
    ),
    ReasonCode.MORE_LIKE_ANOTHER: (
        "The text is not unlike the known texts of {author}, but it is clearly more like another author's."
    ),
    ReasonCode.LIKE_CLAIMED_AUTHOR: (
        "A text like this is about {ratio:,.1f} times likelier from {author} than from {population}."
    ),
    ReasonCode.LIKE_IN_ONE_PART: (
        "The likeness to {author} lies in one part of the text only: words {start_word:,.0f} to {end_word:,.0f} show "
        "little or none of it. So the text as a whole is not confirmed. A change of subject or a long quotation can "
        "cause that, and so can a second writer."
    ),
    ReasonCode.NEITHER_WAY: ("The style neither confirms nor rules out {author}. More of their texts may help."),
    ReasonCode.AUTHORS_SHARE: ("{author} is named for {share:.0%} of the text."),
    ReasonCode.UNNAMED_SHARE: ("Nobody can be named for {share:.0%} of the text."),
    ReasonCode.FEW_PEERS: (
        "Too few other authors in the corpus write the kind of text that {author} does, so anybody's text of that "
        "kind would look like theirs. Add texts of the same kind by other people: twenty or more is best."
    ),
    ReasonCode.CLASS_REFERENCE: (
        "Texts by {classmates:,.0f} classmates showed what somebody else's text on this task scores."
    ),
    ReasonCode.MIXED_AUTHORS: (
        "In {share:.0%} of the text, more than one writer seems to take turns, too quickly for their parts to be told "
        "apart."
    ),
    ReasonCode.STYLE_CHANGES: (
        "By its style, the text falls into {parts:,.0f} parts. Where one has no name, a change of subject or genre "
        "may explain that as well as a change of writer."
    ),
    ReasonCode.CLOSED_SET_PARTS: (
        "Each part was taken to be by one of these {authors:,.0f} authors. That somebody else wrote it was not "
        "considered."
    ),
    ReasonCode.FEW_REFERENCE_AUTHORS: (
        "Likeness means nothing without other people's texts to measure it against (writers with 100 words or more in "
        "the reference: {authors:,.0f}). Bring texts of the same kind by at least {needed:.0f} other people: forty "
        "is better."
    ),
    ReasonCode.WRONG_REFERENCE: (
        "The reference is another kind of writing than the known texts, so any two texts of their kind would look like "
        "one writer's. Bring texts of the same kind by at least {needed:.0f} other people: forty is better."
    ),
    ReasonCode.REPEATS_KNOWN_TEXT: (
        "{share:.0%} of the questioned text repeats the known texts. A text cannot vouch for itself, so its style was "
        "not judged."
    ),
    ReasonCode.PARTY_IN_REFERENCE: (
        "Some of the {side} texts stand in the reference too, so whoever has them there ({writers:,.0f}) was left "
        "out of it."
    ),
    ReasonCode.POOLED: ("This is the answer for {texts:,.0f} short texts together, from {first!r} to {last!r}."),
    ReasonCode.MATCHES_ANOTHER_AUTHOR: (
        "{share:.0%} of this text matches a text that somebody else claims. Only the rest can be judged by its style."
    ),
    ReasonCode.MATCHES_OWN_TEXT: (
        "{share:.0%} of this text matches other work by {author}. Only the rest can be judged by its style."
    ),
    ReasonCode.MOSTLY_REUSED: ("Too little is left to judge beside the passages that other texts by {author} have."),
    ReasonCode.ONLY_TEXT: ("No other text by {author} is stored to compare this one with."),
}


@dataclass(frozen=True)
class VerdictReason:
    code: ReasonCode
    numbers: Mapping[str, float] = field(default_factory=dict)
    """What was measured, and the limits that it was held to."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The authors, titles and so on that the sentence speaks of."""

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.code].format(**self.numbers, **self.names)


def because(code: ReasonCode, **values: float | str) -> VerdictReason:
    names = {key: value for key, value in values.items() if isinstance(value, str)}
    return VerdictReason(code, {key: float(value) for key, value in values.items() if key not in names}, names)


def other_stored_texts(count: int) -> str:
    """Words the `others` of REPEATS_STORED_TEXT, given how many texts are repeated besides the one that it names."""
    return " and other stored texts" if count else ""


def in_words(reasons: Sequence[VerdictReason]) -> str:
    return " ".join(reason.sentence for reason in reasons)
