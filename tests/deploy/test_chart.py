"""The chart on a real API server, with the controllers that make its pods and its volume claim."""

import re
import subprocess
import tomllib
from collections import Counter

import pytest
import yaml

from quillprint.client.connection import LONGEST_CALL
from quillprint.store.location import QdrantServer
from quillprint.web.limits import LARGEST_UPLOAD
from tests.deploy.cluster import CHART, IMAGE, ROLES, ROOT, eventually

COMPONENT = "app.kubernetes.io/component"
COMPONENTS = (*ROLES, "qdrant")
EXTERNAL = {"url": "https://qdrant.example.com:7334"}


@pytest.fixture(scope="module")
def installed(cluster):
    """A release with the default values that no test may change."""
    namespace = cluster.namespace()
    namespace.deploy()
    return namespace


def components(pods):
    return Counter(pod["metadata"]["labels"][COMPONENT] for pod in pods.values())


def wait_for_pods(namespace, **counts):
    eventually(lambda: components(namespace.all("pods")) == counts, lambda: namespace.all("events"))


def allowed(namespace, direction, others, components=COMPONENTS):
    """What the policies let through, as (component, peer, port). `others` has the labels of more pods beside them."""
    components = (*components, "check")
    pods = {name: namespace.template(name)["metadata"]["labels"] for name in components} | others

    def selected(selector):
        return [name for name, labels in pods.items() if selector.get("matchLabels", {}).items() <= labels.items()]

    found, guarded = set(), set()
    for policy in namespace.all("networkpolicies").values():
        assert policy["spec"]["policyTypes"] == ["Ingress", "Egress"]
        (component,) = selected(policy["spec"]["podSelector"])
        guarded.add(component)
        for rule in policy["spec"].get(direction, []):
            peers = rule.get("from" if direction == "ingress" else "to", [])
            names = [name for peer in peers for name in selected(peer["podSelector"])] if peers else ["anyone"]
            found |= {(component, name, port["port"]) for name in names for port in rule["ports"]}
    assert guarded == set(components)
    return found


def policies_of_services(namespace):
    return [namespace.all("networkpolicies")[f"quillprint-{role}"] for role in ROLES]


def test_the_chart_lints_and_has_the_project_s_version(namespace):
    assert "0 chart(s) failed" in namespace.run("lint", "--strict", CHART, f"--set=image.repository={IMAGE}")
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["appVersion"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert "dependencies" not in chart


def test_restricted_pod_security_admits_every_pod(installed):
    wait_for_pods(installed, ingest=1, search=2, classifier=2, qdrant=1)  # each second pod is an autoscaler's
    for pod in installed.all("pods").values():
        (container,) = pod["spec"]["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert "/tmp" in [mount["mountPath"] for mount in container["volumeMounts"]]
        assert container["resources"]["requests"].keys() == {"cpu", "memory"}
        assert {"startupProbe", "livenessProbe", "readinessProbe"} <= container.keys()
        assert not pod["spec"]["enableServiceLinks"]
        assert not pod["spec"]["automountServiceAccountToken"]

    plain = {"metadata": {"name": "plain"}, "spec": {"containers": [{"name": "plain", "image": IMAGE}]}}
    assert "violates PodSecurity" in installed.cluster.api.post(installed.path("pods"), json=plain).text


def test_services_and_the_disruption_budgets_find_their_pods(installed):
    wait_for_pods(installed, ingest=1, search=2, classifier=2, qdrant=1)
    services = installed.all("services")
    for component in COMPONENTS:
        service = services[f"quillprint-{component}"]["spec"]
        assert components(installed.all("pods", service["selector"])).keys() == {component}
        assert (service["clusterIP"] == "None") == (component in ("search", "classifier"))
        ports = {port["name"]: port["containerPort"] for port in installed.container(component)["ports"]}
        # A headless Service maps no ports.
        assert [ports[port["targetPort"]] for port in service["ports"]] == [port["port"] for port in service["ports"]]

    def budgets():
        found = installed.all("poddisruptionbudgets").items()
        return {name: (one["status"]["expectedPods"], one["status"]["desiredHealthy"]) for name, one in found}

    eventually(lambda: budgets() == {"quillprint-search": (2, 1), "quillprint-classifier": (2, 1)}, budgets)


def test_two_ingest_pods_never_overlap(installed):
    ingest = installed.all("deployments")["quillprint-ingest"]["spec"]
    assert (ingest["replicas"], ingest["strategy"]) == (1, {"type": "Recreate"})


def test_each_pod_gets_only_the_secrets_that_it_needs(installed):
    keys = {value: key for key, value in installed.secret().items()}
    assert min(map(len, keys)) >= 32
    held = {name: {keys[one] for one in installed.environment(name).values() if one in keys} for name in COMPONENTS}
    assert held == {
        "ingest": {"token", "read-token", "qdrant-api-key"},
        "search": {"read-token", "qdrant-read-key"},
        "classifier": {"token", "read-token", "qdrant-read-key"},
        "qdrant": {"qdrant-api-key", "qdrant-read-key"},
    }
    shown = installed.run("get", "manifest", "quillprint") + installed.run("get", "notes", "quillprint")
    assert not any(value in shown for value in keys)


def test_network_policies_open_only_the_paths_in_use(installed, namespace):
    others = {"caller": {"app": "caller"}, "prometheus": {"app": "prometheus"}}
    calls = [("classifier", "search"), ("classifier", "ingest"), ("check", "ingest"), ("check", "classifier")]
    assert allowed(installed, "egress", others) == {
        *((role, "anyone", port) for role in (*ROLES, "check") for port in (53, 5353)),
        *((role, "qdrant", 6334) for role in ROLES),
        *((caller, called, 50051) for caller, called in calls),
    }
    inner = {*((called, caller, 50051) for caller, called in calls), *(("qdrant", role, 6334) for role in ROLES)}
    neighbours = {(role, peer, 50051) for role in ROLES for peer in (*COMPONENTS, "check", *others)}
    assert allowed(installed, "ingress", others) == inner | neighbours

    namespace.deploy({"networkPolicy": {"clients": []}})
    assert allowed(namespace, "ingress", others) == inner

    caller, prometheus = ([{"podSelector": {"matchLabels": labels}}] for labels in others.values())
    namespace.deploy({"networkPolicy": {"clients": caller, "monitoring": prometheus}})
    named = {(role, *peer) for role in ROLES for peer in (("caller", 50051), ("prometheus", 9090))}
    assert allowed(namespace, "ingress", others) == inner | named


def test_the_page_is_off_by_default_and_reaches_only_what_it_calls(installed, namespace):
    assert "quillprint-web" not in installed.all("deployments") | installed.all("services")
    others, with_page = {"proxy": {"app": "proxy"}}, (*COMPONENTS, "web")

    def paths(direction):
        return {path for path in allowed(namespace, direction, others, with_page) if "web" in path}

    notes = namespace.deploy({"web": {"enabled": True}, "networkPolicy": {"clients": []}})
    assert "port-forward service/quillprint-web 8080" in notes
    wait_for_pods(namespace, ingest=1, search=2, classifier=2, qdrant=1, web=1)
    called = ("ingest", "classifier")
    assert paths("egress") == {("web", "anyone", 53), ("web", "anyone", 5353), *(("web", to, 50051) for to in called)}
    assert paths("ingress") == {(role, "web", 50051) for role in called}
    tokens = namespace.secret()
    assert {key for key in tokens if tokens[key] in namespace.environment("web").values()} == {"token", "read-token"}

    visitors = [{"podSelector": {"matchLabels": others["proxy"]}}]
    namespace.add_secret("tls", {"tls.crt": "certificate", "tls.key": "key", "ca.crt": "authority"})
    values = {"web": {"enabled": True, "readOnly": True}, "tls": {"existingSecret": "tls"}}
    namespace.deploy(values | {"networkPolicy": {"clients": [], "visitors": visitors}})
    assert paths("ingress") == {("web", "proxy", 8080), *((role, "web", 50051) for role in called)}
    assert tokens["token"] not in namespace.environment("web").values()
    assert list(namespace.files("web").values()) == ["authority"]


def test_tokens_survive_an_upgrade_and_a_rollback(installed, namespace):
    namespace.deploy({"image": {"tag": "old"}})
    first = namespace.secret()
    assert not set(first.values()) & set(installed.secret().values())

    namespace.deploy({"image": {"tag": "new"}})
    assert {namespace.container(role)["image"] for role in ROLES} == {f"{IMAGE}:new"}
    assert namespace.secret() == first

    namespace.run("rollback", "quillprint", 1)
    assert {namespace.container(role)["image"] for role in ROLES} == {f"{IMAGE}:old"}
    assert namespace.secret() == first


def test_a_replaced_token_does_not_come_back(namespace):
    namespace.deploy()
    expected = namespace.secret() | {"token": "a-replacement-for-a-leaked-one"}
    namespace.patch("secrets", "quillprint-auth", {"stringData": {"token": expected["token"]}})
    namespace.deploy({"image": {"tag": "new"}})
    namespace.run("rollback", "quillprint", 1)
    assert namespace.secret() == expected


def test_an_upgrade_keeps_the_autoscaler_s_replicas(namespace):
    namespace.deploy({"search": {"autoscaling": {"minReplicas": 3}}, "classifier": {"autoscaling": {"minReplicas": 4}}})
    wait_for_pods(namespace, ingest=1, search=3, classifier=4, qdrant=1)
    namespace.deploy({"search": {"memoryBudget": 512}})
    assert namespace.all("deployments")["quillprint-classifier"]["spec"]["replicas"] == 4
    assert namespace.all("deployments")["quillprint-search"]["spec"]["replicas"] == 3
    namespace.deploy({"search": {"autoscaling": {"enabled": False}, "replicas": 4}})
    assert namespace.all("deployments")["quillprint-search"]["spec"]["replicas"] == 4


def test_the_volume_and_tokens_outlive_the_release(namespace):
    namespace.deploy({"qdrant": {"bundled": {"storage": "5Gi", "storageClass": "fast"}}})
    ((name, claim),) = eventually(lambda: namespace.all("persistentvolumeclaims")).items()
    assert (claim["spec"]["storageClassName"], claim["spec"]["resources"]["requests"]) == ("fast", {"storage": "5Gi"})
    tokens = namespace.secret()

    namespace.run("uninstall", "quillprint")
    wait_for_pods(namespace)
    namespace.deploy()
    pod = eventually(lambda: namespace.all("pods").get("quillprint-qdrant-0"))
    assert {"claimName": name} in [volume.get("persistentVolumeClaim") for volume in pod["spec"]["volumes"]]
    kept = namespace.all("persistentvolumeclaims")[name]["metadata"]
    assert (kept["uid"], kept.get("deletionTimestamp")) == (claim["metadata"]["uid"], None)
    assert namespace.secret() == tokens


def test_an_existing_secret_is_used_and_none_is_made(namespace):
    keys = ("token", "read-token", "qdrant-api-key", "qdrant-read-key")
    namespace.add_secret("mine", {key: f"my-{key}" for key in keys})
    assert "get secret mine" in namespace.deploy({"auth": {"existingSecret": "mine"}})
    assert "quillprint-auth" not in namespace.all("secrets")
    assert namespace.environment("ingest")["QUILLPRINT_TOKEN"] == "my-token"
    assert namespace.environment("qdrant")["QDRANT__SERVICE__READ_ONLY_API_KEY"] == "my-qdrant-read-key"

    namespace.deploy({"auth": {"existingSecret": ""}})
    assert namespace.environment("ingest")["QUILLPRINT_TOKEN"] == namespace.secret()["token"]
    assert namespace.secret("mine")["token"] == "my-token"


def test_an_external_qdrant(namespace):
    namespace.add_secret("qdrant", {"api-key": "writes", "reader": "reads", "root.pem": "an authority"})
    external = EXTERNAL | {"existingSecret": "qdrant", "caSecret": "qdrant", "caKey": "root.pem"}
    external |= {"shards": 6, "replicas": 3, "writeConsistency": 2, "readConsistency": "quorum"}
    namespace.deploy({"qdrant": {"external": external}})
    assert not namespace.all("statefulsets")
    assert namespace.all("services").keys() == {f"quillprint-{role}" for role in ROLES}
    for role in ROLES:
        found = {name.removeprefix("QUILLPRINT_QDRANT_"): one for name, one in namespace.environment(role).items()}
        names = ("URL", "API_KEY", "SHARDS", "REPLICAS", "WRITE_CONSISTENCY", "READ_CONSISTENCY")
        assert [found[name] for name in names] == [EXTERNAL["url"], "writes", "6", "3", "2", "quorum"]
        assert namespace.files(role) == {found["CA"]: "an authority"}

    peers = [{"ipBlock": {"cidr": "192.0.2.0/24"}}]
    external["readKeyKey"] = "reader"
    namespace.deploy({"qdrant": {"external": external}, "networkPolicy": {"externalQdrant": peers}})
    assert [namespace.environment(role)["QUILLPRINT_QDRANT_API_KEY"] for role in ROLES] == ["writes", "reads", "reads"]
    for policy in policies_of_services(namespace):
        assert {"to": peers, "ports": [{"port": 7334, "protocol": "TCP"}]} in policy["spec"]["egress"]


def test_the_port_that_is_opened_is_the_one_dialled_and_the_layout_is_the_cluster_s(namespace):
    url = "https://qdrant.example.com:6333/"
    namespace.deploy({"qdrant": {"external": {"url": url}}})
    for policy in policies_of_services(namespace):
        assert {"ports": [{"port": QdrantServer(url).port, "protocol": "TCP"}]} in policy["spec"]["egress"]
    assert {namespace.environment("ingest")[f"QUILLPRINT_QDRANT_{name}"] for name in ("SHARDS", "REPLICAS")} == {"0"}


def test_the_bundled_qdrant_starts_with_all_the_open_files_that_it_may_have(installed, tmp_path):
    (tmp_path / "entrypoint.sh").write_text("#!/bin/sh\nulimit -S -n")
    (tmp_path / "entrypoint.sh").chmod(0o700)
    limited = ["sh", "-c", 'ulimit -S -n 64; ulimit -H -n 512; exec "$@"', "sh"]
    assert subprocess.check_output([*limited, *installed.container("qdrant")["command"]], cwd=tmp_path) == b"512\n"


def test_a_certificate_from_a_public_authority_needs_no_ca(namespace):
    namespace.add_secret("tls", {"tls.crt": "certificate", "tls.key": "key"})
    assert "TLS is off" not in namespace.deploy({"tls": {"existingSecret": "tls", "caKey": ""}})
    for role in ROLES:
        files, environment = namespace.files(role), namespace.environment(role)
        found = {name: files[path] for name, path in environment.items() if "_TLS_" in name}
        assert found == {"QUILLPRINT_TLS_CERT": "certificate", "QUILLPRINT_TLS_KEY": "key"}


def test_values_reach_the_pods(namespace):
    digest = "sha256:" + "ab" * 32
    no_ids = dict.fromkeys(("runAsUser", "runAsGroup", "fsGroup"))
    search = {
        **{"replicas": 5, "autoscaling": {"enabled": False}, "disruptionBudget": {"maxUnavailable": "25%"}},
        **{"memoryBudget": 2_000_000, "drainDelay": 30, "grace": 300},
        **{"nodeSelector": {"pool": "large"}, "tolerations": [{"key": "large", "operator": "Exists"}]},
        **{"podLabels": {"team": "a", COMPONENT: "other"}, "podAnnotations": {"note": "b"}},
        "extraEnv": [{"name": "TZ", "value": "Asia/Bangkok"}],
    }
    image = {"digest": digest, "pullSecrets": ["registry"]}
    namespace.deploy(
        {"image": image, "search": search, "podSecurityContext": no_ids, "networkPolicy": {"enabled": False}}
    )
    assert namespace.all("deployments")["quillprint-search"]["spec"]["replicas"] == 5
    assert namespace.all("poddisruptionbudgets")["quillprint-search"]["spec"]["maxUnavailable"] == "25%"
    assert namespace.all("horizontalpodautoscalers").keys() == {"quillprint-classifier"}
    assert namespace.all("networkpolicies") == {}
    metadata, pod = map(namespace.template("search").get, ("metadata", "spec"))
    assert {"team": "a", COMPONENT: "search"}.items() <= metadata["labels"].items()
    assert metadata["annotations"] == {"note": "b"}
    assert (pod["nodeSelector"], pod["tolerations"]) == (search["nodeSelector"], search["tolerations"])
    assert (pod["containers"][0]["image"], pod["imagePullSecrets"]) == (f"{IMAGE}@{digest}", [{"name": "registry"}])
    assert pod["terminationGracePeriodSeconds"] > search["drainDelay"] + search["grace"]
    assert not pod["securityContext"].keys() & no_ids
    environment = namespace.environment("search")
    assert (environment["QUILLPRINT_MEMORY_BUDGET"], environment["TZ"]) == ("2000000", "Asia/Bangkok")


def test_releases_with_the_longest_names_share_a_namespace(namespace):
    for last in "ab":
        namespace.deploy({"backup": {"enabled": True}}, release="x" * 52 + last)
    wait_for_pods(namespace, ingest=2, search=4, classifier=4, qdrant=2)
    for service in namespace.all("services").values():
        pods = namespace.all("pods", service["spec"]["selector"])
        assert pods
        assert all(name.startswith(service["metadata"]["name"]) for name in pods)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("image.repository=", "Set image.repository"),
        ("image.repository=registry.example.com/quillprint:1", "image.repository"),
        ("ingest.replicas=2", "replicas"),
        ("serach.replicas=2", "serach"),
        ("search.memoryBudget=1Gi", "search.memoryBudget"),
        ("search.resources.limits.memory=2GB", "search.resources.limits.memory"),
        ("search.resources.requests=null", "search.resources.requests.cpu"),
        ("search.autoscaling.minReplicas=9", "above maxReplicas"),
        ("classifier.replicas=-1", "classifier.replicas"),
        ("classifier.autoscaling.maxReplicas=1", "classifier.autoscaling.minReplicas is above"),
        ("backup.keep=0", "backup.keep"),
        ("monitoring.serviceMonitor.enabled=true", "needs networkPolicy.monitoring"),
        ("web.enabled=true,web.ingress.enabled=true", "starts with https"),
        ("web.enabled=true,web.ingress.enabled=true,web.publicUrl=https://a.edu", "needs networkPolicy.visitors"),
        ("web.replicas=2", "replicas"),
        ("web.publicUrl=https://example.edu/quillprint", "web.publicUrl"),
        ("podSecurityContext.runAsUser=0", "podSecurityContext.runAsUser"),
        ("tls.clientCertificates=true", "needs tls.existingSecret"),
        ("networkPolicy.clients[0].podselector.a=b", "podselector"),
        ("qdrant.bundled.storage=20", "qdrant.bundled.storage"),
        ("qdrant.external.url=qdrant:6334", "qdrant.external.url"),
        ("qdrant.external.url=https://qdrant", "qdrant.external.url"),
        ("qdrant.external.replicas=3", "need qdrant.external.url"),
        ("qdrant.external.readConsistency=most", "qdrant.external.readConsistency"),
        (
            "qdrant.external.url=http://qdrant:6334,qdrant.external.replicas=1,qdrant.external.writeConsistency=2",
            "above replicas",
        ),
        ("qdrant.external.url=http://qdrant:6334,qdrant.external.caSecret=ca", "needs an https"),
        ("qdrant.external.url=http://qdrant:6334,qdrant.external.readKeyKey=a", "needs qdrant.external.existingSecret"),
    ],
)
def test_bad_values_are_refused_by_name(namespace, settings, complaint):
    finished = namespace.helm("install", "quillprint", CHART, f"--set=image.repository={IMAGE},{settings}")
    assert finished.returncode == 1
    assert re.search(complaint, finished.stderr)  # the dots also match Helm's /paths/to/values
    assert namespace.all("secrets") == namespace.all("deployments") == {}


def test_the_manual_s_values_install(namespace):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/deploy.md").read_text(encoding="utf-8"), re.S)
    values = {}
    for example in examples:
        for name, group in yaml.safe_load(example).items():
            values[name] = values.get(name, {}) | group
    for kind in ("ServiceMonitor", "PrometheusRule"):
        namespace.cluster.define(kind)
    namespace.deploy(values)
    ingress = namespace.all("networkpolicies")["quillprint-ingest"]["spec"]["ingress"]
    peers = [values["networkPolicy"][name] for name in ("clients", "monitoring")]
    assert [rule["from"] for rule in ingress[1:]] == peers  # after the chart's own callers
    assert namespace.environment("web")["QUILLPRINT_PUBLIC_URL"] == values["web"]["publicUrl"]
    assert not namespace.all("statefulsets")

    page = namespace.all("ingresses")["quillprint-web"]
    assert f"https://{page['spec']['rules'][0]['host']}" == values["web"]["publicUrl"]
    nginx = {name.rpartition("/proxy-")[2]: value for name, value in page["metadata"]["annotations"].items()}
    assert (nginx["request-buffering"], nginx["buffering"]) == ("off", "off")
    assert nginx["body-size"] == f"{LARGEST_UPLOAD >> 20}m"
    assert int(nginx["read-timeout"]) > LONGEST_CALL


def test_the_file_of_callers_is_mounted_so_that_a_change_arrives(namespace):
    namespace.add_secret("callers", {"mine.toml": "[office]"})
    values = {"auth": {"callersSecret": "callers", "callersKey": "mine.toml"}, "web": {"enabled": True}}
    namespace.deploy(values)
    for component in (*ROLES, "web"):
        assert namespace.files(component) == {namespace.environment(component)["QUILLPRINT_CALLERS"]: "[office]"}
        assert not any("subPath" in mount for mount in namespace.container(component)["volumeMounts"])

    namespace.deploy(values | {"web": {"enabled": True, "readOnly": True}})  # a named caller might write
    assert "QUILLPRINT_CALLERS" not in namespace.environment("web")


def test_the_backup_only_reads_and_its_volume_outlives_the_release(namespace):
    namespace.deploy({"backup": {"enabled": True}, "networkPolicy": {"clients": []}})
    jobs, tokens = ("backup", "restore"), namespace.secret()
    held = [[key for key in tokens if tokens[key] in namespace.environment(job).values()] for job in jobs]
    assert held == [["read-token"], ["token"]]
    assert [namespace.all("cronjobs")[f"quillprint-{job}"]["spec"]["suspend"] for job in jobs] == [False, True]
    for direction, expected in (("egress", "{job} ingest"), ("ingress", "ingest {job}")):
        paths = allowed(namespace, direction, {}, (*COMPONENTS, *jobs))
        calls = {f"{one} {other}" for one, other, port in paths if port == 50051 and {one, other} & set(jobs)}
        assert calls == {expected.format(job=job) for job in jobs}

    namespace.run("uninstall", "quillprint")
    assert "deletionTimestamp" not in namespace.all("persistentvolumeclaims")["quillprint-backup"]["metadata"]
