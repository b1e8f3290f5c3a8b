"""Every drill by name, in the order that they run."""

from collections.abc import Callable
from typing import Any

from drills import backups, embedded, messages, outages, processes
from drills.deployments import Clustered, Deployment, Embedded, Hosted
from drills.trial import Trial

Drill = Callable[[Trial[Any]], None]

_BY_DEPLOYMENT: dict[type[Deployment], list[Drill]] = {
    Hosted: [
        processes.kill_gateway,
        processes.kill_generator,
        processes.kill_collector,
        processes.kill_annotation,
        processes.kill_judge_runner,
        processes.kill_aggregator,
        processes.rolling_restart,
        outages.restart_nats,
        outages.wipe_nats,
        outages.restart_postgres,
        outages.crash_postgres,
        outages.short_outage,
        outages.long_outage,
        messages.deliver_twice,
        messages.poison,
        backups.backup_postgres,
    ],
    Clustered: [outages.kill_nats_leader],
    Embedded: [
        embedded.kill_command,
        embedded.terminate_command,
        embedded.full_disk,
        embedded.same_suite_twice,
        embedded.two_suites,
        backups.backup_sqlite,
    ],
}
DRILLS = {
    drill.__name__.replace("_", "-"): (kind, drill)
    for kind, drills in _BY_DEPLOYMENT.items()
    for drill in drills
}
