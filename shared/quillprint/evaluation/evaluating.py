"""From a live corpus and labelled files to a finished evaluation. Every front end takes these steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from quillprint.answers.display import Displayed, Row, as_row
from quillprint.client import Client
from quillprint.corpus.values import Corpus
from quillprint.corpus_files.files import File
from quillprint.errors import QuillprintError, Reason, Remedy, too_few_authors
from quillprint.evaluation.design import Design
from quillprint.evaluation.statistics import Estimate, Share
from quillprint.evaluation.study import Makeup, Run
from quillprint.evaluation.texts import Text
from quillprint.languages import spaced_out
from quillprint.languages.detection import check_same_language, detect_language
from quillprint.languages.splitting import count_words
from quillprint.model.cutting import cutting_of
from quillprint.runtime.progress import Progress, tracked


def stored_texts(client: Client, corpus: Corpus, progress: Progress) -> list[Text]:
    """Only reads, so a read-only token will do."""
    if corpus.authors < 2:
        raise too_few_authors(corpus.name, corpus.authors)
    documents = list(client.documents())
    return [
        Text.of(client.text(document.id), author=document.author, title=document.title, words=document.words)
        for document in tracked(documents, "Reading the corpus", len(documents), progress)
    ]


def given_text(scratch: Client, file: File, content: bytes, author: str, design: Design) -> Text:
    """Refuses a file that an attribution would refuse."""
    text = scratch.kept_text(content, file_name=file.name)
    check_same_language(detect_language(text), design.language)
    runs, words = count_words(spaced_out(text, design.language))
    cutting_of(design.profile).check_length(runs, words)
    return Text.of(text, author=author, title=str(file.path), words=runs)


@dataclass(frozen=True)
class Evaluation(Displayed):
    """Making one fails if nothing was scored."""

    corpus: Corpus
    design: Design
    makeup: Makeup
    runs: Sequence[Run] = field(repr=False)
    """The main run, then those of the sweeps."""
    failed: Sequence[Path]

    def __post_init__(self) -> None:
        measures = self.runs[0].measures
        if measures.document_accuracy is None and measures.verdicts.outsiders_named is None:
            raise QuillprintError(
                Reason.TEXT_TOO_SHORT,
                "No text could be scored: each was too short, repeated a known text, or had too little to be compared "
                "with. Use shorter passages or chunks, or add texts.",
                Remedy.SHORTER_CHUNKS,
            )

    @property
    def asked(self) -> dict[str, object]:
        names = ("seed", "passages", "closed_set", "outsider_rate")
        return {"revision": self.corpus.version.revision, **{name: getattr(self.design, name) for name in names}}

    def rows(self) -> list[Row]:
        """One for each measure of each run. `sweep` and `setting` are None for the main run."""
        return [row for run in self.runs for row in _measure_rows(run)]


def _measure_rows(run: Run) -> Iterator[Row]:
    setting = str(run.value) if isinstance(run.value, str) else run.value
    verification = vars(run.measures.verification) if run.measures.verification else {}
    for name, measure in (vars(run.measures.verdicts) | vars(run.measures) | verification).items():
        if isinstance(measure, Share | Estimate):
            yield {"sweep": run.sweep and str(run.sweep), "setting": setting, "measure": name} | as_row(measure)
