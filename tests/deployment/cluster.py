"""A real Kubernetes control plane on loopback. It has no nodes, so pods are admitted and never run."""

import json
import secrets
import subprocess
from contextlib import suppress

from tests.deployment.chart import Objects, RefusedError, helm, output_of
from tests.deployment.programs import program
from tests.support.servers import free_port
from tests.support.waiting import wait_until

CONTROLLERS = "deployment,replicaset,statefulset,job,serviceaccount,garbagecollector"


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._kubeconfig = folder / "kubeconfig"
        self._processes = []

    def start(self):
        store, peers, port, token = free_port(), free_port(), free_port(), secrets.token_hex()
        output_of([program("openssl"), "genrsa", "-out", self._folder / "accounts.key", "2048"])
        (self._folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self._kubeconfig.touch(mode=0o600)
        self._kubeconfig.write_text(json.dumps(kubeconfig))
        self._start(
            "etcd",
            f"--listen-client-urls=http://127.0.0.1:{store}",
            f"--advertise-client-urls=http://127.0.0.1:{store}",
            f"--listen-peer-urls=http://127.0.0.1:{peers}",
        )
        self._start(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--cert-dir=.",
            "--endpoint-reconciler-type=none",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.96.0.0/24",
        )
        wait_until(self._is_ready)
        self._start(
            "kube-controller-manager",
            f"--kubeconfig={self._kubeconfig}",
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=200",
            f"--controllers={CONTROLLERS}",
        )

    def kubectl(self, *arguments, text=""):
        command = [program("kubectl"), "--kubeconfig", self._kubeconfig, *arguments]
        return output_of(command, text, env={"HOME": str(self._folder)})

    def create(self, *objects):
        self.kubectl("create", "--filename", "-", text="\n".join(map(json.dumps, objects)))

    def restricted_namespace(self, name):
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        self.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
        return Namespace(self, name, self._kubeconfig)

    def close(self):
        for process in reversed(self._processes):
            process.kill()
            process.wait()

    def _start(self, name, *options):
        with (self._folder / f"{name}.log").open("w") as log:
            command = [program(name), *options]
            self._processes.append(
                subprocess.Popen(command, cwd=self._folder, env={}, stdout=log, stderr=log)
            )

    def _is_ready(self):
        for process in self._processes:
            assert process.poll() is None, f"{process.args[0]} ended. Its log is in {self._folder}."
        with suppress(RefusedError):
            return self.kubectl("get", "--raw", "/readyz")


class Namespace:
    def __init__(self, cluster, name, kubeconfig):
        self._cluster = cluster
        self._name = name
        self._kubeconfig = kubeconfig

    def helm(self, *arguments, values=None):
        return helm("--namespace", self._name, *arguments, values=values, kubeconfig=self._kubeconfig)

    def kubectl(self, *arguments, text=""):
        return self._cluster.kubectl("--namespace", self._name, *arguments, text=text)

    def get(self, kinds):
        return Objects(json.loads(self.kubectl("get", kinds, "--output", "json"))["items"])
