"""The services as processes, with the arguments, variables and files that the chart or the compose file gives them.

Only addresses and paths are changed: to loopback, and into a folder for each container. Qdrant is the stand-in.
"""

import json
import re
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace

import grpc
import httpx
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from quillprint.client import Client, Credentials
from quillprint.errors import Reason
from quillprint.transport.channels import channel_to
from tests.deploy.cluster import ROLES, eventually, free_ports, running
from tests.stand_in import StandIn
from tests.texts import held_back, known, write_folder

AUTHORS = ("Jefferson", "Coolidge", "Reagan")


@dataclass
class Container:
    arguments: list[str]
    environment: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)


class Host:
    """Runs containers' commands side by side."""

    def __init__(self, stack, folder, executable):
        self.stack, self.folder, self.executable = stack, folder, executable
        self.processes = {}
        self.ports = {}
        """The loopback address of each (container, port)."""
        self.names = {}
        """That of each HOST:PORT by which others reach one."""

    def start_qdrant(self, **options):
        qdrant = self.stack.enter_context(closing(StandIn(self.folder / "qdrant", **options)))
        self.ports["qdrant", 6334] = f"127.0.0.1:{qdrant.port}"
        return qdrant

    def start(self, containers, routes):
        """`routes` leads from each HOST:PORT to a (container, port)."""
        listeners = {
            (role, int(value.rpartition(":")[2])): value
            for role, container in containers.items()
            for name, value in container.environment.items()
            if name.endswith("LISTEN")
        }
        self.ports |= zip(listeners, (f"127.0.0.1:{port}" for port in free_ports(len(listeners))), strict=True)
        for name, target in routes.items():
            if target[0] == "qdrant" or listeners.get(target, "").startswith("0.0.0.0:"):
                self.names[name] = self.ports.get(target)
        for role, container in containers.items():
            command, environment = [self.executable, *container.arguments], self.prepared(role, container)
            self.processes[role] = self.stack.enter_context(running(command, self.folder / role / "log", environment))

    def run(self, role, container):
        """Runs a container's command to its end. The containers share the volume /backups."""
        command = [
            self.executable,
            *(re.sub("^/backups", f"{self.folder}/backups", one) for one in container.arguments),
        ]
        finished = subprocess.run(command, env=self.prepared(role, container), capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        assert not (self.folder / role / "home").exists()
        return finished.stdout

    def prepared(self, role, container):
        """Writes its files, and returns its variables."""
        root = self.folder / role
        (root / "tmp").mkdir(parents=True)
        for path, content in container.files.items():
            (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            (root / path[1:]).write_text(content)
        environment = {name: self.moved(role, name, value) for name, value in container.environment.items()}
        return environment | {"HOME": str(root / "home"), "TMPDIR": str(root / "tmp")}

    def moved(self, role, name, value):
        if name.endswith("LISTEN"):
            return self.ports[role, int(value.rpartition(":")[2])]
        if value.startswith("/"):
            return str(self.folder / role / value[1:])
        return re.sub(r"[\w.-]+:\d+", lambda address: self.names[address[0]], value)

    def logs(self):
        return "".join((self.folder / role / "log").read_text() for role in self.processes)

    def wait_for(self, condition):
        def while_running():
            assert all(process.poll() is None for process in self.processes.values()), self.logs()
            return condition()

        eventually(while_running, self.logs)


@pytest.fixture
def host(tmp_path, executable):
    with ExitStack() as stack:
        yield Host(stack, tmp_path, executable)


def pod(namespace, role):
    container = namespace.container(role)
    assert "command" not in container  # so the image's entry point runs
    return Container(container["args"], namespace.environment(role), namespace.files(role))


def helm_test(host, namespace):
    """Does the kubelet's part for the pod that Helm makes. Returns what that pod printed."""
    with ThreadPoolExecutor(1) as thread:
        helm = thread.submit(namespace.run, "test", "quillprint", "--timeout=2m")
        eventually(lambda: "quillprint-check" in namespace.all("pods") or (helm.done() and helm.result()))
        phase = "Failed"
        try:
            printed, phase = host.run("check", pod(namespace, "check")), "Succeeded"
        finally:
            namespace.patch("pods", "quillprint-check/status", {"status": {"phase": phase}})
        assert re.search(r"Phase: +Succeeded", helm.result())
    return printed


def survives_its_deletion(client, run):
    """`run` takes the name of a container."""
    before = list(client.documents())
    assert "Saved 1 corpus" in run("backup")
    client.delete_corpus()
    assert "restored: 1 of 1" in run("restore")
    return list(client.documents()) == before and client.attribute(held_back("Coolidge"), closed_set=True).author


def start_pods(host, namespace, routes):
    """`routes` is for what is outside the cluster."""
    for name, service in namespace.all("services").items():
        component = service["spec"]["selector"]["app.kubernetes.io/component"]
        targets = {port["name"]: port["containerPort"] for port in namespace.container(component)["ports"]}
        for port in service["spec"]["ports"]:
            routes[f"{name}.{namespace.name}.svc:{port['port']}"] = component, targets[port["targetPort"]]
    pods = {}
    for role in (name.removeprefix("quillprint-") for name in namespace.all("deployments")):
        container, pods[role] = namespace.container(role), pod(namespace, role)
        routes |= {f"{role}-pod:{port['containerPort']}": (role, port["containerPort"]) for port in container["ports"]}
    host.start(pods, routes)


def is_serving(address, service=""):
    with channel_to(address, Credentials()) as channel:
        try:
            response = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service), 10)
        except grpc.RpcError:
            return False
    return response.status == response.SERVING


def probes(host, namespace, kind):
    """A function that tells which pods pass that probe. The kubelet calls a pod's address, without TLS or a token."""
    settings = {role: namespace.container(role)[kind]["grpc"] for role in ROLES}
    targets = {role: (host.names[f"{role}-pod:{one['port']}"], one.get("service")) for role, one in settings.items()}
    return lambda: tuple(role for role in ROLES if is_serving(*targets[role]))


def in_notes(host, notes):
    """The variables that Helm tells the user to set."""
    return {name: host.names[address] for name, address in re.findall(r"(QUILLPRINT_\w+)=(\S+)", notes)}


def ingest_and_attribute(client):
    client.create_corpus()
    list(client.add_many(known(*AUTHORS, count=4)))
    client.publish()
    return client.attribute(held_back("Coolidge"), closed_set=True).author


def page_shows_the_corpus(host, address, token, name):
    """`name` is the host that a browser would ask for."""
    headers = {"Host": name, "Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"http://{address}", headers=headers, trust_env=False, timeout=60) as browser:

        def refuses_strangers():
            with suppress(httpx.TransportError):
                return browser.get("/", headers={"Authorization": "Bearer unknown"}).status_code == 401

        host.wait_for(refuses_strangers)
        asked = browser.post("/ask/attribute?corpus=default", data={"files_text": held_back("Coolidge")})
        eventually(lambda: browser.get(f"{asked.headers['Location']}/progress").json()["ended"])
        assert "Coolidge" in browser.get(asked.headers["Location"], follow_redirects=True).text
        return "Reagan" in browser.get("/corpus?corpus=default").text


def test_the_chart_with_tokens_and_the_bundled_qdrant(host, namespace, tmp_path, cli):
    notes = namespace.deploy({"search": {"drainDelay": 0}, "classifier": {"drainDelay": 600}})
    keys = namespace.environment("qdrant")
    qdrant = host.start_qdrant(
        api_key=keys["QDRANT__SERVICE__API_KEY"], read_key=keys["QDRANT__SERVICE__READ_ONLY_API_KEY"]
    )
    qdrant.stop()
    start_pods(host, namespace, {})
    started, live, ready = (probes(host, namespace, f"{kind}Probe") for kind in ("startup", "liveness", "readiness"))
    host.wait_for(lambda: started() == ROLES)
    assert (live(), ready()) == (ROLES, ())
    qdrant.start()
    host.wait_for(lambda: ready() == ROLES)

    tokens, servers = namespace.secret(), in_notes(host, notes)
    folder, questioned = write_folder(tmp_path / "known", known(*AUTHORS, count=4)), tmp_path / "questioned.txt"
    questioned.write_text(held_back("Coolidge"), encoding="utf-8")
    assert "may only read" in cli("ingest", folder, status=1, **servers, QUILLPRINT_TOKEN=tokens["read-token"]).err
    cli("ingest", folder, **servers, QUILLPRINT_TOKEN=tokens["token"])
    assert "needs a token" in cli("attribute", questioned, status=1, **servers).err

    host.processes["ingest"].terminate()  # as in an upgrade, which must not stop questions
    assert host.processes["ingest"].wait(120) == 0
    for token in ("token", "read-token"):
        answer = cli("attribute", questioned, "--closed-set", "--json", **servers, QUILLPRINT_TOKEN=tokens[token])
        assert answer.lines[0]["author"] == "Coolidge"

    metrics = host.names[f"quillprint-search.{namespace.name}.svc:9090"]
    assert "quillprint_calls_total{" in httpx.get(f"http://{metrics}/metrics", trust_env=False).text
    assert not any(secret in host.logs() for secret in tokens.values())
    assert not any((tmp_path / role / "home").exists() for role in ROLES)

    for process in host.processes.values():
        process.terminate()
    assert host.processes["search"].wait(120) == 0
    eventually(lambda: ready() == ())
    assert live() == ("classifier",)  # still draining, so the kubelet leaves it alone


def test_the_chart_with_client_certificates_and_an_external_qdrant(host, namespace, tmp_path, fails):
    ours, theirs = trustme.CA(), trustme.CA()
    server, store, caller = ours.issue_cert("127.0.0.1"), theirs.issue_cert("127.0.0.1"), ours.issue_cert("caller")
    files = {"ca.crt": ours.cert_pem, "tls.crt": server.cert_chain_pems[0], "tls.key": server.private_key_pem}
    namespace.add_secret("tls", {name: pem.bytes().decode() for name, pem in files.items()})
    namespace.add_secret("qdrant", {"api-key": "writes", "reader": "reads", "ca.crt": theirs.cert_pem.bytes().decode()})
    external = {"url": "https://qdrant.example.com:7334", "existingSecret": "qdrant", "readKeyKey": "reader"}
    external |= {"caSecret": "qdrant", "shards": 6, "replicas": 3}
    tls = {"existingSecret": "tls", "clientCertificates": True}
    web = {"enabled": True, "readOnly": True, "publicUrl": "https://quillprint.example.edu"}
    notes = namespace.deploy({"tls": tls, "qdrant": {"external": external}, "web": web, "backup": {"enabled": True}})

    identity = grpc.ssl_server_credentials([(store.private_key_pem.bytes(), store.cert_chain_pems[0].bytes())])
    qdrant = host.start_qdrant(api_key="writes", read_key="reads", credentials=identity)
    qdrant.requests = []
    start_pods(host, namespace, {"qdrant.example.com:7334": ("qdrant", 6334)})
    ready = probes(host, namespace, "readinessProbe")
    host.wait_for(lambda: ready() == ROLES)

    credentials = Credentials(
        token=namespace.secret()["token"], ca=tmp_path / "ca", certificate=tmp_path / "crt", key=tmp_path / "key"
    )
    ours.cert_pem.write_to_path(credentials.ca)
    caller.cert_chain_pems[0].write_to_path(credentials.certificate)
    caller.private_key_pem.write_to_path(credentials.key)
    classifier, ingest = map(in_notes(host, notes).get, ("QUILLPRINT_SERVER", "QUILLPRINT_INGEST_SERVER"))
    with Client(classifier, ingest=ingest, credentials=credentials) as client:
        assert ingest_and_attribute(client) == "Coolidge"
        assert helm_test(host, namespace).endswith("The deployment works.\n")
        assert survives_its_deletion(client, lambda job: host.run(job, pod(namespace, job))) == "Coolidge"
    made = {(one.shard_number, one.replication_factor) for method, one in qdrant.requests if method == "Create"}
    assert (6, 3) in made
    page, token = host.names[f"quillprint-web.{namespace.name}.svc:8080"], namespace.secret()["read-token"]
    assert page_shows_the_corpus(host, page, token, "quillprint.example.edu")
    assert token not in host.logs()

    anonymous = replace(credentials, certificate=None, key=None)
    with Client(classifier, ingest=ingest, credentials=anonymous) as client, fails(Reason.SERVICE_UNAVAILABLE):
        client.create_corpus()

    context = ssl.create_default_context(cafile=credentials.ca)
    url = f"https://{host.names[f'quillprint-ingest.{namespace.name}.svc:9090']}/metrics"
    assert "quillprint_ready 1" in httpx.get(url, verify=context, trust_env=False).text


def test_the_compose_file(host, compose_config, compose_secrets, cli):
    services = json.loads(compose_config(compose_secrets, "--profile=web", "--profile=commands").stdout)["services"]
    names = (*ROLES, "web")

    def container(name):
        return Container(services[name]["command"], services[name]["environment"])

    keys = services["qdrant"]["environment"]
    host.start_qdrant(api_key=keys["QDRANT__SERVICE__API_KEY"], read_key=keys["QDRANT__SERVICE__READ_ONLY_API_KEY"])
    routes = {"qdrant:6334": ("qdrant", 6334), **{f"{role}:50051": (role, 50051) for role in ROLES}}
    for role in names:
        routes |= {f"localhost:{one['published']}": (role, one["target"]) for one in services[role].get("ports", [])}
    host.start({role: container(role) for role in names}, routes)
    host.wait_for(lambda: all(is_serving(host.ports[role, 50052]) for role in ROLES))
    for role in ROLES:
        assert services[role]["healthcheck"]["test"] == ["CMD", "quillprint", "health"]
        assert "is ready" in cli("health", host.ports[role, 50052]).out  # 50052 is its default

    credentials = Credentials(token=compose_secrets["QUILLPRINT_TOKEN"])
    with Client(host.names["localhost:50051"], ingest=host.names["localhost:50061"], credentials=credentials) as client:
        assert ingest_and_attribute(client) == "Coolidge"
        assert host.run("check", container("check")).endswith("The deployment works.\n")
        assert survives_its_deletion(client, lambda name: host.run(name, container(name))) == "Coolidge"
    assert page_shows_the_corpus(host, host.names["localhost:8080"], credentials.token, "localhost:8080")
