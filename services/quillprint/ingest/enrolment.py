"""Entering known texts into a generation that was fitted without them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from quillprint.corpus.settings import FEWEST_WORDS
from quillprint.fitting.known_texts import Pool
from quillprint.fitting.pooling import pooled
from quillprint.ingest.entries import Entry, entries_of, store_entries
from quillprint.model.fitted import Model
from quillprint.model.workers import Workers
from quillprint.runtime.progress import Progress, tracked, unreported
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Document, Generation
from quillprint.store.snapshot import Snapshot

_BATCH_WORDS = 400_000
"""Each task carries the space to its worker, which is worth it only for about this many."""


@dataclass(frozen=True)
class Enrolment:
    catalog: Catalog
    workers: Workers
    store: GenerationStore
    model: Model
    generation: Generation

    def add(self, before: Snapshot, documents: Sequence[Document]) -> None:
        """New documents, each author's pooled with any of theirs that were too few words to enter."""
        by_author: defaultdict[int, list[Document]] = defaultdict(list)
        for document in sorted(documents, key=lambda document: document.number):
            by_author[document.author_id].append(document)
        if self.generation.profile.learned:
            pools = [pool for own in by_author.values() for pool in pooled([*self._waiting(before, own[0]), *own])]
        else:
            pools = [(document,) for document in documents]
        self.enter(before, pools)

    def enter(self, snapshot: Snapshot, pools: Sequence[Pool], progress: Progress = unreported) -> None:
        profile, batches = self.generation.profile, read_in_batches(self.catalog, snapshot, pools)
        fixed = self.model.space, self.model.shared_shingles, profile, self.store.manifest.language
        read = (list(zip(batch, texts, strict=True)) for batch, _, texts in batches)
        if sum(document.words for pool in pools for document in pool) <= _BATCH_WORDS:
            results: Iterator[list[Entry]] = (entries_of(batch, *fixed) for batch in read)
        else:
            results = self.workers.map(entries_of, ((6 * _BATCH_WORDS, (batch, *fixed)) for batch in read))
        entries = tracked(chain.from_iterable(results), "Enrolling", len(pools), progress)
        store_entries(self.store, self.model, profile, entries)

    def _waiting(self, before: Snapshot, first_new: Document) -> list[Document]:
        """The author's documents since the last that leads a text. Together they are too short for one."""
        if first_new.author_id not in before.authors:
            return []
        earlier = [
            known
            for known in before.documents_by(before.authors[first_new.author_id])
            if known.number < first_new.number
        ]
        if sum(known.words for known in earlier) >= FEWEST_WORDS:  # then the fit has pooled all that it saw
            earlier = [known for known in earlier if known.number >= self.generation.next_number]
        latest = sorted(earlier, key=lambda known: known.number)[-FEWEST_WORDS:]
        last_lead = max((known.number for known in self.store.leads(latest)), default=0)
        waiting = [known for known in latest if known.number > last_lead]
        return waiting if sum(known.words for known in waiting) < FEWEST_WORDS else []


def read_in_batches(
    catalog: Catalog, snapshot: Snapshot, pools: Sequence[Pool]
) -> Iterator[tuple[list[Pool], int, list[list[bytes]]]]:
    """Yields runs of pools that make one task for a worker, each with its number of words and its pools' texts."""
    batch: list[Pool] = []
    words = 0
    for done, pool in enumerate(pools, 1):
        batch.append(pool)
        words += sum(document.words for document in pool)
        if words >= _BATCH_WORDS or done == len(pools):
            texts = iter(catalog.packed_texts(snapshot, list(chain.from_iterable(batch))))
            yield batch, words, [list(islice(texts, len(own))) for own in batch]
            batch, words = [], 0
