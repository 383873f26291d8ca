"""What a scraper is told, which has no token."""

import shutil
import ssl
from collections import Counter
from contextlib import contextmanager

import httpx

from quillprint.client import Client, Credentials
from quillprint.runtime.logs import listening
from quillprint.serving import Access, ServerOptions, serving
from tests import waiting
from tests.texts import held_back, known, passage

TOKEN = "t" * 20


@contextmanager
def with_metrics(folder, **tls):
    """Yields a client, and the address of the metrics."""
    events, anywhere = {}, "127.0.0.1:0"
    options = ServerOptions(listen=anywhere, metrics_listen=anywhere, access=Access(token=TOKEN, **tls), workers=1)
    with (
        listening(events.__setitem__),
        serving(folder, options) as address,
        Client(address, "year-nine", credentials=Credentials(token=TOKEN)) as client,
    ):
        yield client, f"http{'s' if tls else ''}://{events['listening']['metrics']}/metrics"


def scraped(url, until=lambda found: True, **options):
    """The figure of each series."""

    def wanted():
        lines = httpx.get(url, trust_env=False, timeout=60, **options).raise_for_status().text.splitlines()
        found = {line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines if line[0] != "#"}
        return until(found) and found

    return waiting.until(wanted)


def test_verdicts_and_arrears_are_counted_and_nobody_is_named(tmp_path):
    def owed(stale, erasures):
        expected = {"quillprint_corpora": 1, "quillprint_stale_corpora": stale, "quillprint_pending_erasures": erasures}
        return scraped(url, until=lambda found: expected.items() <= found.items())

    with with_metrics(tmp_path) as (client, url):
        client.create_corpus()
        documents = known("Jefferson", "Coolidge", "Reagan", count=4)
        list(client.add_many((header, passage(text, 1500)) for header, text in documents))
        owed(stale=1, erasures=0)
        client.publish()
        before = owed(stale=0, erasures=0)

        text = passage(held_back("Coolidge"), 1000)
        screened = client.screen([("Coolidge", "a.txt", text), ("Reagan", "b.txt", "Too short.")]).results
        given = [("attribute", client.attribute(text, closed_set=closed)) for closed in (True, True, False)]
        given += [("verify", client.verify(text, author="Reagan"))]
        given += [("screen", one.verification) for one in screened if one.verification]
        expected = Counter(
            f'quillprint_verdicts_total{{question="{question}",verdict="{answer.verdict}"}}'
            for question, answer in given
        )
        client.remove(author="Reagan")
        after = owed(stale=1, erasures=1)
        risen = {name: after[name] - before[name] for name in after if name.startswith("quillprint_verdicts_total")}
        assert +Counter(risen) == expected
        assert after["quillprint_longest_pending_erasure_seconds"] > 0
        assert not any(name in str(after) for name in ("year-nine", "Reagan", "Coolidge", "address", "a.txt"))
        client.publish()
        owed(stale=0, erasures=0)


def test_a_scraper_needs_no_client_certificate_and_sees_a_renewed_one(tmp_path, certificates):
    tls = {"certificate": tmp_path / "own.pem", "key": tmp_path / "own.key"}

    def install(prefix):
        for path in tls.values():
            shutil.copy(certificates / f"{prefix}{path.name}", path)
        return ssl.create_default_context(cafile=certificates / f"{prefix}ca.pem")

    trusting = install("")
    with with_metrics(tmp_path / "data", **tls, client_ca=certificates / "ca.pem") as (_, url):
        assert "quillprint_ready" in scraped(url, verify=trusting)
        assert "quillprint_ready" in scraped(url, verify=install("other-"))
