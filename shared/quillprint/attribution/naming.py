"""The one rule for whether an author may be named. Every kind of question goes by it."""

from collections.abc import Sequence
from dataclasses import dataclass

from quillprint.answers.reasons import ReasonCode, VerdictReason, because
from quillprint.answers.values import Candidate, Verdict
from quillprint.arrays import Floats
from quillprint.attribution.pknn import entropy
from quillprint.attribution.ranking import ranked
from quillprint.attribution.strangers import StrangerTest
from quillprint.corpus.settings import Profile

_CLOSED_PROBABILITY = 0.5


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reasons: tuple[VerdictReason, ...]
    candidates: tuple[Candidate, ...]

    @property
    def author(self) -> str | None:
        return self.candidates[0].author if self.verdict is Verdict.ATTRIBUTED else None


def decide(
    authors: Sequence[str],
    probabilities: Floats,
    profile: Profile,
    test: StrangerTest | None,
    *,
    closed_set: int = 0,
    obstacles: Sequence[VerdictReason] = (),
) -> Decision:
    """Whether the likeliest of the authors is named.

    `probabilities` has one for each author, given that one of them wrote the text. `test` compares the likeliest with
    strangers, and is None where the profile is not calibrated. `closed_set` is how many authors the caller vouches
    for, if one of them is sure to be the writer. Any of the `obstacles` forbids a verdict.
    """
    candidates = ranked(authors, probabilities)
    best, bits = candidates[0], float(entropy(probabilities))
    doubts = list(obstacles)
    if tied := [other.author for other in candidates[1:] if other.rank == 1]:
        doubts.append(because(ReasonCode.TIE, author=best.author, others=", ".join(tied), probability=best.probability))
    if 0 < profile.max_entropy < bits:
        doubts.append(because(ReasonCode.HIGH_ENTROPY, bits=bits, cut_off=profile.max_entropy))
    if doubts:
        return Decision(Verdict.INCONCLUSIVE, tuple(doubts), candidates)
    facts: dict[str, float | str] = {"author": best.author, "probability": best.probability}
    if closed_set:
        facts["authors"] = closed_set
        verdict, code = _in_closed_set(best)
    elif best.probability <= profile.min_probability:
        facts["cut_off"] = profile.min_probability
        verdict, code = Verdict.UNKNOWN_AUTHOR, ReasonCode.BELOW_CUT_OFF
    elif test:
        facts |= {"lead": test.lead, "threshold": test.threshold, "stranger": test.stranger_probability}
        verdict, code = _against_strangers(test)
    elif profile.min_probability:
        facts["cut_off"] = profile.min_probability
        verdict, code = Verdict.ATTRIBUTED, ReasonCode.ABOVE_CUT_OFF
    else:
        facts["profile"] = profile.label
        verdict, code = Verdict.INCONCLUSIVE, ReasonCode.NOT_CALIBRATED
    return Decision(verdict, (because(code, **facts),), candidates)


def _in_closed_set(best: Candidate) -> tuple[Verdict, ReasonCode]:
    if best.probability > _CLOSED_PROBABILITY:
        return Verdict.ATTRIBUTED, ReasonCode.CLOSED_SET_LIKELIEST
    return Verdict.INCONCLUSIVE, ReasonCode.CLOSED_SET_UNSURE


def _against_strangers(test: StrangerTest) -> tuple[Verdict, ReasonCode]:
    if test.lead > test.threshold:
        if test.clear:
            return Verdict.ATTRIBUTED, ReasonCode.CLOSER_THAN_STRANGERS
        return Verdict.INCONCLUSIVE, ReasonCode.NO_CLEAR_CANDIDATE
    if test.ruled_out:
        return Verdict.UNKNOWN_AUTHOR, ReasonCode.BELOW_KNOWN_AUTHORS
    return Verdict.INCONCLUSIVE, ReasonCode.OTHER_KIND if test.other_kind else ReasonCode.STRANGER_COULD_MATCH
