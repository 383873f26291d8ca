"""Putting an evaluation's questions to the services, each split in a corpus of its own."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum

import numpy as np

from quillprint.answers.values import Attribution
from quillprint.arrays import Ints
from quillprint.client import Client
from quillprint.corpus.settings import Overrides, Profile
from quillprint.corpus.values import DocumentHeader, Filter
from quillprint.errors import QuillprintError, Reason
from quillprint.evaluation.copies import COPIED
from quillprint.evaluation.texts import Text, passages
from quillprint.evaluation.trials import Claim, Trial, sole_first
from quillprint.runtime.cores import core_count
from quillprint.runtime.progress import Progress, tracked


class Skip(StrEnum):
    """Why a question was not scored."""

    TOO_SHORT = "too_short"
    REPEATS_KNOWN = "repeats_known"
    NOTHING_TO_COMPARE = "nothing_to_compare"


@dataclass(frozen=True)
class Fit:
    known: tuple[int, ...]
    profile: Profile


@dataclass(frozen=True)
class Ask:
    text: int
    insider: bool
    words: int
    """Each questioned passage has this many words. With 0, the whole text is asked about."""
    profile: Profile
    """May differ from the fit's in what a question can override."""


Outcomes = list[Trial | Skip]


@dataclass(frozen=True, kw_only=True)
class Runner:
    client: Client
    """Its corpus must not exist: it is made and deleted for each fit, so that no fit can learn from another."""
    texts: Sequence[Text]
    works: Ints
    language: str
    passages: int
    seed: int
    closed_set: bool
    outsider_rate: float

    def run(self, fit: Fit, asks: Sequence[Ask], progress: Progress) -> dict[Ask, Outcomes]:
        """One outcome for each passage of each question."""
        with self._fitted(fit, progress) as authors:
            pool = ThreadPoolExecutor(min(2 * core_count(), 16))
            try:
                answers = pool.map(lambda ask: self._outcomes(fit, ask, authors), asks)
                return dict(zip(asks, tracked(answers, "Questioning", len(asks), progress), strict=True))
            finally:
                pool.shutdown(cancel_futures=True)

    @contextmanager
    def _fitted(self, fit: Fit, progress: Progress) -> Iterator[set[str]]:
        """Yields the authors who have a text that the profile can use."""
        self.client.create_corpus(overrides_of(fit.profile), language=self.language)
        # The shortest go first: ingest takes a book after its excerpt, but not the excerpt after the book.
        known = sorted((self.texts[index] for index in fit.known), key=lambda text: text.words)
        uploads = ((DocumentHeader(author=text.author, title=text.title), text.content()) for text in known)
        authors = set()
        for result in tracked(self.client.add_many(uploads), "Storing texts", len(known), progress):
            if result.document:
                authors.add(result.document.author)
            elif result.failure and result.failure.reason not in (Reason.TEXT_TOO_SHORT, Reason.DUPLICATE_TEXT):
                raise result.failure.as_error()
        self.client.publish(progress)
        yield authors
        self.client.delete_corpus()

    def _outcomes(self, fit: Fit, ask: Ask, authors: set[str]) -> Outcomes:
        text = self.texts[ask.text]
        if text.words < max(ask.words, ask.profile.fewest_words):
            return [Skip.TOO_SHORT]
        if len(authors) < 2 or (ask.insider and text.author not in authors):
            return [Skip.NOTHING_TO_COMPARE]
        cut = passages(text.content(), self.language, words=ask.words, most=self.passages)
        # A verification takes no settings of its own, so a sweep of those would only repeat it.
        claimable = sorted(authors) if fit.profile.learned and ask.profile == fit.profile else []
        return [self._outcome(ask, start, passage, claimable) for start, passage in cut] or [Skip.TOO_SHORT]

    def _outcome(self, ask: Ask, start_word: int, passage: str, claimable: Sequence[str]) -> Trial | Skip:
        text, settings = self.texts[ask.text], overrides_of(ask.profile)
        try:
            answer = self.client.attribute(
                passage, closed_set=self.closed_set, outsider_rate=self.outsider_rate, settings=settings
            )
        except QuillprintError as error:
            if error.reason is Reason.TEXT_TOO_SHORT:
                return Skip.TOO_SHORT
            raise QuillprintError(error.reason, f"{text.title!r} by {text.author!r}: {error}") from None
        # A passage, or a patchwork, can be a copy although no two whole texts are.
        if answer.evidence.repeated_share >= COPIED:
            return Skip.REPEATS_KNOWN
        return Trial(
            author=text.author,
            title=text.title,
            start_word=start_word,
            work=int(self.works[ask.text]),
            insider=ask.insider,
            first=sole_first(answer.candidates),
            probability=answer.candidates[0].probability,
            entropy=answer.entropy,
            verdict=answer.verdict,
            named=answer.author,
            vote_right=sole_first(answer.pknn_candidates) == text.author,
            fragments_right=tuple(sole_first(vote.candidates) == text.author for vote in answer.fragments),
            fragments_found=self._found(passage, text.author, answer, settings) if ask.insider else (),
            claims=tuple(self._claims(ask, start_word, passage, claimable)) if claimable else (),
        )

    def _claims(self, ask: Ask, start_word: int, passage: str, authors: Sequence[str]) -> Iterator[Claim]:
        """For the text's own author if they are known, and for one other who is drawn at random."""
        own = self.texts[ask.text].author
        others = [author for author in authors if author != own]
        drawn = np.random.default_rng([self.seed, ask.text, start_word, ask.insider]).integers(len(others))
        for author in [*[own] * ask.insider, others[drawn]]:
            answer = self.client.verify(passage, author=author)
            yield Claim(author == own, answer.verdict, answer.log10_likelihood_ratio if answer.error_rates else None)

    def _found(self, passage: str, author: str, answer: Attribution, settings: Overrides) -> tuple[bool, ...]:
        """A fragment's vote lists only its three leading authors. Where the true one is not among them, search."""
        listed = [any(candidate.author == author for candidate in fragment.candidates) for fragment in answer.fragments]
        if all(listed):
            return tuple(listed)
        features = self.client.features(passage)
        sources = (repeat.document for repeat in answer.evidence.repeats)
        repeated = Filter(excluded_document_ids=tuple(source.id for source in sources if source))
        nearest = self.client.search(features.fragments(), version=features.version, settings=settings, filter=repeated)
        found = []
        for fragment, sure in zip(answer.fragments, listed, strict=True):
            # By place, because words that the answer set aside can shift its fragments.
            middle = (fragment.start_word + fragment.end_word) // 2
            index = max(chunk.fragment for chunk in features.chunks if chunk.start_word <= middle)
            found.append(
                sure or any(neighbour.document.author == author for neighbour in nearest.results[index].neighbours)
            )
        return tuple(found)


def overrides_of(profile: Profile) -> Overrides:
    """The overrides that turn any profile into this one."""
    values = asdict(profile)
    return Overrides(profile=values.pop("name"), **values)
