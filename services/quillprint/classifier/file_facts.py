"""Setting what a file says about itself beside its verdict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from quillprint.answers.values import Verification
from quillprint.classifier.corpus_view import CorpusView
from quillprint.provenance.remarks import EarlierFiles, without_names
from quillprint.provenance.values import Remark
from quillprint.text.facts import FileFacts


@dataclass(frozen=True)
class Provenance:
    facts: FileFacts
    remarks: tuple[Remark, ...] = ()

    def beside(self, answer: Verification) -> Verification:
        return replace(answer, file_facts=self.facts or None, file_remarks=self.remarks)


def provenance_of(
    view: CorpusView, files: Sequence[tuple[str, FileFacts]], accepted: Collection[str] = ()
) -> list[Provenance]:
    """For each file of a class, given with its claimed author. `accepted` holds the digests of those that are known
    texts by now, and so are no earlier files."""
    if not any(facts.author or facts.last_editor for _, facts in files):
        return [Provenance(facts) for _, facts in files]
    snapshot = view.snapshot
    newcomers = frozenset(author for author, _ in files if not snapshot.spellings(author))

    def read() -> EarlierFiles:
        known = {
            name: [FileFacts.from_metadata(one.metadata) for one in own if one.metadata and one.digest not in accepted]
            for name, own in sorted((own[0].author, own) for own in snapshot.contents.by_author.values())
        }
        return EarlierFiles(dict.fromkeys(newcomers, ()) | known)

    key = "earlier files", view.store.collection, snapshot.known_revision, newcomers, frozenset(accepted)
    earlier = view.recent.of(key, read)
    return [
        Provenance(without_names(facts, earlier.students, but=author), remarks)
        for (author, facts), remarks in zip(files, earlier.remarks_on(files), strict=True)
    ]
