"""Where local corpora are kept."""

from pathlib import Path


def data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    return given.expanduser() if given else user_data_path("quillprint", appauthor=False)
