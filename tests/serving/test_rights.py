"""Named callers on a real server: what each may call, what they are shown, and what the log keeps."""

import hashlib
import json
import re
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from google.protobuf import message_factory

from quillprint import v1
from quillprint.client import Client, Credentials, DocumentHeader
from quillprint.errors import QuillprintError, Reason
from quillprint.release import release
from quillprint.rpc.audit import logged_id
from quillprint.rpc.failures import translated
from quillprint.rpc.permits import JobCorpora, Permit, needed_right
from quillprint.rpc.withholding import SHOWN, WITHHELD, holds_text, withhold
from quillprint.runtime.logs import listening
from quillprint.runtime.rights import ALL_RIGHTS, Right, Rights
from quillprint.serving import Access, ServerOptions, serving
from quillprint.transport.channels import channel_to
from quillprint.v1 import classifier_pb2, ingest_pb2
from quillprint.v1.ingest_pb2_grpc import IngestServiceStub
from tests.callers import credentials_of, token_of, write_callers
from tests.texts import KNOWN, addresses, held_back, passage
from tests.waiting import until

FILES = [
    import_module(f"quillprint.v1.{stub.stem}").DESCRIPTOR for stub in sorted(Path(v1.__file__).parent.glob("*_pb2.py"))
]
METHODS = [method for file in FILES for service in file.services_by_name.values() for method in service.methods]
OWN = "o" * 20
TITLE, ID, TWINS = "Secret title", "ann.lee@example.edu", ("Ann Lee", "Lee Ann")


def path_of(method):
    return f"/{method.containing_service.full_name}/{method.name}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rights")
    rights = {name: {"history-*": name} for name in ("ask", "read", "write")}
    callers = write_callers(folder / "callers.toml", **rights, none={"physics": "write"})
    options = ServerOptions(listen="127.0.0.1:0", access=Access(token=OWN, read_token="r" * 20, callers=callers))
    with serving(folder / "data", options) as address, Client(address, "history-1") as base:
        clients = {name: base.acting_for("", token_of(name)) for name in (*rights, "none")}
        texts = [(name, passage(addresses(name)[number], 1500)) for name in KNOWN for number in (0, 1, 3)]
        texts += [(name, passage(addresses(who)[0], 900)) for name, who in zip(TWINS, ("Wilson", "Obama"), strict=True)]
        texts.append(("Truman", passage(addresses("Truman")[4], 700)))
        clients["write"].create_corpus()
        headers = (DocumentHeader(author=name, title=TITLE, metadata={"secret": "yes"}) for name, _ in texts)
        list(clients["write"].add_many(zip(headers, (text for _, text in texts), strict=True)))
        clients["write"].publish()
        yield SimpleNamespace(address=address, texts=texts, own=base.acting_for("", OWN), **clients)


@contextmanager
def logged(method):
    """Yields a list that holds the line of that call once the block has ended."""
    lines = []

    def note(event, fields):
        if event == "call" and fields["method"].endswith(f"/{method}"):
            lines.append(fields)

    with listening(note):
        yield lines
        until(lambda: lines)


def request_for(method, corpus):
    request = message_factory.GetMessageClass(method.input_type)()
    getattr(request, "header", request).corpus = corpus
    return request


def refusal(site, method, token, *requests):
    with channel_to(site.address, Credentials()) as channel:
        call = channel.stream_stream(path_of(method), request_serializer=lambda request: request.SerializeToString())
        try:
            with translated(site.address):
                list(call(iter(requests), metadata=Credentials(token=token).metadata))
        except QuillprintError as error:
            return error
    return None


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_call_against_every_right(site, method):
    needed = needed_right(path_of(method))
    assert needed, "State the call's right in its proto, as in `option (right) = RIGHT_READ;`."
    if method.name in ("ListCorpora", "WatchJob"):  # they name no corpus, and are tested below
        return
    for held in Right:
        corpus, name = "history-new" if needed is Right.WRITE else "history-1", held.name.lower()
        with logged(method.name) as lines:
            error = refusal(site, method, token_of(name), request_for(method, corpus if held else "history-1"))
        assert lines[0]["caller"] == name
        if held >= needed:
            assert not error or error.reason.status not in ("PERMISSION_DENIED", "UNAUTHENTICATED", "INTERNAL")
        elif held:
            assert error.reason is (Reason.READ_ONLY if needed is Right.WRITE else Reason.ASK_ONLY)
        elif method.name == "CreateCorpus":
            assert error.reason is Reason.READ_ONLY
        else:  # the very answer that a caller with rights gets for a corpus that does not exist
            absent = refusal(site, method, token_of("none"), request_for(method, "physics"))
            assert error.reason is Reason.CORPUS_NOT_FOUND or method.name == "Compare"
            if absent.reason is not Reason.INVALID_REQUEST or method.name == "Compare":
                assert (error.message.replace("history-1", "physics"), error.remedy) == (absent.message, absent.remedy)
    if method.name == "CreateCorpus":
        site.own.using(corpus).delete_corpus()


def test_only_writers_make_calls_with_side_effects_and_only_readers_see_stored_texts():
    needed = {method.name: needed_right(path_of(method)) for method in METHODS}
    assert {needed[name] for name in ("ListDocuments", "ListAuthors", "ReadDocument", "ScreenStored")} == {Right.READ}
    assert {needed[name] for name in ("SearchFragments", "ScoreAuthors", "ExtractFeatures")} == {Right.READ}
    changes = [method for method in METHODS if not method.GetOptions().idempotency_level]
    assert {needed[one.name] for one in changes if one.containing_service.name == "IngestService"} == {Right.WRITE}


def test_a_call_that_states_no_right_is_refused(fails):
    with fails(Reason.INTERNAL, "no right"):
        Permit("/grpc.health.v1.Health/Check", ALL_RIGHTS, JobCorpora()).admit(ingest_pb2.GetCorpusRequest(corpus="a"))


def test_a_later_header_cannot_name_another_corpus(site):
    for method in [one for one in METHODS if one.name in ("AddDocuments", "Screen")]:
        requests = request_for(method, "history-1"), request_for(method, "physics")
        assert refusal(site, method, token_of("write"), *requests).reason is Reason.CORPUS_NOT_FOUND


def test_lists_and_jobs_are_of_ones_own_corpora(site, fails):
    assert list(site.none.corpora()) == []
    assert [corpus.name for corpus in site.ask.corpora()] == ["history-1"]
    with channel_to(site.address, Credentials()) as channel:
        ingest = IngestServiceStub(channel)
        job = ingest.Publish(ingest_pb2.PublishRequest(corpus="history-1"), metadata=credentials_of("write").metadata)

        def watch(name):
            with translated(site.address):
                request = ingest_pb2.WatchJobRequest(job_id=job.job_id)
                return list(ingest.WatchJob(request, metadata=credentials_of(name).metadata))

        assert watch("read")[-1].corpus.name == "history-1"
        for name, reason in ("ask", Reason.ASK_ONLY), ("none", Reason.JOB_NOT_FOUND):
            with fails(reason):
                watch(name)


def test_a_comparison_draws_on_no_corpus_without_a_right(site):
    sides = passage(addresses("Wilson")[1], 1200), passage(addresses("Wilson")[3], 400)
    asked, hidden = site.ask.compare(*sides), site.none.compare(*sides)
    assert (asked.reasons[0].numbers["authors"], hidden.reasons[0].numbers["authors"]) == (8, 0)
    full = site.read.compare(*sides)
    assert asked == replace(full, evidence=replace(full.evidence, reference=replace(full.evidence.reference, texts=())))
    assert site.ask.compare(sides[1][:900], sides[1]).reasons == site.read.compare(sides[1][:900], sides[1]).reasons
    assert site.none.kept_text(sides[1])


def test_each_field_of_text_that_an_asker_could_get_is_either_shown_or_withheld():
    def texts(message):
        for field in message.fields:
            if field.full_name in WITHHELD:
                continue
            if holds_text(field):
                yield field.full_name
            elif field.message_type:
                yield from texts(field.message_type)

    asked = [method.output_type for method in METHODS if needed_right(path_of(method)) is Right.ASK]
    assert {name for reply in asked for name in texts(reply)} == SHOWN, "List it in rpc/withholding.py."
    unlisted = ingest_pb2.ReadDocumentResponse(text="Stored words")
    withhold(unlisted)
    assert not unlisted.text


def others_in(answer, *named):
    return set(re.findall("|".join([*KNOWN, *TWINS, "[Ss]ecret"]), repr(answer))) - set(named)


def test_an_asker_gets_the_same_verdicts_but_no_stored_text_and_no_other_name(site):
    text, pair = passage(held_back("Coolidge"), 1500), ["Coolidge", "Grant"]
    full, asked = (client.attribute(text, candidates=pair, detailed=True) for client in (site.read, site.ask))
    assert (asked.verdict, asked.reason, asked.candidates) == (full.verdict, full.reason, full.candidates)
    assert full.evidence.passages[0].text
    assert not asked.evidence.passages
    assert asked.evidence.timeline == full.evidence.timeline
    own = (replace(habit, known_example=None, second_example=None) for habit in full.evidence.habits if habit.in_text)
    assert asked.evidence.habits == tuple(own)
    assert not others_in(asked, *pair)

    full, asked = (client.verify(text, author="Coolidge", detailed=True) for client in (site.read, site.ask))
    assert (asked.verdict, asked.log10_likelihood_ratio) == (full.verdict, full.log10_likelihood_ratio)
    assert "known_example=Example" in repr(full)
    assert "known_example=Example" not in repr(asked)
    assert all(phrase.questioned for phrase in asked.evidence.side_by_side.phrases)

    full, asked = (client.segments(text, detailed=True) for client in (site.read, site.ask))
    named = [part.author for part in full.segments]
    assert asked.segments == tuple(replace(part, reason="") for part in full.segments)
    assert others_in(full, *named, "Secret", "secret")
    assert not others_in(asked, *named)


def test_an_asker_is_not_told_whose_text_was_copied_or_who_is_absent(site):
    copied = next(text for name, text in site.texts if name == "Reagan")
    work = [
        ("Grant", "a.txt", copied),
        ("Coolidge", "b.txt", passage(held_back("Coolidge"), 800)),
        ("leeann", "c", copied),
    ]
    full, asked = site.read.screen(work), site.ask.screen(work)
    assert others_in(full) >= {"Reagan", "Jefferson", "Secret", *TWINS}
    assert not others_in(asked, "Grant", "Coolidge")
    assert asked.summary.matched == full.summary.matched == 1
    assert "repeats the stored" in asked.results[0].verification.reason


def test_an_asker_is_not_told_names_in_an_error_or_a_note(site, fails):
    with fails(Reason.AUTHOR_NOT_FOUND, "could be 'Ann Lee' or 'Lee Ann'"):
        site.read.verify(site.texts[0][1], author="leeann")
    with fails(Reason.AUTHOR_NOT_FOUND, "^The corpus has no author of this name, or several whom it fits"):
        site.ask.verify(site.texts[0][1], author="leeann")
    reply = ingest_pb2.ListCorporaResponse(corpora=[{"name": name, "notes": ["'Essay' by 'Ann Lee'"]} for name in "ab"])
    rights = Rights({"a": Right.ASK, "b": Right.READ})
    Permit("/quillprint.v1.IngestService/ListCorpora", rights, JobCorpora()).shown(reply)
    assert [len(corpus.notes) for corpus in reply.corpora] == [0, 1]


def test_an_asker_gets_results_only_for_the_files_that_they_sent():
    permit = Permit("/quillprint.v1.ClassifierService/Screen", Rights({"a": Right.ASK}), JobCorpora())
    for request in {"header": {"corpus": "a"}}, {"content": b"An essay"}:
        permit.admit(classifier_pb2.ScreenRequest(**request))
    replies = {"result": {"position": 0}}, {"result": {"position": 1}}, {"summary": {"submissions": 2}}
    assert [permit.shown(classifier_pb2.ScreenResponse(**reply)) is None for reply in replies] == [False, True, False]


def test_fragments_vote_only_for_the_answers_candidates():
    votes = [{"author": "Ann"}, {"author": "Bob"}]
    answer = classifier_pb2.AttributeResponse(
        candidates=votes[:1], pknn_candidates=votes, fragments=[{"candidates": votes}]
    )
    withhold(answer)
    assert "Bob" not in str(answer)
    assert str(answer).count("Ann") == 3


def test_an_askers_commands_need_no_list_of_authors(site, cli, tmp_path):
    (file := tmp_path / "Coolidge_essay.txt").write_text(passage(held_back("Coolidge"), 800), "utf-8")
    server = ["--server", site.address, "--token", token_of("ask"), "--corpus", "history-1"]
    assert cli("screen", file, "--author", "Coolidge", "--json", *server).lines[0]["release"] == release()
    assert "Grant" in cli("attribute", file, "--candidates", "Coolidge,Grant", *server).out
    assert "may only ask questions of" in cli("list", *server, status=1).err


def test_the_log_has_a_verdicts_caller_corpus_hash_and_release(site):
    content = passage(held_back("Coolidge"), 1500).encode()
    with logged("Verify") as lines, logged("ScoreAuthors") as searches:
        answer = site.ask.verify(content, author="Coolidge", file_name="Coolidge.txt")
    (line,) = lines
    assert (line["caller"], line["corpus"], line["release"]) == ("ask", "history-1", answer.release)
    assert (line["sha256"], line["revision"]) == ([hashlib.sha256(content).hexdigest()], answer.version.revision)
    assert [(one["verdict"], one["reason"]) for one in line["verdicts"]] == [(answer.verdict, answer.reasons[0].code)]
    assert (searches[0]["caller"], searches[0]["request_id"]) == ("ask", line["request_id"])
    with logged("Screen") as screens:
        site.read.screen([("Nobody", "a", content), ("Coolidge", "b", content)])
    assert [verdict["position"] for verdict in screens[0]["verdicts"]] == [1]
    assert not others_in([lines, searches, screens])


def test_the_log_follows_a_document_without_its_names(site):
    client, lines = site.write.using("history-2"), []
    client.create_corpus()
    with listening(lambda event, fields: "ids" in fields and lines.append(fields)):
        made = client.add(site.texts[0][1], author="Ann Lee", title=TITLE, file_name="Secret.txt").document.id
        client.add(site.texts[1][1], author="Ann Lee", title=TITLE, id=ID)
        client.text(ID)
        client.rename("Ann Lee", "Lee Ann")
        client.remove(author="Lee Ann")
        until(lambda: len(lines) >= 5)
    client.delete_corpus()
    both = {made, logged_id(ID)}
    assert [set(line["ids"]) for line in lines[:5]] == [{made}, both - {made}, both - {made}, both, both]
    assert (lines[0]["outcomes"], lines[4]["removed"]) == (["added"], 2)
    assert not others_in(lines)
    assert "ann.lee" not in json.dumps(lines)


def test_only_the_servers_own_tokens_may_call_for_somebody_else(site):
    with logged("GetCorpus") as honest:
        site.own.acting_for("Zoë").info()
    with logged("GetCorpus") as forged:
        site.read.acting_for("write").info()
    assert [(line["caller"], line.get("via")) for line in honest + forged] == [("Zoë", "token"), ("read", None)]
