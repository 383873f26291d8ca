"""Verifying a whole class's submissions, with the class as its own reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Consistency, Screened, Screening, ScreenSummary, Verification
from quillprint.classifier.class_texts import ClassTexts
from quillprint.classifier.cohort import PANEL, Placed, class_checks, panel_of
from quillprint.classifier.file_facts import Provenance, provenance_of
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.members import Member
from quillprint.classifier.recent import Recent
from quillprint.classifier.verify import Claim, ClassCheck, claim_of, verify
from quillprint.corpus.values import Failure
from quillprint.errors import QuillprintError
from quillprint.names.rules import name_key
from quillprint.runtime.calls import current_call
from quillprint.store.snapshot import Snapshot
from quillprint.text.shingles import without_shared

_MOST_ABSENT = 10_000


@dataclass(frozen=True)
class Class:
    """The order of its members changes no answer."""

    scorer: LearnedScorer
    members: Sequence[Member]
    kept: Recent
    """Holds the panel's texts between questions, so that one more submission need not place them all again."""

    def judged(self) -> Iterator[tuple[Screened, ClassCheck | None]]:
        """One result for each member that has a request, with its check among its classmates if it had one."""
        asked, drawn = [member for member in self._ordered if member.request], set(self._drawn)
        others = [member for member in asked if member not in drawn]
        batches = [[member for member in asked if member in drawn]]
        batches += (others[start : start + PANEL] for start in range(0, len(others), PANEL))
        panel: dict[Member, Placed] = {}
        for number, batch in enumerate(batches):
            claims = {member: self._claim(member) for member in batch}
            if not number:
                panel = {member: text for member in self._drawn if (text := self._placed(member, claims.get(member)))}
            made = {member: claim for member, claim in claims.items() if isinstance(claim, Claim)}
            texts = {member: text for member in made if (text := panel.get(member) or _placed_claim(made[member]))}
            in_class = dict(class_checks(self.scorer, panel, texts))
            for member, claim in claims.items():
                yield self._result(member, claim, in_class.get(member)), in_class.get(member)

    @cached_property
    def _ordered(self) -> list[Member]:
        return sorted(self.members, key=lambda member: (name_key(member.author), member.wording.words, member.digest))

    @cached_property
    def _drawn(self) -> list[Member]:
        return panel_of([member for member in self._ordered if self.scorer.view.snapshot.spellings(member.author)])

    @cached_property
    def _texts(self) -> ClassTexts:
        return ClassTexts(self.scorer.view, self._ordered)

    @cached_property
    def _provenance(self) -> dict[Member, Provenance]:
        files, accepted = (
            [(one.author, one.facts) for one in self.members],
            {one.digest for one in self.members if one.accepted},
        )
        return dict(zip(self.members, provenance_of(self.scorer.view, files, accepted), strict=True))

    def _claim(self, member: Member) -> Claim | Failure:
        current_call().check_wanted()
        try:
            return claim_of(self.scorer, member.file(), member.author, self._texts.around(member))
        except QuillprintError as error:
            if error.reason.status not in ("INVALID_ARGUMENT", "NOT_FOUND"):
                raise
            return Failure.of(error)

    def _placed(self, member: Member, claim: Claim | Failure | None) -> Placed | None:
        """None for a text of the panel that cannot serve, such as a copy."""
        view, among, shingles = self.scorer.view, self._texts.around(member), member.wording.shingles

        def place() -> Placed | None:
            if not member.accepted:
                return _placed_claim(claim or self._claim(member))
            own = without_shared(member.file().tokens, shingles, np.union1d(among.shared, view.model.shared_shingles))
            enough = min(own.runs, len(own.word_indices())) >= self.scorer.profile.fewest_words
            return Placed.of(self.scorer.question(own), None) if enough else None

        around = shingles.among(among.shared).tobytes(), shingles.among(among.prompt).tobytes(), *among.suspects
        corpus = view.store.collection, view.snapshot.known_revision
        return self.kept.of((*corpus, member.key, member.author, *around), place) if member.key else place()

    def _result(self, member: Member, claim: Claim | Failure, in_class: ClassCheck | None) -> Screened:
        result = partial(Screened, member.position, author=member.author)
        if isinstance(claim, Failure):
            return result(failure=claim)
        assert member.request
        current_call().check_wanted()
        rate, detailed = member.request.flag_rate, member.request.detailed
        answer = verify(self.scorer, claim, flag_rate=rate, detailed=detailed, in_class=in_class)
        return result(self._provenance[member].beside(answer), matches=claim.matching.matches())


def _placed_claim(claim: Claim | Failure) -> Placed | None:
    return Placed.of(claim.own.ranking.question, claim.match) if isinstance(claim, Claim) and claim.match else None


def with_absent(screening: Screening, snapshot: Snapshot) -> Screening:
    """Its summary then names the corpus's authors who handed in nothing, unless it is about one author."""
    present = {result.author for result in screening.results}
    absent = sorted(set(snapshot.authors.values()) - present, key=name_key) if len(present) > 1 else []
    summary = replace(screening.summary, absent=len(absent), absent_authors=tuple(absent[:_MOST_ABSENT]))
    return replace(screening, summary=summary)


def for_review(results: list[Screened]) -> Screening:
    """Sums up the results, and sorts them so that those most in need of review come first."""
    results.sort(key=lambda result: (_urgency(result.verification) if result.verification else (4, 0), result.position))
    return Screening(tuple(results), _summary([result.verification for result in results if result.verification]))


def _urgency(verification: Verification) -> tuple[int, float]:
    """Sorts flags first, then matches, then texts of mostly shared passages, then the rest from least to most alike."""
    evidence, flagged = verification.evidence, verification.verdict is Consistency.INCONSISTENT
    rank = 0 if flagged else 1 if evidence.matched_share else 2 if evidence.largely_borrowed else 3
    return rank, verification.log10_likelihood_ratio


def _summary(verifications: Sequence[Verification]) -> ScreenSummary:
    rates = [answer.error_rates for answer in verifications if answer.error_rates]
    return ScreenSummary(
        submissions=len(verifications),
        weighed=len(rates),
        against_class=sum(answer.reasons[-1].code is ReasonCode.CLASS_REFERENCE for answer in verifications),
        flagged=sum(answer.verdict is Consistency.INCONSISTENT for answer in verifications),
        matched=sum(answer.evidence.matched_share > 0 for answer in verifications),
        flag_rate=max((flagging.flag_rate for flagging in rates), default=0),
        expected_false_flags=sum(flagging.flag_rate for flagging in rates),
        miss_rate=1 - sum(1 - flagging.miss_rate for flagging in rates) / max(len(verifications), 1),
    )
