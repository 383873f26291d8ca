"""Reading the properties of DOCX, ODT and PDF files. A damaged one is passed over, so that the text is still read."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from zipfile import ZipFile

from quillprint.text.facts import FileFacts
from quillprint.text.trees import Element, local_name, parse_xml
from quillprint.text.zips import read_part

_LARGEST_PROPERTIES = 2**20
"""Bytes. Real ones have a few thousand, and larger ones must not use up the time that the text needs."""
_MOST_PACKETS = 20
_DURATION = re.compile(r"P(?:0+Y)?(?:0+M)?(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})(?:\.\d+)?S)?)?")
_PDF_DATE = re.compile(r"(?:D:)?(\d{8})(\d{2,6})?(?:(Z|[+-]\d\d)'?(\d\d)?)?")


def docx_facts(package: ZipFile, related: dict[str, str]) -> FileFacts:
    """`related` has the package's parts by their kind."""
    core = _properties(package, related.get("core-properties", ""))
    extended = _properties(package, related.get("extended-properties") or related.get("extendedProperties", ""))
    return FileFacts.checked(
        author=core.get("creator", ""),
        last_editor=core.get("lastModifiedBy", ""),
        created=core.get("created", ""),
        modified=core.get("modified", ""),
        editing_minutes=extended.get("TotalTime", ""),
        program=_without_build(extended.get("Application", "")),
    )


def odt_facts(package: ZipFile) -> FileFacts:
    meta, minutes = _properties(package, "meta.xml"), 0.0
    if duration := _DURATION.fullmatch(meta.get("editing-duration", "")):
        days, hours, whole_minutes, seconds = map(int, duration.groups("0"))
        minutes = (days * 24 + hours) * 60 + whole_minutes + seconds / 60
    return FileFacts.checked(
        author=meta.get("initial-creator", ""),
        last_editor=meta.get("creator", ""),
        created=meta.get("creation-date", ""),
        modified=meta.get("date", ""),
        editing_minutes=str(minutes),
        program=_without_build(meta.get("generator", "")),
    )


def pdf_facts(info: Callable[[str], str], content: bytes) -> FileFacts:
    """`info` gives an entry of the information dictionary. What that lacks is taken from the XMP metadata."""
    xmp = _own_xmp(content, info("Producer").strip())
    programs = info("Creator") or xmp.get("CreatorTool", ""), info("Producer") or xmp.get("Producer", "")
    return FileFacts.checked(
        author=info("Author").strip() or xmp.get("creator", ""),
        created=_iso_date(info("CreationDate")) or xmp.get("CreateDate", ""),
        modified=_iso_date(info("ModDate")) or xmp.get("ModifyDate", ""),
        program=", ".join(dict.fromkeys(filter(None, programs))),
    )


def _properties(package: ZipFile, part: str) -> dict[str, str]:
    with suppress(Exception):  # a part that is missing, or damaged in any of many ways
        if package.getinfo(part).file_size <= _LARGEST_PROPERTIES:
            return _values(parse_xml(read_part(package, part)))
    return {}


def _values(root: Element) -> dict[str, str]:
    """The text of each element, by its local name. XMP may put a value in an attribute, or in a list."""
    values: dict[str, str] = {}
    for element in root.iter("{*}*"):
        if local_name(element) == "Description":
            values = {str(name).rpartition("}")[2]: str(value) for name, value in element.items()} | values
        texts = [item.text for item in element.iterfind("{*}*/{*}li")] or [element.text]
        values.setdefault(local_name(element), "; ".join(filter(None, texts)).strip())
    return values


def _own_xmp(content: bytes, producer: str) -> dict[str, str]:
    """A picture in a PDF may have a packet too, with its photographer's name. The document's own packet names the
    PDF's producer, and a later one replaces an earlier."""
    for packet in islice(_packets(content), _MOST_PACKETS):
        with suppress(SyntaxError):
            values = _values(parse_xml(packet))
            if "Producer" in values and producer in ("", values["Producer"]):
                return values
    return {}


def _packets(content: bytes) -> Iterator[bytes]:
    """The last first. PDFium does not give them, but they are meant to be left uncompressed and found in this way."""
    start, closing = len(content), b"</rdf:RDF>"
    while (end := content.rfind(closing, 0, start)) >= 0 and (start := content.rfind(b"<rdf:RDF", 0, end)) >= 0:
        if end - start <= _LARGEST_PROPERTIES // _MOST_PACKETS:
            yield content[start:end] + closing


def _iso_date(date: str) -> str:
    """Converts a PDF's date, such as `D:20260301101500+01'00'`, to ISO 8601."""
    if not (found := _PDF_DATE.match(date)):
        return ""
    day, time, zone, zone_minutes = found.groups("")
    return f"{day}T{time}{zone}{zone_minutes if zone != 'Z' else ''}" if time else day


def _without_build(program: str) -> str:
    """LibreOffice follows its version with a dollar sign, the system and a long hash."""
    return program.partition("$")[0]
