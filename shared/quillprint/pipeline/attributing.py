"""Who wrote this text?"""

from collections.abc import Sequence

import numpy as np

from quillprint.answers import Attribution, Candidate, FragmentVote, Verdict
from quillprint.attribution.pknn import Vote, entropy, softmax
from quillprint.attribution.ranking import ranked
from quillprint.errors import require
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.questions import Question
from quillprint.results import Filter

_MOST_FRAGMENTS = 1000
_SHARPNESS = 30.0
PKNN_WEIGHT = 0.5


def attribute(question: Question, *, closed_set: bool, candidates: Sequence[str]) -> Attribution:
    snapshot = question.snapshot
    considered = {snapshot.author_id(name) for name in candidates} or set(snapshot.authors)
    require(len(considered) >= 2, "Name at least two candidates.")
    which = Filter(authors=tuple(candidates))
    found = question.nearest_fragments(which)
    authors = list(dict.fromkeys(one.document.author for result in found.results for one in result.neighbours))
    if question.profile.learned:
        (scores,) = question.author_scores([question.vectors.mean(axis=0)], which)
        authors = list(dict.fromkeys([*scores.authors, *authors]))
    vote = question.vote(found, authors)
    pmf = vote.pmf
    if question.profile.learned:
        logits = _SHARPNESS * np.pad(scores.scores, (0, len(authors) - len(scores.scores)), "edge")
        pmf = softmax(logits + PKNN_WEIGHT * vote.pmf)
    best = ranked(authors, pmf)
    unpublished = len(considered & snapshot.unpublished_authors)
    doubt = _doubt(question, best, float(entropy(pmf)), unpublished, closed_set)
    return Attribution(
        verdict=Verdict.INCONCLUSIVE if doubt else Verdict.ATTRIBUTED,
        author=None if doubt else best[0].author,
        reason=doubt or f"Given that one of these {len(considered):,} authors wrote it, this is the likeliest.",
        candidates=best,
        fragments=_fragment_votes(question, authors, vote),
        pknn_candidates=ranked(authors, vote.pmf),
        words=question.tokens.runs,
        version=version_of(snapshot),
        work=found.work,
        unpublished_authors=unpublished,
    )


def _doubt(question: Question, best: Sequence[Candidate], bits: float, unpublished: int, closed_set: bool) -> str:
    if unpublished:
        return f"The corpus has {unpublished:,} unpublished authors, who cannot be compared fairly. Refit it."
    if tied := [one.author for one in best[1:] if one.rank == 1]:
        return f"{best[0].author} ties with {', '.join(tied)}."
    if 0 < question.profile.max_entropy < bits:
        return f"The PMF has {bits:.2f} bits of entropy, and the cut-off is {question.profile.max_entropy:g}."
    return "" if closed_set else "The author may be outside the corpus. If that is ruled out, use --closed-set."


def _fragment_votes(question: Question, authors: Sequence[str], vote: Vote) -> tuple[FragmentVote, ...]:
    bounds = question.fragment_bounds
    return tuple(
        FragmentVote(
            start_word=int(question.places[bounds[index], 0]),
            end_word=int(question.places[bounds[index + 1] - 1, 1]),
            candidates=ranked(authors, pmf, 3)[:3],
            entropy=float(vote.entropies[index]),
            used=bool(vote.used[index]),
        )
        for index, pmf in enumerate(vote.fragment_pmfs[:_MOST_FRAGMENTS])
    )
