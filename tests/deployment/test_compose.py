"""The Compose file, as Compose reads it. No container runs here."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.deployment.chart import CALLERS, CHART, SERVICES, RefusedError, output_of
from tests.deployment.programs import ROOT, program
from tests.deployment.settings import unread

PASSWORDS = {
    name: name.lower() for name in ("JURYBOX_TOKEN", "POSTGRES_PASSWORD", "NATS_PASSWORD", "GRAFANA_PASSWORD")
}


def configured(folder, passwords):
    """From a copy, so that a developer's own .env plays no part."""
    shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns("*.env"))
    (folder / "charts").symlink_to(CHART.parent)
    (folder / "deploy/.env").write_text("".join(f"{name}={text}\n" for name, text in passwords.items()))
    (folder / "deploy/keys.env").write_text("PROVIDER_KEY=secret\n")
    command = [program("docker-compose"), "--file", "deploy/compose.yaml", "config", "--format", "json"]
    environment = {"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/no-engine"}
    return json.loads(output_of(command, cwd=folder, env=environment))["services"]


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return configured(tmp_path_factory.mktemp("compose"), PASSWORDS)


def mounted(service):
    return {
        each["target"]: Path(each["source"]).resolve()
        for each in service["volumes"]
        if each["type"] == "bind"
    }


def test_it_runs_the_charts_images_and_commands_with_settings_that_jurybox_reads(services, trial):
    for name in *SERVICES, "migrate":
        assert ["jurybox", *services[name]["command"]] == trial.container(name)["command"]
        assert unread(services[name]["environment"]) == set()
    for name in *SERVICES, "migrate", "postgresql", "nats":
        assert services[name]["image"] == trial.container(name)["image"]


@pytest.mark.parametrize("name", PASSWORDS)
def test_there_is_no_default_password(tmp_path, name):
    with pytest.raises(RefusedError, match=f"{name} is missing a value: Put one in deploy/.env"):
        configured(tmp_path, PASSWORDS | {name: ""})


def test_keys_go_only_to_their_users_and_ports_only_to_loopback(services):
    def holders(variable):
        return {name for name, service in services.items() if variable in service.get("environment", {})}

    assert (holders("PROVIDER_KEY"), holders("JURYBOX_TOKEN")) == (CALLERS, {"gateway"})
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }


def test_prometheus_scrapes_every_service_and_loads_the_charts_alerts(services, tmp_path):
    files = mounted(services["prometheus"])
    for target, source in files.items():
        (tmp_path / Path(target).relative_to("/etc/prometheus")).symlink_to(source)
    assert "1 rule files found" in output_of(
        [program("promtool"), "check", "config", tmp_path / "prometheus.yml"]
    )
    assert CHART / "files/alerts.yaml" in files.values()
    (job,) = yaml.safe_load((tmp_path / "prometheus.yml").read_text())["scrape_configs"]
    targets = {(name, str(each["port"])) for each in job["dns_sd_configs"] for name in each["names"]}
    assert targets == {(name, services[name]["environment"]["JURYBOX_METRICS_PORT"]) for name in SERVICES}


def test_grafana_is_given_the_charts_dashboards(services):
    files = mounted(services["grafana"])
    (provider,) = yaml.safe_load(files["/etc/grafana/provisioning/dashboards/jurybox.yaml"].read_text())[
        "providers"
    ]
    assert files[provider["options"]["path"]] == CHART / "files/dashboards"
    assert all(path.exists() for path in files.values())
