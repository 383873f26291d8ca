"""Why an author cannot be judged, whatever the text scores. An obstacle withholds a verdict, and never gives one."""

from quillprint.answers.reasons import ReasonCode, VerdictReason, because
from quillprint.attribution.calibration import Calibration

FEWEST_KNOWN_WORDS = 500
FEWEST_AUTHORS = 3
FEWEST_DOCUMENTS = 10


def author_obstacles(calibration: Calibration, author: str, known_words: int, isolation: float) -> list[VerdictReason]:
    """Every question asks this of the author whom it would name, confirm or flag. `known_words` counts those that are
    theirs alone, and `isolation` is that of their neighbourhood."""
    limit = calibration.general.most_isolation(calibration.authors)
    few_peers = because(ReasonCode.FEW_PEERS, author=author, isolation=isolation, limit=limit)
    return few_known_words(author, known_words) or ([few_peers] if isolation > limit else [])


def few_known_words(author: str, words: int) -> list[VerdictReason]:
    reason = because(ReasonCode.FEW_KNOWN_WORDS, author=author, words=max(words, 0), needed=FEWEST_KNOWN_WORDS)
    return [reason] if words < FEWEST_KNOWN_WORDS else []


def reference_obstacles(authors: int, sample_size: int) -> list[VerdictReason]:
    """Why a corpus is too small to be the population of a stated ratio, if it is."""
    if authors < FEWEST_AUTHORS:
        return [because(ReasonCode.FEW_AUTHORS, needed=FEWEST_AUTHORS)]
    return [because(ReasonCode.FEW_DOCUMENTS, needed=FEWEST_DOCUMENTS)] if sample_size < FEWEST_DOCUMENTS else []
