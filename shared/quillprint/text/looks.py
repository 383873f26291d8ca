"""How a piece of text is set, and whether a reader would then see it as part of the text."""

from collections.abc import Callable, Hashable, Mapping
from functools import cache
from typing import TypedDict, TypeVar

from quillprint.text.ledger import Concealed, Part
from quillprint.text.left_out import TextPart

Colour = tuple[int, int, int]
"""Red, green and blue, from 0 to 255."""
Key = TypeVar("Key", bound=Hashable)
WHITE: Colour = (255, 255, 255)
SMALLEST_TYPE = 3
"""Points. Small print has six."""
SAME_SHADE = 20
"""Two colours whose channels differ by no more than this look the same."""
_DEEPEST_STYLE = 50


class Look(TypedDict, total=False):
    """The properties that are set. `outer | inner` gives those of text that inherits from its surroundings."""

    hidden: bool
    struck: bool
    size: float
    """This is the size of the type, in points."""
    colour: Colour | None
    """None where the program picks one that can be read."""
    backdrop: Colour | None
    """The colour behind the text. It is white unless it is set, and None where it is not known, as over a picture."""


def part_of(look: Look) -> Part | None:
    """What text with this look is left out as, or None if it is kept."""
    if look.get("hidden") or look.get("size", SMALLEST_TYPE) < SMALLEST_TYPE:
        return Concealed.HIDDEN
    if (colour := look.get("colour")) and is_pale(colour) and is_same_shade(colour, look.get("backdrop", WHITE)):
        return Concealed.WHITE
    return TextPart.STRUCK_THROUGH if look.get("struck") else None


def is_pale(colour: Colour) -> bool:
    return sum(colour) > 3 * 160


def is_same_shade(colour: Colour, other: Colour | None) -> bool:
    return other is not None and all(abs(one - two) <= SAME_SHADE for one, two in zip(colour, other, strict=True))


def colour_of(code: str) -> Colour | None:
    """Parses a colour such as "FF8000" or "#ff8000". Any other value, such as "auto", gives None."""
    try:
        red, green, blue = bytes.fromhex(code.removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue


def with_inheritance(styles: Mapping[Key, tuple[Look, Key]]) -> Callable[[Key], Look]:
    """Takes each style's own look and its parent. The function that it returns gives a style's whole look."""

    @cache
    def look_of(key: Key) -> Look:
        look = Look()
        for _ in range(_DEEPEST_STYLE):  # styles may be based on each other in a ring
            if key not in styles:
                break
            own, key = styles[key]
            look = own | look
        return look

    return look_of
