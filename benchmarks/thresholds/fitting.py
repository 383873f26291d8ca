"""From the records of many corpora to the general weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from benchmarks.thresholds.records import Claims, Record
from quillprint.answers.values import OUTSIDER_RATE
from quillprint.arrays import Bools, Floats, Ints, Rows, evenly
from quillprint.attribution.author_match import Matches
from quillprint.attribution.calibration import Calibration
from quillprint.attribution.general import FEW_AUTHORS, General, Terms, fewness, length_terms
from quillprint.attribution.likelihood import LEVELS, misleading_at, prior_levels
from quillprint.attribution.trials import Trials

_WRONG_KIND_RATE = 0.02
"""The share of true authors that may be taken for another kind."""
_REMOTE_RATE = 0.15
"""The same in a comparison. It is higher, since nothing else there shows that the reference is of the right kind."""
_PLANTED_MISSED = 0.2
_FEW = 8
_AIM = 0.8
"""The worst kind is held to this part of the accepted rate of naming strangers, since a new kind may be worse."""
_MOST_ROWS = 60
"""Of one corpus, for one reference."""
_ALONE, _CLASS, _COMPARED, _FOREIGN = range(4)
_SAY = np.array([1, 0.6, 0.2, 0.08])
"""That of each of those four in the fit."""
_PENALTY = 2e-4


@dataclass(frozen=True)
class Table(Rows):
    terms: Terms
    scores: Floats
    genuine: Bools
    whole: Bools
    question: Ints
    kinds: Ints
    sizes: Ints

    def weights(self) -> Floats:
        """Each kind has the same say on each side, and so has each size within it. A whole text outweighs a passage."""
        weights = np.where(self.whole, 4.0, 1.0)
        for keys in (self.question, self.genuine, self.kinds, self.sizes), (self.question, self.genuine, self.kinds):
            cells = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1]
            weights /= np.bincount(cells, weights)[cells]
        weights *= _SAY[self.question]
        return np.asarray(weights / weights.sum())


def derive(records: Sequence[Record]) -> General:
    genuine = Matches.joined([record.alone.matches[record.alone.genuine] for record in records])
    general = General(
        offset=(),
        spread=(),
        level=(),
        sharpness=(),
        short_tail=0,
        feature_distance=tuple(np.linalg.lstsq(length_terms(genuine.words), genuine.feature_distance)[0].tolist()),
        isolation=_isolation(records),
        remoteness=_remoteness(records),
    )
    kinds = sorted({record.kind for record in records})
    parts = [part for record in records for part in _tables(record, general, kinds.index(record.kind))]
    offset, spread, level = _regression(Table.joined(parts))
    general = replace(general, offset=offset, spread=spread, level=level, sharpness=_sharpness(records, general))
    return replace(general, short_tail=min(_short_tail(records, general, kind) for kind in kinds))


def _with_inputs(record: Record, general: General) -> Calibration:
    calibration = replace(record.calibration, general=general)
    return calibration.with_inputs(record.validation) if record.validation else calibration


def _sharpness(records: Sequence[Record], general: General) -> tuple[float, ...]:
    """The weights under which the first candidate's probability best predicts whether they are right."""
    tried = [record.asked[record.asked.insider] for record in records]
    pairs = zip(records, (own.best_match for own in tried), strict=True)
    terms = np.vstack([Terms.of(best, _with_inputs(record, general).usual(best.words)).level for record, best in pairs])
    trials, cells = Trials.joined(tried), np.repeat([record.kind for record in records], list(map(len, tried)))
    kinds = np.unique(cells, return_inverse=True)[1]
    weights = trials.best_match.authors**-0.5
    weights /= np.bincount(kinds, weights)[kinds] * len(set(kinds))

    def loss(values: Floats) -> float:
        against = logsumexp(-np.exp(terms @ values)[:, None] * trials.gaps[:, 1:], axis=1)
        return float(weights @ np.logaddexp(0, np.where(trials.right, against, -against)) + _PENALTY * values @ values)

    return tuple(minimize(loss, np.zeros(terms.shape[1]), tol=1e-4).x.tolist())


def _short_tail(records: Sequence[Record], general: General, kind: str) -> float:
    """The most that can be added while this kind's strangers are still named seldom enough among few authors."""
    room = []
    for record in (record for record in records if record.kind == kind and record.calibration.authors <= _FEW):
        strangers = record.asked[~record.asked.insider]
        leads = _with_inputs(record, general).odds(strangers.best_match, strangers.gaps).leads
        room.append((misleading_at(OUTSIDER_RATE) - leads) / fewness(strangers.best_match.authors))
    return float(np.quantile(np.concatenate(room), _AIM * OUTSIDER_RATE, method="lower"))


def _tables(record: Record, general: General, kind: int) -> list[Table]:
    """A text of quite another kind counts as genuine, though it is a stranger's. No corpus has an author's text so far
    from their own kind, so the fit is told to expect nothing of one."""
    calibration, tables = _with_inputs(record, general), []
    size = int(np.digitize(calibration.authors, [4, 9, 30]))
    foreign = [Claims(far, np.zeros(len(far), int), far.words > 0, far.words > 0) for far in record.foreign]
    for question, parts in enumerate([[record.alone], record.classes, record.compared, foreign]):
        joined = [Claims.joined(parts)] if parts else []
        for side in (claims[claims.genuine == genuine] for claims in joined for genuine in (True, False)):
            claims = side[evenly(len(side), _MOST_ROWS)]
            terms = Terms.of(claims.matches, calibration.usual(claims.matches.words))
            labels = (np.full(len(claims), label) for label in (question, kind, size))
            tables.append(Table(terms, claims.matches.score, claims.genuine, claims.whole, *labels))
    return tables


def _regression(table: Table) -> list[tuple[float, ...]]:
    """The first term of the offset is evidence in itself, so a logistic regression weighs it against the score. All
    other weights are those under which the scores of both sides are likeliest."""
    terms, weights, genuine, real = table.terms, table.weights(), table.genuine, table.question != _FOREIGN
    signs = np.column_stack([table.scores, terms.offset])[real]
    model = LogisticRegression(C=1e4, solver="newton-cholesky").fit(signs, genuine[real], weights[real])
    further = float(model.coef_[0, 1] / model.coef_[0, 0])
    scores, offsets, levels = table.scores + further * terms.offset[:, 0], terms.offset[:, 1:], terms.level[genuine]
    bounds = np.cumsum([offsets.shape[1], terms.spread.shape[1]])

    def loss(values: Floats) -> tuple[float, Floats]:
        offset, spread, level = np.split(values, bounds)
        log_spreads = terms.spread @ spread
        standard = (scores + offsets @ offset) * np.exp(-log_spreads)
        noise, prior = standard[genuine, None] - LEVELS, prior_levels(levels @ level)
        joint = prior - noise**2 / 2
        posterior, costs, by_score = softmax(joint, axis=1), standard**2 / 2, standard.copy()
        costs[genuine] = np.log(posterior.max(axis=1)) - joint.max(axis=1)
        by_score[genuine] = (posterior * noise).sum(axis=1)
        by_level = (posterior * (prior - prior_levels(levels @ level + 1e-4))).sum(axis=1) / 1e-4
        slopes = [
            (weights * by_score * np.exp(-log_spreads)) @ offsets,
            (weights * (1 - by_score * standard)) @ terms.spread,
            (weights[genuine] * by_level) @ levels,
        ]
        cost = float(weights @ (costs + log_spreads) + _PENALTY * values @ values)
        return cost, np.concatenate(slopes) + 2 * _PENALTY * values

    found = minimize(loss, np.zeros(bounds[-1] + levels.shape[1]), jac=True, tol=5e-4).x
    return [tuple(part.tolist()) for part in np.split(np.append(further, found), bounds + 1)]


def _isolation(records: Sequence[Record]) -> tuple[float, ...]:
    """Among very few, what true members seldom exceed. Among more, what one of another kind usually does."""
    pools = [record.calibration.pool for record in records if 2 < record.calibration.authors < FEW_AUTHORS]
    members = [around.isolation for pool in pools for around in pool.neighbourhoods]
    planted = [record.planted_isolation for record in records if record.calibration.authors >= FEW_AUTHORS]
    return float(np.quantile(members, 1 - _WRONG_KIND_RATE)), float(np.nanquantile(planted, _PLANTED_MISSED))


def _remoteness(records: Sequence[Record]) -> float:
    members = [record.calibration.pool.kinds.remoteness() for record in records if record.compared]
    return float(np.quantile(np.concatenate(members), 1 - _REMOTE_RATE))
