"""The wire, as a caller in another language sees it."""

import filecmp
import subprocess
from contextlib import closing
from pathlib import Path

import grpc
import pytest
from grpc_status import rpc_status

from quillprint.answers.reasons import ReasonCode
from quillprint.corpus.settings import Distance, Features, Overrides, Strategy
from quillprint.errors import Reason, Remedy
from quillprint.rpc.wire import overrides_from_wire, overrides_to_wire
from quillprint.transport.channels import Credentials
from quillprint.transport.own_servers import channel_to_services
from quillprint.v1 import common_pb2, ingest_pb2, reasons_pb2, search_pb2
from quillprint.v1.ingest_pb2_grpc import IngestServiceStub
from quillprint.v1.search_pb2_grpc import SearchServiceStub
from tests.systems import posix
from tests.texts import held_back

ROOT = Path(__file__).parents[2]


@pytest.fixture
def channel(address):
    with closing(channel_to_services(address, Credentials())) as channel:
        yield channel


def failure_of(call, request):
    with pytest.raises(grpc.RpcError) as caught:
        call(request)
    detail = common_pb2.Failure()
    assert rpc_status.from_call(caught.value).details[0].Unpack(detail)
    return caught.value.code().name, common_pb2.Reason.Name(detail.reason)


@posix
def test_the_protos_lint_and_the_stubs_are_fresh(tmp_path):
    subprocess.run(["make", "--silent", "protos", f"STUBS={tmp_path}"], cwd=ROOT, check=True)
    names = sorted(path.name for path in (ROOT / "shared/quillprint/v1").glob("*_pb2*"))
    same, _, _ = filecmp.cmpfiles(tmp_path / "quillprint/v1", ROOT / "shared/quillprint/v1", names, shallow=False)
    assert same == sorted(path.name for path in (tmp_path / "quillprint/v1").iterdir()), "run `make protos`"


def test_every_reason_is_on_the_wire_with_its_documented_code():
    assert [f"REASON_{reason.name}" for reason in Reason] == common_pb2.Reason.keys()[1:]
    lines = (ROOT / "protos/quillprint/v1/common.proto").read_text().splitlines()
    for reason in Reason:
        line = next(number for number, text in enumerate(lines) if f"REASON_{reason.name} =" in text)
        assert f"// {reason.status}" in lines[line - 1]


def test_settings_make_the_round_trip():
    every = Overrides(
        profile="s3",
        features=Features.S3_ALL,
        chunk_words=700,
        fragment_chunks=0,
        lsh_preset=False,
        distance=Distance.PHD,
        percentiles=(0, 40),
        k=3,
        strategy=Strategy.RANGE_UNFILTERED,
        beta=2,
        kappa=90,
        max_entropy=0,
    )
    for overrides in every, Overrides():
        assert overrides_from_wire(overrides_to_wire(overrides)) == overrides


def test_failures_are_status_codes_with_typed_details(channel, small):
    ingest = IngestServiceStub(channel)
    header = ingest_pb2.DocumentHeader(corpus=small.corpus, author="A", title="T")
    text = ingest_pb2.AddDocumentRequest(content=b"Too short.")
    invalid = "INVALID_ARGUMENT", "REASON_INVALID_REQUEST"
    assert failure_of(ingest.GetCorpus, ingest_pb2.GetCorpusRequest(corpus="x" * 9999)) == (
        "NOT_FOUND",
        "REASON_CORPUS_NOT_FOUND",
    )
    marks = ingest_pb2.AddDocumentRequest(content=b"? " * 20)
    assert failure_of(ingest.AddDocument, iter([ingest_pb2.AddDocumentRequest(header=header), marks])) == (
        "INVALID_ARGUMENT",
        "REASON_TEXT_TOO_SHORT",
    )
    assert failure_of(ingest.AddDocument, iter([text])) == invalid
    assert failure_of(ingest.AddDocuments, iter([])) == invalid
    assert failure_of(ingest.RemoveDocuments, ingest_pb2.RemoveDocumentsRequest(corpus=small.corpus)) == invalid
    page = ingest_pb2.ListDocumentsRequest(corpus=small.corpus, page_token="?!x")
    assert failure_of(ingest.ListDocuments, page) == invalid
    assert failure_of(lambda request: list(ingest.WatchJob(request)), ingest_pb2.WatchJobRequest())[0] == "NOT_FOUND"


def test_an_upload_that_ends_early_stores_nothing(channel, small):
    text = held_back("Reagan").encode()
    header = ingest_pb2.DocumentHeader(corpus=small.corpus, author="Reagan", title="cut", size=len(text))
    requests = [ingest_pb2.AddDocumentRequest(header=header), ingest_pb2.AddDocumentRequest(content=text[:9000])]
    assert failure_of(IngestServiceStub(channel).AddDocument, iter(requests))[0] == "INVALID_ARGUMENT"
    assert "cut" not in [document.title for document in small.documents()]


@pytest.mark.parametrize(("dimensions", "values"), [(3, b"\0" * 12), (32, b""), (32, b"\0" * 7), (32, b"\xff" * 128)])
def test_bad_points_are_refused(channel, presidents, dimensions, values):
    query = search_pb2.PointSet(dimensions=dimensions, values=values)
    request = search_pb2.SearchFragmentsRequest(corpus=presidents.corpus, queries=[query])
    assert failure_of(SearchServiceStub(channel).SearchFragments, request)[0] == "INVALID_ARGUMENT"


def test_pages_neither_repeat_nor_skip_after_a_write(channel, small):
    everything = [document.id for document in small.documents()]
    request = ingest_pb2.ListDocumentsRequest(corpus=small.corpus, page_size=7)
    first = IngestServiceStub(channel).ListDocuments(request)
    small.remove(ids=everything[:1])
    request.page_token = first.next_page_token
    second = IngestServiceStub(channel).ListDocuments(request)
    assert [document.id for document in (*first.documents, *second.documents)] == everything
    assert not second.next_page_token


def test_every_code_has_its_twin():
    assert [f"REMEDY_{remedy.name}" for remedy in Remedy] == common_pb2.Remedy.keys()[1:]
    assert [f"REASON_CODE_{code.name}" for code in ReasonCode] == reasons_pb2.ReasonCode.keys()[1:]
