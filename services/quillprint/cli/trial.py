"""The steps that prove a deployment on a scratch corpus. Each raises if a service fails or answers wrongly."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from quillprint.client import Client, DocumentHeader, Overrides, QuillprintError, Reason, Strategy
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from quillprint.text.normalising import content_digest

WRITER, LEAVER = "Calvin Coolidge", "Ronald Reagan"
_AUTHORS = ("Thomas Jefferson", WRITER, LEAVER)
_TEXTS_EACH, _WORDS = 4, 2000
_REFUSALS = ("PERMISSION_DENIED", "NOT_FOUND")
"""The statuses of a caller who may not make the corpus."""
_STARTING = (Reason.SERVICE_UNAVAILABLE, Reason.STORE_UNAVAILABLE)


@dataclass(frozen=True)
class Step:
    name: str
    through: str
    """The parts of the deployment that it needs."""
    run: Callable[[], None]


class Trial:
    def __init__(self, client: Client, *, wait: float) -> None:
        """`wait` is the seconds for which services that are still starting are asked again."""
        self._client, self._ready_by = client, time.monotonic() + wait
        addresses = addresses_by_president()
        texts = {
            author: [
                " ".join(address.path.read_text(encoding="utf-8").split(" ")[:_WORDS])
                for address in addresses[author][: _TEXTS_EACH + 1]
            ]
            for author in _AUTHORS
        }
        self._questioned = {author: own.pop(_TEXTS_EACH // 2) for author, own in texts.items()}
        self._known = [
            (DocumentHeader(author=author, title=f"Address {number}"), text)
            for author, own in texts.items()
            for number, text in enumerate(own, 1)
        ]
        self.may_have_created = False
        self.steps = [
            Step("reach ingest", "ingest, Qdrant", lambda: self._await(client.info)),
            Step("reach the classifier", "classifier, Qdrant", lambda: self._await(lambda: self._ranking(WRITER))),
            Step("create", "ingest, Qdrant", self._create),
            Step("write", "ingest, Qdrant", self._write),
            Step("fit", "ingest, Qdrant", self._fit),
            Step("ask", "classifier, search, Qdrant", self._ask),
            Step("hand in", "classifier, ingest, search, Qdrant", self._hand_in),
            Step("refit", "ingest, classifier, search, Qdrant", self._refit),
            Step("remove", "ingest, classifier, search, Qdrant", self._remove),
        ]
        self.deletion = Step("delete", "ingest, classifier, Qdrant", self._delete)

    def _await(self, call: Callable[[], object]) -> None:
        while True:
            try:
                return _finds_no_corpus(call)
            except QuillprintError as error:
                if error.reason not in _STARTING or time.monotonic() >= self._ready_by:
                    raise
            time.sleep(1)

    def _create(self) -> None:
        self.may_have_created = True
        try:
            self._client.create_corpus(language="en")
        except QuillprintError as error:
            self.may_have_created = error.reason.status not in _REFUSALS
            raise

    def _write(self) -> None:
        for result in self._client.add_many(self._known):
            if error := result.error():
                raise error
        listed = list(self._client.documents())
        _expect(len(listed) == len(self._known), f"{len(self._known)} texts were stored, and {len(listed)} are listed.")
        for document in listed:
            digest = content_digest(self._client.text(document.id))
            _expect(digest == document.text_sha256, "A text was read back with other words than were stored.")

    def _fit(self) -> None:
        corpus = self._client.publish()
        _expect(corpus.version.generation and not corpus.stale, "The fit ended, but the corpus is not up to date.")

    def _ask(self) -> None:
        """The default strategy searches in memory, and `range` has Qdrant search."""
        generation = self._client.info().version.generation
        for strategy in (Strategy.AUTO, Strategy.RANGE):
            settings = Overrides(strategy=strategy)
            answer = self._client.attribute(self._questioned[WRITER], closed_set=True, settings=settings)
            first, used = answer.candidates[0].author, answer.version.generation
            _expect(first == WRITER, f"A text by {WRITER} had {first} as its first candidate.")
            _expect(used >= generation, f"The classifier answered from generation {used}, not {generation}.")
        self._client.verify(self._questioned[WRITER], author=WRITER)

    def _hand_in(self) -> None:
        answer = self._client.verify(self._questioned[LEAVER], author=LEAVER, assignment="Trial")
        grounds = self._client.case(answer.case or "").grounds
        _expect(grounds and grounds.answer == answer, "A case was read back with another answer than was given.")

    def _refit(self) -> None:
        before = self._client.info().version.generation
        _expect(self._client.refit().version.generation > before, "The refit ended without a new generation.")
        self._ask()

    def _remove(self) -> None:
        removed = self._client.remove(author=LEAVER)
        _expect(removed == _TEXTS_EACH, f"{removed} of an author's {_TEXTS_EACH} texts were removed.")
        _expect(LEAVER not in {one.author for one in self._client.documents()}, "A removed author is still listed.")
        _expect(not any(self._client.cases()), "A removed author's case is still listed.")
        _expect(LEAVER not in self._ranking(LEAVER), "A removed author is still a candidate.")
        self._fit()
        _expect(self._ranking(WRITER)[0] == WRITER, f"After the removal, {WRITER} was not found.")

    def _delete(self) -> None:
        self._client.delete_corpus()
        _finds_no_corpus(self._client.info)
        _finds_no_corpus(lambda: self._ranking(WRITER))

    def _ranking(self, author: str) -> list[str]:
        """The candidates for that author's questioned text."""
        return [one.author for one in self._client.attribute(self._questioned[author], closed_set=True).candidates]


def _finds_no_corpus(call: Callable[[], object]) -> None:
    try:
        call()
    except QuillprintError as error:
        if error.reason is not Reason.CORPUS_NOT_FOUND:
            raise
    else:
        _expect(False, "A corpus that should not exist still answers.")


def _expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise QuillprintError(Reason.INTERNAL, otherwise)
