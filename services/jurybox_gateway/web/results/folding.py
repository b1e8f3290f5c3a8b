"""When the votes on items that await their label in the random sample are folded away."""

from jurybox_gateway.web.labelling.queues import queues_for
from jurybox_gateway.web.results.reading import Reading, read
from jurybox_gateway.web.visit import Visit
from jurybox_proto.review_pb2 import QUEUE_KIND_SAMPLE


async def protects_a_sample(visit: Visit, reading: Reading) -> bool:
    """Whether anyone is likely to label the sample: a rubric is withheld for want of it, or it is begun."""
    run = reading.run
    latest = (await read(visit, run.id, 0) if reading.revision else reading).report
    unlabelled = [each for each in latest.rubrics if each.calibration.sample_unlabelled] if latest else []
    if not (run.target and unlabelled):
        return False
    return any(rubric.withheld for rubric in unlabelled) or any(
        each.queue.kind == QUEUE_KIND_SAMPLE and each.queue.done for each in await queues_for(visit, run.id)
    )
