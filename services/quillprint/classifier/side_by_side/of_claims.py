"""The evidence for a text that claims an author of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from quillprint.answers import Verification
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.side_by_side.comparing import OtherWriter, side_by_side
from quillprint.classifier.side_by_side.samples import KNOWN, REFERENCE, Allowance, Sample, sample_of
from quillprint.classifier.verify import Claim, ClassCheck
from quillprint.fitting.known_texts import pools_of
from quillprint.lazy import lazy
from quillprint.settings import DEFAULT_PROFILE


@dataclass(frozen=True)
class Claims:
    """One claim, or those of a class. Nothing is measured until an answer needs it."""

    view: CorpusView
    claims: Sequence[Claim]

    def explained(self, claim: Claim, answer: Verification, in_class: ClassCheck | None = None) -> Verification:
        """The reference is the one that the verdict had: the classmates' submissions, or else the author's peers."""
        if claim.own.objection:  # the words are somebody else's
            return answer
        if in_class:
            reference = [self._classmates[author] for author in in_class.classmates]
        else:
            reference = list(map(self._peer, self.view.reference(claim.author).names if claim.match else ()))
        found = side_by_side(self._questioned(claim), self._stored(claim.author, KNOWN), reference)
        return replace(answer, evidence=replace(answer.evidence, side_by_side=found))

    @lazy
    def _classmates(self) -> dict[str, OtherWriter | None]:
        return {claim.author: OtherWriter.of([self._questioned(claim)]) for claim in self.claims if claim.match}

    def _questioned(self, claim: Claim) -> Sample:
        language = self.view.snapshot.manifest.language
        return Sample.of_opening(claim.file.opening, claim.own.ranking.question.tokens, language)

    def _peer(self, author: str) -> OtherWriter | None:
        view = self.view
        key = "other writer", view.store.collection, view.snapshot.known_revision, author
        return view.recent.of(key, lambda: OtherWriter.of(self._stored(author, REFERENCE)))

    def _stored(self, author: str, allowance: Allowance) -> list[Sample]:
        view, snapshot = self.view, self.view.snapshot
        pools, words = allowance.among(pools_of(snapshot.documents_by(author), DEFAULT_PROFILE))
        packed = map(partial(view.catalog.packed_texts, snapshot), pools)
        samples = (sample_of(text, snapshot.manifest.language, words) for text in packed)
        return [sample.without(view.model.shared_shingles) for sample in samples]
