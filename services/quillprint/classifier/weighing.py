"""What lies behind one likelihood ratio: how firm it is, whether the whole text bears it out, and its evidence.

A verification, a portfolio and a comparison each reach their ratio in a fit of their own, and all come here after that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.answers.reasons import ReasonCode, because, in_words
from quillprint.answers.values import Consistency, ReferenceList, Span
from quillprint.arrays import Floats
from quillprint.attribution.author_match import chance_variance
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.contributions import Contributions
from quillprint.attribution.intervals import score_interval
from quillprint.attribution.unevenness import greatest_shortfall, weakest_stretch
from quillprint.attribution.verification import Check
from quillprint.classifier.habits import Quoted, telling_habits
from quillprint.classifier.matches import Judged
from quillprint.classifier.paragraphs import parts_of
from quillprint.classifier.side_by_side.comparing import side_by_side
from quillprint.classifier.side_by_side.samples import Sample
from quillprint.runtime.lazy import lazy

_BY_THE_RATIO = (ReasonCode.LIKE_CLAIMED_AUTHOR, ReasonCode.NEITHER_WAY)


@dataclass(frozen=True)
class Weighing:
    author: str
    calibration: Calibration
    check: Check
    contributions: Contributions
    """To the score behind the check, against the reference's writers."""
    classmates: int = 0
    """How many classmates' submissions set the zero of that score."""

    def applied_to(self, answer: Judged) -> Judged:
        """The answer with its ratio's interval. If the likeness lies in one part only, it says so and confirms nothing:
        the ratio weighs one writer against another, and cannot speak of two."""
        answer, tokens = replace(answer, log10_interval=self._interval()), self.contributions.tokens
        if answer.reasons[0].code not in _BY_THE_RATIO or self.check.log10_ratio <= 0:
            return answer
        stretch = weakest_stretch(self._by_token, tokens.sentence_ends + 1)
        limit = greatest_shortfall(self.calibration.authors, confirmed=answer.verdict is Consistency.CONSISTENT)
        if not stretch or stretch.shortfall <= limit:
            return answer
        start, last = tokens.places()[[stretch.start, stretch.end - 1]].tolist()
        numbers = {"start_word": start, "end_word": last + 1, "shortfall": stretch.shortfall, "limit": limit}
        reasons = because(ReasonCode.LIKE_IN_ONE_PART, author=self.author, **numbers), *answer.reasons[1:]
        return replace(answer, verdict=Consistency.INCONCLUSIVE, reason=in_words(reasons), reasons=reasons)

    def explained(
        self, answer: Judged, questioned: Sample, words: int, known: Sequence[Sample], reference: ReferenceList
    ) -> Judged:
        """Returns the answer with all the evidence that its report shows. `questioned` has the opening of a text of so
        many `words`."""
        found, quoted = self.contributions, Quoted([questioned], known)
        habits, split = telling_habits(found, (self.author, ""), quoted, scale=self._scale, score=self._score)
        evidence = replace(
            answer.evidence,
            standing=self.check.standing(),
            habits=habits,
            split=split,
            parts=parts_of(questioned, found.tokens, self._by_token, words),
            side_by_side=side_by_side(questioned, known, weighed=True),
            reference=reference,
        )
        return replace(answer, evidence=evidence)

    @property
    def _score(self) -> float:
        return float(self.check.laws.scores[0])

    @property
    def _scale(self) -> float:
        return float(self.check.laws.slopes[0])

    @lazy
    def _by_token(self) -> Floats:
        shares = self._scale * self.contributions.by_token
        return np.asarray(shares + (self._score - shares.sum()) / len(shares))

    def _interval(self) -> Span:
        found, scale = self.contributions, self._scale
        moves = score_interval(
            scale * found.lead,
            scale * found.scores[1:],
            found.by_known_text(),
            usual=scale**2 * chance_variance(self.calibration.authors),
            classmates=self.classmates,
        )
        return Span(*self.calibration.stated(self.check.laws.log_ratios(self._score + moves[None])[0]).tolist())


def described(answer: Judged, questioned: Sample, known: Sequence[Sample]) -> Judged:
    """An answer that has no ratio, with the two sides in plain measures."""
    return replace(answer, evidence=replace(answer.evidence, side_by_side=side_by_side(questioned, known)))
