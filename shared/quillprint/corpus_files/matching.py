"""Which row of a label table speaks of which file."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path, PurePath, PureWindowsPath

from quillprint.corpus_files.export_names import submission_of
from quillprint.corpus_files.files import File, Problems, is_picture, no_text
from quillprint.corpus_files.tables import Row
from quillprint.errors import QuillprintError, Reason
from quillprint.names.rules import name_key, same_name, tidy

_Key = tuple[str, ...]


def match_rows(files: Sequence[File], rows: Sequence[Row], table: Path, problems: Problems) -> dict[File, Row]:
    """Whatever is left over, or could be read in two ways, is reported: a guess would mislabel a text."""

    def report(path: Path, message: str) -> None:
        problems.report(path, QuillprintError(Reason.INVALID_REQUEST, message))

    beside = _exact(table.parent)
    at_path = {_exact(file.path): file for file in files}
    by_name: defaultdict[_Key, list[File]] = defaultdict(list)
    by_folder: defaultdict[_Key, list[File]] = defaultdict(list)
    for file in files:
        for key in set(_names(file)):
            by_name[key].append(file)
        for key in set(_folders(file)):
            by_folder[key].append(file)
    no_texts = cache(lambda: _by_any_key(problems.others))
    refused_before = [*problems.paths]
    refused = cache(lambda: _by_any_key(refused_before))
    last_parts = Counter(_key(row.file)[-1:] for row in rows)
    claims: defaultdict[File, list[Row]] = defaultdict(list)
    for row in rows:
        key, path = _key(row.file), _exact(Path(*beside, row.file.replace("\\", "/")))
        named = [at_path[path]] if path in at_path else by_name.get(key, [])
        if not named and _is_of_another_machine(row.file):
            endings = (key[start:] for start in range(len(key)) if key[start + 1 :] or last_parts[key[-1:]] == 1)
            named = next((by_name[ending] for ending in endings if ending in by_name), [])
        if len(named) > 1:
            report(table, f"Row {row.number}: {len(named):,} files are named {row.file!r}. Give its folder too.")
        elif found := named or by_folder.get(key):
            for file in found:
                claims[file].append(row)
        elif told := refused().get(key):
            problems.owners[told] = row.author
        elif passed_over := no_texts().get(key):
            problems.owners[passed_over] = row.author
            problems.report(passed_over, no_text(passed_over))
        else:
            report(table, f"Row {row.number} ({row.author!r}) names {row.file!r}, which is not among the files given.")
    matched = {}
    for file in files:
        if not claims[file]:
            report(file.path, f"No row of {table.name} names this file. Add one.")
        elif not all(same_name(row.author, claims[file][0].author) for row in claims[file]):
            given = " and ".join(f"{row.author!r} (row {row.number})" for row in claims[file][:4])
            report(file.path, f"{table.name} gives this file to {given}. Keep one row.")
        else:
            matched[file] = claims[file][0]
    return matched


def _by_any_key(paths: Sequence[Path]) -> dict[_Key, Path]:
    """Files that are no texts, by whatever a row may call them. Of several, a picture is taken."""
    files = (File(path, path.parent.parts) for path in sorted(paths, key=is_picture))
    return {key: file.path for file in files for key in (*_folders(file), *_names(file))}


def _exact(path: Path) -> _Key:
    return tuple(map(tidy, PurePath(os.path.abspath(path)).parts))  # noqa: PTH100 (links must not be followed)


def _key(path: str) -> _Key:
    return tuple(name_key(part) for part in path.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _is_of_another_machine(path: str) -> bool:
    """JGAAP writes absolute paths, which no longer hold once the texts are copied."""
    return bool(PureWindowsPath(path).root) and not os.path.exists(PureWindowsPath(path).parent.as_posix())  # noqa: PTH110


def _names(file: File) -> Iterator[_Key]:
    """Every ending of the file's path, with and without its extension."""
    parts = _key(os.path.abspath(file.path))  # noqa: PTH100
    for start in range(len(parts)):
        yield parts[start:]
        yield (*parts[start:-1], name_key(file.path.stem))


def _folders(file: File) -> Iterator[_Key]:
    """The names for all of somebody's files: a folder, or the number that a class export gives them."""
    for end in range(len(file.below)):
        for start in range(end + 1):
            yield tuple(map(name_key, file.below[start : end + 1]))
    if submission := submission_of(file.path):
        yield (name_key(submission.number),)
        for prefix, gap in product(("participant", submission.name), ("", " ", "_")):
            yield (name_key(prefix + gap + submission.number),)
        yield from ((name_key(name),) for name in submission.possible_names())
