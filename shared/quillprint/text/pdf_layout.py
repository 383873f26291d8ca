"""What a PDF's layout shows not to be running text: line and page numbers, running heads, notes and quotations."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise, takewhile

from quillprint.text.ledger import Ledger
from quillprint.text.left_out import TextPart
from quillprint.text.pdf_lines import Line, joined

Page = list[Line]
_EDGE_LINES = 3
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|p\.|seite|หน้า) ?)?(?:\d{1,4}|(?-i:[ivx]{1,6}))(?: ?(?:of|/) ?\d+)?\W*", re.I)
_NOTE_LABEL = re.compile(r"\d{1,3}(?!\d)|[*†‡¹²³⁴-⁹]")
_LIST_MARKER = re.compile(r"(?:[-–•◦▪●○*·o\ue000-\uf8ff]|[\[(]?(?:\d{1,3}|[a-z]|[ivx]+)[.)\]]) ")
_CLOSED = re.compile(r"[.!?:…。][\"'”’)\]]*$|\d\)$")
_CITED = re.compile(r"\([^()]*\d[^()]*\)\.?$|\[\d+\]\.?$")
_UPRIGHT = re.compile("[\u2e80-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff00-\uffef]")
_SMALLER = 0.93


def running_lines(pages: list[Page], ledger: Ledger) -> list[str]:
    """Takes each page's pieces."""
    pages = [joined(page) for page in _without_line_numbers(pages, ledger)]
    pages = _without_furniture([_in_columns(page) for page in pages], ledger)
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
    # Notes may outweigh the text above them, so the text's size is the largest that is common.
    size = max((size for size, count in sizes.items() if 3 * count >= max(sizes.values())), default=0)
    lines = [line for page in _without_notes(pages, size, ledger) for line in _from_margin(page)]
    quoted = set(_quoted(lines, size))
    if 2 * len(quoted) > len(lines):  # such as the answers below a form's questions
        quoted.clear()
    return [line.text for line in _without(lines, quoted, TextPart.QUOTATIONS, ledger)]


def _in_columns(page: Page) -> Page:
    """Vertical Chinese or Japanese may come as one upright character to a line. Each column then becomes a line, with
    its lengths measured down the page, and across it from the right."""
    if 2 * sum(bool(_UPRIGHT.fullmatch(line.text)) for line in page) <= len(page):
        return page
    columns: Page = []
    for line in page:
        turned = line._replace(left=-line.baseline, right=line.size - line.baseline, baseline=line.left)
        last = columns[-1] if columns else None
        if last and abs(turned.baseline - last.baseline) < 0.8 * last.size and turned.left > last.left:
            columns[-1] = last._replace(text=last.text + line.text, right=turned.right)
        else:
            columns.append(turned)
    return columns


def _without(page: Page, places: set[int], part: TextPart, ledger: Ledger) -> Page:
    ledger.omit(part, " ".join(page[at].text for at in places))
    return [line for at, line in enumerate(page) if at not in places]


def _without_line_numbers(pages: list[Page], ledger: Ledger) -> list[Page]:
    """They stand in a margin, and rise by even steps."""
    found = [list(_in_margin(page)) for page in pages]
    numbers = [int(page[at].text) for page, places in zip(pages, found, strict=True) for at in places]
    steps = Counter(second - first for first, second in pairwise(numbers))
    if not any(steps[step] >= max(2, len(numbers) / 2) for step in (1, 2, 3, 4, 5, 10)):
        return pages
    return [
        _without(page, set(places), TextPart.PAGE_FURNITURE, ledger) for page, places in zip(pages, found, strict=True)
    ]


def _in_margin(page: Page) -> Iterator[int]:
    words = [line for line in page if not line.text.isdecimal()]
    if 0 < len(words) < len(page):
        left = sorted(line.left for line in words)[len(words) // 10]
        right = sorted(line.right for line in words)[-1 - len(words) // 10]
        for at, line in enumerate(page):
            if line.text.isdecimal() and len(line.text) <= 5 and (line.right < left or line.left > right):
                yield at


def _without_furniture(pages: list[Page], ledger: Ledger) -> list[Page]:
    """Lines at a page's edge go if they are a number, or recur at that height on other pages but for their numbers."""

    def pattern(line: Line) -> str:
        return re.sub(r"\d+", "", line.text).strip()

    orders = [sorted(range(len(page)), key=[-line.baseline for line in page].__getitem__) for page in pages]
    edges = [{*order[:_EDGE_LINES], *order[-_EDGE_LINES:]} for order in orders]
    heights: dict[str, list[float]] = {}
    for page, places in zip(pages, edges, strict=True):
        for key, height in {pattern(page[at]): page[at].baseline for at in places}.items():
            heights.setdefault(key, []).append(height)
    inside = Counter(
        line.text for page, places in zip(pages, edges, strict=True) for at, line in enumerate(page) if at not in places
    )
    often = 2 if len(pages) <= 6 else 3

    def is_furniture(line: Line) -> bool:
        if not line.text.endswith(".") and _PAGE_NUMBER.fullmatch(line.text):
            return True
        level = (height for height in heights.get(pattern(line), ()) if abs(height - line.baseline) < 4)
        return len(list(islice(level, needed := max(often, inside[line.text] + 1)))) == needed

    def outermost(page: Page, order: list[int]) -> Iterator[int]:
        return takewhile(lambda at: is_furniture(page[at]), order[:_EDGE_LINES])

    return [
        _without(page, {*outermost(page, order), *outermost(page, order[::-1])}, TextPart.PAGE_FURNITURE, ledger)
        for page, order in zip(pages, orders, strict=True)
    ]


def _without_notes(pages: list[Page], size: float, ledger: Ledger) -> Iterator[Page]:
    """Notes are in smaller type below all of the text, from a line that starts with a note's number."""
    unfinished = False
    for page in pages:
        body = [line for line in page if line.size >= _SMALLER * size]
        low = [at for at, line in enumerate(page) if line.size < _SMALLER * size and _is_below(line, body)]
        labelled = [at for at in low if _NOTE_LABEL.match(page[at].text)]
        notes = low if unfinished else low[low.index(labelled[0]) :] if labelled else []
        if not (unfinished or any(line.noted for line in body) or _stands_apart(page, notes, body)):
            notes = []
        unfinished = bool(notes) and not _CLOSED.search(page[notes[-1]].text) and page[notes[-1]].text[-1].islower()
        yield _without(page, set(notes), TextPart.NOTES, ledger)


def _is_below(line: Line, body: Page) -> bool:
    column = [other.baseline for other in body if other.left < line.right and line.left < other.right]
    return bool(body) and line.baseline < min(column or [other.baseline for other in body])


def _stands_apart(page: Page, notes: list[int], body: Page) -> bool:
    """Without a mark in the text, only a gap tells notes from a paragraph in smaller type."""
    top = page[notes[0]] if notes else None
    return top is not None and all(abs(line.baseline - top.baseline) > 2.5 * line.size for line in body)


def _from_margin(page: Page) -> Page:
    """Measured from the page's own margin, which in a book differs between left and right pages."""
    lefts = Counter(round(line.left) for line in page)
    margin = min((left for left, count in lefts.items() if count > 1), default=0)
    outer = min(lefts, default=0)
    margin = outer if margin - outer > 12 or not margin else margin
    return [line._replace(left=line.left - margin, right=line.right - margin) for line in page]


def _quoted(lines: Page, size: float) -> Iterator[int]:
    """A quotation is indented as a whole, and is introduced, cited, narrower or smaller."""
    width = sorted(line.right for line in lines)[len(lines) * 9 // 10] if lines else 0
    quoted_until = -1
    for indented, group in groupby(range(len(lines)), lambda at: 1.2 * size < lines[at].left < 8 * size):
        for block in _paragraphs(lines, list(group), size) if indented else ():
            before, first, last = lines[block[0] - 1], lines[block[0]], lines[block[-1]]
            wrapped = any(not _CLOSED.search(lines[at].text) for at in block[:-1])  # unlike lines of dialogue
            if not wrapped or not block[0] or any(_LIST_MARKER.match(line.text) for line in (before, first)):
                continue
            spaced = before.baseline - first.baseline > 1.2 * (first.baseline - lines[block[1]].baseline) > 0
            led_in = before.text.endswith(":")
            if not (led_in or spaced or before.right < width - 5 * size):
                continue  # the lines below a hanging first line
            narrower = width - max(lines[at].right for at in block) > 0.7 * first.left and len(block) > 2
            set_off = narrower or first.size < _SMALLER * size or last.noted or _CITED.search(last.text)
            after_prose = len(before.text.split()) > 3 or _CLOSED.search(before.text)  # and not after "Abstract"
            if led_in or (after_prose and set_off) or quoted_until == block[0] - 1:
                yield from block
                quoted_until = block[-1]


def _paragraphs(lines: Page, run: list[int], size: float) -> Iterator[list[int]]:
    """The paragraphs that lie wholly within a run of indented lines, with an even left edge."""
    right = max(lines[at].right for at in run)
    # The run's last line may be the indented first line of the prose that follows.
    prose_follows = not _CLOSED.search(lines[run[-1]].text) or lines[run[-1]].right > right - 8 * size
    block: list[int] = []
    for at in run:
        line, following = lines[at], lines[at + 1] if at + 1 < len(lines) else None
        block.append(at)
        goes_on = at == run[-1] - 1 and prose_follows
        ends = line.right < right - 4 * size or goes_on or at == run[-1] or line.text.endswith(":")
        ends = ends or line.noted or bool(_CITED.search(line.text))
        shifts = following is not None and len(block) > 1 and abs(following.left - line.left) > 2
        if (_CLOSED.search(line.text) and (ends or shifts)) or (shifts and line.right < right - 4 * size):
            if (
                all(abs(lines[place].left - line.left) < 2 for place in block[1:])
                and lines[block[0]].left > line.left - 2
            ):
                yield block
            block = []
