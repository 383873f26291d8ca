"""Certificate and key files, checked here because gRPC would only fail to connect."""

import ssl
from pathlib import Path

from quillprint.errors import QuillprintError, Reason, Remedy, require


def certificates(file: Path) -> bytes:
    try:
        content = file.read_bytes()
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError as error:
        raise _unusable(f"{file} as a PEM certificate", error) from None
    return content


def identity(certificate: Path | None, key: Path | None) -> tuple[bytes, bytes] | None:
    """The key and its certificate chain, if they are given."""
    require(bool(certificate) == bool(key), "A TLS certificate and its key go together. Give both.", Remedy.TLS_FILES)
    if not (certificate and key):
        return None
    chain = certificates(certificate)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password=b"")
        return key.read_bytes(), chain
    except OSError as error:
        raise _unusable(f"{key} as the PEM key of {certificate}, with no password", error) from None


def server_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate or "", key, password=b"")
    except OSError as error:
        raise _unusable(f"{certificate} with its key", error) from None
    return context


def _unusable(what: str, error: OSError) -> QuillprintError:
    return QuillprintError(Reason.INVALID_REQUEST, f"Cannot use {what}: {error.strerror}.")
