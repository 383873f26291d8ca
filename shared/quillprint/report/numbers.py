"""Numbers as a reader sees them."""


def percent(probability: float) -> str:
    """Never 100% or 0%: no answer is that sure."""
    return ">99.9%" if probability > 0.999 else "<0.1%" if probability < 0.001 else f"{probability:.1%}"


def expected(count: float) -> str:
    """An expected number of events. A small one is not rounded to none."""
    return f"{count:.1f}" if count >= 0.1 else f"{count:.1g}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
