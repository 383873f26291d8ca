"""Who wrote this text?"""

from collections.abc import Sequence

from quillprint.answers.reasons import in_words
from quillprint.answers.values import Attribution, FragmentVote
from quillprint.attribution.pknn import entropy
from quillprint.attribution.ranking import ranked
from quillprint.classifier.explain import explain
from quillprint.classifier.question import Ranking
from quillprint.classifier.scorer import Scorer
from quillprint.classifier.text_reuse import own_words
from quillprint.store.describing import version_of
from quillprint.text.tokens import Tokens

_MOST_FRAGMENTS = 1000


def attribute(
    scorer: Scorer,
    tokens: Tokens,
    *,
    closed_set: bool,
    candidates: Sequence[str],
    outsider_rate: float,
    detailed: bool,
    opening: str,
) -> Attribution:
    own = own_words(scorer, tokens, scorer.view.candidates(candidates))
    ranking = own.ranking
    decision, test = scorer.name_author(ranking, outsider_rate, closed_set=closed_set, objection=own.objection)
    return Attribution(
        verdict=decision.verdict,
        author=decision.author,
        reason=in_words(decision.reasons),
        reasons=decision.reasons,
        candidates=decision.candidates,
        entropy=float(entropy(ranking.probabilities)),
        fragments=_fragment_votes(ranking),
        pknn_candidates=ranked(ranking.authors, ranking.vote.pmf),
        words=tokens.runs,
        version=version_of(scorer.view.snapshot),
        work=ranking.nearest.work,
        unpublished_authors=scorer.view.unpublished_authors(candidates if closed_set else ()),
        error_rates=test.rates if test else None,
        stranger_probability=decision.reasons[0].numbers.get("stranger"),
        evidence=explain(
            scorer, own, [candidate.author for candidate in decision.candidates], detailed=detailed, opening=opening
        ),
    )


def _fragment_votes(ranking: Ranking) -> tuple[FragmentVote, ...]:
    bounds, places, votes = ranking.question.fragment_bounds, ranking.question.places, ranking.vote
    return tuple(
        FragmentVote(
            start_word=int(places[bounds[index], 0]),
            end_word=int(places[bounds[index + 1] - 1, 1]),
            candidates=ranked(ranking.authors, pmf, 3)[:3],
            entropy=float(votes.entropies[index]),
            used=bool(votes.used[index]),
        )
        for index, pmf in enumerate(votes.fragment_pmfs[:_MOST_FRAGMENTS])
    )
