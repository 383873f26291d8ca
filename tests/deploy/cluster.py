"""A Kubernetes control plane on loopback. It validates, admits and creates pods, but has no node to run them on."""

import base64
import json
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import trustme
import yaml

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/helm/quillprint"
ROLES = ("ingest", "search", "classifier")
IMAGE = "registry.example.com/quillprint"
CONTROLLERS = "deployment,replicaset,statefulset,horizontalpodautoscaling,disruption,garbagecollector,serviceaccount"
GROUPS = {
    "deployments": "apis/apps/v1",
    "statefulsets": "apis/apps/v1",
    "cronjobs": "apis/batch/v1",
    "ingresses": "apis/networking.k8s.io/v1",
    "horizontalpodautoscalers": "apis/autoscaling/v2",
    "poddisruptionbudgets": "apis/policy/v1",
    "networkpolicies": "apis/networking.k8s.io/v1",
}


def tool(name):
    if path := shutil.which(name):
        return path
    give_up = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
    return give_up(f"needs {name} on the PATH; .ci/run installs it")


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def eventually(condition, explain=lambda: ""):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    limit = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < limit, explain()
        time.sleep(0.1)
    return value


@contextmanager
def running(command, log, environment):
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=log.parent, env=environment, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def control_plane(folder):
    etcd, api_server, controllers, _ = map(tool, ("etcd", "kube-apiserver", "kube-controller-manager", "helm"))
    store_port, peer_port, port = free_ports(3)
    store, url, token = f"http://127.0.0.1:{store_port}", f"https://127.0.0.1:{port}", secrets.token_hex()
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.crt")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").touch(0o600)
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))

    with ExitStack() as stack:

        def start(program, flags):
            log = folder / f"{Path(program).name}.log"
            return stack.enter_context(running([program, *flags.split()], log, {"HOME": str(folder)}))

        start(
            etcd,
            f"""--data-dir=etcd --listen-client-urls={store} --advertise-client-urls={store}
            --listen-peer-urls=http://127.0.0.1:{peer_port}""",
        )
        server = start(
            api_server,
            f"""--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
            --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv
            --authorization-mode=RBAC --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24
            --service-account-key-file=tls.key --service-account-signing-key-file=tls.key
            --service-account-issuer={url}""",
        )
        api = stack.enter_context(
            httpx.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {token}"},
                verify=ssl.create_default_context(cafile=folder / "ca.crt"),
                trust_env=False,
                timeout=60,
            )
        )
        log = (folder / "kube-apiserver.log").read_text

        def ready():
            assert server.poll() is None, log()
            with suppress(httpx.TransportError):
                return api.get("/readyz").is_success

        eventually(ready, log)
        start(
            controllers,
            f"""--kubeconfig=kubeconfig --secure-port=0 --leader-elect=false --controllers={CONTROLLERS}
            --horizontal-pod-autoscaler-sync-period=1s --kube-api-qps=500 --kube-api-burst=500""",
        )
        yield Cluster(api, folder)


@dataclass
class Cluster:
    api: httpx.Client
    folder: Path

    def namespace(self):
        """A new one, under the restricted Pod Security Standard."""
        name = f"test-{uuid.uuid4().hex[:8]}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        self.api.post("/api/v1/namespaces", json={"metadata": {"name": name, "labels": labels}}).raise_for_status()
        return Namespace(self, name)

    def define(self, kind):
        """Lets the cluster store a kind of the Prometheus Operator's. It does not know that kind's fields."""
        plural, group = f"{kind.lower()}s", "monitoring.coreos.com"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
        spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
        definition = {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}
        self.api.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition).raise_for_status()
        eventually(lambda: plural in self.api.get(f"/apis/{group}/v1").text)


@dataclass
class Namespace:
    cluster: Cluster
    name: str

    def helm(self, *arguments, values=None):
        command = [tool("helm"), *map(str, arguments), "--namespace", self.name]
        command += ["--kubeconfig", str(self.cluster.folder / "kubeconfig")]
        command += [] if values is None else ["--values", "-"]
        environment = {"HOME": str(self.cluster.folder)}
        return subprocess.run(command, input=json.dumps(values), env=environment, capture_output=True, text=True)

    def run(self, *arguments, values=None):
        """Helm must succeed, and pass on no warning from the API server."""
        finished = self.helm(*arguments, values=values)
        assert (finished.returncode, finished.stderr) == (0, ""), finished.stderr
        return finished.stdout

    def deploy(self, values=None, *, release="quillprint"):
        """Installs or upgrades."""
        return self.run("upgrade", "--install", release, CHART, f"--set=image.repository={IMAGE}", values=values)

    def path(self, kind):
        return f"/{GROUPS.get(kind, 'api/v1')}/namespaces/{self.name}/{kind}"

    def all(self, kind, labels=None):
        query = {"labelSelector": ",".join(f"{label}={value}" for label, value in (labels or {}).items())}
        items = self.cluster.api.get(self.path(kind), params=query).raise_for_status().json()["items"]
        return {item["metadata"]["name"]: item for item in items}

    def patch(self, kind, name, change):
        headers = {"Content-Type": "application/merge-patch+json"}
        self.cluster.api.patch(f"{self.path(kind)}/{name}", json=change, headers=headers).raise_for_status()

    def add_secret(self, name, data):
        secret = {"metadata": {"name": name}, "stringData": data}
        self.cluster.api.post(self.path("secrets"), json=secret).raise_for_status()

    def secret(self, name="quillprint-auth"):
        return {key: base64.b64decode(value).decode() for key, value in self.all("secrets")[name]["data"].items()}

    def template(self, component):
        if component == "check":
            hooks = yaml.safe_load_all(self.run("get", "hooks", "quillprint"))
            return next(hook for hook in hooks if hook["kind"] == "Pod")
        if component in ("backup", "restore"):
            return self.all("cronjobs")[f"quillprint-{component}"]["spec"]["jobTemplate"]["spec"]["template"]
        workloads = self.all("statefulsets" if component == "qdrant" else "deployments")
        return workloads[f"quillprint-{component}"]["spec"]["template"]

    def container(self, component):
        (container,) = self.template(component)["spec"]["containers"]
        return container

    def environment(self, component):
        """As the kubelet would give it to the container."""

        def value(variable):
            source = variable.get("valueFrom", {}).get("secretKeyRef")
            return self.secret(source["name"])[source["key"]] if source else variable["value"]

        return {variable["name"]: value(variable) for variable in self.container(component)["env"]}

    def files(self, component):
        """What Secrets put into the container, by path."""
        volumes = {volume["name"]: volume.get("secret") for volume in self.template(component)["spec"]["volumes"]}
        return {
            f"{mount['mountPath']}/{item['path']}": self.secret(source["secretName"])[item["key"]]
            for mount in self.container(component)["volumeMounts"]
            if (source := volumes.get(mount["name"]))
            for item in source["items"]
        }
