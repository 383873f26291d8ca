"""Who wrote this text?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quillprint.answers import Attribution, Candidate, ErrorRates, FragmentVote, Verdict
from quillprint.arrays import Floats
from quillprint.attribution.open_set import LEAST_PROBABILITY, Judgement, error_rates, judge
from quillprint.attribution.pknn import Vote, entropy, softmax, vote
from quillprint.attribution.ranking import ranked
from quillprint.errors import require
from quillprint.pipeline.borrowing import own_words
from quillprint.pipeline.describing import version_of
from quillprint.pipeline.explaining import explain
from quillprint.pipeline.questions import Question
from quillprint.results import Filter

PKNN_BONUS = 0.15
"""What an author's score gains by winning the whole vote of the nearest fragments."""
_MOST_FRAGMENTS = 1000
_CLOSED_PROBABILITY = 0.5


def attribute(
    whole: Question, *, closed_set: bool, candidates: Sequence[str], outsider_rate: float, detailed: bool
) -> Attribution:
    snapshot = whole.snapshot
    considered = dict.fromkeys(snapshot.author_id(name) for name in candidates)
    require(len(considered) != 1, "Name at least two candidates. To test one author, use `quillprint verify`.")
    own = own_words(replace(whole, filter=Filter(authors=tuple(snapshot.authors[one] for one in considered))))
    question = own.question
    authors, pmf, votes = weigh_candidates(question)
    best = ranked(authors, pmf)
    rivals = considered if considered and closed_set else snapshot.authors
    unpublished = len(snapshot.unpublished_authors.intersection(rivals))
    judgement: Judgement | None = None
    rates: ErrorRates | None = None
    if question.profile.learned and not own.objection:
        judgement = judge(question.calibration, question.standing(best[0].author), outsider_rate)
        rates = error_rates(question.calibration, question.words, judgement, outsider_rate)

    doubt = own.objection or unpublished_objection(unpublished) or question.outdated(best[0].author)
    if doubt := doubt or _undecided(question, best, pmf):
        verdict, reason = Verdict.INCONCLUSIVE, doubt
    elif closed_set:
        verdict, reason = _closed_verdict(best[0], len(rivals))
    else:
        verdict, reason = _open_verdict(question, best[0], judgement)
    return Attribution(
        verdict=verdict,
        author=best[0].author if verdict is Verdict.ATTRIBUTED else None,
        reason=reason,
        candidates=best,
        fragments=_fragment_votes(question, authors, votes),
        pknn_candidates=ranked(authors, votes.pmf),
        words=whole.tokens.runs,
        version=version_of(snapshot),
        work=question.nearest.work,
        unpublished_authors=unpublished,
        error_rates=rates,
        evidence=explain(own, [one.author for one in best], detailed=detailed),
    )


def weigh_candidates(question: Question) -> tuple[list[str], Floats, Vote]:
    """The candidates, their probabilities given that one of them wrote the text, and the nearest fragments' vote."""
    profile, found = question.profile, [result.neighbours for result in question.nearest.results]
    scores = question.scores if profile.learned else {}
    named = [*(question.filter.authors or scores), *(one.document.author for row in found for one in row)]
    index = {name: position for position, name in enumerate(dict.fromkeys(named))}
    neighbours = [
        (np.array([index[one.document.author] for one in row]), np.array([one.distance for one in row]))
        for row in found
    ]
    votes = vote(neighbours, len(index), beta=profile.beta, kappa=profile.kappa)
    if not profile.learned:
        return list(index), votes.pmf, votes
    lowest = min(scores.values())
    combined = np.array([scores.get(name, lowest) for name in index]) + PKNN_BONUS * votes.pmf
    return list(index), softmax(question.calibration.sharpness(question.words) * combined), votes


def unpublished_objection(count: int) -> str:
    return (
        f"The corpus has unpublished authors ({count:,}), who cannot be compared fairly yet. Run `quillprint refit`."
        if count
        else ""
    )


def _undecided(question: Question, best: Sequence[Candidate], pmf: Floats) -> str:
    if tied := [one.author for one in best[1:] if one.rank == 1]:
        return f"{best[0].author} ties with {', '.join(tied)}."
    if 0 < question.profile.max_entropy < (bits := entropy(pmf)):
        return f"The PMF has {bits:.2f} bits of entropy, and the cut-off is {question.profile.max_entropy:g}."
    return ""


def _closed_verdict(best: Candidate, rivals: int) -> tuple[Verdict, str]:
    given = f"Given that one of these {rivals:,} authors wrote the text, {best.author} is"
    if best.probability <= _CLOSED_PROBABILITY:
        return Verdict.INCONCLUSIVE, f"{given} the likeliest, but more likely wrong than right. A longer text may help."
    return Verdict.ATTRIBUTED, f"{given} the likeliest. That somebody else wrote it was not considered."


def _open_verdict(question: Question, best: Candidate, judgement: Judgement | None) -> tuple[Verdict, str]:
    cut_off = question.profile.min_probability
    if best.probability <= cut_off:
        return Verdict.UNKNOWN_AUTHOR, f"No candidate's probability exceeds the cut-off of {cut_off:g}."
    if judgement:
        return calibrated_verdict(best, judgement)
    if cut_off:
        return Verdict.ATTRIBUTED, (
            f"The probability of {best.author} exceeds the cut-off of {cut_off:g}. How often this rule errs on this "
            "corpus has not been measured."
        )
    return Verdict.INCONCLUSIVE, (
        f"The {question.profile.name} profile is not calibrated, so it cannot rule out a stranger. Use --closed-set, "
        "the paper's --min-probability 0.8, or the adaptive profile."
    )


def calibrated_verdict(best: Candidate, judgement: Judgement) -> tuple[Verdict, str]:
    if judgement.foreign:
        return Verdict.UNKNOWN_AUTHOR, (
            "The text's habits are far from even the nearest candidate's. Either somebody else wrote it, or it is "
            "another kind of writing than the known texts."
        )
    if judgement.passes and best.probability >= LEAST_PROBABILITY:
        return Verdict.ATTRIBUTED, (
            f"The text is closer to {best.author} than to any other candidate, and closer than a stranger's text is "
            "likely to come."
        )
    if judgement.passes:
        return (
            Verdict.INCONCLUSIVE,
            "No candidate stands clear of the others. A longer text, or more known texts, may help.",
        )
    if judgement.below_insiders:
        return (
            Verdict.UNKNOWN_AUTHOR,
            "The candidates' own texts of this length nearly always come closer to them than this one does.",
        )
    return Verdict.INCONCLUSIVE, (
        f"{best.author} is the nearest candidate, but a stranger's text could come as close. A longer text, more "
        "known texts or more authors may help."
    )


def _fragment_votes(question: Question, authors: Sequence[str], votes: Vote) -> tuple[FragmentVote, ...]:
    bounds = question.fragment_bounds
    return tuple(
        FragmentVote(
            start_word=int(question.places[bounds[index], 0]),
            end_word=int(question.places[bounds[index + 1] - 1, 1]),
            candidates=ranked(authors, pmf, 3)[:3],
            entropy=float(votes.entropies[index]),
            used=bool(votes.used[index]),
        )
        for index, pmf in enumerate(votes.fragment_pmfs[:_MOST_FRAGMENTS])
    )
