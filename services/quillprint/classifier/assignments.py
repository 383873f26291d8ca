"""An assignment's stored submissions: judging them among one another, and storing each answer as a case."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from heapq import nlargest

from quillprint.answers.values import Screened, ScreenSummary
from quillprint.casework.register import Register
from quillprint.casework.stored_form import bulk_of
from quillprint.casework.values import Case, Casework, Grounds
from quillprint.classifier.cohort import PANEL
from quillprint.classifier.given_texts import BYTES_A_WORD
from quillprint.classifier.handing_in import case_id
from quillprint.classifier.ingest_link import IngestLink
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.members import Member, Request, Wording
from quillprint.classifier.recent import Recent
from quillprint.classifier.screen import Class, for_review
from quillprint.classifier.verify import ClassCheck
from quillprint.corpus.values import Failure
from quillprint.errors import accepted_without_case, no_case_yet, stored_but_not_judged
from quillprint.model.extraction import TokenisedFile, tokenised_text
from quillprint.rpc.callers import current_caller
from quillprint.runtime.calls import current_call
from quillprint.store.catalog import Catalog
from quillprint.store.records import Document, Shelf
from quillprint.store.snapshot import Snapshot
from quillprint.text.facts import NO_FACTS, FileFacts

_CASES_A_CALL = 2000


@dataclass(frozen=True)
class Kept:
    """What the classifier remembers of classes between calls."""

    wordings: Recent = field(default_factory=partial(Recent, 64))
    panels: Recent = field(default_factory=partial(Recent, 32))


@dataclass(frozen=True)
class StoredClass:
    """An assignment as it stands at one revision."""

    catalog: Catalog
    snapshot: Snapshot
    name: str
    sent: Mapping[str, int] = field(default_factory=dict)
    """The ids of the submissions that came with this call, each with the position of its header."""
    headers: int = 0
    """How many files came with it. The other submissions are numbered from here on."""

    @cached_property
    def submissions(self) -> dict[int, Document]:
        """Returns the assignment's submissions by their positions."""
        stored = self._register.items(Shelf.SUBMISSION, self.name)
        earlier = dict(enumerate((one for one in stored if one.id not in self.sent), self.headers))
        return {self.sent[one.id]: one for one in stored if one.id in self.sent} | earlier

    def positions_of(self, ids: Sequence[str]) -> set[int]:
        """Returns the positions of the submissions with these ids or, with no ids, of all."""
        wanted = {self._register.submission(self.name, submission_id).id for submission_id in ids}
        return {position for position, one in self.submissions.items() if one.id in wanted or not wanted}

    def reviewed(self, positions: Collection[int]) -> list[Screened]:
        """The latest case of each."""
        latest = {position: self._register.latest_case(self.submissions[position]) for position in positions}
        found = self._from_cases({position: case for position, case in latest.items() if case})
        return [*found, *(self._without_case(position) for position, case in latest.items() if not case)]

    def judged(
        self, scorer: LearnedScorer, kept: Kept, ingest: IngestLink, positions: Collection[int], rate: float, key: str
    ) -> list[Screened]:
        """A new case for each, but for one that is accepted, or was answered under this retry key before."""
        key, stored = key or secrets.token_hex(16), self.snapshot.casework.by_id(Shelf.CASE, self.name)
        ids = {position: case_id(key, self.submissions[position]) for position in positions}
        earlier = {position: stored[made] for position, made in ids.items() if made in stored}
        asked = set(filter(self._can_be_judged, ids.keys() - earlier.keys()))
        results = [*self._from_cases(earlier), *self.reviewed(ids.keys() - earlier.keys() - asked)]
        answered: list[tuple[Screened, ClassCheck | None]] = []
        members = self._members(kept, asked, Request(rate, detailed=True)) if asked else []
        for found, in_class in Class(scorer, members, kept.panels).judged():
            answer = found.verification and replace(found.verification, case=ids[found.position])
            results.append(self._labelled(replace(found, verification=answer)))
            answered += [(results[-1], in_class)] * bool(answer)
        among = for_review(list(results)).summary if len(results) > 1 else None
        for start in range(0, len(answered), _CASES_A_CALL):
            ingest.store(self._cases(scorer, answered[start : start + _CASES_A_CALL], rate, among))
        current_call().touched += [ids[result.position] for result, _ in answered]
        return results

    @cached_property
    def _register(self) -> Register:
        return Register(self.snapshot)

    def _can_be_judged(self, position: int) -> bool:
        submission = self.submissions[position]
        known = self.snapshot.spellings(self.snapshot.spelled(submission.author))
        return bool(known) and not self._register.accepted_as(submission)

    def _labelled(self, result: Screened) -> Screened:
        one = self.submissions[result.position]
        return replace(
            result,
            name=one.title,
            author=self.snapshot.spelled(one.author),
            submission_id=one.id,
            file_sha256=one.filed.file_digest,
            accepted=bool(self._register.accepted_as(one)),
        )

    def _without_case(self, position: int) -> Screened:
        submission = self.submissions[position]
        if self._register.accepted_as(submission):
            error = accepted_without_case()
        elif self._can_be_judged(position):
            error = no_case_yet()
        else:
            error = stored_but_not_judged(self.snapshot.name, submission.author)
        return self._labelled(Screened(position, failure=Failure.of(error)))

    def _from_cases(self, cases: Mapping[int, Document]) -> Iterator[Screened]:
        for position, bulk in zip(cases, bulk_of(self.catalog, self.snapshot, list(cases.values())), strict=True):
            grounds = bulk.grounds()
            yield self._labelled(Screened(position, grounds.answer, matches=grounds.matches))

    def _members(self, kept: Kept, asked: Collection[int], request: Request) -> list[Member]:
        language, lengths = self.snapshot.manifest.language, [one.words for one in self.submissions.values()]
        current_caller().hold(BYTES_A_WORD * sum(nlargest(2 * PANEL, lengths)) + sum(lengths))  # tokens and shingles
        current_caller().wait_for_room()

        def files(items: Sequence[Document]) -> Iterator[TokenisedFile]:
            for bulk in bulk_of(self.catalog, self.snapshot, items):
                current_call().check_wanted()
                yield tokenised_text(bulk.text, language, bulk.left_out, NO_FACTS)

        # A digest ignores white space, which the words depend on. So the key is the record's own number.
        by_key = {(self.snapshot.manifest.uid, one.number): one for one in self.submissions.values()}
        wordings = kept.wordings.all(list(by_key), lambda keys: [*map(Wording.of, files([by_key[at] for at in keys]))])
        return [
            Member(
                position=position,
                author=self.snapshot.spelled(one.author),
                digest=one.digest,
                key=key,
                wording=wording,
                facts=FileFacts.from_metadata(one.metadata),
                file=partial(lambda item: next(files([item])), one),
                request=request if position in asked else None,
                accepted=bool(self._register.accepted_as(one)),
            )
            for (position, one), key, wording in zip(self.submissions.items(), by_key, wordings, strict=True)
        ]

    def _cases(
        self,
        scorer: LearnedScorer,
        answered: Sequence[tuple[Screened, ClassCheck | None]],
        rate: float,
        among: ScreenSummary | None,
    ) -> Iterator[Casework]:
        snapshot = self.snapshot
        submissions = [self.submissions[result.position] for result, _ in answered]
        texts = (bulk.text for bulk in bulk_of(self.catalog, snapshot, submissions))
        for (result, in_class), submission, text in zip(answered, submissions, texts, strict=True):
            answer = result.verification
            assert answer and answer.case
            peers = scorer.view.reference(answer.author).names if answer.error_rates and not in_class else ()
            case = Case(
                id=answer.case,
                assignment=submission.filed.assignment,
                submission_id=submission.id,
                author=answer.author,
                title=submission.title,
                caller=current_call().caller,
                verdict=answer.verdict,
                log10_likelihood_ratio=answer.log10_likelihood_ratio if answer.error_rates else None,
                matches_text=answer.evidence.matched_share > 0,
                text_sha256=submission.digest,
            )
            grounds = Grounds(
                answer=answer,
                corpus=snapshot.name,
                language=snapshot.manifest.language,
                authors=len(snapshot.authors),
                documents=len(snapshot.records),
                profile=scorer.profile,
                flag_rate=rate,
                file_sha256=submission.filed.file_digest,
                known_sha256=self._digests([answer.author]),
                reference_sha256=in_class.digests if in_class else self._digests(peers),
                among=among,
                matches=result.matches,
            )
            yield Casework(case=case, grounds=grounds, text=text)

    def _digests(self, authors: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted(known.digest for name in authors for known in self.snapshot.documents_by(name)))
