"""`quillprint check`"""

import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from quillprint.cli.advice import with_advice
from quillprint.cli.options import Target
from quillprint.cli.output import say, show, show_json
from quillprint.cli.session import connected
from quillprint.errors import QuillprintError, Reason

if TYPE_CHECKING:
    from quillprint.cli.trial import Step


def check(
    target: Target,
    wait: Annotated[float, typer.Option(help="Seconds to wait for services that are still starting.", min=0)] = 0,
    timeout: Annotated[float, typer.Option(help="Seconds that one step may take.", min=1)] = 300,
) -> None:
    """Prove a deployment: write, ask, refit, remove and delete in a scratch corpus, and say what failed.

    It touches no other corpus. The token must be allowed to write to quillprint-check-*.
    """
    from quillprint.cli.trial import Trial

    target = replace(target, corpus=f"quillprint-check-{uuid.uuid4().hex[:12]}")
    with connected(target) as client, _interrupted_by_sigterm():
        trial = Trial(client, wait=wait)
        try:
            failed = next((step for step in trial.steps if not _passes(step, wait + timeout, target.json)), None)
        finally:
            if left := trial.may_have_created and not _passes(trial.deletion, timeout, target.json):
                say(f"If the scratch corpus is left, run `quillprint corpus delete {target.corpus} --yes`.")
    failed = failed or (trial.deletion if left else None)
    summary = f"The check failed at the step '{failed.name}'." if failed else "The deployment works."
    (say if target.json else show)(summary)
    raise typer.Exit(bool(failed))


def _passes(step: "Step", seconds: float, json: bool) -> bool:
    """Runs the step, and prints its line."""
    started, failure = time.monotonic(), None
    try:
        _within(seconds, step.run)
    except QuillprintError as error:
        failure = error
    taken = time.monotonic() - started
    if json:
        cause = {"error": with_advice(failure), "code": failure.reason} if failure else {}
        show_json(step=step.name, through=step.through, ok=not failure, seconds=round(taken, 3), **cause)
    elif failure:
        show(f"FAILED  {step.name} ({step.through}): {with_advice(failure)}", style="red")
    else:
        show(f"ok      {step.name} ({taken:.1f} s)")
    return not failure


def _within(seconds: float, work: Callable[[], None]) -> None:
    """Watching a fit has no deadline of its own, so the work gets a thread that can be left behind."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=run, name="check", daemon=True).start()
    try:
        outcome.result(seconds)
    except TimeoutError:
        message = f"It did not end within {seconds:g} s. See the services' logs, or raise --timeout."
        raise QuillprintError(Reason.DEADLINE_EXCEEDED, message) from None


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """So that a pod which is stopped still deletes its scratch corpus."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
