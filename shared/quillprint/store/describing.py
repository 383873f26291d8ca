"""Stored records as callers see them."""

from quillprint.corpus import values
from quillprint.store.records import Document
from quillprint.store.snapshot import Snapshot
from quillprint.text.facts import without_facts


def version_of(snapshot: Snapshot) -> values.Version:
    return values.Version(snapshot.generation.number if snapshot.generation else 0, snapshot.revision)


def describe_document(document: Document, *, with_facts: bool = False) -> values.Document:
    """A file's facts may name other people, so they are for listings, and stay out of the documents in an answer."""
    metadata = document.metadata if with_facts else without_facts(document.metadata)
    return values.Document(
        id=document.id,
        author=document.author,
        title=document.title,
        words=document.words,
        metadata=metadata,
        text_sha256=document.digest,
    )


def describe_corpus(snapshot: Snapshot) -> values.Corpus:
    """A fit's notes name documents, so they are dropped once any that it saw is removed."""
    generation = snapshot.usable_generation
    return values.Corpus(
        name=snapshot.name,
        language=snapshot.manifest.language,
        profile=snapshot.manifest.profile,
        state=values.CorpusState.READY if generation or snapshot.outdated else values.CorpusState.COLLECTING,
        version=version_of(snapshot),
        authors=len(snapshot.authors),
        documents=len(snapshot.records),
        words=snapshot.words,
        dimensions=generation.dimensions if generation else 0,
        unpublished_authors=len(snapshot.contents.new_authors),
        stale=snapshot.stale,
        retention_days=snapshot.manifest.retention_days,
        notes=generation.notes if generation and snapshot.fitted_documents.total() == generation.documents else (),
    )
