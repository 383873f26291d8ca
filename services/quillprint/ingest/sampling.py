"""Which known texts a fit sees. It holds them all in memory, so their number and length are bounded."""

import hashlib
from collections.abc import Sequence
from itertools import accumulate

from quillprint.arrays import spread
from quillprint.fitting.known_texts import Pool

BUDGET = 66_000_000
"""In words, with each text counted as `_TEXT_WORDS` longer than it is: much of what a fit holds is per text."""
_TEXT_WORDS = 13_000
_TEXTS_OF_AN_AUTHOR = (256, 64, 16, 8, 4)
_SHARE_OF_ONE_AUTHOR = 0.25


def split_sample(authors: Sequence[Sequence[Pool]]) -> tuple[list[Pool], list[Pool]]:
    """The texts to fit on, and the rest. Prolific authors give up texts first, and then whole authors are left out.
    The choice depends on the texts, and not on the order of ingest."""
    chosen = list(authors)
    for most in _TEXTS_OF_AN_AUTHOR:
        if sum(map(_cost, chosen)) > BUDGET:
            chosen = [_thinned(own, most) for own in authors]
    chosen.sort(key=lambda own: hashlib.sha256(own[0][0].digest.encode()).digest())
    totals = accumulate(map(_cost, chosen))
    leads = {pool[0].number for own, total in zip(chosen, totals, strict=True) if total <= BUDGET for pool in own}
    pools = [pool for own in authors for pool in own]
    return [pool for pool in pools if pool[0].number in leads], [pool for pool in pools if pool[0].number not in leads]


def _thinned(pools: Sequence[Pool], most: int) -> Sequence[Pool]:
    kept = spread(pools, most)
    while len(kept) > 1 and _cost(kept) > _SHARE_OF_ONE_AUTHOR * BUDGET:
        kept.pop()
    return kept


def _cost(pools: Sequence[Pool]) -> int:
    return sum(_TEXT_WORDS + sum(document.words for document in pool) for pool in pools)
