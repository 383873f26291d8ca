"""Errors as gRPC statuses with a typed `Failure` detail, and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import grpc
from google.rpc import status_pb2
from grpc_status import rpc_status

from quillprint.corpus.values import Failure
from quillprint.errors import QuillprintError, Reason, Remedy, too_large
from quillprint.rpc.wire import from_wire, to_wire
from quillprint.v1 import common_pb2

_LONGEST_MESSAGE = 600  # it travels in the trailers, twice, and those hold 8 KiB


def status_of(error: QuillprintError) -> grpc.Status:
    message = error.message[:_LONGEST_MESSAGE]
    status = status_pb2.Status(code=grpc.StatusCode[error.reason.status].value[0], message=message)
    status.details.add().Pack(to_wire(Failure(error.reason, message, error.remedy), common_pb2.Failure))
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
        return from_wire(detail, Failure).as_error()
    if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
        return QuillprintError(Reason.DEADLINE_EXCEEDED, f"The server at {address} did not answer in time. Try again.")
    if error.code() is grpc.StatusCode.UNIMPLEMENTED:
        return QuillprintError(
            Reason.SETTINGS_CONFLICT,
            f"The server at {address} does not offer this call. Where the services run apart, give the classifier's "
            "address and ingest's.",
            Remedy.INGEST_ADDRESS,
        )
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        if "larger than max" in (error.details() or ""):
            return too_large("The request is larger than gRPC's limit of 4 MiB. Send less at once.")
        return QuillprintError(Reason.OVERLOADED, f"The server at {address} is busy. Ask again after a pause.")
    if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
        return QuillprintError(
            Reason.SERVICE_UNAVAILABLE,
            f"No Quillprint server answers at {address}. Check that it runs, and that both sides or neither use TLS. "
            f"({error.details()})",
            Remedy.CHECK_SERVER,
        )
    return QuillprintError(Reason.INTERNAL, f"The call failed with {error.code().name}: {error.details()}")
