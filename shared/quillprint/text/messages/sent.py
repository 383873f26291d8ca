"""One message, as every reader of mail and chat gives it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Sent:
    name: str = ""
    """The sender's, as it is displayed."""
    sender_id: str = ""
    """The sender's address or number, where the export has one."""
    text: str = ""
    """Plain text, in which quotations and signatures are still there, marked as in a plain mail. It is empty for a
    notice, a picture or a forward."""
    time: datetime | None = None
    date: str = ""
    """As it was written, where `time` cannot be told from it."""
    subject: str = ""
    """A mail's subject, or a chat's name."""
    attachments: tuple[str, ...] = ()
    """The names of files that were sent, which an export holds beside the messages."""
