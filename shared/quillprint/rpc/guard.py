"""What surrounds every call: its token and rights, its turn, its deadline, its status and its line in the log."""

import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import grpc

from quillprint.errors import QuillprintError, Reason, require, too_large
from quillprint.rpc.access import Access
from quillprint.rpc.audit import Trail
from quillprint.rpc.callers import Caller, Callers
from quillprint.rpc.failures import status_of
from quillprint.rpc.permits import JobCorpora, Permit
from quillprint.rpc.verdicts import count_verdict
from quillprint.runtime.calls import Call, answering
from quillprint.runtime.logs import log, log_fault
from quillprint.transport.channels import ON_BEHALF_OF, REQUEST_ID

LARGEST_REPLY = 4 * 2**20 - 1024
_HEALTH, _REFLECTION = "/grpc.health.", "/grpc.reflection."
_IDLE = (_REFLECTION, "/quillprint.v1.IngestService/WatchJob")
"""These stay open without working, so they take no turn."""
_GOOD_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_LONGEST_NAME = 100


def internal_error(error: Exception) -> QuillprintError:
    """Log a fault, and describe it for the caller."""
    log_fault(error)
    return QuillprintError(
        Reason.INTERNAL, f"Quillprint failed with {type(error).__name__}: {error}. Stored documents are unharmed."
    )


class _Checks:
    """What each message of a call passes. Probes and reflection have no permit, since they touch no corpus."""

    def __init__(self) -> None:
        self.permit: Permit | None = None
        self.trail = Trail()

    def request(self, request: Any) -> Any:
        if self.permit:
            self.trail.note(request)
            self.permit.admit(request)
        return request

    def reply(self, reply: Any) -> Any:
        """None if it is not to be sent."""
        if self.permit and (reply := self.permit.shown(reply)) is not None:
            self.trail.note(_small_enough(reply))
            count_verdict(reply)
        return reply


class Guard(grpc.ServerInterceptor):
    def __init__(self, access: Access, callers: Callers) -> None:
        self._access, self._callers, self._jobs = access, callers, JobCorpora()

    def intercept_service(self, continuation: Callable[[Any], Any], details: Any) -> Any:
        """Every request is taken as a stream, which is the same on the wire. Otherwise gRPC would itself wait for a
        single request, on one of the server's threads, for as long as the caller liked."""
        if (handler := continuation(details)) is None:
            return None
        behaviour = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
        surroundings = self._probed if details.method.startswith(_HEALTH) else self._answering

        def answer(requests: Iterator[Any], caller: Caller, checks: _Checks) -> Any:
            arriving = map(checks.request, caller.arriving(requests))
            request = arriving if handler.request_streaming else next(arriving, None)
            require(request is not None, "The call ended without a request.")
            return behaviour(request, caller.context)

        def single(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
            with surroundings(details.method, context, checks := _Checks()) as caller:
                return checks.reply(answer(requests, caller, checks))

        def streamed(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            with surroundings(details.method, context, checks := _Checks()) as caller:
                for reply in map(checks.reply, answer(requests, caller, checks)):
                    if reply is not None:
                        with caller.awaited():
                            yield reply

        coding = handler.request_deserializer, handler.response_serializer
        if handler.response_streaming:
            return grpc.stream_stream_rpc_method_handler(streamed, *coding)
        return grpc.stream_unary_rpc_method_handler(single, *coding)

    @contextmanager
    def _probed(self, method: str, context: grpc.ServicerContext, checks: _Checks) -> Iterator[Caller]:
        """Probes have no token, and would fill the log."""
        try:
            with self._callers.admitted(context, works=False) as caller:
                yield caller
        except QuillprintError as error:
            context.abort(grpc.StatusCode[error.reason.status], error.message)

    @contextmanager
    def _answering(self, method: str, context: grpc.ServicerContext, checks: _Checks) -> Iterator[Caller]:
        headers = {name: value for name, value in context.invocation_metadata() if isinstance(value, str)}
        given = headers.get(REQUEST_ID, "")
        call = Call(given if _GOOD_ID.fullmatch(given) else uuid.uuid4().hex, context.time_remaining())
        if not context.add_callback(call.end):
            call.end()
        trailers = ((REQUEST_ID, call.request_id),)
        started, status = time.perf_counter(), "CANCELLED"  # a stream that is dropped ends with GeneratorExit
        who: dict[str, str] = {}
        with answering(call):
            try:
                context.set_trailing_metadata(trailers)
                who = self._identify(call, headers)
                checks.permit = None if method.startswith(_REFLECTION) else Permit(method, call.rights, self._jobs)
                with self._callers.admitted(context, works=not method.startswith(_IDLE)) as caller:
                    yield caller
                status = "OK"
            except Exception as error:
                if not context.is_active() or not context.time_remaining():
                    status = "CANCELLED" if context.time_remaining() else "DEADLINE_EXCEEDED"
                    context.abort(grpc.StatusCode[status], "The caller has stopped waiting.")
                failure = error if isinstance(error, QuillprintError) else internal_error(error)
                status = failure.reason.name
                described = status_of(checks.permit.told(failure) if checks.permit else failure)
                context.set_trailing_metadata((*trailers, *described.trailing_metadata))
                context.abort(described.code, described.details)
            finally:
                seconds = round(time.perf_counter() - started, 4)
                if checks.permit and checks.permit.corpus:
                    who["corpus"] = checks.permit.corpus[:_LONGEST_NAME]
                trail = checks.trail.fields(call.touched)
                log("call", method=method, status=status, seconds=seconds, **who, **trail)

    def _identify(self, call: Call, headers: dict[str, str]) -> dict[str, str]:
        """Gives the call its caller and rights, and returns how the log names them."""
        holder = self._access.identify(headers.get("authorization", ""))
        claimed = unquote(headers.get(ON_BEHALF_OF, ""))[:_LONGEST_NAME] if holder.built_in else ""
        call.caller, call.rights = claimed or holder.name, holder.rights
        return {"caller": call.caller} | ({} if call.caller == holder.name else {"via": holder.name})


def _small_enough(reply: Any) -> Any:
    if reply.ByteSize() > LARGEST_REPLY:
        raise too_large("The reply would be larger than gRPC's limit of 4 MiB. Ask for fewer results at once.")
    return reply
