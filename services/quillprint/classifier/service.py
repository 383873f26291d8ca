"""`ClassifierService` of classifier.proto."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from grpc import ServicerContext

from quillprint.answers import (
    FLAG_RATE,
    HIGHEST_RATE,
    LOWEST_RATE,
    OUTSIDER_RATE,
    Attribution,
    Screened,
    Segmentation,
)
from quillprint.calls import current_call
from quillprint.classifier.attribute import attribute
from quillprint.classifier.cases import case_of, checked_features
from quillprint.classifier.compare import compare
from quillprint.classifier.corpus_view import CorpusView, Recent
from quillprint.classifier.features import extract_features
from quillprint.classifier.given_texts import as_one_text, read_all, submitted
from quillprint.classifier.learned_scorer import LearnedScorer
from quillprint.classifier.portfolio import Portfolio
from quillprint.classifier.replicas import SearchReplicas
from quillprint.classifier.scorer import PaperScorer, Scorer
from quillprint.classifier.screen import Submission, screen
from quillprint.classifier.segment import segment
from quillprint.classifier.side_by_side.of_claims import Claims
from quillprint.classifier.verify import claim_of, verify
from quillprint.errors import QuillprintError, Reason, Remedy, require, too_large
from quillprint.languages.detection import checked_language
from quillprint.left_out import LeftOut, saying_what_was_left_out
from quillprint.model.cache import Models
from quillprint.model.extraction import TokenisedFile, tokenised_file
from quillprint.model.workers import Workers
from quillprint.results import Failure
from quillprint.rpc.uploads import Upload, one_upload, uploads
from quillprint.rpc.wire import overrides_from_wire, to_wire
from quillprint.settings import NO_OVERRIDES, Overrides
from quillprint.store.catalog import Catalog
from quillprint.store.generations import GenerationStore
from quillprint.text.reading import is_packaged
from quillprint.text.tokens import Tokens
from quillprint.v1 import classifier_pb2 as pb
from quillprint.v1 import common_pb2, features_pb2
from quillprint.v1.classifier_pb2_grpc import ClassifierServiceServicer

Chosen = TypeVar("Chosen", bound=Scorer)
Answer = TypeVar("Answer", Attribution, Segmentation)
_MOST_SUBMISSIONS = 2000
_MOST_WORDS = 100_000_000
_READ_AHEAD = 16
_QUICKER_HERE = 32 * 2**10
"""Bytes. Shorter plain text is read sooner than it is handed to a worker, unless it is Thai."""


class ClassifierService(ClassifierServiceServicer):
    def __init__(
        self, catalog: Catalog, models: Models, workers: Workers, search: SearchReplicas, upgrade: Callable[[str], None]
    ) -> None:
        """`upgrade` waits for the refit of a corpus that an earlier release fitted."""
        self._upgrade = upgrade
        self._catalog, self._models, self._workers, self._search = catalog, models, workers, search
        self._recent = Recent()

    def Attribute(self, requests: Iterator[pb.AttributeRequest], context: ServicerContext) -> pb.AttributeResponse:
        header, read = self._questioned(requests)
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
        )
        return to_wire(answer, pb.AttributeResponse)

    def Verify(self, requests: Iterator[pb.VerifyRequest], context: ServicerContext) -> pb.VerifyResponse:
        header, read = self._questioned(requests)
        scorer = self._calibrated(header.corpus)
        file = read(scorer.view.snapshot.manifest.language)
        rate = _rate(header, "flag_rate", FLAG_RATE)
        claim = claim_of(scorer, file, header.author)
        answer = verify(scorer, claim, flag_rate=rate, detailed=header.detailed)
        answer = Claims(scorer.view, [claim]).explained(claim, answer) if header.detailed else answer
        return to_wire(answer, pb.VerifyResponse)

    def Screen(self, requests: Iterator[pb.ScreenRequest], context: ServicerContext) -> Iterator[pb.ScreenResponse]:
        stream = uploads(requests)
        first = next(stream)
        scorer = self._calibrated(first.header.corpus)
        language = scorer.view.snapshot.manifest.language
        read: list[tuple[Any, float, Future[TokenisedFile]]] = []
        words = 0
        for upload in chain([first], stream):
            if len(read) >= _READ_AHEAD:
                words += _words(read[-_READ_AHEAD][2])
            if words > _MOST_WORDS:
                raise too_large(f"One call takes at most {_MOST_WORDS:,} words. Screen fewer submissions at once.")
            require(len(read) < _MOST_SUBMISSIONS, f"One call takes at most {_MOST_SUBMISSIONS:,} submissions.")
            require(upload.header.corpus == first.header.corpus, "All submissions must name the same corpus.")
            read.append((upload.header, _rate(upload.header, "flag_rate", FLAG_RATE), self._tokens(upload, language)))
        submissions, refused = [], []
        for position, (header, rate, tokens) in enumerate(read):
            try:
                text = current_call().awaited(tokens)
            except QuillprintError as error:
                if error.reason.status != "INVALID_ARGUMENT":
                    raise
                refused.append(Screened(position, failure=Failure.of(error), author=header.author))
            else:
                submissions.append(Submission(position, header.author, text, rate, header.detailed))
        screening = screen(scorer, submissions, refused)
        yield from (pb.ScreenResponse(result=to_wire(result, pb.Screened)) for result in screening.results)
        yield pb.ScreenResponse(summary=to_wire(screening.summary, pb.ScreenSummary))

    def ScreenStored(
        self, request: pb.ScreenStoredRequest, context: ServicerContext
    ) -> Iterator[pb.ScreenStoredResponse]:
        snapshot, rate = self._catalog.snapshot(request.corpus), _rate(request, "flag_rate", FLAG_RATE)
        screening = Portfolio(self._catalog, snapshot, self._workers, rate, request.detailed).screen(request.authors)
        yield from (pb.ScreenStoredResponse(result=to_wire(result, pb.Screened)) for result in screening.results)
        yield pb.ScreenStoredResponse(summary=to_wire(screening.summary, pb.ScreenSummary))

    def Compare(self, requests: Iterator[pb.CompareRequest], context: ServicerContext) -> pb.CompareResponse:
        stream = uploads(requests)
        first = next(stream)
        language, rate = checked_language(first.header.language), _rate(first.header, "flag_rate", FLAG_RATE)
        features, corpus = checked_features(first.header.features), partial(self._view_if_ready, first.header.corpus)
        read = read_all(chain([first], stream), self._workers, language)
        case, notes = case_of(read, language, features, self._workers, corpus)
        asked = [note.left_out for note in notes if note.left_out and read[note.position][0].side == pb.SIDE_QUESTIONED]
        left_out = LeftOut.of_all(asked, case.questioned.runs)
        return to_wire(replace(compare(case, rate), files=tuple(notes), left_out=left_out), pb.CompareResponse)

    def Segment(self, requests: Iterator[pb.SegmentRequest], context: ServicerContext) -> pb.SegmentResponse:
        upload = one_upload(requests)
        header = upload.header
        scorer, file = self._read(upload, self._calibrated(header.corpus))
        answer = _answer(
            segment,
            scorer,
            file,
            candidates=header.candidates,
            outsider_rate=_rate(header, "outsider_rate", OUTSIDER_RATE),
            detailed=header.detailed,
        )
        return to_wire(answer, pb.SegmentResponse)

    def ExtractFeatures(
        self, requests: Iterator[features_pb2.ExtractFeaturesRequest], context: ServicerContext
    ) -> Iterator[features_pb2.ExtractFeaturesResponse]:
        upload = one_upload(requests)

        def in_corpus() -> tuple[Scorer, Tokens]:
            scorer, file = self._read(upload, self._scorer(upload.header.corpus))
            return scorer, file.tokens

        yield from extract_features(upload, self._workers, in_corpus)

    def _questioned(self, requests: Iterator[Any]) -> tuple[Any, Callable[[str], TokenisedFile]]:
        """The first header, and what reads the file or files in a given language."""
        stream = uploads(requests)
        first = next(stream)

        def read(language: str) -> TokenisedFile:
            if first.header.together:
                return as_one_text(read_all(chain([first], stream), self._workers, language), self._workers, language)
            require(next(stream, None) is None, "The stream must hold just one header.")
            return self._file(first, language)

        return first.header, read

    def _tokens(self, upload: Upload, language: str) -> Future[TokenisedFile]:
        return submitted(self._workers, tokenised_file, upload, language)

    def _file(self, upload: Upload, language: str) -> TokenisedFile:
        if (
            upload.size < _QUICKER_HERE
            and language != "th"
            and not is_packaged(upload.content(), upload.header.file_name)
        ):
            return tokenised_file(upload.content(), upload.header.file_name, language)
        return current_call().awaited(self._tokens(upload, language))

    def _read(self, upload: Upload, scorer: Chosen) -> tuple[Chosen, TokenisedFile]:
        return scorer, self._file(upload, scorer.view.snapshot.manifest.language)

    def _view(self, corpus: str) -> CorpusView:
        """Of the corpus as it stands now."""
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
            raise QuillprintError(
                Reason.SETTINGS_CONFLICT,
                f"This question needs calibrated scores, which the {scorer.profile.label} does not have. "
                "Refit the corpus with learned features.",
                Remedy.CALIBRATED_PROFILE,
            )
        return scorer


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
