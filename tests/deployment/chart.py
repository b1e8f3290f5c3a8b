"""The chart's objects, as Helm renders them."""

import os
import subprocess
from pathlib import Path

import yaml

from tests.deployment.programs import ROOT, program

CHART = ROOT / "charts/jurybox"
PRODUCTION = CHART / "values-production.yaml"
CALLERS = {"gateway", "generator", "collector", "judge-runner"}
SERVICES = {"annotation", "aggregator", *CALLERS}
COMPONENT = "app.kubernetes.io/component"


class RefusedError(Exception):
    """A program's complaint."""


def output_of(command, text="", **options):
    done = subprocess.run(command, input=text, capture_output=True, text=True, **options)
    if done.returncode:
        raise RefusedError(done.stderr)
    return done.stdout


def helm(*arguments, values=None, kubeconfig=os.devnull):
    """Never with the cluster, plugins or settings of whoever runs the tests."""
    given = [] if values is None else ["--values", "-"]
    environment = {"KUBECONFIG": str(kubeconfig), "HOME": str(Path(kubeconfig).parent)}
    return output_of([program("helm"), *arguments, *given], yaml.safe_dump(values), env=environment)


def render(values=None, *options, release="jurybox"):
    text = helm("template", release, CHART, "--namespace", "jurybox", *options, values=values or {})
    return Objects(each for each in yaml.load_all(text, yaml.CSafeLoader) if each)


class Objects(list):
    def of(self, *kinds):
        """By component."""
        return {each["metadata"]["labels"].get(COMPONENT): each for each in self if each["kind"] in kinds}

    def named(self, kind, name):
        (only,) = [each for each in self if (each["kind"], each["metadata"]["name"]) == (kind, name)]
        return only

    @property
    def pods(self):
        owners = self.of("Deployment", "StatefulSet", "Job")
        return {name: owner["spec"]["template"] for name, owner in owners.items()} | self.of("Pod")

    def container(self, component):
        (only,) = self.pods[component]["spec"]["containers"]
        return only

    def secrets_read(self, component):
        """Each as its name and key."""
        references = [each["valueFrom"] for each in self.container(component)["env"] if "valueFrom" in each]
        variables = {(each["secretKeyRef"]["name"], each["secretKeyRef"]["key"]) for each in references}
        return variables | {(name, key) for name, key, _ in secret_files(self.pods[component])}


def secret_files(pod):
    """Each as its Secret, key and path in the container."""
    (container,) = pod["spec"]["containers"]
    folders = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
    return [
        (source["secret"]["name"], item["key"], f"{folders[volume['name']]}/{item['path']}")
        for volume in pod["spec"]["volumes"]
        for source in volume.get("projected", {}).get("sources", [])
        for item in source["secret"]["items"]
    ]


def selects(selector, labels):
    among = all(labels.get(each["key"]) in each["values"] for each in selector.get("matchExpressions", []))
    return among and selector.get("matchLabels", {}).items() <= labels.items()
