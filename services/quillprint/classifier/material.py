"""From the files of a comparison, and perhaps a corpus, to the texts that it is made on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from quillprint.answers.reasons import ReasonCode, because
from quillprint.answers.values import Exclusion, FileNote, ReferenceText
from quillprint.arrays import spread
from quillprint.attribution.reference import MOST_PEERS
from quillprint.classifier.case_texts import case_tokens
from quillprint.classifier.compare import Material
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.given_texts import FileSide, Read, check_brief_texts, joined_tokens
from quillprint.classifier.parties import Party
from quillprint.classifier.side_by_side.samples import KNOWN, sample_of
from quillprint.corpus.settings import DEFAULT_PROFILE, FEWEST_WORDS, Features
from quillprint.corpus.values import Failure
from quillprint.errors import QuillprintError, about_side, side_not_given, side_without_text, unknown_features
from quillprint.fitting.known_texts import pools_of
from quillprint.fitting.learned_fit import kind_of
from quillprint.fitting.pooling import pooled
from quillprint.languages.detection import check_same_language, commonest_language
from quillprint.model.extraction import StorableText, opening_of
from quillprint.model.text_languages import languages_of
from quillprint.model.workers import Workers
from quillprint.names.rules import name_key
from quillprint.text.chunking import even_chunks
from quillprint.text.tokens import Tokens

_KNOWN_TEXTS, _KNOWN_WORDS = 24, 30_000
_REFERENCE_WRITERS, _TEXTS_OF_EACH, _REFERENCE_WORDS = 60, 4, 6000
_SIDES = (FileSide.KNOWN, FileSide.QUESTIONED)
_FEATURES = (Features.LEARNED, Features.FUNCTION_WORDS)
_Texts = list[list[bytes]]
"""Texts, each as the packed documents that it pools."""


@dataclass(frozen=True)
class _Writer:
    texts: _Texts
    listed: list[ReferenceText]


@dataclass
class _Reference:
    writers: list[_Writer] = field(default_factory=list)
    excluded: list[ReferenceText] = field(default_factory=list)
    sides: list[str] = field(default_factory=list)
    """The side of each writer who was left out as a party."""

    def exclude(self, texts: Iterable[ReferenceText], cause: Exclusion) -> None:
        self.excluded += (replace(text, exclusion=cause) for text in texts)


def checked_features(name: str) -> Features | None:
    """None for the empty name, which leaves the choice open."""
    if name and name not in _FEATURES:
        raise unknown_features(name, _FEATURES)
    return Features(name) if name else None


def material_of(
    read: Sequence[Read],
    language: str,
    features: Features | None,
    workers: Workers,
    corpus: Callable[[], CorpusView | None],
) -> tuple[Material, list[FileNote]]:
    """`corpus` is asked for only if no file is of the reference. Its features are then the default."""
    if not all(header.side for header, _ in read):
        raise side_not_given()
    ours = [text for header, text in read if header.side in _SIDES and isinstance(text, StorableText)]
    language = language or languages_of(ours)[0] or commonest_language([])
    read = [(header, _in_language(text, language)) for header, text in read]
    known, questioned = (_side(read, side) for side in _SIDES)
    for given in known, questioned:
        check_brief_texts(given, language)
    known_texts = _texts(known, _KNOWN_TEXTS)
    known_tokens = case_tokens(known_texts, workers, language, _KNOWN_WORDS)
    parties = {"known": Party(known), "questioned": Party(questioned)}
    others, source = _given_reference(read, parties), "of the reference"
    if not any(header.side == FileSide.REFERENCE for header, _ in read) and known_tokens and (view := corpus()):
        others, source = _corpus_reference(view, known_tokens, parties, language), f"of corpus {view.snapshot.name}"
        if not features and (profile := view.snapshot.manifest.profile).learned:
            features = profile.features
    texts = [text for writer in others.writers for text in writer.texts]
    tokens = iter(case_tokens(texts, workers, language, _REFERENCE_WORDS))
    reference = [(writer, _with_words([next(tokens) for _ in writer.texts])) for writer in others.writers]
    others.exclude((text for writer, own in reference if not own for text in writer.listed), Exclusion.TOO_SHORT)
    quoted, words = KNOWN.among(known_texts or [[text.packed for text in known]])
    sides = others.sides
    material = Material(
        known=_with_words(known_tokens),
        known_words=sum(text.words for text in known) if _with_words(known_tokens) else 0,
        questioned=joined_tokens(questioned, workers, language),
        reference=[own for _, own in reference if own],
        source=source,
        left_out=tuple(
            because(ReasonCode.PARTY_IN_REFERENCE, side=side, writers=sides.count(side)) for side in sorted(set(sides))
        ),
        language=language,
        features=features or DEFAULT_PROFILE.features,
        opening=opening_of([text.packed for text in questioned]),
        known_samples=list(workers.map(sample_of, ((words, (text, language, words)) for text in quoted))),
        listed=[writer.listed for writer, own in reference if own],
        excluded=others.excluded,
    )
    return material, [note for position, (_, text) in enumerate(read) if (note := _note(position, text))]


def _in_language(text: StorableText | QuillprintError, language: str) -> StorableText | QuillprintError:
    try:
        check_same_language(text.language if isinstance(text, StorableText) and not text.brief else "", language)
    except QuillprintError as error:
        return error
    return text


def _side(read: Sequence[Read], side: FileSide) -> list[StorableText]:
    """Returns the distinct texts of one side of a comparison. If all its files were refused, so is the comparison."""
    given = [(header, text) for header, text in read if header.side == side]
    if not given:
        raise side_without_text(side)
    texts = {text.digest: text for _, text in given if isinstance(text, StorableText)}
    if not texts and isinstance(error := given[0][1], QuillprintError):
        raise about_side(error, given[0][0].file_name, side)
    return list(texts.values())


def _note(position: int, text: StorableText | QuillprintError) -> FileNote | None:
    if isinstance(text, QuillprintError):
        return FileNote(position, failure=Failure.of(text))
    return FileNote(position, left_out=text.left_out) if text.left_out else None


def _texts(documents: Sequence[StorableText], most: int) -> _Texts:
    return [[document.packed for document in pool] for pool in spread(pooled(documents), most)]


def _with_words(texts: Sequence[Tokens]) -> list[Tokens]:
    return [text for text in texts if 2 * len(text.word_indices()) >= FEWEST_WORDS]


def _given_reference(read: Sequence[Read], parties: Mapping[str, Party]) -> _Reference:
    by_writer: defaultdict[str | int, list[StorableText]] = defaultdict(list)
    found, files = _Reference(), dict[str, ReferenceText]()
    for position, (header, text) in enumerate(read):
        if header.side != FileSide.REFERENCE:
            continue
        file = ReferenceText(text.digest if isinstance(text, StorableText) else "", None, position, header.file_name)
        if isinstance(text, StorableText) and text.digest not in files:
            by_writer[name_key(header.author) or position].append(text)
            files[text.digest] = file
        else:
            found.exclude([file], Exclusion.DUPLICATE if file.digest else Exclusion.REFUSED)
    sides = {writer: side for side, party in parties.items() for writer in party.among(by_writer)}
    pools = {writer: spread(pooled(own), _TEXTS_OF_EACH) for writer, own in by_writer.items() if writer not in sides}
    chosen = set(spread([writer for writer, own in pools.items() if own], _REFERENCE_WRITERS))
    for writer, own in by_writer.items():
        if writer in chosen:
            listed = [files.pop(text.digest) for pool in pools[writer] for text in pool]
            found.writers.append(_Writer([[text.packed for text in pool] for pool in pools[writer]], listed))
        cause = Exclusion.PARTY if writer in sides else Exclusion.SPARE if pools[writer] else Exclusion.TOO_SHORT
        found.exclude((files[text.digest] for text in own if text.digest in files), cause)
    found.sides += sides.values()
    return found


def _corpus_reference(
    view: CorpusView, known: Sequence[Tokens], parties: Mapping[str, Party], language: str
) -> _Reference:
    """The authors who are nearest in kind to the known texts, or under a paper's profile any."""
    snapshot = view.snapshot
    if snapshot.manifest.language != language:
        return _Reference()
    ids = view.model.author_ids
    if view.model.calibration:
        vocabulary, pool = view.space.vocabulary, view.calibration.pool
        kind = kind_of([vocabulary.count(text, even_chunks(text, len(text))) for text in known], vocabulary)
        peers, nearest = pool.around(kind, None).peers, pool.kinds.distances(kind).argsort()
        ids = ids[peers if len(peers) > MOST_PEERS else nearest[: MOST_PEERS + 2]]
    names = [snapshot.authors[author_id] for author_id in ids.tolist() if author_id in snapshot.authors]
    enrolled = sorted(snapshot.authors[author_id] for author_id in snapshot.unpublished_authors)
    found = _Reference()
    for name in [*spread(names, MOST_PEERS + 2), *enrolled[:MOST_PEERS]]:
        documents = snapshot.documents_by(name)
        if sides := [side for side, party in parties.items() if party.wrote(documents)]:
            found.sides.append(sides[-1])
            found.exclude((ReferenceText(document.digest) for document in documents), Exclusion.PARTY)
        elif len(found.writers) < MOST_PEERS and (
            pools := spread(pools_of(documents, DEFAULT_PROFILE), _TEXTS_OF_EACH)
        ):
            listed = [ReferenceText(document.digest) for pool in pools for document in pool]
            found.writers.append(_Writer([view.catalog.packed_texts(snapshot, pool) for pool in pools], listed))
    unread = len(snapshot.by_id) - len(found.excluded) - sum(len(writer.listed) for writer in found.writers)
    found.excluded += [ReferenceText("", Exclusion.SPARE)] * unread
    return found
