"""Setting aside the words of a questioned text that say nothing about its writer: passages that several authors have,
and passages that a stored document has. A stored text would otherwise vouch for itself."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because
from quillprint.answers.values import Evidence, Repeat
from quillprint.arrays import Bools, Ints
from quillprint.classifier.corpus_view import CorpusView
from quillprint.classifier.matches import Source, distinct_titles
from quillprint.classifier.overlaps import NO_HASHES
from quillprint.classifier.question import Ranking
from quillprint.classifier.scorer import EVERYTHING, Scorer
from quillprint.corpus import values
from quillprint.corpus.values import Filter
from quillprint.store.describing import describe_document
from quillprint.store.generations import Traits
from quillprint.store.records import Document
from quillprint.text.shingles import Shingles, covered_words, shingles_of, without_words
from quillprint.text.tokens import Tokens

_WORTH_SETTING_ASIDE = 0.02
_LARGELY = 0.5
_MOST_REPEATS = 5


@dataclass(frozen=True)
class OwnWords:
    ranking: Ranking
    """This is the ranking of the words that remain. With an `objection`, it is of the whole text."""
    set_aside: Bools
    """This says, for each word of the whole text, whether it was set aside."""
    evidence: Evidence
    objection: VerdictReason | None
    """Why no verdict can be given on the text as a whole, if none can."""
    sources: tuple[Source, ...]
    """The stored texts that it repeats."""
    prompt: Bools
    """For each word of the whole text, whether it stands in several authors' known texts or in a class's prompt."""


def own_words(
    scorer: Scorer,
    tokens: Tokens,
    which: Filter = EVERYTHING,
    *,
    suspects: Sequence[str] = (),
    also_shared: Ints = NO_HASHES,
    class_prompt: Ints = NO_HASHES,
    always_cited: float = math.inf,
) -> OwnWords:
    """The documents checked are the nearest ones, and all those of the leading authors and of `suspects`.

    `also_shared` holds the hashes of passages that other submissions have, and `class_prompt` those that many have.
    A document that has `always_cited` of the words is a source, however small a share of the text that is.
    """
    whole, shingles, fewest = scorer.question(tokens), shingles_of(tokens), scorer.profile.fewest_words

    def ranked_without(words: Bools) -> Ranking:
        return scorer.rank(scorer.question(without_words(tokens, words)) if words.any() else whole, which)

    common = shingles.among(scorer.view.model.shared_shingles) | shingles.among(class_prompt)
    prompt = covered_words(shingles, common, whole.words)
    eligible = ~prompt[shingles.starts]  # what a few submissions share may still repeat a stored text
    shared = covered_words(shingles, common | shingles.among(also_shared), whole.words)
    enough = (~shared).sum() >= fewest
    ranking = ranked_without(shared & enough)
    found, repeated = _repeats(scorer, ranking, shingles, eligible, suspects, whole.words, always_cited)
    documents, aside, share = [document for document, _ in found], shared | repeated, float(repeated.mean())
    evidence = Evidence(
        repeats=tuple(Repeat(document, float(words.mean())) for document, words in found),
        repeated_share=share,
        shared_share=float((shared & ~repeated).mean()),
    )
    objection = None
    if found and (share >= _LARGELY or (~aside).sum() < fewest):
        source, others = documents[0], " and other stored texts" if len(found) > 1 else ""
        objection = because(
            ReasonCode.REPEATS_STORED_TEXT, share=share, title=source.title, author=source.author, others=others
        )
        ranking = scorer.rank(whole, _apart_from(scorer.view, which, documents))
    elif not enough:
        objection = because(ReasonCode.MOSTLY_SHARED, share=float(shared.mean()))
    elif found:
        ranking = ranked_without(aside)
    sources = tuple(Source(words, document.author, document.title) for document, words in found)
    return OwnWords(ranking, aside, evidence, objection, sources, prompt)


def _repeats(
    scorer: Scorer,
    ranking: Ranking,
    shingles: Shingles,
    eligible: Bools,
    suspects: Sequence[str],
    words: int,
    always: float,
) -> tuple[list[tuple[values.Document, Bools]], Bools]:
    """The documents that the text repeats most, each with the words that it has, and all the repeated words."""
    view = scorer.view
    nearest = scorer.nearest(ranking.question, EVERYTHING) if ranking.filter.authors else ranking.nearest
    near = [view.snapshot.by_id[found.document.id] for result in nearest.results for found in result.neighbours[:3]]
    leading = scorer.likely_sources(ranking) or [document.author for document in near[:1]]
    by_them = [document for author in dict.fromkeys([*leading, *suspects]) for document in view.leads_by(author)]
    documents = list({document.number: document for document in near + by_them}.values())
    repeats, repeated = [], np.zeros(words, np.bool_)
    for document, traits in zip(documents, view.traits(documents), strict=True):
        if (hits := shingles.echoing(traits.shingles, eligible)).any():
            covered = covered_words(shingles, hits, words)
            repeats.append((_source(view, document, traits, shingles.short[hits]), covered))
            repeated |= covered
    repeats.sort(key=lambda repeat: -repeat[1].sum())
    most = _MOST_REPEATS if repeated.mean() >= _WORTH_SETTING_ASIDE else 0
    if not (largest := repeats[:most] + [repeat for repeat in repeats[most:] if repeat[1].sum() >= always]):
        return [], np.zeros(words, np.bool_)
    return [(_cited(view, document), covered) for document, covered in largest], repeated


def _cited(view: CorpusView, document: Document) -> values.Document:
    titles = distinct_titles(view.snapshot.documents_by(document.author))
    return replace(describe_document(document), title=titles[document.id])


def _source(view: CorpusView, lead: Document, traits: Traits, hashes: Ints) -> Document:
    """Of the documents pooled under the lead, the one that has most of these shingles."""
    owners = Counter(traits.owners[np.isin(traits.shingles, hashes)].tolist() if len(traits.owners) else ())
    records = view.snapshot.records
    return next((records[number].document for number, _ in owners.most_common() if number in records), lead)


def _apart_from(view: CorpusView, which: Filter, repeated: Sequence[values.Document]) -> Filter:
    """The filter less the documents repeated, unless that would leave one of their authors with none."""
    ids = {source.id for source in repeated}
    for source in repeated:
        if {document.id for document in view.snapshot.documents_by(source.author)} <= ids:
            ids.discard(source.id)
    return replace(which, excluded_document_ids=tuple(sorted(ids)))
