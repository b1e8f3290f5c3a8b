"""The chart on a real kube-apiserver, under restricted PodSecurity."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib.metadata import version

import pytest

from tests.deployment.chart import CHART, COMPONENT, PRODUCTION, SERVICES, RefusedError
from tests.deployment.cluster import Cluster
from tests.support.waiting import PATIENCE_SECONDS, wait_until

OPERATORS_KINDS = {
    "ScaledObject": "keda.sh/v1alpha1",
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "PrometheusRule": "monitoring.coreos.com/v1",
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.start()
        yield cluster


def admitted(namespace, image=""):
    """How many pods each component has."""
    pods = [pod for pod in namespace.get("pods") if pod["spec"]["containers"][0]["image"].endswith(image)]
    return Counter(pod["metadata"]["labels"][COMPONENT] for pod in pods)


def is_rolled_out(namespace, image):
    """Reports each pod ready, as a node would, so that the Deployments can finish."""
    ready = json.dumps({"status": {"conditions": [{"type": "Ready", "status": "True"}]}})
    names = [pod["metadata"]["name"] for pod in namespace.get("pods") if "conditions" not in pod["status"]]
    if names:
        with suppress(RefusedError):  # one of them has just gone
            namespace.kubectl("patch", "pod", *names, "--subresource", "status", "--patch", ready)
    wanted = Counter([*SERVICES, "migrate"])
    everything = wanted + Counter(["postgresql", "nats"])
    return not names and (admitted(namespace, image), admitted(namespace)) == (wanted, everything)


def secrets_in(namespace):
    return {name: secret["data"] for name, secret in namespace.get("secrets").of("Secret").items() if name}


def test_a_trial_installs_upgrades_and_rolls_back_and_keeps_its_secrets(cluster):
    def state():
        objects = namespace.get("deployments,statefulsets,configmaps")
        (job,) = namespace.get("jobs")
        return objects.pods, objects.named("ConfigMap", "jurybox-settings")["data"], job["metadata"]["name"]

    namespace = cluster.restricted_namespace("trial")
    assert "exec deployment/jurybox-gateway -- jurybox sign-in" in namespace.helm("install", "jurybox", CHART)
    wait_until(lambda: is_rolled_out(namespace, f":{version('jurybox')}"))
    installed, secrets = state(), secrets_in(namespace)
    assert set(secrets) == {"token", "postgresql", "nats"}

    values = {"image": {"tag": "next"}, "allowedHosts": ["llm.example.com"]}
    namespace.helm("upgrade", "jurybox", CHART, values=values)
    wait_until(lambda: is_rolled_out(namespace, ":next"))
    pods, settings, _ = state()
    assert {name for name, pod in pods.items() if pod != installed[0][name]} == SERVICES
    assert (settings["JURYBOX_ALLOWED_HOSTS"], secrets_in(namespace)) == ("llm.example.com", secrets)

    namespace.helm("rollback", "jurybox")
    wait_until(lambda: is_rolled_out(namespace, f":{version('jurybox')}"))
    assert (state(), secrets_in(namespace)) == (installed, secrets)
    history = json.loads(namespace.helm("history", "jurybox", "--output", "json"))
    assert [each["status"] for each in history] == ["superseded", "superseded", "deployed"]

    namespace.helm("uninstall", "jurybox")
    assert secrets_in(namespace) == {"postgresql": secrets["postgresql"]}
    namespace.helm("install", "jurybox", CHART)
    assert secrets_in(namespace)["postgresql"] == secrets["postgresql"]


@pytest.mark.parametrize("phase", ["Succeeded", "Failed"])
def test_helm_test_has_its_pod_admitted_and_reports_how_it_ended(cluster, phase):
    namespace = cluster.restricted_namespace(phase.lower())
    namespace.helm("install", "jurybox", CHART, values={"defaults": {"replicas": 0}})
    with ThreadPoolExecutor() as threads:
        testing = threads.submit(namespace.helm, "test", "jurybox", "--timeout", f"{PATIENCE_SECONDS}s")
        wait_until(lambda: admitted(namespace)["test"] or testing.done())
        ending = json.dumps({"status": {"phase": phase}})  # as a node would report it
        namespace.kubectl("patch", "pod", "jurybox-test", "--subresource", "status", "--patch", ending)
    assert (testing.exception() is None) == (phase == "Succeeded")


def test_production_installs_with_every_option_on(cluster):
    cluster.create(*(definition(kind, api_version) for kind, api_version in OPERATORS_KINDS.items()))
    cluster.kubectl("wait", "--for", "condition=Established", "customresourcedefinitions", "--all")
    namespace = cluster.restricted_namespace("production")
    values = {
        "grpcTls": {"existingSecret": "grpc"},
        "nats": {"clientCertificate": {"existingSecret": "client"}, "creds": {"existingSecret": "creds"}},
        "imagePullSecrets": [{"name": "registry"}],
        "commonLabels": {"team": "platform"},
        "defaults": {
            "nodeSelector": {"pool": "general"},
            "tolerations": [{"key": "spot", "operator": "Exists"}],
            "podLabels": {"tier": "1"},
            "podAnnotations": {"note": "a: b"},
            "extraEnv": [{"name": "SSL_CERT_FILE", "value": "/trust/all.pem"}],
            "extraVolumes": [{"name": "trust", "configMap": {"name": "trust"}}],
            "extraVolumeMounts": [{"name": "trust", "mountPath": "/trust"}],
        },
    }
    namespace.helm("install", "jurybox", CHART, "--values", PRODUCTION, values=values)
    wait_until(lambda: set(admitted(namespace)) == {*SERVICES, "migrate"})
    kinds = Counter(each["kind"] for each in namespace.get(",".join(["hpa", "ingress", *OPERATORS_KINDS])))
    assert (kinds["HorizontalPodAutoscaler"], kinds["ScaledObject"], kinds["Ingress"]) == (1, 4, 2)


def definition(kind, api_version):
    """Stands in for an operator's own definition, so it checks no fields."""
    group, name = api_version.split("/")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": name, "served": True, "storage": True, "schema": schema}],
        },
    }


def test_the_cluster_turns_away_a_pod_that_is_not_restricted(cluster):
    def refusals():
        return [event for event in namespace.get("events") if "violates PodSecurity" in event["message"]]

    namespace = cluster.restricted_namespace("careless")
    careless = {
        "extraVolumes": [{"name": "node", "hostPath": {"path": "/srv"}}],
        "extraVolumeMounts": [{"name": "node", "mountPath": "/srv"}],
    }
    namespace.helm("install", "jurybox", CHART, values={"services": {"collector": careless}})
    assert all("jurybox-collector" in event["involvedObject"]["name"] for event in wait_until(refusals))
    wait_until(
        lambda: set(admitted(namespace)) == {*SERVICES, "migrate", "postgresql", "nats"} - {"collector"}
    )


def test_the_cluster_refuses_a_field_that_kubernetes_lacks(cluster):
    namespace = cluster.restricted_namespace("misspelt")
    with pytest.raises(RefusedError, match="efect"):
        namespace.helm("install", "jurybox", CHART, values={"defaults": {"tolerations": [{"efect": "x"}]}})
