"""From the files of a comparison, and perhaps a corpus, to the texts that it is made on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from quillprint.answers import FileNote, SideBySide
from quillprint.arrays import spread
from quillprint.attribution.reference import MOST_PEERS
from quillprint.classifier.case_texts import case_tokens
from quillprint.classifier.compare import Case
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.given_texts import Read, check_brief_texts, joined_tokens
from quillprint.classifier.parties import Party
from quillprint.classifier.side_by_side.of_sets import of_comparison
from quillprint.errors import QuillprintError, require
from quillprint.fitting.known_texts import pools_of
from quillprint.fitting.learned_fit import kind_of
from quillprint.fitting.pooling import pooled
from quillprint.languages.detection import check_same_language, commonest_language
from quillprint.model.extraction import StorableText
from quillprint.model.text_languages import languages_of
from quillprint.model.workers import Workers
from quillprint.names import name_key
from quillprint.reasons import ReasonCode, because
from quillprint.results import Failure
from quillprint.settings import DEFAULT_PROFILE, FEWEST_WORDS, Features
from quillprint.text.chunking import even_chunks
from quillprint.text.tokens import Tokens
from quillprint.v1 import classifier_pb2 as pb

_KNOWN_TEXTS, _KNOWN_WORDS = 24, 30_000
_REFERENCE_WRITERS, _TEXTS_OF_EACH, _REFERENCE_WORDS = 60, 4, 6000
_SIDES: dict[int, str] = {pb.SIDE_KNOWN: "known", pb.SIDE_QUESTIONED: "questioned"}
_FEATURES = (Features.LEARNED, Features.FUNCTION_WORDS)
_Writer = list[list[bytes]]
"""Texts, each as the packed documents that it pools."""


def checked_features(name: str) -> Features | None:
    """None for the empty name, which leaves the choice open."""
    require(not name or name in _FEATURES, f"A comparison's features are {' or '.join(_FEATURES)}, not {name!r}.")
    return Features(name) if name else None


def case_of(
    read: Sequence[Read],
    language: str,
    features: Features | None,
    workers: Workers,
    corpus: Callable[[], CorpusView | None],
) -> tuple[Case, list[FileNote]]:
    """`corpus` is asked for only if no file is of the reference. Its features are then the default."""
    require(all(header.side in (*_SIDES, pb.SIDE_REFERENCE) for header, _ in read), "Each file needs a side.")
    ours = [text for header, text in read if header.side in _SIDES and isinstance(text, StorableText)]
    language = language or languages_of(ours)[0] or commonest_language([])
    read = [(header, _in_language(text, language)) for header, text in read]
    known, questioned = (_side(read, side) for side in _SIDES)
    for texts in known, questioned:
        check_brief_texts(texts, language)
    known_texts = _texts(known, _KNOWN_TEXTS)
    known_tokens = case_tokens(known_texts, workers, language, _KNOWN_WORDS)
    parties = {"known": Party(known), "questioned": Party(questioned)}
    (writers, sides), source = _given_reference(read, parties), "of the reference"
    if not any(header.side == pb.SIDE_REFERENCE for header, _ in read) and known_tokens and (view := corpus()):
        writers, sides = _corpus_reference(view, known_tokens, parties, language)
        source = f"of corpus {view.snapshot.name}"
        if not features and (profile := view.snapshot.manifest.profile).learned:
            features = profile.features
    tokens = iter(case_tokens([text for own in writers for text in own], workers, language, _REFERENCE_WORDS))
    reference = [_with_words([next(tokens) for _ in own]) for own in writers]
    writers = [texts for texts, own in zip(writers, reference, strict=True) if own]

    def side_by_side(others: Sequence[int]) -> SideBySide | None:
        ours, theirs = known_texts or [[text.packed for text in known]], [writers[writer] for writer in others]
        return of_comparison([text.packed for text in questioned], ours, theirs, workers, language)

    case = Case(
        known=_with_words(known_tokens),
        known_words=sum(text.words for text in known) if _with_words(known_tokens) else 0,
        questioned=joined_tokens(questioned, workers, language),
        reference=[own for own in reference if own],
        source=source,
        left_out=tuple(
            because(ReasonCode.PARTY_IN_REFERENCE, side=side, writers=sides.count(side)) for side in sorted(set(sides))
        ),
        language=language,
        features=features or DEFAULT_PROFILE.features,
        side_by_side=side_by_side,
    )
    return case, [note for position, (_, text) in enumerate(read) if (note := _note(position, text))]


def _in_language(text: StorableText | QuillprintError, language: str) -> StorableText | QuillprintError:
    try:
        check_same_language(text.language if isinstance(text, StorableText) and not text.brief else "", language)
    except QuillprintError as error:
        return error
    return text


def _side(read: Sequence[Read], side: int) -> list[StorableText]:
    """Its distinct texts. If all its files were refused, so is the comparison."""
    given = [(header, text) for header, text in read if header.side == side]
    require(given, f"A comparison needs at least one {_SIDES[side]} text.")
    texts = {text.digest: text for _, text in given if isinstance(text, StorableText)}
    if not texts and isinstance(error := given[0][1], QuillprintError):
        name = given[0][0].file_name or f"The {_SIDES[side]} text"
        raise QuillprintError(error.reason, f"{name}: {error}", error.remedy)
    return list(texts.values())


def _note(position: int, text: StorableText | QuillprintError) -> FileNote | None:
    if isinstance(text, QuillprintError):
        return FileNote(position, failure=Failure.of(text))
    return FileNote(position, left_out=text.left_out) if text.left_out else None


def _texts(documents: Sequence[StorableText], most: int) -> _Writer:
    return [[document.packed for document in pool] for pool in spread(pooled(documents), most)]


def _with_words(texts: Sequence[Tokens]) -> list[Tokens]:
    return [text for text in texts if 2 * len(text.word_indices()) >= FEWEST_WORDS]


def _given_reference(read: Sequence[Read], parties: Mapping[str, Party]) -> tuple[list[_Writer], list[str]]:
    """Also the side of each writer who was left out as a party."""
    by_writer: defaultdict[str | int, list[StorableText]] = defaultdict(list)
    seen = set()
    for position, (header, text) in enumerate(read):
        if header.side == pb.SIDE_REFERENCE and isinstance(text, StorableText) and text.digest not in seen:
            by_writer[name_key(header.author) or position].append(text)
            seen.add(text.digest)
    sides = {writer: side for side, party in parties.items() for writer in party.among(by_writer)}
    others = (own for writer, own in by_writer.items() if writer not in sides)
    return spread([texts for own in others if (texts := _texts(own, _TEXTS_OF_EACH))], _REFERENCE_WRITERS), [
        *sides.values()
    ]


def _corpus_reference(
    view: CorpusView, known: Sequence[Tokens], parties: Mapping[str, Party], language: str
) -> tuple[list[_Writer], list[str]]:
    """As `_given_reference`: the authors who are nearest in kind to the known texts, or under a paper's profile any."""
    snapshot = view.snapshot
    if snapshot.manifest.language != language:
        return [], []
    ids = view.model.author_ids
    if view.model.calibration:
        vocabulary, pool = view.space.vocabulary, view.calibration.pool
        kind = kind_of([vocabulary.count(text, even_chunks(text, len(text))) for text in known], vocabulary)
        peers, nearest = pool.around(kind, None).peers, pool.kinds.distances(kind).argsort()
        ids = ids[peers if len(peers) > MOST_PEERS else nearest[: MOST_PEERS + 2]]
    names = [snapshot.authors[author_id] for author_id in ids.tolist() if author_id in snapshot.authors]
    enrolled = sorted(snapshot.authors[author_id] for author_id in snapshot.unpublished_authors)
    writers: list[_Writer] = []
    sides: list[str] = []
    for name in [*spread(names, MOST_PEERS + 2), *enrolled[:MOST_PEERS]]:
        documents = snapshot.documents_by(name)
        if found := [side for side, party in parties.items() if party.wrote(documents)]:
            sides.append(found[-1])
        elif len(writers) < MOST_PEERS and (pools := spread(pools_of(documents, DEFAULT_PROFILE), _TEXTS_OF_EACH)):
            writers.append([view.catalog.packed_texts(snapshot, pool) for pool in pools])
    return writers, sides
