"""Services that run within a program are that user's alone, on a socket and on a port."""

import tempfile

import grpc
import pytest

from quillprint.client import Client
from quillprint.runtime.logs import listening
from quillprint.serving import own_user, serving
from quillprint.transport.channels import Credentials, channel_to
from tests.systems import posix
from tests.texts import held_back, known


@posix
@pytest.mark.parametrize("name", ["a#b", "a?b=c", "100%41", "a, é"])
def test_the_temporary_folder_may_have_any_name(tmp_path, monkeypatch, name):
    with tempfile.TemporaryDirectory(name, dir="/tmp") as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with serving(tmp_path) as address, Client(address) as client:
            assert list(client.corpora()) == []


def test_a_port_takes_only_this_users_token(tmp_path, monkeypatch):
    addresses, callers, claiming = [], set(), own_user.claiming
    monkeypatch.setattr(own_user, "HAS_SOCKET_FILES", False)
    monkeypatch.setattr(own_user, "claiming", lambda at, token: addresses.append(at) or claiming(at, token))
    with serving(tmp_path) as address, Client(address) as client:
        with listening(lambda event, fields: callers.add(fields.get("caller"))):
            client.create_corpus()
            list(client.add_many(known("Jefferson", "Reagan", count=2)))
            client.publish()
            assert client.attribute(held_back("Reagan")).candidates[0].author == "Reagan"
        assert callers - {None} == {"local"}
        assert len(addresses) == 2  # the classifier's way to the other services, and the client's
        for one in addresses:
            assert one.startswith("127.0.0.1:")
            for token in "", "a guess at the token":
                with channel_to(one, Credentials()) as channel, pytest.raises(grpc.RpcError) as refused:
                    call = channel.unary_unary("/quillprint.v1.IngestService/ListCorpora")
                    call(b"", metadata=Credentials(token=token).metadata)
                assert refused.value.code() is grpc.StatusCode.UNAUTHENTICATED
