"""Which connections the rendered policies allow, by Kubernetes' rules. No network plugin runs here."""

from ipaddress import ip_address, ip_network
from itertools import permutations

from tests.deployment.chart import CALLERS, SERVICES, render, selects

PORTS = (4222, 5432, 8222, 8470, 8471, 8472)
PUBLIC = "203.0.113.7"  # reserved for documentation


def pod_in(namespace, labels=None):
    return {"namespace": {"kubernetes.io/metadata.name": namespace}, "labels": labels or {}}


def is_peer(peer, other):
    """The other is a pod, or an address outside the cluster."""
    if isinstance(other, str) or "ipBlock" in peer:
        return isinstance(other, str) and "ipBlock" in peer and is_in_block(peer["ipBlock"], other)
    namespaces = peer.get("namespaceSelector", {"matchLabels": pod_in("jurybox")["namespace"]})
    return selects(namespaces, other["namespace"]) and selects(peer.get("podSelector", {}), other["labels"])


def is_in_block(block, address):
    within, *excepted = [
        ip_address(address) in ip_network(each) for each in (block["cidr"], *block.get("except", []))
    ]
    return within and not any(excepted)


def allows(objects, component, direction, other, port):
    labels = objects.pods[component]["metadata"]["labels"]
    policies = [
        each["spec"]
        for each in objects.of("NetworkPolicy").values()
        if direction.title() in each["spec"]["policyTypes"] and selects(each["spec"]["podSelector"], labels)
    ]
    side = {"ingress": "from", "egress": "to"}[direction]
    return not policies or any(
        (not rule.get("ports") or port in [each["port"] for each in rule["ports"]])
        and (not rule.get(side) or any(is_peer(peer, other) for peer in rule[side]))
        for policy in policies
        for rule in policy.get(direction, [])
    )


def reaching(objects, other, port):
    return {name for name in objects.pods if allows(objects, name, "egress", other, port)}


def open_to(objects, other):
    return {
        (name, port)
        for name in objects.pods
        for port in PORTS
        if allows(objects, name, "ingress", other, port)
    }


def test_a_trials_pods_reach_what_they_need_of_each_other_and_nothing_more(trial):
    pods = {name: pod_in("jurybox", pod["metadata"]["labels"]) for name, pod in trial.pods.items()}
    connections = {
        (client, server, port)
        for client, server in permutations(pods, 2)
        for port in PORTS
        if allows(trial, client, "egress", pods[server], port)
        and allows(trial, server, "ingress", pods[client], port)
    }
    assert connections == {
        *((name, "postgresql", 5432) for name in [*SERVICES, "migrate"]),
        *((name, "nats", 4222) for name in SERVICES),
        ("test", "gateway", 8471),
    }
    assert reaching(trial, pod_in("kube-system"), 53) == {*SERVICES, "migrate", "test"}
    assert reaching(trial, PUBLIC, 443) == set()


def test_others_reach_only_the_gateway_and_prometheus_the_metrics(trial, production):
    gateway, metrics = {("gateway", 8470), ("gateway", 8471)}, {(name, 8472) for name in SERVICES}
    assert (
        open_to(trial, PUBLIC)
        == open_to(trial, pod_in("jurybox"))
        == open_to(trial, pod_in("keda"))
        == gateway
    )
    assert open_to(trial, pod_in("monitoring")) == gateway | metrics
    assert open_to(production, pod_in("traefik")) == gateway
    assert open_to(production, pod_in("monitoring")) == metrics
    assert open_to(production, PUBLIC) == open_to(production, pod_in("other")) == set()


def test_an_empty_list_lets_nobody_in_and_keda_reads_the_bundled_queues():
    scaled = {"collector": {"autoscaling": {"kind": "keda"}}}
    objects = render({"networkPolicy": {"from": {"gateway": [], "metrics": []}}, "services": scaled})
    assert open_to(objects, PUBLIC) == open_to(objects, pod_in("monitoring")) == set()
    assert open_to(objects, pod_in("keda")) == {("nats", 8222)}


def test_sign_on_alone_lets_out_only_the_gateway():
    oidc = {"issuer": "https://login.example.com", "clientId": "a", "clientSecret": {"existingSecret": "b"}}
    objects = render({"oidc": oidc})
    assert (reaching(objects, PUBLIC, 443), reaching(objects, PUBLIC, 8000)) == ({"gateway"}, set())


def test_in_production_each_pod_reaches_what_it_calls(production):
    assert reaching(production, PUBLIC, 443) == CALLERS
    assert reaching(production, PUBLIC, 8000) == reaching(production, pod_in("hr"), 8000) == CALLERS
    assert reaching(production, PUBLIC, 5432) == {*SERVICES, "migrate"}
    assert reaching(production, pod_in("jurybox", {"app.kubernetes.io/name": "nats"}), 4222) == SERVICES
    assert reaching(production, pod_in("monitoring"), 4317) == SERVICES
    assert reaching(production, "169.254.0.1", 80) == reaching(production, "fe80::1", 80) == set()
