"""One writer at a time on a Qdrant server."""

import threading
from contextlib import ExitStack, closing

import pytest

from quillprint.corpus.settings import DEFAULT_PROFILE
from quillprint.errors import Reason
from quillprint.store.catalog import Catalog
from quillprint.store.lease import Lease
from quillprint.store.location import QdrantServer
from quillprint.store.remote import RemoteQdrant
from quillprint.store.writer import Writer
from tests.waiting import until


class Frozen(Lease):
    """Its process stops, as if suspended, once it has the lease."""

    def _keep(self):
        self._take()


@pytest.fixture
def process(stand_in_server):
    with ExitStack() as stack:

        def process(seconds, kind=Lease, **options):
            remote = stack.enter_context(closing(RemoteQdrant(QdrantServer(stand_in_server.url))))
            lease = stack.enter_context(closing(kind(remote, seconds, **options)))
            return lease, Writer(Catalog(remote.fenced(lease.check)), retention=0, lease=lease)

        yield process


def add(transaction, title):
    transaction.add(b"", id=title, author="a", title=title, digest=title, words=1, metadata={})
    transaction.send()


def test_of_several_that_start_together_one_holds_it_and_the_next_follows(process):
    waiting = threading.Semaphore(0)
    leases = [process(600, on_wait=waiting.release)[0] for _ in range(5)]
    for lease in leases:
        lease.seek()
    assert all(waiting.acquire(timeout=120) for _ in range(4))
    (first,) = until(lambda: [one for one in leases if one.held])
    first.close()
    (second,) = until(lambda: [one for one in leases if one.held])
    assert second is not first


def test_a_second_writer_is_told_why(process, fails):
    process(600)[0].hold()
    with fails(Reason.STORE_UNAVAILABLE, "Another Quillprint process is writing"):
        process(0.1, patience=1)[1].create("c", DEFAULT_PROFILE, "en")


def test_a_writer_that_was_overtaken_can_neither_write_nor_commit(process, fails):
    lost = threading.Event()
    old, new = process(0.3, Frozen, patience=60, on_loss=lost.set)[1], process(60)[1]
    old.create("c", DEFAULT_PROFILE, "en")
    with fails(Reason.STORE_UNAVAILABLE, "lost the lease"), old.transaction("c") as stale:
        add(stale, "stale")
        with new.transaction("c") as transaction:
            add(transaction, "fresh")
        with fails(Reason.STORE_UNAVAILABLE, "lost the lease"):
            add(stale, "staler")
    assert lost.is_set()
    assert [one.title for one in Catalog(new.catalog.qdrant).snapshot("c").documents] == ["fresh"]


def test_a_writer_that_only_fell_behind_goes_on(process):
    writer = process(0.001, Frozen, patience=60)[1]
    writer.create("c", DEFAULT_PROFILE, "en")
    with writer.transaction("c") as transaction:
        add(transaction, "kept")
    assert len(writer.catalog.snapshot("c").documents) == 1
