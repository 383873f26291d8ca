"""Files of named callers for tests. Each caller's token is made of their name."""

from quillprint.client import Credentials
from quillprint.rpc.named_callers import table_of
from quillprint.runtime.rights import Right


def token_of(name):
    return f"{name}-token-of-some-length"


def credentials_of(name):
    return Credentials(token=token_of(name))


def write_callers(file, **corpora):
    """As in `write_callers(file, office={"history-*": "write"})`."""
    tables = [
        table_of(name, token_of(name), {corpus: Right[right.upper()] for corpus, right in own.items()})
        for name, own in corpora.items()
    ]
    file.write_text("\n".join(tables), encoding="utf-8")
    return file
