"""Which stored texts are unlike their author's others?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from quillprint.answers.reasons import ReasonCode, VerdictReason, because, in_words
from quillprint.answers.values import Consistency, Evidence, Screened, Screening, Verification
from quillprint.arrays import spread
from quillprint.attribution.classmates import SEQUENCE_WEIGHT
from quillprint.attribution.obstacles import FEWEST_AUTHORS, author_obstacles, reference_obstacles
from quillprint.classifier.case_texts import LONGEST_TEXT, case_tokens
from quillprint.classifier.claimed_author import claimed_author
from quillprint.classifier.given_texts import BYTES_A_WORD
from quillprint.classifier.matches import distinct_titles
from quillprint.classifier.portfolio_reuse import Reuse, reuse_among
from quillprint.classifier.reference_lists import of_corpus
from quillprint.classifier.screen import for_review
from quillprint.classifier.side_by_side.samples import KNOWN, Sample
from quillprint.classifier.weighing import Weighing, described
from quillprint.corpus.settings import DEFAULT_PROFILE, FEWEST_WORDS, Profile
from quillprint.errors import too_many_stored_texts
from quillprint.fitting.known_texts import Pool, pools_of
from quillprint.fitting.learned_fit import LearnedFit, fit_learned
from quillprint.fitting.own_work import OwnWork, check_own_work
from quillprint.model.extraction import middle_text
from quillprint.model.workers import Workers
from quillprint.report.numbers import counted
from quillprint.rpc.callers import current_caller
from quillprint.runtime.calls import current_call
from quillprint.store.catalog import Catalog
from quillprint.store.describing import describe_document, version_of
from quillprint.store.snapshot import Snapshot
from quillprint.text.chunking import even_bounds

_GROUP = 60
"""A larger corpus is checked in groups of about this many authors, so that the work grows only in proportion."""
_MOST_TEXTS, _MOST_IN_A_GROUP = 10_000, 3000


@dataclass(frozen=True)
class Portfolio:
    catalog: Catalog
    snapshot: Snapshot
    workers: Workers
    flag_rate: float
    detailed: bool

    @property
    def profile(self) -> Profile:
        own = self.snapshot.manifest.profile
        return own if own.learned else DEFAULT_PROFILE

    def screen(self, authors: Sequence[str]) -> Screening:
        """Checks the stored texts of these authors or, with none given, of all."""
        snapshot, names = self.snapshot, sorted(self.snapshot.authors.values())
        wanted = {claimed_author(snapshot, name) for name in authors} or set(names)
        groups = [
            [pools for name in names[start:end] if (pools := self._texts_by(name))]
            for start, end in pairwise(even_bounds(len(names), _GROUP).tolist())
            if wanted.intersection(names[start:end])
        ]
        sizes = [sum(map(len, group)) for group in groups]
        if sum(sizes) > _MOST_TEXTS or max(sizes, default=0) > _MOST_IN_A_GROUP:
            raise too_many_stored_texts(_MOST_TEXTS, _MOST_IN_A_GROUP, _GROUP)
        words = max(
            (sum(min(_words(pool), LONGEST_TEXT) for own in group for pool in own) for group in groups), default=0
        )
        current_caller().hold(BYTES_A_WORD * words)
        current_caller().wait_for_room()
        found = [result for group in groups if group for result in self._checked(group, wanted)]
        return for_review([replace(result, position=place) for place, result in enumerate(found)])

    def _texts_by(self, author: str) -> list[Pool]:
        """Only what is too short to be judged alone is pooled, so that a flag points to the right document."""
        documents = self.snapshot.documents_by(author)
        short = pools_of([document for document in documents if document.words < FEWEST_WORDS], self.profile)
        return [*((document,) for document in documents if document.words >= FEWEST_WORDS), *short]

    def _checked(self, group: Sequence[Sequence[Pool]], wanted: set[str]) -> list[Screened]:
        pools, language = [pool for own in group for pool in own], self.snapshot.manifest.language
        packed = [self.catalog.packed_texts(self.snapshot, pool) for pool in pools]
        tokens = case_tokens(packed, self.workers, language)
        titles: dict[str, str] = {}
        for own in group:
            titles |= distinct_titles(self.snapshot.documents_by(own[0][0].author))
        leads = [pool[0] for pool in pools]
        reuse = reuse_among(tokens, [lead.author for lead in leads], [titles[lead.id] for lead in leads], self.profile)
        authors = np.repeat(np.arange(len(group)), list(map(len, group)))
        fit = None
        if len(group) >= FEWEST_AUTHORS:
            fit = fit_learned([(one.text.tokens, one.text.chunks) for one in reuse], authors, self.profile, language)
            fit = fit.calibrated(np.array([one.text.mostly_shared for one in reuse]))
        words = np.maximum([_words(pool) - one.words_set_aside for pool, one in zip(pools, reuse, strict=True)], 0)
        others_words = np.bincount(authors, words)[authors] - words
        names, quotable = [own[0][0].author for own in group], np.array([not one.text.mostly_shared for one in reuse])

        @cache
        def sample(index: int) -> Sample:
            return Sample.of_opening(
                middle_text(packed[index], language, LONGEST_TEXT), reuse[index].text.tokens, language
            )

        def screened(index: int, found: OwnWork | VerdictReason) -> Screened:
            current_call().check_wanted()
            lead, one = leads[index], reuse[index]
            answer = one.matching.applied_to(self._answer(pools[index], one.evidence, found), lead.author)
            weighing = _weighing(lead.author, one, found) if isinstance(found, OwnWork) and answer.error_rates else None
            answer = weighing.applied_to(answer) if weighing else answer
            if self.detailed and quotable[index]:
                others = np.flatnonzero((authors == authors[index]) & quotable).tolist()
                known = list(map(sample, spread([at for at in others if at != index], KNOWN.texts)))
                if weighing and isinstance(found, OwnWork):
                    peers = weighing.calibration.pool.neighbourhoods[authors[index]].peers
                    unlike = (group[other][0][0].author_id for other in np.setdiff1d(np.arange(len(names)), peers))
                    reference = of_corpus(self.snapshot, lead.author, [names[at] for at in found.reference], unlike)
                    answer = weighing.explained(answer, sample(index), tokens[index].runs, known, reference)
                else:
                    answer = described(answer, sample(index), known)
            document, matches = describe_document(lead), one.matching.matches()
            return Screened(index, answer, document=document, name=titles[lead.id], matches=matches, author=lead.author)

        known_words = [
            int(count) if group[by][1:] else None for count, by in zip(others_words, authors.tolist(), strict=True)
        ]
        obstacles = {
            index: _obstacle(fit, author, names[author], known_words[index], reuse[index])
            for index, author in enumerate(authors.tolist())
            if names[author] in wanted
        }
        results = [screened(index, obstacle) for index, obstacle in obstacles.items() if obstacle]
        for work in check_own_work(fit, self.flag_rate) if fit else ():  # each fit is let go before the next is made
            results += [screened(work.text, work)] if work.text in obstacles and not obstacles[work.text] else []
        return sorted(results, key=lambda result: result.position)

    def _answer(self, pool: Pool, evidence: Evidence, found: OwnWork | VerdictReason) -> Verification:
        author, snapshot = pool[0].author, self.snapshot
        pooled = [
            because(ReasonCode.POOLED, texts=len(pool), first=first.title, last=pool[0].title) for first in pool[1:2]
        ]
        reasons = [found, *pooled] if isinstance(found, VerdictReason) else []
        answer = Verification(
            verdict=Consistency.INCONCLUSIVE,
            author=author,
            reason=in_words(reasons),
            reasons=tuple(reasons),
            population=f"the other authors of corpus {snapshot.name}",
            evidence=evidence,
            words=_words(pool),
            version=version_of(snapshot),
        )
        if isinstance(found, VerdictReason):
            return answer
        others = counted(len(found.reference), "other author")
        population = f"{others} of the same kind of text in corpus {snapshot.name}"
        reasons = [found.check.reason(author, population), *pooled]
        reasons += [because(ReasonCode.CLASS_REFERENCE, classmates=len(found.reference))] if found.in_class else []
        return replace(
            answer,
            verdict=found.check.verdict,
            reason=in_words(reasons),
            reasons=tuple(reasons),
            log10_likelihood_ratio=found.check.log10_ratio,
            population=population,
            error_rates=found.check.rates,
        )


def _weighing(author: str, reuse: Reuse, work: OwnWork) -> Weighing:
    fit, text = work.fold.fit, reuse.text
    writers = [int(fit.validation.scatter.authors[work.text]), *work.reference]
    weight = SEQUENCE_WEIGHT if work.in_class else fit.calibration.sequence_weight
    found = work.fold.contributions(text.tokens, text.chunks, fit.validation.samples[work.text], writers, weight)
    return Weighing(author, fit.calibration, work.check, found, len(work.reference) * work.in_class)


def _words(pool: Pool) -> int:
    return sum(document.words for document in pool)


def _obstacle(fit: LearnedFit | None, author: int, name: str, known: int | None, reuse: Reuse) -> VerdictReason | None:
    """`known` counts the words of the author's other texts that are theirs alone. It is None for an only text."""
    text, evidence = reuse.text, reuse.evidence
    if known is None:
        return because(ReasonCode.ONLY_TEXT, author=name)
    if text.mostly_shared and evidence.repeated_share > evidence.shared_share:
        return because(ReasonCode.MOSTLY_REUSED, author=name)
    if text.mostly_shared:
        return because(ReasonCode.MOSTLY_SHARED, share=evidence.shared_share)
    if fit is None:
        return reference_obstacles(0, 0)[0]
    calibration = fit.calibration
    obstacles = author_obstacles(calibration, name, known, calibration.pool.neighbourhoods[author].isolation)
    return next(iter(obstacles or reference_obstacles(calibration.authors, calibration.sample_size)), None)
