"""A server whose name has had no address, as a headless Service has none without a ready pod."""

import socketserver
import struct
import threading

import pytest

from quillprint.client import Client, Credentials, QuillprintError
from quillprint.errors import Reason
from quillprint.transport.own_token import token_for
from tests.texts import held_back
from tests.waiting import until

A_RECORD = b"\x00\x01\x00\x01"


class Resolver(socketserver.BaseRequestHandler):
    """Says that there is no such name so many times, and then that it is 127.0.0.1."""

    def handle(self):
        query, socket = self.request
        question = query[12 : query.index(0, 12) + 5]
        wanted, denied = question.endswith(A_RECORD), self.server.denials > 0
        self.server.denials -= wanted
        answer = b"\xc0\x0c" + A_RECORD + struct.pack("!IH4B", 0, 4, 127, 0, 0, 1) if wanted and not denied else b""
        header = query[:2] + struct.pack("!5H", 0x8183 if denied else 0x8180, 1, bool(answer), 0, 0)
        socket.sendto(header + question + answer, self.client_address)


@pytest.mark.parametrize("call", [Client.info, lambda client: client.features(held_back("Reagan")).fragments()])
def test_it_is_found_again_however_many_lookups_have_failed(presidents, call, monkeypatch):
    monkeypatch.setattr("quillprint.transport.renewal.RENEWAL_SECONDS", 0)
    monkeypatch.setattr("quillprint.client.connection._PAUSES", ())

    def answered():
        try:
            return call(client)
        except QuillprintError as error:
            assert error.reason is Reason.SERVICE_UNAVAILABLE
            return None

    with socketserver.UDPServer(("127.0.0.1", 0), Resolver) as resolver:
        resolver.denials = 20  # gRPC alone would take twenty minutes to ask so often
        threading.Thread(target=resolver.serve_forever, args=(0.02,), daemon=True).start()
        address = f"dns://127.0.0.1:{resolver.server_address[1]}/search.test.:{presidents.address.rpartition(':')[2]}"
        try:
            with Client(
                address, presidents.corpus, credentials=Credentials(token=token_for(presidents.address))
            ) as client:
                assert until(answered)
        finally:
            resolver.shutdown()
    assert resolver.denials < 0
