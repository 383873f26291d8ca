"""`ClassifierService` of classifier.proto."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from grpc import ServicerContext

from quillprint.answers.values import (
    FLAG_RATE,
    HIGHEST_RATE,
    LOWEST_RATE,
    OUTSIDER_RATE,
    Attribution,
    Screened,
    Screening,
    Segmentation,
)
from quillprint.casework.labels import checked_assignment
from quillprint.classifier.assignments import Kept, StoredClass
from quillprint.classifier.attribute import attribute
from quillprint.classifier.compare import compare
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.features import features_in_corpus, features_of_profile, kept_text
from quillprint.classifier.file_facts import provenance_of
from quillprint.classifier.given_texts import FileHeader, FileSide, GivenFile, as_one_text, read_all, submitted
from quillprint.classifier.handing_in import claimed_authors, hand_in, without_unstored
from quillprint.classifier.ingest_link import IngestLink
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.material import checked_features, material_of
from quillprint.classifier.members import Member, Request
from quillprint.classifier.portfolio import Portfolio
from quillprint.classifier.recent import Recent
from quillprint.classifier.replicas import SearchReplicas
from quillprint.classifier.scorer import PaperScorer, Scorer
from quillprint.classifier.screen import Class, for_review, with_absent
from quillprint.classifier.segment import segment
from quillprint.classifier.verify import claim_of, verify
from quillprint.corpus.settings import DEFAULT_PROFILE, NO_OVERRIDES, Overrides
from quillprint.corpus.values import Failure
from quillprint.errors import (
    QuillprintError,
    Reason,
    ingest_not_given,
    kept_changing,
    needs_calibration,
    require,
    too_large,
)
from quillprint.languages.detection import checked_language
from quillprint.model.cache import Models
from quillprint.model.extraction import TokenisedFile, tokenised_file
from quillprint.model.layout import laid_out_file
from quillprint.model.workers import Workers
from quillprint.rpc.uploads import Upload, one_upload, text_pieces, uploads
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.runtime.calls import current_call
from quillprint.runtime.rights import Right
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.text.left_out import LeftOut, saying_what_was_left_out
from quillprint.text.reading import check_size, is_packaged
from quillprint.v1 import classifier_pb2 as pb
from quillprint.v1 import common_pb2, features_pb2
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceServicer

Parsed = TypeVar("Parsed", bound=TokenisedFile)
Answer = TypeVar("Answer", Attribution, Segmentation)
Reply = TypeVar("Reply")
_SIDES = {pb.SIDE_KNOWN: FileSide.KNOWN, pb.SIDE_QUESTIONED: FileSide.QUESTIONED, pb.SIDE_REFERENCE: FileSide.REFERENCE}
_MOST_JUDGINGS = 5
_MOST_SUBMISSIONS = 2000
_MOST_WORDS = 100_000_000
_READ_AHEAD = 16
_REMEMBERED_MIB = 192
"""This holds what the largest class needs of its panel's authors."""
_QUICKER_HERE = 32 * 2**10
"""Bytes. Shorter plain text is read sooner than it is handed to a worker, unless it is Thai."""


class ClassifierService(ClassifierServiceServicer):
    def __init__(
        self,
        catalog: Catalog,
        models: Models,
        workers: Workers,
        search: SearchReplicas,
        ingest: IngestLink | None,
        upgrade: Callable[[str], None],
    ) -> None:
        """`upgrade` waits for the refit of a corpus that an earlier release fitted."""
        self._upgrade = upgrade
        self._catalog, self._models, self._workers, self._search = catalog, models, workers, search
        self._ingest, self._recent, self._kept = ingest, Recent(_REMEMBERED_MIB), Kept()

    def Attribute(self, requests: Iterator[pb.AttributeRequest], context: ServicerContext) -> pb.AttributeResponse:
        header, read = self._questioned(uploads(requests))
        overrides = overrides_from_wire(common_pb2.Profile(search=header.search, voting=header.voting))
        scorer = self._scorer(header.corpus, overrides)
        file = read(scorer.view.snapshot.manifest.language)
        answer = _answer(
            attribute,
            scorer,
            file,
            closed_set=header.closed_set,
            candidates=header.candidates,
            outsider_rate=_rate(header, "outsider_rate", OUTSIDER_RATE),
            detailed=header.detailed,
            opening=file.opening,
        )
        return to_wire(answer, pb.AttributeResponse)

    def Verify(self, requests: Iterator[pb.VerifyRequest], context: ServicerContext) -> pb.VerifyResponse:
        first, stream = _first_of(uploads(requests))
        if first.header.assignment:
            require(len(files := list(islice(stream, 2))) == 1, "A submission is one file. Screen hands in several.")
            (result,) = self._hand_in(first.header, files, whole_class=False)
            if result.failure:
                raise result.failure.as_error()
            return to_wire(result.verification, pb.VerifyResponse)
        header, read = self._questioned(stream)
        scorer = self._calibrated(header.corpus)
        file = read(scorer.view.snapshot.manifest.language)
        rate = _rate(header, "flag_rate", FLAG_RATE)
        if isinstance(author := claimed_authors(scorer.view.snapshot, [_claim(header)])[0], QuillprintError):
            raise author
        claim = claim_of(scorer, file, author)
        answer = verify(scorer, claim, flag_rate=rate, detailed=header.detailed)
        (provenance,) = provenance_of(scorer.view, [(claim.author, file.facts)])
        return to_wire(provenance.beside(answer), pb.VerifyResponse)

    def Screen(self, requests: Iterator[pb.ScreenRequest], context: ServicerContext) -> Iterator[pb.ScreenResponse]:
        first, stream = _first_of(_of_one_class(uploads(requests)))
        header = first.header
        may_read = current_call().rights.on(header.corpus) >= Right.READ
        results = (
            self._hand_in(header, stream, whole_class=may_read) if header.assignment else self._screen(header, stream)
        )
        yield from self._class_replies(header.corpus, results, pb.ScreenResponse)

    def ScreenAssignment(
        self, request: pb.ScreenAssignmentRequest, context: ServicerContext
    ) -> Iterator[pb.ScreenAssignmentResponse]:
        scorer, ingest = self._calibrated(request.corpus), self._ingest_for(request.corpus)
        stored = StoredClass(self._catalog, scorer.view.snapshot, checked_assignment(request.assignment))
        asked, rate = stored.positions_of(request.submission_ids), _rate(request, "flag_rate", FLAG_RATE)
        results = stored.judged(scorer, self._kept, ingest, asked, rate, request.retry_key)
        results = without_unstored(results, self._catalog.snapshot(request.corpus))
        results += stored.reviewed(stored.submissions.keys() - asked)
        yield from self._class_replies(request.corpus, results, pb.ScreenAssignmentResponse)

    def ReviewAssignment(
        self, request: pb.ReviewAssignmentRequest, context: ServicerContext
    ) -> Iterator[pb.ReviewAssignmentResponse]:
        snapshot = self._catalog.snapshot(request.corpus)
        stored = StoredClass(self._catalog, snapshot, checked_assignment(request.assignment))
        yield from self._class_replies(request.corpus, stored.reviewed(stored.submissions), pb.ReviewAssignmentResponse)

    def ScreenStored(
        self, request: pb.ScreenStoredRequest, context: ServicerContext
    ) -> Iterator[pb.ScreenStoredResponse]:
        snapshot, rate = self._catalog.snapshot(request.corpus), _rate(request, "flag_rate", FLAG_RATE)
        screening = Portfolio(self._catalog, snapshot, self._workers, rate, request.detailed).screen(request.authors)
        yield from _replies(screening, pb.ScreenStoredResponse)

    def Compare(self, requests: Iterator[pb.CompareRequest], context: ServicerContext) -> pb.CompareResponse:
        stream = uploads(requests)
        first = next(stream)
        language, rate = checked_language(first.header.language), _rate(first.header, "flag_rate", FLAG_RATE)
        features, corpus = checked_features(first.header.features), partial(self._view_if_ready, first.header.corpus)
        read = read_all(map(_compared, chain([first], stream)), self._workers, language)
        material, notes = material_of(read, language, features, self._workers, corpus)
        asked = [one.left_out for one in notes if one.left_out and read[one.position][0].side is FileSide.QUESTIONED]
        left_out = LeftOut.of_all(asked, material.questioned.runs)
        return to_wire(replace(compare(material, rate), files=tuple(notes), left_out=left_out), pb.CompareResponse)

    def Segment(self, requests: Iterator[pb.SegmentRequest], context: ServicerContext) -> pb.SegmentResponse:
        upload = one_upload(requests)
        header = upload.header
        scorer = self._calibrated(header.corpus)
        file = self._file(upload, scorer.view.snapshot.manifest.language, laid_out_file)
        answer = _answer(
            partial(segment, layout=file.layout),
            scorer,
            file,
            closed_set=header.closed_set,
            candidates=header.candidates,
            outsider_rate=_rate(header, "outsider_rate", OUTSIDER_RATE),
            detailed=header.detailed,
        )
        return to_wire(answer, pb.SegmentResponse)

    def ExtractFeatures(
        self, requests: Iterator[features_pb2.ExtractFeaturesRequest], context: ServicerContext
    ) -> Iterator[features_pb2.ExtractFeaturesResponse]:
        upload, reply = one_upload(requests), features_pb2.ExtractFeaturesResponse
        header = upload.header
        check_size(upload.size)
        if header.text:
            yield from (reply(text=piece) for piece in text_pieces(kept_text(_named(upload), self._workers)))
            return
        if header.HasField("profile"):
            profile = DEFAULT_PROFILE.overridden(overrides_from_wire(header.profile))
            names, chunks = features_of_profile(_named(upload), profile, self._workers)
        else:
            scorer = self._scorer(header.corpus)
            file = self._file(upload, scorer.view.snapshot.manifest.language, tokenised_file)
            names, chunks = features_in_corpus(scorer, file.tokens)
        yield reply(names=to_wire(names, features_pb2.FeatureNames))
        yield from (reply(chunk=to_wire(chunk, features_pb2.ChunkFeatures)) for chunk in chunks)

    def _screen(self, first: pb.VerifyHeader, stream: Iterable[Upload[pb.VerifyHeader]]) -> list[Screened]:
        """Judges a class without storing its submissions or their answers."""
        scorer = self._calibrated(first.corpus)
        snapshot = scorer.view.snapshot
        read: list[tuple[FileHeader, Request, Future[TokenisedFile]]] = []
        words = 0
        for upload in stream:
            if len(read) >= _READ_AHEAD:
                words += _words(read[-_READ_AHEAD][2])
            if words > _MOST_WORDS:
                raise too_large(f"One call takes at most {_MOST_WORDS:,} words. Screen fewer submissions at once.")
            request = Request(_rate(upload.header, "flag_rate", FLAG_RATE), upload.header.detailed)
            read.append((_claim(upload.header), request, self._tokens(upload, snapshot.manifest.language)))
        members, refused, authors = [], [], claimed_authors(snapshot, [header for header, *_ in read])
        for position, ((header, request, tokens), author) in enumerate(zip(read, authors, strict=True)):
            try:
                file = current_call().awaited(tokens)
                if isinstance(author, QuillprintError):
                    raise author
            except QuillprintError as error:
                if error.reason.status not in ("INVALID_ARGUMENT", "NOT_FOUND"):
                    raise
                refused.append(Screened(position, failure=Failure.of(error), author=snapshot.spelled(header.author)))
            else:
                members.append(Member.of(position, author, file, request))
        return [*refused, *(result for result, _ in Class(scorer, members, self._kept.panels).judged())]

    def _hand_in(
        self, first: pb.VerifyHeader, stream: Iterable[Upload[pb.VerifyHeader]], *, whole_class: bool
    ) -> list[Screened]:
        """Stores the files, and answers for them or for every submission of their assignment."""
        name, rate = checked_assignment(first.assignment), _rate(first, "flag_rate", FLAG_RATE)
        before, ingest = self._calibrated(first.corpus).view.snapshot, self._ingest_for(first.corpus)
        files = (upload.with_header(_claim(upload.header)) for upload in stream)
        link = ingest.as_of(first.precondition) if first.precondition else ingest
        handed_in = hand_in(files, first.assignment, first.retry_key, before, self._workers, link)
        # The judging is repeated here, since a caller's retry would hand in again whatever was erased meanwhile.
        for _ in range(_MOST_JUDGINGS):
            scorer = self._calibrated(first.corpus)
            snapshot = scorer.view.snapshot
            handed_in = handed_in.still_in(snapshot)
            if not snapshot.casework.spelling(name):
                return handed_in.refused
            sent = {submission.id: position for position, submission in handed_in.stored.items()}
            stored = StoredClass(self._catalog, snapshot, name, sent, len(sent) + len(handed_in.refused))
            asked = stored.submissions.keys() if whole_class else sent.values()
            try:
                results = stored.judged(scorer, self._kept, ingest, asked, rate, first.retry_key)
            except QuillprintError as error:
                if error.reason is not Reason.VERSION_RETIRED:
                    raise
            else:
                return [*handed_in.refused, *without_unstored(results, self._catalog.snapshot(first.corpus))]
        raise kept_changing(first.corpus)

    def _ingest_for(self, corpus: str) -> IngestLink:
        if self._ingest is None:
            raise ingest_not_given()
        return self._ingest.using(corpus)

    def _class_replies(self, corpus: str, results: list[Screened], reply: Callable[..., Reply]) -> Iterator[Reply]:
        return _replies(with_absent(for_review(results), self._catalog.snapshot(corpus)), reply)

    def _questioned(self, stream: Iterator[Upload[Any]]) -> tuple[Any, Callable[[str], TokenisedFile]]:
        """The first header, and what reads the file or files in a given language."""
        first = next(stream)

        def read(language: str) -> TokenisedFile:
            if first.header.together:
                texts = read_all(map(_named, chain([first], stream)), self._workers, language)
                return as_one_text(texts, self._workers, language)
            require(next(stream, None) is None, "The stream must hold just one header.")
            return self._file(first, language, tokenised_file)

        return first.header, read

    def _tokens(self, upload: Upload[Any], language: str) -> Future[TokenisedFile]:
        return submitted(self._workers, tokenised_file, _named(upload), language)

    def _file(self, upload: Upload[Any], language: str, read: Callable[[bytes, str, str], Parsed]) -> Parsed:
        if (
            upload.size < _QUICKER_HERE
            and language != "th"
            and not is_packaged(upload.content(), upload.header.file_name)
        ):
            return read(upload.content(), upload.header.file_name, language)
        return current_call().awaited(submitted(self._workers, read, _named(upload), language))

    def _view(self, corpus: str) -> CorpusView:
        """Returns a view of the corpus as it stands now."""
        snapshot = self._catalog.snapshot(corpus)
        if snapshot.outdated:
            self._upgrade(corpus)
            snapshot = self._catalog.snapshot(corpus)
        store = GenerationStore(self._catalog.qdrant, snapshot.manifest, snapshot.ready_generation().number)
        return CorpusView(self._catalog, snapshot, store, self._models.of(store), self._recent)

    def _view_if_ready(self, corpus: str) -> CorpusView | None:
        manifest = self._catalog.find(corpus)
        ready = manifest and manifest.generation and not manifest.deleting
        return self._view(corpus) if ready and len(self._catalog.snapshot(corpus).authors) > 1 else None

    def _scorer(self, corpus: str, overrides: Overrides = NO_OVERRIDES) -> Scorer:
        view = self._view(corpus)
        profile = view.snapshot.ready_generation().profile
        kind = LearnedScorer if profile.learned else PaperScorer
        return kind(view, profile.overridden(overrides), self._search.of(view.snapshot.manifest))

    def _calibrated(self, corpus: str) -> LearnedScorer:
        scorer = self._scorer(corpus)
        if not isinstance(scorer, LearnedScorer):
            raise needs_calibration(scorer.profile.label)
        return scorer


def _named(upload: Upload[Any]) -> GivenFile:
    """Keeps only the file's name of its header."""
    return upload.with_header(FileHeader(upload.header.file_name))


def _compared(upload: Upload[pb.CompareHeader]) -> GivenFile:
    header = upload.header
    return upload.with_header(FileHeader(header.file_name, header.author, _SIDES.get(header.side)))


def _claim(header: pb.VerifyHeader) -> FileHeader:
    return FileHeader(header.file_name, header.author, id=header.id, metadata=dict(header.metadata))


def _first_of(stream: Iterator[Upload[Any]]) -> tuple[Upload[Any], Iterator[Upload[Any]]]:
    """The first file, and all of them."""
    first = next(stream)
    return first, chain([first], stream)


def _of_one_class(stream: Iterable[Upload[Any]]) -> Iterator[Upload[Any]]:
    classes = set()
    for count, upload in enumerate(stream, 1):
        require(count <= _MOST_SUBMISSIONS, f"One call takes at most {_MOST_SUBMISSIONS:,} submissions.")
        classes.add((upload.header.corpus, upload.header.assignment))
        require(len(classes) == 1, "All submissions must name the same corpus, and the same assignment or none.")
        yield upload


def _replies(screening: Screening, reply: Callable[..., Reply]) -> Iterator[Reply]:
    yield from (reply(result=to_wire(result, pb.Screened)) for result in screening.results)
    yield reply(summary=to_wire(screening.summary, pb.ScreenSummary))


def _answer(ask: Callable[..., Answer], scorer: Scorer, file: TokenisedFile, **options: Any) -> Answer:
    with saying_what_was_left_out(file.left_out):
        return replace(ask(scorer, file.tokens, **options), left_out=file.left_out)


def _words(file: Future[TokenisedFile]) -> int:
    """Waits until the file is read. 0 if it was refused."""
    try:
        return current_call().awaited(file).tokens.runs
    except QuillprintError:
        current_call().check_wanted()
        return 0


def _rate(header: Any, name: str, default: float) -> float:
    rate: float = getattr(header, name) if header.HasField(name) else default
    require(
        LOWEST_RATE <= rate <= HIGHEST_RATE,
        f"The {name.replace('_', ' ')} is a share above 0 and at most 0.5, such as {default}.",
    )
    return rate
