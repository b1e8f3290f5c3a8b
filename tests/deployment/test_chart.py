"""What the chart renders."""

import json
import re
import tomllib

import pytest
import yaml

from jurybox_cli.commands import serving
from tests.deployment.chart import CALLERS, CHART, PRODUCTION, SERVICES, RefusedError, helm, render, selects
from tests.deployment.programs import ROOT

EXTERNAL_NATS = {"url": {"existingSecret": "nats"}, "bundled": {"enabled": False}}


@pytest.mark.parametrize("options", [[], ["--values", PRODUCTION]], ids=["trial", "production"])
def test_helm_finds_no_fault(options):
    assert "0 chart(s) failed" in helm("lint", "--strict", CHART, *options)


def test_every_service_has_a_deployment_of_the_current_version(trial):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert set(trial.of("Deployment")) == SERVICES == set(serving.SERVICES)
    for name in SERVICES:
        container = trial.container(name)
        assert (container["image"], container["command"]) == (
            f"jurybox:{version}",
            ["jurybox", "serve", name],
        )


def test_a_service_is_scaled_and_sized_by_itself():
    runner = {
        "replicas": 0,
        "resources": {"limits": {"memory": "9Gi"}},
        "disruptionBudget": {"enabled": False},
    }
    objects = render({"defaults": {"replicas": 3}, "services": {"judge-runner": runner}})
    replicas = {name: each["spec"]["replicas"] for name, each in objects.of("Deployment").items()}
    assert replicas == dict.fromkeys(SERVICES, 3) | {"judge-runner": 0}
    assert objects.container("judge-runner")["resources"] == objects.container("collector")["resources"] | {
        "limits": {"memory": "9Gi"}
    }
    assert objects.container("collector")["resources"]["limits"] == {"memory": "2Gi"}
    assert set(objects.of("PodDisruptionBudget")) == SERVICES - {"judge-runner"}


def test_an_upgrade_does_not_reset_the_replicas_of_an_autoscaled_service(production):
    scalers = production.of("HorizontalPodAutoscaler", "ScaledObject")
    assert set(scalers) == SERVICES - {"annotation"}
    for name, deployment in production.of("Deployment").items():
        assert ("replicas" in deployment["spec"]) == (name not in scalers)
    for name, scaler in scalers.items():
        assert scaler["spec"]["scaleTargetRef"]["name"] == f"jurybox-{name}"


def test_each_deployment_budget_and_service_selects_only_its_own_pods(trial):
    def selected(selector):
        return {name for name, pod in trial.pods.items() if selects(selector, pod["metadata"]["labels"])}

    for kind in "Deployment", "StatefulSet", "PodDisruptionBudget":
        for name, each in trial.of(kind).items():
            assert selected(each["spec"]["selector"]) == {name}
    for name, service in trial.of("Service").items():
        targets = {port["targetPort"] for port in service["spec"]["ports"]}
        serving = {
            pod
            for pod in selected({"matchLabels": service["spec"]["selector"]})
            if targets <= {port["name"] for port in trial.container(pod).get("ports", [])}
        }
        assert serving == (SERVICES if name == "metrics" else {name})


def test_the_grace_period_outlasts_the_drain():
    objects = render({"drain": {"delaySeconds": 20, "seconds": 600}})
    settings = objects.named("ConfigMap", "jurybox-settings")["data"]
    assert (settings["JURYBOX_DRAIN_DELAY_SECONDS"], settings["JURYBOX_DRAIN_SECONDS"]) == ("20", "600")
    grace = {name: objects.pods[name]["spec"]["terminationGracePeriodSeconds"] for name in SERVICES}
    assert grace == dict.fromkeys(SERVICES, 615) | {"gateway": 635}


@pytest.mark.parametrize(
    ("values", "rolled"),
    [
        ({}, set()),
        ({"allowedHosts": ["llm.example.com"]}, SERVICES),
        ({"image": {"digest": "sha256:" + "0" * 64}}, {*SERVICES, "migrate", "test"}),
        ({"services": {"collector": {"extraEnv": [{"name": "A", "value": "b"}]}}}, {"collector"}),
    ],
)
def test_a_change_rolls_the_pods_that_it_concerns_and_no_others(trial, values, rolled):
    changed = render(values)
    assert {name for name, pod in changed.pods.items() if pod != trial.pods[name]} == rolled
    names = [objects.of("Job")["migrate"]["metadata"]["name"] for objects in (trial, changed)]
    assert (names[0] != names[1]) == ("migrate" in rolled)


def test_production_makes_no_secret_and_gives_each_only_to_those_that_use_it(production):
    holders = {}
    for name in production.pods:
        for secret in production.secrets_read(name):
            holders.setdefault(secret, set()).add(name)
    assert production.of("Secret", "StatefulSet") == {}
    assert holders == {
        ("jurybox-providers", "llm"): CALLERS,
        ("jurybox-operator", "token"): {"gateway", "test"},
        ("jurybox-oidc", "client-secret"): {"gateway"},
        ("jurybox-database", "url"): {*SERVICES, "migrate"},
        ("jurybox-database", "ca.crt"): {*SERVICES, "migrate"},
        ("nats-auth", "url"): SERVICES,
        ("nats-tls", "ca.crt"): SERVICES,
    }


def test_a_trial_has_no_default_password_and_takes_existing_ones(trial):
    def values_of(objects):
        return {value for secret in objects.of("Secret").values() for value in secret["data"].values()}

    assert len(values_of(trial) | values_of(render())) == 6
    own = {name: {"existingSecret": "mine", "key": name} for name in ("token", "database", "nats")}
    passwords = {name: {"bundled": {"password": own[name]}} for name in ("database", "nats")}
    objects = render({"token": own["token"], **passwords})
    assert objects.of("Secret") == {}
    assert objects.secrets_read("gateway") == {("mine", name) for name in own}
    assert objects.secrets_read("postgresql") == {("mine", "database")}
    assert objects.secrets_read("nats") == {("mine", "nats")}


def test_no_pod_can_write_its_image_or_call_kubernetes(trial):
    for name, pod in trial.pods.items():
        assert trial.container(name)["securityContext"]["readOnlyRootFilesystem"]
        assert pod["spec"]["automountServiceAccountToken"] is pod["spec"]["enableServiceLinks"] is False


def test_the_users_can_be_left_for_openshift_to_choose():
    unset = {"podSecurityContext": dict.fromkeys(["runAsUser", "runAsGroup", "fsGroup"])}
    objects = render({"defaults": unset, "database": {"bundled": unset}, "nats": {"bundled": unset}})
    for pod in objects.pods.values():
        assert set(pod["spec"]["securityContext"]) == {
            "runAsNonRoot",
            "seccompProfile",
            "fsGroupChangePolicy",
        }


def test_each_ingress_leads_to_the_gateway_and_links_name_the_pages_host(production):
    for name, ingress in production.of("Ingress").items():
        ((path,),) = [rule["http"]["paths"] for rule in ingress["spec"]["rules"]]
        backend = path["backend"]["service"]
        service = production.named("Service", backend["name"])["spec"]
        assert selects({"matchLabels": service["selector"]}, production.pods["gateway"]["metadata"]["labels"])
        assert {port["name"]: port["targetPort"] for port in service["ports"]}[
            backend["port"]["name"]
        ] == name
    assert set(production.of("Ingress")) == {"http", "grpc"}
    settings = production.named("ConfigMap", "jurybox-settings")["data"]
    assert settings["JURYBOX_PUBLIC_URL"] == "https://jurybox.example.com"


def test_the_dashboards_and_alerts_are_shipped_unchanged(production):
    shipped = production.named("ConfigMap", "jurybox-dashboards")
    sources = {f"jurybox-{path.name}": path.read_text() for path in CHART.glob("files/dashboards/*.json")}
    assert (shipped["data"], shipped["metadata"]["labels"]["grafana_dashboard"]) == (sources, "1")
    assert len([json.loads(text) for text in sources.values()]) == 2
    rules = production.of("PrometheusRule")["alerts"]["spec"]
    assert rules == yaml.safe_load((CHART / "files/alerts.yaml").read_text())


def test_the_service_monitor_scrapes_the_metrics_service_as_the_job_that_compose_has(production):
    monitor = production.of("ServiceMonitor")["metrics"]["spec"]
    services = production.of("Service").values()
    (service,) = [each for each in services if selects(monitor["selector"], each["metadata"]["labels"])]
    (job,) = yaml.safe_load((ROOT / "deploy/prometheus.yaml").read_text())["scrape_configs"]
    assert service["metadata"]["labels"][monitor["jobLabel"]] == job["job_name"]
    assert [each["port"] for each in monitor["endpoints"]] == [
        each["name"] for each in service["spec"]["ports"]
    ]


def test_long_release_names_stay_apart_and_within_the_limits():
    releases = [render({}, "--values", PRODUCTION, release="a" * 52 + last) for last in "bc"]
    first, second = [{each["metadata"]["name"] for each in objects} for objects in releases]
    assert not first & second
    assert max(map(len, first)) <= 63
    assert (
        max(len("keda-hpa-" + each["metadata"]["name"]) for each in releases[0].of("ScaledObject").values())
        <= 63
    )


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"alowedHosts": []}, "'alowedHosts' not allowed"),
        ({"services": {"judge_runner": {}}}, "'judge_runner' not allowed"),
        ({"services": {"gateway": {"autoscaling": {"max": 2}}}}, "'max' not allowed"),
        ({"defaults": {"autoscaling": {"minReplicas": 0}}}, "/defaults/autoscaling/minReplicas"),
        ({"allowedHosts": ["https://llm.example.com"]}, "/allowedHosts/0"),
        ({"publicUrl": "https://example.com/jurybox"}, "/publicUrl"),
        ({"credentials": {"KEY": {"existingSecret": "a", "key": "b"}}}, "missing property 'url'"),
        ({"oidc": {"groups": {"staff": {"hr": "owner"}}}}, "/oidc/groups/staff/hr"),
        ({"networkPolicy": {"egress": {"nats": [{"to": []}]}}}, "/networkPolicy/egress/nats/0/to"),
        ({"oidc": {"issuer": "https://login.example.com"}}, "Also set oidc.clientId"),
        ({"database": {"bundled": {"enabled": False}}}, "Set database.url.existingSecret"),
        ({"database": {"url": {"existingSecret": "a"}}}, "Set database.bundled.enabled to false"),
        ({"nats": {"replicas": 3}}, "The bundled NATS is one server"),
        ({"defaults": {"autoscaling": {"kind": "keda"}}}, "The gateway has no queue"),
        ({"defaults": {"autoscaling": {"kind": "hpa", "minReplicas": 9}}}, "above its maxReplicas"),
        ({"defaults": {"autoscaling": {"kind": "hpa"}, "resources": None}}, "resources.requests.cpu"),
        (
            {"nats": EXTERNAL_NATS, "services": {"collector": {"autoscaling": {"kind": "keda"}}}},
            "Set nats.monitoring.endpoint",
        ),
        ({"ingress": {"http": {"host": "a.example"}, "grpc": {"host": "a.example"}}}, "a host of its own"),
        ({"ingress": {"http": {"host": "a.example"}}, "publicUrl": "https://b.example"}, "Make them agree"),
    ],
)
def test_a_mistake_in_the_values_is_refused_with_its_cause(values, cause):
    with pytest.raises(RefusedError, match=re.escape(cause)):
        render(values)
