"""The parameters of C2LSH, from equations 2 to 7 of the 2018 paper."""

import math
from dataclasses import dataclass

RATIO = 1.5
"""c: points within the radius should collide, and those c times as far should not."""
WIDTH = 1.5 / (0.15 * math.sqrt(40))
"""The bucket width in radii, as in table 3."""
POINT_MISS_RATE = 0.05
POINT_FALSE_RATE = 0.3
SET_MISS_RATE = 0.05


@dataclass(frozen=True)
class LshParameters:
    radius: float
    width: float
    projections: int
    """K, in each compound hash."""
    tables: int
    """L"""
    threshold: int
    """T: points collide if they share a bucket in this many tables."""

    @classmethod
    def derived(cls, radius: float, *, miss_rate: float, false_rate: float = POINT_FALSE_RATE) -> "LshParameters":
        """For the point-level false negative rate sigma and false positive rate theta."""
        width = WIDTH * radius
        near, far = collision_probability(radius, width), collision_probability(RATIO * radius, width)
        projections = math.ceil(math.log(math.log(far) / math.log(near)) / math.log(near / far))
        near, far = near**projections, far**projections
        z = math.sqrt(math.log(2 / false_rate) / math.log(1 / miss_rate))
        # Equation 5 is garbled in print. This is the original, from the C2LSH paper.
        tables = math.ceil(math.log(1 / miss_rate) * (1 + z) ** 2 / (2 * (near - far) ** 2))
        return cls(radius, width, projections, tables, math.ceil(tables * (z * near + far) / (1 + z)))

    @classmethod
    def for_fragments(cls, radius: float, points: int) -> "LshParameters":
        """Meeting the set-level bound for fragments of this size, in the worst case: one point within the radius."""
        allowed = point_miss_rate(SET_MISS_RATE, POINT_FALSE_RATE, query=points, inside=1, outside=points - 1)
        return cls.derived(radius, miss_rate=min(POINT_MISS_RATE, allowed))

    @classmethod
    def table_3(cls, dimensions: int) -> "LshParameters":
        """Returns the parameters as the paper's Table 3 prints them. They do not follow from the equations."""
        return cls(0.15 * math.sqrt(dimensions), 1.5, 3, 200, 20)


def collision_probability(distance: float, width: float) -> float:
    """Equation 2, integrated."""
    t = width / distance
    return math.erf(t / math.sqrt(2)) - math.sqrt(2 / math.pi) / t * (1 - math.exp(-t * t / 2))


def point_miss_rate(bound: float, false_rate: float, *, query: int, inside: int, outside: int) -> float:
    """The largest sigma for which equation 6 stays within the bound, for a query of `query` points and a fragment with
    so many points inside and outside the radius. (Equation 7 has its inequality reversed.)"""
    log_rate = math.log(1 - (1 - bound) ** (1 / query)) - outside * math.log(1 - false_rate)
    return math.exp(min(log_rate / inside, 0))
