"""Links point only to allowed hosts."""

from collections.abc import Iterator

from jurybox_proto.check_pb2 import Check
from jurybox_runtime.checks.links import AllowedHosts, links_in
from jurybox_runtime.checks.rule import Rule, outcome_of


def build(check: Check) -> Rule:
    hosts = AllowedHosts(check.hosts)

    def problems(response: str) -> Iterator[str]:
        for text, url in links_in(response):
            if url is None:
                yield f"the link {text} has no clear host"
            elif not hosts.admit(url):
                yield f"the link {text} points to {url.host_port_subcomponent}, which is not allowed"

    return lambda record: outcome_of(problems(record.response))
