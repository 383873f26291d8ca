"""The alert rules and the dashboard, against promtool and against the metrics that a server really gives."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from quillprint.errors import Reason
from tests.deploy.cluster import CHART, IMAGE, ROLES, ROOT, tool
from tests.serving.test_metrics import scraped, with_metrics

RULES = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]
PANELS = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]
TESTS = Path(__file__).with_name("alerts_test.yaml")


def promtool(*arguments):
    finished = subprocess.run([tool("promtool"), *arguments], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """By kind: what the release `essays` holds in the namespace `school`."""
    values = {
        "image": {"repository": IMAGE},
        "tls": {"existingSecret": "tls", "clientCertificates": True},
        "monitoring": {
            "serviceMonitor": {"enabled": True, "labels": {"release": "ours"}},
            "alerts": {"enabled": True, "backupHours": 170},
            "dashboard": {"enabled": True},
        },
        "networkPolicy": {"enabled": False},
    }
    command = [tool("helm"), "template", "essays", CHART, "--namespace=school", "--values=-"]
    home, found = {"HOME": str(tmp_path_factory.mktemp("helm"))}, {}
    for one in yaml.safe_load_all(subprocess.check_output(command, input=json.dumps(values), env=home, text=True)):
        found.setdefault(one["kind"], []).append(one)
    return found


def test_every_alert_passes_its_tests_and_is_in_the_manual():
    promtool("test", "rules", TESTS)
    for page in (TESTS, ROOT / "docs/deploy.md"):
        assert set(re.findall(r"Quillprint[A-Z]\w+", page.read_text())) == {rule["alert"] for rule in RULES}


def test_rules_and_panels_ask_for_what_is_served(tmp_path):
    asked = " ".join([*QUERIES, *(rule["expr"] for rule in RULES)])
    with with_metrics(tmp_path) as (client, url):
        client.create_corpus()
        client.publish()
        wanted = set(re.findall(r"\b(?:quillprint|process)_\w+", asked))
        served = scraped(url, until=lambda found: any("job_seconds" in name for name in found))
    assert wanted <= {name.partition("{")[0] for name in served}
    assert set(re.search(r'status=~"(.*?)"', asked)[1].split("|")) <= Reason.__members__.keys()


def test_the_chart_s_rules_watch_its_own_release_and_all_queries_are_valid(rendered, tmp_path):
    (resource,) = rendered["PrometheusRule"]
    rules = resource["spec"]["groups"][0]["rules"]
    selectors = [found for rule in rules for found in re.findall(r"\{(.*?)\}", rule["expr"], re.S)]
    assert len(rules) == len(RULES)
    assert all(re.match(r'namespace="school", (cron)?job=~?"essays-quillprint-', one) for one in selectors)
    assert rules[-1]["expr"].endswith("> 170 * 3600")

    (dashboard,) = rendered["ConfigMap"]
    assert json.loads(dashboard["data"]["quillprint.json"])["panels"] == PANELS
    panels = [{"record": f"q{at}", "expr": one.replace("$__rate_interval", "5m")} for at, one in enumerate(QUERIES)]
    (tmp_path / "rules.yaml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules + panels}]}))
    promtool("check", "rules", tmp_path / "rules.yaml")


def test_the_monitor_finds_the_three_services_and_holds_no_credential(rendered):
    (monitor,) = rendered["ServiceMonitor"]
    (endpoint,) = monitor["spec"]["endpoints"]
    found = {
        service["metadata"]["name"]
        for service in rendered["Service"]
        if monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
        and endpoint["port"] in [port["name"] for port in service["spec"]["ports"]]
    }
    assert found == {f"essays-quillprint-{role}" for role in ROLES}
    assert monitor["metadata"]["labels"]["release"] == "ours"
    tls = {"serverName": "essays-quillprint-ingest.school.svc", "ca": {"secret": {"name": "tls", "key": "ca.crt"}}}
    assert endpoint == {"port": "metrics", "interval": "30s", "scheme": "https", "tlsConfig": tls}
