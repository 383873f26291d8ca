"""Listing the texts against which likeness was judged. A stored text is given by its digest, and not by its writer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter

from quillprint.answers.values import Exclusion, ReferenceList, ReferenceText, Tally
from quillprint.store.snapshot import Snapshot

_MOST_STORED = 300


def reference_list(texts: Sequence[ReferenceText], *, other_kind: int = 0, spare: int = 0) -> ReferenceList:
    """Every given file in its order, and the stored texts that were used in the order of their digests, which does not
    show whose they are. So many further texts were left out as of another kind, or as spare."""
    files = sorted((text for text in texts if text.position is not None), key=attrgetter("position"))
    stored = sorted((text for text in texts if text.position is None and not text.exclusion), key=attrgetter("digest"))
    counts = Counter(text.exclusion for text in texts)
    counts.update({Exclusion.OTHER_KIND: other_kind, Exclusion.SPARE: spare})
    tallies = tuple(Tally(cause, counts[cause]) for cause in (None, *Exclusion) if counts[cause])
    return ReferenceList((*files, *stored[:_MOST_STORED]), tallies)


def of_corpus(
    snapshot: Snapshot, author: str, used: Sequence[str], of_other_kinds: Iterable[int], submissions: Iterable[str] = ()
) -> ReferenceList:
    """For an author who was set against the `used` authors. `of_other_kinds` has authors' ids, which may be of authors
    who have gone, and `submissions` the digests of a class's texts."""
    (own, *others), texts = map(snapshot.author_id, [author, *used]), snapshot.text_counts
    digests = [document.digest for other in others for document in snapshot.contents.by_author[other]]
    other_kind = sum(map(texts.__getitem__, set(of_other_kinds).difference([own, *others])))
    spare = len(snapshot.by_id) - texts[own] - len(digests) - other_kind
    return reference_list(list(map(ReferenceText, [*digests, *submissions])), other_kind=other_kind, spare=spare)
