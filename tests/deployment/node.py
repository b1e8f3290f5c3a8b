"""Runs rendered pods as local processes, with their own commands, variables, ports and probes.

Each pod has a loopback address of its own, and folders in place of its volumes.
"""

import base64
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.deployment.chart import secret_files, selects
from tests.deployment.programs import PATH
from tests.support.needs import missing
from tests.support.waiting import PATIENCE_SECONDS, wait_until


class Node:
    def __init__(self, folder, objects, own_secrets):
        """`own_secrets` are the operator's, by name and then key."""
        if sys.platform != "linux":
            missing("many loopback addresses", "use Linux")
        self.objects = objects
        self.processes = {}
        # What stands for a server that is not one of the pods, by its place in a URL.
        self.elsewhere = {}
        self._folder = folder
        network = f"127.{1 + secrets.randbelow(254)}.{secrets.randbelow(256)}"
        self.addresses = {name: f"{network}.{number}" for number, name in enumerate(objects.pods, 1)}
        self.secrets = own_secrets | {
            each["metadata"]["name"]: {
                key: base64.b64decode(text).decode() for key, text in each["data"].items()
            }
            for each in objects.of("Secret").values()
        }

    def mount(self, name):
        container, root = self.objects.container(name), self._folder / name
        shutil.rmtree(root, ignore_errors=True)  # a new pod has new volumes
        for mount in container["volumeMounts"]:
            Path(f"{root}{mount['mountPath']}").mkdir(parents=True)
        for secret, key, path in secret_files(self.objects.pods[name]):
            Path(f"{root}{path}").write_text(self.secrets[secret][key])
        return root

    def start(self, name):
        container, root = self.objects.container(name), self.mount(name)
        variables = self.variables(name)
        words = [
            self._local(name, _expanded(word, variables))
            for word in container["command"] + container.get("args", [])
        ]
        variables |= {"PATH": f"{Path(sys.executable).parent}:{PATH}", "TMPDIR": f"{root}/tmp"}
        with (root / "log").open("w") as log:
            folder = f"{root}{container.get('workingDir', '')}"
            self.processes[name] = subprocess.Popen(words, env=variables, cwd=folder, stdout=log, stderr=log)
        return self.processes[name]

    def finish(self, name):
        """Run a pod to its end, which must be a good one."""
        assert self.start(name).wait() == 0, self.log(name)

    def variables(self, name):
        container, variables = self.objects.container(name), {}
        for source in container.get("envFrom", []):
            variables |= self.objects.named("ConfigMap", source["configMapRef"]["name"])["data"]
        for each in container["env"]:
            if reference := each.get("valueFrom", {}).get("secretKeyRef"):
                variables[each["name"]] = self.secrets[reference["name"]][reference["key"]]
            else:
                variables[each["name"]] = _expanded(each["value"], variables)
        return {variable: self._local(name, text) for variable, text in variables.items()}

    def passes(self, name, probe):
        """None while nothing listens."""
        assert self.processes[name].poll() is None, self.log(name)
        settings = self.objects.container(name)[f"{probe}Probe"]
        port = self._port(name, settings["httpGet"]["port"])
        with suppress(OSError):
            return 200 <= get(f"{self.addresses[name]}:{port}", settings["httpGet"]["path"])[0] < 400

    def probes(self, name):
        return {probe: self.passes(name, probe) for probe in ("startup", "readiness", "liveness")}

    def wait_until_ready(self, *names):
        wait_until(lambda: all(self.passes(name, "readiness") for name in names))

    def resolved(self, text):
        """With each Service's name and port turned into its pod's."""

        def pod_behind(match):
            service = self.objects.named("Service", match[1])["spec"]
            (target,) = [port["targetPort"] for port in service["ports"] if port["port"] == int(match[2])]
            selector, pods = {"matchLabels": service["selector"]}, self.objects.pods
            (name,) = [name for name, pod in pods.items() if selects(selector, pod["metadata"]["labels"])]
            return f"{self.addresses[name]}:{self._port(name, target)}"

        for place, stand_in in self.elsewhere.items():
            text = text.replace(place, stand_in)
        return re.sub(r"(jurybox-[a-z]+)(?:\.jurybox\.svc)?:(\d+)", pod_behind, text)

    def log(self, name):
        return (self._folder / name / "log").read_text()

    def close(self):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def _port(self, name, port):
        return {each["name"]: each["containerPort"] for each in self.objects.container(name)["ports"]}[port]

    def _local(self, name, text):
        if any(
            Path(text).is_relative_to(mount["mountPath"])
            for mount in self.objects.container(name)["volumeMounts"]
        ):
            return f"{self._folder / name}{text}"
        return self.addresses[name] if text == "0.0.0.0" else self.resolved(text)


def _expanded(text, variables):
    """As Kubernetes does: $(NAME) is an earlier variable, and $$ is a dollar."""
    return re.sub(
        r"\$\$|\$\((\w+)\)", lambda match: variables.get(match[1], match[0]) if match[1] else "$", text
    )


def get(address, path, **headers):
    connection = HTTPConnection(address, timeout=PATIENCE_SECONDS)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()
