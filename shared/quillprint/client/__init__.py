"""The Python client. `docs/api.md` shows it in use."""

from quillprint.answers import Consistency, Verdict
from quillprint.client.client import Client
from quillprint.errors import QuillprintError, Reason
from quillprint.results import DocumentHeader, Filter, Outcome
from quillprint.rpc.channels import Credentials
from quillprint.settings import Distance, Features, Overrides, Strategy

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
    "Strategy",
    "Verdict",
]
