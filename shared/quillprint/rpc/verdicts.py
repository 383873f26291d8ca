"""How many verdicts of each kind this process has given. Unlike `metrics`, it is quick to import."""

import threading
from typing import Any

from quillprint.runtime.calls import current_call
from quillprint.v1 import classifier_pb2 as pb

_QUESTIONS = {
    "AttributeResponse": "attribute",
    "VerifyResponse": "verify",
    "CompareResponse": "compare",
    "ScreenResponse": "screen",
    "ScreenStoredResponse": "screen",
    "ScreenAssignmentResponse": "screen",
}
"""By the names of the replies that bring a new verdict. One that repeats a stored case does not count."""
_counts = {
    (question, number): 0
    for question in _QUESTIONS.values()
    for number in (pb.Verdict if question == "attribute" else pb.Consistency).values()[1:]
}
_lock = threading.Lock()


def count_verdict(reply: Any) -> None:
    """Takes any reply that is sent."""
    if question := _QUESTIONS.get(reply.DESCRIPTOR.name):
        answer = reply.result.verification if question == "screen" else reply
        is_new = not (case := getattr(answer, "case", "")) or case in current_call().touched
        if answer.verdict and is_new:  # a summary has none, and neither has a file that was refused
            with _lock:
                _counts[question, answer.verdict] += 1


def verdict_counts() -> dict[tuple[str, str], int]:
    """Returns how often each verdict was given, under keys such as ("verify", "inconsistent"). Those that were never
    given are there with 0."""
    with _lock:
        return {(question, _word(question, number)): count for (question, number), count in _counts.items()}


def _word(question: str, number: Any) -> str:
    name = (pb.Verdict if question == "attribute" else pb.Consistency).Name(number)
    return name.partition("_")[2].lower()
