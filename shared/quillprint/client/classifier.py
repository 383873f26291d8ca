"""Calls to the classifier service. Each takes a text, a file's path, or a file's bytes with its name."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from os import PathLike
from typing import Any

from quillprint.answers.values import (
    FLAG_RATE,
    OUTSIDER_RATE,
    Attribution,
    Comparison,
    Screened,
    Screening,
    ScreenSummary,
    Segmentation,
    Verification,
)
from quillprint.client.connection import Connection, Source, as_bytes, name_of
from quillprint.corpus.settings import NO_OVERRIDES, Overrides
from quillprint.corpus.values import DocumentHeader
from quillprint.errors import Reason, require
from quillprint.rpc.uploads import pieces
from quillprint.rpc.wire import from_wire, overrides_to_wire
from quillprint.v1 import classifier_pb2 as pb
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceStub

Texts = Source | Sequence[Source | tuple[str, Source]]
"""One text or a list, in which each may be a pair of a file's name and its bytes."""


class ClassifierClient(Connection):
    @cached_property
    def _classifier(self) -> ClassifierServiceStub:
        return ClassifierServiceStub(self._channels[self.address])

    def attribute(
        self,
        text: Texts,
        *,
        file_name: str = "",
        closed_set: bool = False,
        candidates: Sequence[str] = (),
        outsider_rate: float = OUTSIDER_RATE,
        detailed: bool = False,
        settings: Overrides = NO_OVERRIDES,
    ) -> Attribution:
        """Who wrote the text? `closed_set` asserts that a candidate did. `detailed` adds a timeline. A list of texts is
        judged as one."""
        wire = overrides_to_wire(settings)
        header = pb.AttributeHeader(
            corpus=self.corpus,
            file_name=file_name,
            closed_set=closed_set,
            candidates=candidates,
            outsider_rate=outsider_rate,
            detailed=detailed,
            search=wire.search,
            voting=wire.voting,
        )
        response = self._ask_about(self._classifier.Attribute, pb.AttributeRequest, header, text)
        return from_wire(response, Attribution)

    def verify(
        self,
        text: Texts,
        *,
        author: str,
        file_name: str = "",
        flag_rate: float = FLAG_RATE,
        detailed: bool = False,
        assignment: str = "",
        id: str = "",
        metadata: Mapping[str, str] | None = None,
        retry_key: str = "",
    ) -> Verification:
        """Is the text by this author? A list of texts is judged as one.

        With an `assignment`, the text is handed in under your `id` and `metadata`, and judged among the others. The
        answer is stored under its `case`. A call that is repeated with the same `retry_key` makes no second case.
        """
        header = self._claim(assignment, flag_rate, detailed, retry_key)(
            author=author, file_name=file_name, id=id, metadata=metadata
        )
        response = self._ask_about(self._classifier.Verify, pb.VerifyRequest, header, text)
        return from_wire(response, Verification)

    def screen(
        self,
        submissions: Sequence[tuple[str, str, Source] | tuple[DocumentHeader, Source]],
        *,
        flag_rate: float = FLAG_RATE,
        detailed: bool = False,
        assignment: str = "",
        retry_key: str = "",
    ) -> Screening:
        """`verify` for each (claimed author, file name, text), leaving out the passages that they share.

        A submission with an id or metadata is given as (header, text). With an `assignment`, they are handed in, and
        the answer is for all its submissions.
        """
        claim, files = self._claim(assignment, flag_rate, detailed, retry_key), []
        for one in submissions:
            given, text = one if len(one) == 2 else (DocumentHeader(author=one[0], file_name=one[1]), one[2])
            header = claim(author=given.author, id=given.id, metadata=given.metadata)
            header.file_name = name_of(text, given.file_name)
            files.append((header, as_bytes(text)))
        if assignment and not files:
            return self.screen_assignment(assignment, flag_rate=flag_rate, retry_key=retry_key)
        return self._screening(
            self._classifier.Screen, lambda: (piece for file in files for piece in pieces(pb.ScreenRequest, *file))
        )

    def screen_assignment(
        self, assignment: str, *, only: Sequence[str] = (), flag_rate: float = FLAG_RATE, retry_key: str = ""
    ) -> Screening:
        """Judges an assignment's submissions again, or `only` those with these ids. Each answer is a new case."""
        request = pb.ScreenAssignmentRequest(
            corpus=self.corpus,
            assignment=assignment,
            submission_ids=[only] if isinstance(only, str) else only,
            flag_rate=flag_rate,
            retry_key=retry_key or secrets.token_hex(16),
        )
        return self._screening(self._classifier.ScreenAssignment, lambda: request)

    def review(self, assignment: str) -> Screening:
        """The latest case of each of an assignment's submissions. Nothing is judged or stored."""
        request = pb.ReviewAssignmentRequest(corpus=self.corpus, assignment=assignment)
        return self._screening(self._classifier.ReviewAssignment, lambda: request)

    def screen_stored(
        self, *, authors: Sequence[str] = (), flag_rate: float = FLAG_RATE, detailed: bool = False
    ) -> Screening:
        """Checks each stored text, or each of these authors', against its author's others."""
        request = pb.ScreenStoredRequest(corpus=self.corpus, authors=authors, flag_rate=flag_rate, detailed=detailed)
        return self._screening(self._classifier.ScreenStored, lambda: request)

    def compare(
        self,
        known: Texts,
        questioned: Texts,
        *,
        reference: Mapping[str, Texts] | Texts | None = None,
        flag_rate: float = FLAG_RATE,
        language: str = "",
        features: str = "",
    ) -> Comparison:
        """Are the questioned texts by the writer of the known ones?

        The reference is other people's texts of the same kind: by writer, or a list in which each counts as another
        writer's. Without one, it is drawn from the corpus. The answer's `files` count through the known texts, the
        questioned ones and the reference, in that order. `features` is "learned" or "function-words". By default they
        are the corpus's if the reference is drawn from it, and otherwise learned.
        """
        writers = reference if isinstance(reference, Mapping) else {"": reference or ()}
        sides = [(pb.SIDE_KNOWN, "", known), (pb.SIDE_QUESTIONED, "", questioned)]
        sides += [(pb.SIDE_REFERENCE, author, texts) for author, texts in writers.items()]
        header = partial(
            pb.CompareHeader, corpus=self.corpus, flag_rate=flag_rate, language=language, features=features
        )
        files = [
            (header(side=side, author=author, file_name=name), content)
            for side, author, texts in sides
            for name, content in _files(texts)
        ]
        return from_wire(self._upload_all(self._classifier.Compare, pb.CompareRequest, files), Comparison)

    def segments(
        self,
        text: Source,
        *,
        file_name: str = "",
        closed_set: bool = False,
        candidates: Sequence[str] = (),
        outsider_rate: float = OUTSIDER_RATE,
        detailed: bool = False,
    ) -> Segmentation:
        """Who wrote which part of the text? `closed_set` asserts that every part is by one of the candidates."""
        header = pb.SegmentHeader(
            corpus=self.corpus,
            file_name=file_name,
            closed_set=closed_set,
            candidates=candidates,
            outsider_rate=outsider_rate,
            detailed=detailed,
        )
        response = self._ask(
            partial(self._call, self.address, self._classifier.Segment), pb.SegmentRequest, header, text
        )
        return from_wire(response, Segmentation)

    def _claim(self, assignment: str, flag_rate: float, detailed: bool, key: str) -> Callable[..., pb.VerifyHeader]:
        """What the headers of one question share. Its own retries must not store a second case."""
        key = assignment and (key or secrets.token_hex(16))
        shared: dict[str, Any] = {"corpus": self.corpus, "assignment": assignment, "retry_key": key}
        return partial(
            pb.VerifyHeader, **shared, precondition=self._given_precondition, flag_rate=flag_rate, detailed=detailed
        )

    def _ask_about(self, method: Any, request: Any, header: Any, text: Texts) -> Any:
        if isinstance(text, str | bytes | PathLike):
            return self._ask(partial(self._call, self.address, method), request, header, text)
        header.together = True
        files = [(type(header)(file_name=name), content) for name, content in _files(text)]
        for first, _ in files[:1]:
            header.file_name = first.file_name or header.file_name  # its own name may tell its format
            first.MergeFrom(header)
        return self._upload_all(method, request, files)

    def _upload_all(self, method: Any, request: Any, files: Sequence[tuple[Any, bytes]]) -> Any:
        require(files, "Give at least one text.")

        def call() -> Any:
            return self._call(self.address, method, (piece for file in files for piece in pieces(request, *file)))

        return self._retried(call, Reason.VERSION_RETIRED)

    def _screening(self, method: Any, request: Callable[[], object]) -> Screening:
        responses: list[Any] = self._retried(
            lambda: self._stream(self.address, method, request()), Reason.VERSION_RETIRED
        )
        results = tuple(from_wire(response.result, Screened) for response in responses[:-1])
        return Screening(results, from_wire(responses[-1].summary, ScreenSummary))


def _files(texts: Texts) -> list[tuple[str, bytes]]:
    listed = [texts] if isinstance(texts, str | bytes | PathLike) else texts
    named = (text if isinstance(text, tuple) else ("", text) for text in listed)
    return [(name_of(text, name), as_bytes(text)) for name, text in named]
