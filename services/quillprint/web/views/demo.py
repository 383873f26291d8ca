"""The demo: a corpus of State of the Union addresses, and held-back ones to ask about."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quillprint.answers.values import FLAG_RATE
from quillprint.corpus.values import Corpus
from quillprint.corpus_files.files import File
from quillprint.corpus_files.labels import Labelled
from quillprint.corpus_files.state_of_the_union import Address, demo_addresses
from quillprint.errors import require
from quillprint.web.gate import require_writer
from quillprint.web.site import site
from quillprint.web.uploads import Refusals
from quillprint.web.views import screening, sheets
from quillprint.web.views.adding import store
from quillprint.web.views.asking import Asking
from quillprint.web.views.work import begin

pages = Blueprint("demo", __name__)
NAME = "State of the Union (demo)"
_FIRST_YEAR = "1897"
"""The sample class is the presidents since then."""
_SAMPLE = "Sample class"
_SWAPPED = ("Calvin Coolidge", "Ronald Reagan")


@dataclass(frozen=True)
class Samples:
    captions: dict[str, str]
    """Of the held-back addresses, by president."""
    swapped: tuple[str, str] = _SWAPPED
    since: str = _FIRST_YEAR


@cache
def _held_back() -> dict[str, Address]:
    return {president: address for president, (_, address) in demo_addresses().items()}


def is_demo(corpus: Corpus) -> bool:
    return corpus.name == NAME


def samples() -> Samples:
    return Samples({name: f"{address.title[:4]}, by {name}" for name, address in _held_back().items()})


@pages.post("/demo")
def load() -> ResponseReturnValue:
    require_writer()
    labelled = [
        Labelled(File(address.path, ()), president, address.title)
        for president, (known, _) in demo_addresses().items()
        for address in known
    ]
    work = partial(store, site().client.using(NAME), labelled, Refusals())
    return begin("Loading the demo", work, view="demo.loaded", back=url_for("browsing.corpora", corpus=NAME))


@pages.get("/demo/<job_id>")
def loaded(job_id: str) -> ResponseReturnValue:
    return redirect(url_for("browsing.corpus", corpus=NAME))


@pages.post("/demo/screen")
def screen() -> ResponseReturnValue:
    partner = dict(zip(_SWAPPED, reversed(_SWAPPED), strict=True))
    labelled = [
        Labelled(_file(address), partner.get(president, president), address.title)
        for president, address in _held_back().items()
        if address.title >= _FIRST_YEAR
    ]
    rule = "the presidents, with two swapped"
    work = partial(screening.screen, site().client.using(NAME), labelled, rule, Refusals(), FLAG_RATE, _SAMPLE)
    back = url_for("screening.form", corpus=NAME, assignment=_SAMPLE)
    return begin("Screening the sample class", work, view=screening.VIEW, back=back)


@pages.post("/demo/ask")
def ask() -> ResponseReturnValue:
    require((president := request.form.get("address", "")) in _held_back(), "Choose one of the addresses.")
    file = _file(_held_back()[president])
    work = Asking(site().client.using(NAME), [file], Refusals()).attribute
    return begin(f"Who wrote {file.name}?", work, view=sheets.VIEW, back=url_for("browsing.corpus", corpus=NAME))


def _file(address: Address) -> File:
    """Under a name that does not give its author away."""
    return File(Path(f"Address of {address.title[:4]}.txt"), (), address.path.read_bytes)
