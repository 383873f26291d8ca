"""The Python client. `docs/api.md` shows it in use."""

from quillprint.answers.reasons import ReasonCode
from quillprint.answers.values import Consistency, Verdict
from quillprint.client.client import Client
from quillprint.corpus.settings import Distance, Features, Overrides, Strategy
from quillprint.corpus.values import DocumentHeader, Filter, Outcome
from quillprint.errors import QuillprintError, Reason, Remedy
from quillprint.transport.channels import Credentials

__all__ = [
    "Client",
    "Consistency",
    "Credentials",
    "Distance",
    "DocumentHeader",
    "Features",
    "Filter",
    "Outcome",
    "Overrides",
    "QuillprintError",
    "Reason",
    "ReasonCode",
    "Remedy",
    "Strategy",
    "Verdict",
]
