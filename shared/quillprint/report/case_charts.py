"""The geometry of a case's pictures. Templates draw them, since a class has too many to wait for Matplotlib."""

from dataclasses import dataclass

import numpy as np

from quillprint.answers.values import Standing

_LEFT, _RIGHT, _TOP, _BASE = 10, 650, 52, 180
_LABEL_ROOM = 55


@dataclass(frozen=True)
class StandingPicture:
    """Places in `standing.svg`."""

    genuine: str
    others: str
    text: float
    label: float
    threshold: float

    @classmethod
    def of(cls, standing: Standing) -> "StandingPicture":
        ends, highest = (standing.scores[0], standing.scores[-1]), max(*standing.genuine, *standing.others)

        def across(score: float) -> float:
            return round(float(np.interp(score, ends, (_LEFT, _RIGHT))), 1)

        def outline(densities: tuple[float, ...]) -> str:
            heights = (_BASE - (_BASE - _TOP) * density / highest for density in densities)
            points = (f"{across(score)},{height:.1f}" for score, height in zip(standing.scores, heights, strict=True))
            return f"{_LEFT},{_BASE} {' '.join(points)} {_RIGHT},{_BASE}"

        text = across(standing.score)
        label = min(max(text, _LEFT + _LABEL_ROOM), _RIGHT - _LABEL_ROOM)
        return cls(outline(standing.genuine), outline(standing.others), text, label, across(standing.threshold))
