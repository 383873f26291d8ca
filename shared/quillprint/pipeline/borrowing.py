"""Setting aside the words of a questioned text that say nothing about its writer: passages that several authors have,
and passages that a stored document has. A stored text would otherwise vouch for itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from quillprint.answers import Evidence, Repeat
from quillprint.arrays import Bools, Ints
from quillprint.pipeline.describing import describe_document
from quillprint.pipeline.questions import Question
from quillprint.results import Filter
from quillprint.text.anchors import Anchors, anchors_of, covered_words, without_words

_WORTH_SETTING_ASIDE = 0.02
_LARGELY = 0.5
_MOST_REPEATS = 5


@dataclass(frozen=True)
class OwnWords:
    question: Question
    """About the words that remain. With an `objection`, it is about the whole text."""
    set_aside: Bools
    """For each word of the whole text."""
    evidence: Evidence
    objection: str
    """Why no verdict can be given, if none can."""


def own_words(whole: Question, *, suspects: Sequence[str] = (), also_shared: Ints | None = None) -> OwnWords:
    """The documents checked are the nearest ones, and all those of the leading authors and of `suspects`."""
    whole.check_length()
    anchors, fewest = anchors_of(whole.tokens), whole.profile.fewest_words
    common = anchors.among(whole.model.shared)
    shared = covered_words(anchors, common, whole.words)
    eligible = ~shared[anchors.starts]  # what submissions share among themselves may still repeat a stored text
    if also_shared is not None:
        shared = covered_words(anchors, common | anchors.among(also_shared), whole.words)
    enough = (~shared).sum() >= fewest
    question = _without(whole, shared) if enough else whole
    repeats, repeated = _repeats(question, anchors, eligible, suspects, whole.words)
    aside = shared | repeated
    evidence = Evidence(repeats=repeats, shared_share=float((shared & ~repeated).mean()))
    if repeats and (repeated.mean() >= _LARGELY or (~aside).sum() < fewest):
        first, more = repeats[0], " and other stored texts" if len(repeats) > 1 else ""
        objection = (
            f"{repeated.mean():.0%} of this text repeats the stored {first.document.title!r} by "
            f"{first.document.author}{more}. A stored text cannot vouch for itself, so its style was not judged."
        )
        return OwnWords(_apart_from(whole, repeats), aside, evidence, objection)
    if not enough:
        objection = f"{shared.mean():.0%} of this text stands in texts by several authors. Too little is left to judge."
        return OwnWords(whole, aside, evidence, objection)
    return OwnWords(_without(whole, aside) if repeats else question, aside, evidence, "")


def _without(question: Question, words: Bools) -> Question:
    return replace(question, tokens=without_words(question.tokens, words)) if words.any() else question


def _repeats(
    question: Question, anchors: Anchors, eligible: Bools, suspects: Sequence[str], words: int
) -> tuple[tuple[Repeat, ...], Bools]:
    snapshot, shelf = question.snapshot, question.shelf
    unfiltered = replace(question, filter=Filter()) if question.filter.authors else question
    near = [snapshot.by_id[one.document.id] for result in unfiltered.nearest.results for one in result.neighbours[:3]]
    if question.profile.learned:
        leading = list(question.scores)[:2]
        leading += sorted(question.filter.authors, key=question.scores.__getitem__)[-1:]
        # A quoted stretch scores very high for its source's author, whoever leads overall.
        firsts = dict(
            sorted((one for row in question.score(question.vectors, limit=1) for one in row.items()), key=itemgetter(1))
        )
        leading += sorted(firsts, key=firsts.__getitem__)[-3:]
    else:
        leading = [one.author for one in near[:1]]
    by_them = [document for author in dict.fromkeys([*leading, *suspects]) for document in shelf.documents_by(author)]
    documents = list({document.number: document for document in near + by_them}.values())
    repeats, repeated = [], np.zeros(words, np.bool_)
    for document, traits in zip(documents, shelf.traits(documents), strict=True):
        if (hits := anchors.echoing(traits.anchors) & eligible).any():
            covered = covered_words(anchors, hits, words)
            repeats.append(Repeat(describe_document(document), float(covered.mean())))
            repeated |= covered
    if repeated.mean() < _WORTH_SETTING_ASIDE:
        return (), np.zeros(words, np.bool_)
    return tuple(sorted(repeats, key=lambda one: -one.share)[:_MOST_REPEATS]), repeated


def _apart_from(question: Question, repeats: Sequence[Repeat]) -> Question:
    """Compared with other documents than those repeated, unless that would leave one of their authors with none."""
    ids = {repeat.document.id for repeat in repeats}
    for repeat in repeats:
        if {one.id for one in question.snapshot.documents_by(repeat.document.author)} <= ids:
            ids.discard(repeat.document.id)
    return replace(question, filter=replace(question.filter, excluded_document_ids=tuple(sorted(ids))))
