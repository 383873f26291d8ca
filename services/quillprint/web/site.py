"""What the pages share, and the corpus and rates that a request names."""

from dataclasses import dataclass, replace
from typing import cast

from flask import current_app, g, request, session

from quillprint.client import Client
from quillprint.corpus.values import Corpus, CorpusState
from quillprint.errors import require
from quillprint.report.ordering import reading_order
from quillprint.web.drafts import Drafts
from quillprint.web.jobs import Jobs


@dataclass(frozen=True)
class Site:
    client: Client
    jobs: Jobs
    drafts: Drafts
    workers: int


def site() -> Site:
    """Its client acts for the caller who is signed in, also in a job that outlasts the request."""
    shared = cast(Site, current_app.extensions["quillprint"])
    return replace(shared, client=shared.client.acting_for(g.caller, g.token))


def named_client() -> Client:
    """Returns a client for the corpus that the request names. A name may hold slashes, so it is never part of a
    path."""
    name = request.values.get("corpus", "").strip()
    require(name, "Name the corpus.")
    return site().client.using(name)


def corpora_in_order() -> list[Corpus]:
    return sorted(site().client.corpora(), key=lambda corpus: reading_order(corpus.name))


def choose_corpus() -> tuple[Corpus | None, list[Corpus]]:
    """Among those that can answer: the one named, else the last one used, else the first. And all the corpora."""
    corpora = corpora_in_order()
    ready = {corpus.name: corpus for corpus in corpora if corpus.state is CorpusState.READY}
    if named := request.args.get("corpus"):
        corpus = site().client.using(named).info()
        session["corpus"] = corpus.name
        return ready.get(corpus.name), corpora
    wanted = (session.get("corpus"), site().client.corpus, *ready)
    return next((ready[name] for name in wanted if name in ready), None), corpora


def rate_in(name: str, usual: float) -> float:
    """Returns the rate that the form gives under this name, or else the usual one. The service checks its range."""
    rate = request.form.get(name, type=float)
    require(rate is not None or name not in request.form, "Choose one of the rates that are offered.")
    return usual if rate is None else rate
