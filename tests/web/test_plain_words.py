"""Messages name nothing that their front end lacks, and front ends agree on a refused upload."""

import re

import pytest

from quillprint.errors import QuillprintError

GERMAN = "Der Mann ging langsam durch die Stadt, weil er nicht wusste, wohin er mit seinen Gedanken gehen sollte. " * 12


@pytest.mark.parametrize(("text", "cause"), [(GERMAN, "is in German"), ("Far too short.", "needs at least 100")])
def test_the_page_names_no_profile_and_no_language_code_to_give(visitor, presidents, text, cause):
    for path in ("/ask/attribute", "/explore"):
        said = visitor.submit(path, {"corpus": presidents.corpus, "files_text": text}).text
        assert not re.search("profile|'mis'|--", said)
        assert cause in said or path == "/explore"


def test_the_command_names_the_flag_that_turns_the_check_off(cli, presidents, tmp_path):
    (file := tmp_path / "a.txt").write_text(GERMAN)
    done = cli("attribute", file, "--server", presidents.address, "--corpus", presidents.corpus, status=1)
    assert "--language mis" in " ".join(done.err.split())


def test_neither_the_command_nor_python_leaves_an_empty_corpus(cli, client, tmp_path):
    (file := tmp_path / "Ann_essay.txt").touch()
    cli("ingest", file, "--server", client.address, "--corpus", client.corpus, status=1)
    with pytest.raises(QuillprintError, match="is empty"):
        client.ingest(file)
    assert client.corpus not in [corpus.name for corpus in client.corpora()]
