"""Building a generation beside the live one, and switching to it."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain, islice

from quillprint.corpus.settings import FEWEST_WORDS, Overrides, Profile
from quillprint.errors import QuillprintError, Reason, too_few_authors, version_retired
from quillprint.fitting.known_texts import Pool, pools_of
from quillprint.ingest.attempts import Attempts
from quillprint.ingest.enrolment import Enrolment, read_in_batches
from quillprint.ingest.entries import store_entries
from quillprint.ingest.fitting import check_every_author_has_a_chunk, fit
from quillprint.ingest.sampling import split_sample
from quillprint.model.extraction import check_language, tokens_of_each
from quillprint.model.fitted import Model
from quillprint.model.preloading import NO_READERS, Readers
from quillprint.model.stored_form import model_to_arrays
from quillprint.model.workers import Workers
from quillprint.runtime.memory import return_freed_memory
from quillprint.runtime.progress import Progress, tracked
from quillprint.store.announcing import announced
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Generation
from quillprint.store.snapshot import Snapshot
from quillprint.store.writer import Writer
from quillprint.text.tokens import Tokens

_STORED_AT_ONCE = 32
_UPGRADED = "An earlier release had fitted this corpus, so it was refitted by itself. Its documents are unchanged."
_SAMPLED = "The space was fitted and calibrated on {:,} of the {:,} known texts. All are searched."
_BRIEF = "Authors with fewer than {1} words in all cannot be named. There are {0:,}"


@dataclass(frozen=True)
class Publisher:
    """This fits and publishes corpora. Its calls must not overlap for one corpus. Other writes may go on meanwhile."""

    writer: Writer
    workers: Workers
    readers: Readers = NO_READERS
    attempts: Attempts | None = None

    def publish(self, corpus: str, progress: Progress) -> None:
        """Refit if that is due. With fewer than two authors who have enough words, go back to collecting."""
        with self.writer.transaction(corpus) as transaction:
            snapshot = transaction.snapshot
            if retired := bool(snapshot.generation) and not _two_with_enough_words(snapshot):
                transaction.switch(None)
        if not retired and len(snapshot.authors) >= 2 and snapshot.stale:
            self.refit(corpus, Overrides(), progress, insisting=False)
        else:
            self.writer.sweep(corpus)

    def refit(self, corpus: str, overrides: Overrides, progress: Progress, *, insisting: bool = True) -> None:
        """Unless `insisting`, it is refused if the last few were cut short."""
        try:
            with self.writer.building(corpus) as (snapshot, store):
                profile = snapshot.manifest.profile.overridden(overrides)
                check_language(profile, snapshot.manifest.language)
                with self.attempts.attempt(snapshot.manifest, insisting=insisting) if self.attempts else nullcontext():
                    started = time.monotonic()
                    enrolment = self._build(snapshot, store, profile, progress)
                    self._let_readers_load(snapshot, store, time.monotonic() - started, progress)
                    self._switch(snapshot, enrolment)
        finally:
            return_freed_memory()
            self.writer.sweep(corpus)

    def _build(self, snapshot: Snapshot, store: GenerationStore, profile: Profile, progress: Progress) -> Enrolment:
        """Fits on a sample, and streams the rest of the texts through the workers."""
        authors, notes = _known_texts(snapshot, profile)
        sample, rest = split_sample(authors)
        model, fit_notes = self._fit(snapshot, sample, store, profile, progress)
        if rest:
            notes.append(_SAMPLED.format(len(sample), len(sample) + len(rest)))
        generation = Generation(
            number=store.number,
            profile=profile,
            dimensions=model.space.dimensions,
            authors=len(snapshot.authors),
            documents=len(snapshot.records),
            words=snapshot.words,
            next_number=snapshot.manifest.next_number,
            began=snapshot.revision,
            notes=(*[_UPGRADED] * snapshot.outdated, *notes, *fit_notes),
        )
        enrolment = Enrolment(self.writer.catalog, self.workers, store, model, generation)
        if rest:
            enrolment.enter(snapshot, rest, progress)
        return enrolment

    def _fit(
        self, snapshot: Snapshot, pools: Sequence[Pool], store: GenerationStore, profile: Profile, progress: Progress
    ) -> tuple[Model, list[str]]:
        language, tokens = snapshot.manifest.language, self._tokens(snapshot, pools, progress)
        works = {pool[0].author_id: len(snapshot.documents_by(pool[0].author)) for pool in pools}
        result = fit(pools, tokens, works, profile, language, progress)
        store.create(result.model.space.dimensions)
        storing = ThreadPoolExecutor(1, "storing")
        try:
            batches = (result.entries[at : at + _STORED_AT_ONCE] for at in range(0, len(pools), _STORED_AT_ONCE))
            stored = [storing.submit(store_entries, store, result.model, profile, batch) for batch in batches]
            result.entries.clear()  # so that each goes once it is stored

            def unless_failed(stage: str, done: int, total: int) -> None:
                for batch in filter(Future.done, stored):
                    batch.result()
                progress(stage, done, total)

            model = result.calibrated(unless_failed)
            for batch in tracked(stored, "Storing vectors", len(stored), progress):
                batch.result()
        finally:
            storing.shutdown(cancel_futures=True)
        store.put_model(model_to_arrays(model))
        return model, result.notes

    def _tokens(self, snapshot: Snapshot, pools: Sequence[Pool], progress: Progress) -> Iterator[Tokens]:
        catalog, language = self.writer.catalog, snapshot.manifest.language
        tasks = ((6 * words, (texts, language)) for _, words, texts in read_in_batches(catalog, snapshot, pools))
        tokens = chain.from_iterable(self.workers.map(tokens_of_each, tasks))
        yield from tracked(tokens, "Reading", len(pools), progress)
        self.workers.rest()

    def _let_readers_load(self, fitted: Snapshot, store: GenerationStore, seconds: float, progress: Progress) -> None:
        """Questions go to the live generation meanwhile. `seconds` is how long the new one took to build."""
        if not fitted.usable_generation or not self.readers.may_want(fitted.name, seconds):
            return
        return_freed_memory()
        with self.writer.transaction(fitted.name) as transaction:
            if transaction.manifest.uid != fitted.manifest.uid:
                raise version_retired(fitted.name)
            transaction.manifest = announced(store, fitted.revision, transaction.manifest)
        self.readers.let_load(seconds, lambda: progress("Loading", 0, 1))

    def _switch(self, fitted: Snapshot, enrolment: Enrolment) -> None:
        """Replay the writes made during the fit, and make its generation the live one."""
        with self.writer.transaction(fitted.name) as transaction:
            now = transaction.snapshot
            if now.manifest.uid != fitted.manifest.uid:
                raise version_retired(fitted.name)
            enrolment.add(
                now, [now.records[number].document for number in sorted(now.records) if number not in fitted.records]
            )
            changed = now.manifest.changed_words - fitted.manifest.changed_words
            transaction.switch(enrolment.generation, changed_words=changed)


def _two_with_enough_words(snapshot: Snapshot) -> bool:
    words = (sum(known.words for known in snapshot.documents_by(name)) for name in snapshot.authors.values())
    return len(list(islice((count for count in words if count >= FEWEST_WORDS), 2))) == 2


def _known_texts(snapshot: Snapshot, profile: Profile) -> tuple[list[list[Pool]], list[str]]:
    """Of each author who has enough words, and a note on the others."""
    if len(snapshot.authors) < 2:
        raise too_few_authors(snapshot.name, len(snapshot.authors))
    if not profile.learned:
        long_enough = [known for known in snapshot.documents if known.words >= profile.fewest_words]
        check_every_author_has_a_chunk(snapshot.documents, long_enough, profile)
    texts = {name: pools_of(snapshot.documents_by(name), profile) for name in sorted(snapshot.authors.values())}
    brief = [name for name, own in texts.items() if not own]
    said = _BRIEF.format(len(brief), profile.fewest_words)
    if len(texts) - len(brief) < 2:  # a removal can end in this error, so it names nobody
        raise QuillprintError(Reason.TEXT_TOO_SHORT, f"{said}. A fit needs two with more.")
    return [own for own in texts.values() if own], [f"{said}, such as {name!r}." for name in brief[:1]]
