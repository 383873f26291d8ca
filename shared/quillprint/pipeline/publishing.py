"""Building a generation beside the live one, and switching to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from quillprint.errors import QuillprintError, Reason, too_few_authors, version_retired
from quillprint.pipeline.extraction import check_language, chunks_of, stored_tokens
from quillprint.pipeline.fitting import KnownText, fit
from quillprint.pipeline.model import Model
from quillprint.pipeline.progress import Progress, tracked
from quillprint.pipeline.workers import Workers
from quillprint.settings import Overrides, Profile
from quillprint.space.spaces import Embedding
from quillprint.store.generations import GenerationStore
from quillprint.store.records import Document, Generation
from quillprint.store.snapshot import Snapshot
from quillprint.store.writer import Writer
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


def enter_text(store: GenerationStore, model: Model, profile: Profile, document: Document, tokens: Tokens) -> None:
    """Project a document into a space that was fitted without it. One too short for the profile gets no vectors."""
    chunks = chunks_of(tokens, profile)
    nothing = Embedding(np.empty((0, model.space.dimensions), np.float32), np.zeros(model.space.dimensions, np.float32))
    embedding = model.space.embed(tokens, chunks) if len(chunks) else nothing
    model.enter(store, document, embedding, chunks.places(tokens), profile)


@dataclass(frozen=True)
class Publisher:
    """Its calls must not overlap for one corpus. Other writes may go on meanwhile."""

    writer: Writer
    workers: Workers

    def publish(self, corpus: str, progress: Progress) -> None:
        """Refit if that is due. With fewer than two authors, go back to collecting."""
        with self.writer.transaction(corpus) as transaction:
            snapshot = transaction.snapshot
            if len(snapshot.authors) < 2 and snapshot.generation:
                transaction.switch(None)
        if len(snapshot.authors) >= 2 and snapshot.stale:
            self.refit(corpus, Overrides(), progress)
        else:
            self.writer.sweep(corpus)

    def refit(self, corpus: str, overrides: Overrides, progress: Progress) -> None:
        try:
            with self.writer.building(corpus) as (snapshot, store):
                profile = snapshot.manifest.profile.overridden(overrides)
                check_language(profile, snapshot.manifest.language)
                model, generation = self._build(snapshot, store, profile, progress)
                self._switch(snapshot, store, model, generation)
        finally:
            self.writer.sweep(corpus)

    def _tokens(self, snapshot: Snapshot, documents: Sequence[Document]) -> Iterator[Tokens]:
        texts = ((document, self.writer.catalog.packed_text(snapshot, document)) for document in documents)
        tasks = ((6 * document.words, (text, snapshot.manifest.language)) for document, text in texts)
        return self.workers.map(stored_tokens, tasks)

    def _build(
        self, snapshot: Snapshot, store: GenerationStore, profile: Profile, progress: Progress
    ) -> tuple[Model, Generation]:
        if len(snapshot.authors) < 2:
            raise too_few_authors(snapshot.name, len(snapshot.authors))
        usable: list[tuple[Document, Tokens, Chunks]] = []
        short: list[tuple[Document, Tokens]] = []
        read = tracked(self._tokens(snapshot, snapshot.documents), "Reading", len(snapshot.documents), progress)
        for tokens, document in zip(read, snapshot.documents, strict=True):
            if len(chunks := chunks_of(tokens, profile)):
                usable.append((document, tokens, chunks))
            else:
                short.append((document, tokens))
        _check_every_author_has_a_chunk(snapshot, {document.author_id for document, _, _ in usable}, profile)
        result = fit([KnownText(one.author_id, tokens, chunks) for one, tokens, chunks in usable], profile, progress)
        model, notes = result.model, result.notes
        store.create(model.space.dimensions, model.to_arrays())
        embeddings = tracked(result.embeddings, "Storing vectors", len(usable), progress)
        for embedding, (document, tokens, chunks) in zip(embeddings, usable, strict=True):
            model.enter(store, document, embedding, chunks.places(tokens), profile)
        for document, tokens in short:
            enter_text(store, model, profile, document, tokens)
        if short:
            notes.append(f"{len(short):,} documents are shorter than one chunk, so this profile does not use them.")
        return model, Generation(
            number=store.number,
            profile=profile,
            dimensions=model.space.dimensions,
            authors=len(snapshot.authors),
            words=snapshot.words,
            next_number=snapshot.manifest.next_number,
            notes=tuple(notes),
        )

    def _switch(self, fitted: Snapshot, store: GenerationStore, model: Model, generation: Generation) -> None:
        """Replay the writes made during the fit, and make its generation the live one."""
        with self.writer.transaction(fitted.name) as transaction:
            now = transaction.snapshot
            if now.manifest.uid != fitted.manifest.uid:
                raise version_retired(fitted.name)
            added = [document for document in now.documents if document.number not in fitted.records]
            for document, tokens in zip(added, self._tokens(now, added), strict=True):
                enter_text(store, model, generation.profile, document, tokens)
            transaction.switch(generation, changed_words=now.manifest.changed_words - fitted.manifest.changed_words)


def _check_every_author_has_a_chunk(snapshot: Snapshot, covered: set[int], profile: Profile) -> None:
    """An author without vectors could never be named, and their texts would go to somebody else."""
    if missing := [name for author_id, name in snapshot.authors.items() if author_id not in covered]:
        others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise QuillprintError(
            Reason.TEXT_TOO_SHORT,
            f"No document by {missing[0]!r}{others} has the {profile.fewest_words:,} words that the {profile.name} "
            "profile needs. Lower --chunk-words, use the adaptive profile, or remove those authors.",
        )
