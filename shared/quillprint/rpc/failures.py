"""Errors as gRPC statuses with a typed `Failure` detail, and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import grpc
from google.rpc import status_pb2
from grpc_status import rpc_status

from quillprint.errors import QuillprintError, Reason
from quillprint.results import Failure
from quillprint.rpc.wire import from_wire, to_wire
from quillprint.v1 import common_pb2

_LONGEST_MESSAGE = 600  # it travels in the trailers, twice, and those hold 8 KiB


def status_of(error: QuillprintError) -> grpc.Status:
    message = error.message[:_LONGEST_MESSAGE]
    status = status_pb2.Status(code=grpc.StatusCode[error.reason.status].value[0], message=message)
    status.details.add().Pack(to_wire(Failure(error.reason, message), common_pb2.Failure))
    return rpc_status.to_status(status)


@contextmanager
def translated(address: str) -> Iterator[None]:
    """Around calls to a server: raises `QuillprintError` in place of `grpc.RpcError`."""
    try:
        yield
    except grpc.RpcError as error:
        raise _error_of(error, address) from None


def _error_of(error: grpc.RpcError, address: str) -> QuillprintError:
    status, detail = rpc_status.from_call(cast(grpc.Call, error)), common_pb2.Failure()
    if status and any(packed.Unpack(detail) for packed in status.details):
        failure = from_wire(detail, Failure)
        return QuillprintError(failure.reason, failure.message)
    if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
        return QuillprintError(Reason.DEADLINE_EXCEEDED, f"The server at {address} did not answer in time. Try again.")
    if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNIMPLEMENTED, grpc.StatusCode.CANCELLED):
        return QuillprintError(
            Reason.SERVICE_UNAVAILABLE,
            f"No Quillprint server answers at {address}. Start one with `quillprint serve`, or leave out --server "
            f"(and QUILLPRINT_SERVER) to work on the local data folder. ({error.details()})",
        )
    return QuillprintError(Reason.INTERNAL, f"The call failed with {error.code().name}: {error.details()}")
