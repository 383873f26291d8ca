"""A whole evaluation: the main run and its sweeps, with every fit that several of them need made only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quillprint.client import Client
from quillprint.corpus.settings import Profile
from quillprint.errors import QuillprintError, Reason, Remedy, require
from quillprint.evaluation.copies import works_of
from quillprint.evaluation.design import Design
from quillprint.evaluation.measures import Measures, measure
from quillprint.evaluation.running import Ask, Fit, Outcomes, Runner, Skip
from quillprint.evaluation.splits import Pool, Split, among_fewer, author_folds, document_folds
from quillprint.evaluation.sweeps import Factor, Value
from quillprint.evaluation.texts import Text
from quillprint.evaluation.trials import Trial
from quillprint.runtime.progress import Progress, tracked


@dataclass(frozen=True, kw_only=True)
class Run:
    """The main run, or one value of a sweep."""

    sweep: Factor | None
    value: Value | None
    profile: Profile
    words: int
    authors: int
    authors_too_short: tuple[str, ...]
    """Stored authors without a document that this profile can use. They were no candidates."""
    skipped: Mapping[Skip, tuple[str, ...]]
    """The texts that were not scored, or that had a passage which was not."""
    measures: Measures


@dataclass(frozen=True, kw_only=True)
class Makeup:
    """What was evaluated, and what could not be."""

    documents: int
    files: int
    folds: int
    outsider_folds: int
    single_document_authors: tuple[str, ...]
    outsider_authors: tuple[str, ...]
    """Of the given files."""
    copies: tuple[tuple[str, ...], ...]
    """Each group of texts that were kept together and count as one."""
    copied_files: tuple[str, ...]
    """Left out, as each is a copy of a stored text or holds one."""


@dataclass(frozen=True)
class _Plan:
    sweep: Factor | None
    value: Value | None
    splits: Sequence[Split]
    fitted: Profile
    asked: Profile
    words: int

    def questions(self) -> Iterator[tuple[Fit, Ask]]:
        for split in self.splits:
            fit = Fit(split.known, self.fitted)
            for insider, texts in ((True, split.insiders), (False, split.outsiders)):
                yield from ((fit, Ask(text, insider, self.words, self.asked)) for text in texts)


class Study:
    """Cross-validates the stored texts or, if files are given, questions those. Authors must be spelled alike in both.

    Making one checks the design and finds the copies. Nothing is fitted until it is run.
    """

    def __init__(self, stored: Sequence[Text], given: Sequence[Text], design: Design, progress: Progress) -> None:
        self._texts, self._design = [*stored, *given], design
        names, self._authors = [text.author for text in self._texts], len({text.author for text in stored})
        contents = tracked((text.content() for text in self._texts), "Finding copies", len(names), progress)
        authors, is_given = np.unique(names, return_inverse=True)[1], np.arange(len(names)) >= len(stored)
        self._pool = pool = Pool(authors, works_of(contents, names), is_given)
        self._check_size()
        self._folds = document_folds(pool, design.folds, design.seed)
        self._outsider_folds = [] if design.closed_set else author_folds(pool, design.folds, design.seed)
        main = _Plan(None, None, self._folds + self._outsider_folds, design.profile, design.profile, design.words)
        self._plans = [main, *self._swept(main)]
        self._asks: defaultdict[Fit, dict[Ask, None]] = defaultdict(dict)
        for plan in self._plans:
            for fit, ask in plan.questions():
                self._asks[fit][ask] = None

    @property
    def fits(self) -> int:
        return len(self._asks)

    def makeup(self) -> Makeup:
        pool, texts = self._pool, np.array(self._texts)
        together = (texts[pool.works == work] for work in np.flatnonzero(np.bincount(pool.works) > 1))
        copied = pool.given & ~pool.questionable()
        return Makeup(
            documents=int((~pool.given).sum()),
            files=int(pool.given.sum()),
            folds=0 if pool.given.any() else len(self._folds),
            outsider_folds=len(self._outsider_folds),
            single_document_authors=() if pool.given.any() else _authors(texts[pool.lone()]),
            outsider_authors=_authors(texts[~pool.of_stored_authors() & ~copied]),
            copies=tuple(tuple(text.name for text in group) for group in together),
            copied_files=tuple(text.title for text in texts[copied]),
        )

    def run(self, client: Client, progress: Progress) -> list[Run]:
        """The main run comes first. The client must be for a corpus that does not exist, on a scratch store."""
        design = self._design
        runner = Runner(
            client=client,
            texts=self._texts,
            works=self._pool.works,
            language=design.language,
            passages=design.passages,
            seed=design.seed,
            closed_set=design.closed_set,
            outsider_rate=design.outsider_rate,
        )
        answered = {
            fit: runner.run(fit, list(asks), _prefixed(progress, f"Fit {number} of {self.fits}"))
            for number, (fit, asks) in enumerate(self._asks.items(), 1)
        }
        return [self._measured(plan, answered) for plan in self._plans]

    def _check_size(self) -> None:
        questioned = [self._texts[index].words for index in np.flatnonzero(self._pool.questionable())]
        if not questioned:
            raise QuillprintError(
                Reason.TOO_FEW_AUTHORS,
                "Every file is a copy of a stored text, which cannot vouch for itself. To evaluate the stored texts, "
                "give no PATH."
                if self._pool.given.any()
                else "No author has two different documents, so none can be held out and looked for. Add a second "
                "document by some of the authors, or give labelled files to question.",
            )
        self._longest, needed = max(questioned), max(self._design.words, self._design.profile.fewest_words)
        if self._longest < needed:
            raise QuillprintError(
                Reason.TEXT_TOO_SHORT,
                f"The longest text to question has {self._longest:,} words, and {needed:,} are needed. Use shorter "
                "passages or chunks, or longer texts.",
                Remedy.SHORTER_CHUNKS,
            )

    def _swept(self, main: _Plan) -> Iterator[_Plan]:
        design = self._design
        for sweep in design.sweeps:
            for value in sweep.values(design.profile, authors=self._authors, longest=self._longest):
                profile = design.profile.overridden(sweep.overrides(value))
                plan = replace(main, sweep=sweep.factor, value=value, asked=profile)
                if sweep.factor is Factor.CHUNK_WORDS:
                    plan = replace(plan, fitted=profile)
                elif sweep.factor is Factor.WORDS:
                    plan = replace(plan, words=int(value))
                elif sweep.factor is Factor.AUTHORS and value != self._authors:
                    plan = replace(plan, splits=self._among(int(value)))
                yield plan

    def _among(self, count: int) -> list[Split]:
        require(2 <= count <= self._authors, f"A sweep can take 2 to {self._authors:,} authors here, not {count:,}.")
        return among_fewer(self._pool, self._folds, count, self._design.seed, outsiders=not self._design.closed_set)

    def _measured(self, plan: _Plan, answered: Mapping[Fit, Mapping[Ask, Outcomes]]) -> Run:
        trials: list[Trial] = []
        skipped: defaultdict[Skip, set[int]] = defaultdict(set)
        for fit, ask in plan.questions():
            for outcome in answered[fit][ask]:
                if isinstance(outcome, Skip):
                    skipped[outcome].add(ask.text)
                else:
                    trials.append(outcome)
        stored = [text for text, given in zip(self._texts, self._pool.given, strict=True) if not given]
        usable = {text.author for text in stored if text.words >= plan.fitted.fewest_words}
        return Run(
            sweep=plan.sweep,
            value=plan.value,
            profile=plan.asked,
            words=plan.words,
            authors=int(plan.value or 0) if plan.sweep is Factor.AUTHORS else self._authors,
            authors_too_short=_authors(text for text in stored if text.author not in usable),
            skipped={
                why: tuple(sorted(self._texts[source].name for source in texts)) for why, texts in skipped.items()
            },
            measures=measure(trials, self._design.seed),
        )


def _authors(texts: Iterable[Text]) -> tuple[str, ...]:
    return tuple(sorted({text.author for text in texts}))


def _prefixed(progress: Progress, prefix: str) -> Progress:
    return lambda stage, done, total: progress(f"{prefix}: {stage.lower()}", done, total)
