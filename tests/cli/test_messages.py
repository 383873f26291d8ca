from tests.ingest.test_short_messages import GERMAN, messages, table


def test_a_table_of_german_messages_makes_a_german_corpus(cli, tmp_path):
    done = cli("ingest", table(tmp_path / "chat.csv", [("Jan", text) for text in GERMAN]))
    assert "Messages: 30 added." in done.out
    assert cli("info", "--json").lines[0]["language"] == "de"


def test_refusals_of_one_cause_are_summed_up(cli, tmp_path):
    nameless = [("", text) for _, text in messages("Reagan", 40)]
    chat = table(tmp_path / "chat.csv", [*messages("Grant", 20), *nameless, ("Ann", "> quoted"), ("Ann", "")])
    done = cli("ingest", chat, status=1)
    assert "Messages: 20 added, 40 refused." in done.out
    assert done.err.count("An empty cell") == 6
    for expected in ("35 more like this", "row 61: ", "2 messages with no words"):
        assert expected in done.err
    assert sum("error" in line for line in cli("ingest", chat, "--json", status=1).lines) == 40


def test_a_dry_run_shows_each_author_and_in_json_each_row(cli, tmp_path):
    chat = table(tmp_path / "chat.csv", messages("Grant", 2))
    assert "chat row 2 and 1 more" in cli("ingest", chat, "--dry-run").out
    lines = cli("ingest", chat, "--dry-run", "--json").lines
    assert [(line["author"], line["title"]) for line in lines] == [("Grant", "chat row 2"), ("Grant", "chat row 3")]
