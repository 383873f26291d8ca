"""The example in the guide for a platform's engineer, with the tokens that the guide makes."""

import shlex

from quillprint.client import Client, Credentials, Reason
from quillprint.serving import Access, ServerOptions, serving
from tests.assignments.conftest import STUDENTS
from tests.assignments.test_handing_in import CHEAT, LATE, WORK
from tests.casework import essay
from tests.test_docs import examples


def test_the_example_runs(data, cli, tmp_path, monkeypatch, fails):
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line, comments=True) for line in examples("sh", "platforms.md")[0].splitlines()[:2]]
    tokens = [cli(*(word.replace("school", "default") for word in words[1:])).out.strip() for words in commands]
    exec(examples("python", "platforms.md")[0], guide := {})
    uploads = [
        {"content": text.encode(), "file_name": "essay.txt", "student": name}
        | dict.fromkeys(("submission_id", "student_id", "event_id"), str(number))
        for number, (name, text) in enumerate([*WORK.items(), ("New Student", essay("Thomas Jefferson", 1))], 100)
    ]
    options = ServerOptions(listen="127.0.0.1:0", access=Access(callers=tmp_path / "callers.toml"))
    with (
        serving(data, options) as address,
        Client(address, credentials=Credentials(token=tokens[0])) as intake,
        Client(address, credentials=Credentials(token=tokens[1])) as staff,
    ):
        *cases, of_newcomer = [guide["on_upload"](intake, "H1 essay", upload) for upload in uploads]
        assert of_newcomer is None and guide["on_upload"](intake, "H1 essay", uploads[0]) == cases[0]
        assert [(case.id, case.caller) for case in staff.cases()] == [(case, "lms-intake") for case in cases]
        with fails(Reason.ASK_ONLY):
            intake.review("H1 essay")
        again = intake.screen([(LATE, "essay.txt", WORK[LATE])], assignment="H1 essay")
        assert [result.author for result in again.results] == [LATE]
        assert len(list(staff.cases())) == len(cases) + 1, "nor does it have the others judged again"

        to_review = guide["at_deadline"](staff, "H1 essay")
        assert [staff.case(case).case.author for case in to_review] == [CHEAT]
        guide["after_review"](staff, "H1 essay", to_review)
        accepted = {one.author for one in staff.submissions() if one.accepted_as}
        assert CHEAT in accepted and len(accepted) > len(STUDENTS) // 2 and "New Student" not in accepted
