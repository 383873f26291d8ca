"""What the Dockerfile and the compose file show without a Docker engine."""

import json
import re
import shlex
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
import yaml

from tests.deploy.cluster import CHART, ROLES, ROOT, tool

NOTICES = "deploy/NOTICES.md"
VALUES = yaml.safe_load((CHART / "values.yaml").read_text())


@pytest.fixture(scope="module")
def stages():
    """For each stage of the Dockerfile, the arguments of each instruction."""
    stages = []
    for instruction, arguments in re.findall(r"^([A-Z]+) (.*)", (ROOT / "deploy/Dockerfile").read_text(), re.M):
        if instruction == "FROM":
            stages.append(defaultdict(list))
        if stages:
            stages[-1][instruction].append(arguments)
    return stages


def test_the_build_gets_what_the_wheel_needs_and_nothing_else(stages):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    needed = {"pyproject.toml", "uv.lock", project["project"]["readme"], *(Path(one).parts[0] for one in packages)}
    assert {source for copy in stages[0]["COPY"] for source in copy.split()[:-1]} == needed
    first, *rules = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text(), re.M)
    assert (first, {rule[1:] for rule in rules if rule.startswith("!")}) == ("*", {*needed, NOTICES})


def test_the_image_has_notices_whose_files_are_in_its_packages(stages):
    assert f"{NOTICES} /usr/share/doc/quillprint/NOTICES.md" in stages[-1]["COPY"]
    named = re.findall(r"`(\w[^`]*/[^`]+)`", (ROOT / NOTICES).read_text(encoding="utf-8"))
    packages = {"pythainlp", "textblob", "pypdfium2", "qdrant_edge_py", "confusable_homoglyphs"}
    assert {re.match(r"\w+", path)[0] for path in named} == packages
    assert [path for path in named if not any(Path(sysconfig.get_path("purelib")).glob(path))] == []


def test_the_image_s_dependencies_are_locked_with_thai_and_without_development_tools(stages):
    flags = shlex.split(stages[0]["RUN"][-1].removeprefix("uv sync"))
    assert {"--locked", "--no-editable"} <= set(flags)
    command = [tool("uv"), "export", "--offline", "--python", sys.executable, *flags]
    exported = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert exported.returncode == 0, exported.stderr
    names = set(re.findall(r"^([\w-]+)==", exported.stdout, re.M))
    assert {"pythainlp", "python-crfsuite", "qdrant-client"} <= names
    assert not names & {"pytest", "ruff", "playwright"}


def test_the_image_runs_as_the_chart_s_user(stages):
    ids = VALUES["podSecurityContext"]
    assert stages[-1]["USER"] == [f"{ids['runAsUser']}:{ids['runAsGroup']}"]
    assert stages[-1]["ENTRYPOINT"] == ['["quillprint"]']


def test_compose_has_no_default_secret(compose_config, compose_secrets):
    for name in compose_secrets:
        finished = compose_config(compose_secrets | {name: ""})
        assert finished.returncode != 0
        assert f"required variable {name} is missing" in finished.stderr


def test_compose_gives_each_container_only_the_secrets_that_it_needs(compose, compose_secrets):
    held = {
        container: {name for name, value in compose_secrets.items() if value in service["environment"].values()}
        for container, service in compose["services"].items()
    }
    assert held == {
        "ingest": {"QUILLPRINT_TOKEN", "QUILLPRINT_READ_TOKEN", "QDRANT_API_KEY"},
        "search": {"QUILLPRINT_READ_TOKEN", "QDRANT_READ_KEY"},
        "classifier": {"QUILLPRINT_TOKEN", "QUILLPRINT_READ_TOKEN", "QDRANT_READ_KEY"},
        "qdrant": {"QDRANT_API_KEY", "QDRANT_READ_KEY"},
    }


def test_compose_publishes_two_ports_on_loopback(compose):
    services = compose["services"]
    published = {(name, port.get("host_ip")) for name in services for port in services[name].get("ports", [])}
    assert published == {("ingest", "127.0.0.1"), ("classifier", "127.0.0.1")}
    assert all(compose["networks"][network]["internal"] for network in services["qdrant"]["networks"])


def test_compose_builds_the_services_and_keeps_qdrant_on_a_volume(compose):
    qdrant = compose["services"]["qdrant"]
    assert qdrant["image"] == VALUES["qdrant"]["bundled"]["image"]
    assert qdrant["ulimits"]["nofile"] >= 10_000
    assert ("volume", "/qdrant/storage") in [(volume["type"], volume["target"]) for volume in qdrant["volumes"]]
    for service in map(compose["services"].get, ROLES):
        assert "image" not in service  # a name would be pulled from whoever owns it
        assert Path(service["build"]["context"], service["build"]["dockerfile"]).samefile(ROOT / "deploy/Dockerfile")
        assert service["networks"].keys() >= qdrant["networks"].keys()
        assert (service["read_only"], service["tmpfs"]) == (True, ["/tmp"])


def test_compose_runs_the_page_only_on_request_and_keeps_it_from_qdrant(compose, compose_with_page, compose_secrets):
    assert compose_with_page["services"].keys() - compose["services"].keys() == {"web"}
    web = compose_with_page["services"]["web"]
    held = {name for name, value in compose_secrets.items() if value in web["environment"].values()}
    assert held == {"QUILLPRINT_TOKEN", "QUILLPRINT_READ_TOKEN"}
    assert not web["networks"].keys() & compose["services"]["qdrant"]["networks"].keys()
    assert [port["host_ip"] for port in web["ports"]] == ["127.0.0.1"]
    assert (web["read_only"], web["tmpfs"]) == (True, ["/tmp"])


def test_compose_mounts_the_folder_of_the_callers_file_on_request(compose_config, compose_secrets, compose_with_page):
    named = json.loads(compose_config(compose_secrets | {"CALLERS_FILE": "ours.toml"}, "--profile", "web").stdout)
    for name in (*ROLES, "web"):
        assert compose_with_page["services"][name]["environment"]["QUILLPRINT_CALLERS"] == ""
        (mount,) = named["services"][name]["volumes"]
        assert (mount["source"], mount["read_only"]) == (str(ROOT / "deploy/callers"), True)
        assert named["services"][name]["environment"]["QUILLPRINT_CALLERS"] == f"{mount['target']}/ours.toml"
