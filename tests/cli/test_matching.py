"""Questions say whom they took a name for, and never weigh a student against a namesake."""

from tests.texts import addresses, held_back


def test_screen_and_verify_match_a_downloads_names(cli, client, address, tmp_path):
    students = {"Ann Lee": ("leeann_101", "Reagan"), "Bo Ek": ("ekbo_102", "Coolidge")}
    client.create_corpus()
    for name, (student, president) in students.items():
        for text in addresses(president)[:2]:
            client.add(text, author=name, title="Essay", metadata={"canvas_id": student[-3:]})
    client.publish()
    for student in "leeann_101", "leeann_202", "ekbo_102":
        (tmp_path / f"{student}_208490284_Essay.txt").write_text(held_back("Reagan"), encoding="utf-8")
    files, corpus = sorted(tmp_path.glob("*.txt")), ("--server", address, "--corpus", client.corpus, "--json")
    run = cli("screen", *files, *corpus, status=1)
    assert {line["file"]: line.get("author") for line in run.lines} == dict(
        zip(map(str, files), ["Bo Ek", "Ann Lee", None], strict=True)
    )
    assert "'leeann' is taken for 'Ann Lee'" in run.err
    assert "no author 'leeann (202)'" in run.err
    assert "'ekbo' is taken for 'Bo Ek'" in cli("verify", files[0], "--author", "ekbo", *corpus).err
