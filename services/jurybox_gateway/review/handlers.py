"""The API calls about labelling and reviewing. The annotation service answers nearly all of them."""

from contextlib import suppress
from typing import TypeVar

from google.protobuf.message import Message
from sqlalchemy import Connection

from jurybox.api import golden_upload
from jurybox.errors import InputError, NotFoundError
from jurybox.traffic import as_case
from jurybox_gateway import runs, starting
from jurybox_gateway.conventions.page_tokens import cut_to_page
from jurybox_gateway.golden_handlers import GoldenHandlers
from jurybox_proto import review_pb2 as api
from jurybox_proto.bus_pb2 import ReviewCall, Task
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, ENTRY_KIND_CASE, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.content import conversation_key
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.rows import read_revision, read_rows
from jurybox_runtime.store.statements import RevisionKey, RunKey

Response = TypeVar("Response", bound=Message)
REGRESSION_TAG = "regression"


class ReviewHandlers(GoldenHandlers):
    async def list_queues(self, request: api.ListQueuesRequest) -> api.ListQueuesResponse:
        listed = await self._annotate("list_queues", request, api.ListQueuesResponse)
        cut_to_page(request, listed, listed.queues, [f"{each.run_id} {each.kind}" for each in listed.queues])
        return listed

    async def take_item(self, request: api.TakeItemRequest) -> api.TakeItemResponse:
        return await self._annotate("take_item", request, api.TakeItemResponse)

    async def get_assistance(self, request: api.GetAssistanceRequest) -> api.GetAssistanceResponse:
        return await self._annotate("get_assistance", request, api.GetAssistanceResponse)

    async def give_label(self, request: api.GiveLabelRequest) -> api.GiveLabelResponse:
        return await self._annotate("give_label", request, api.GiveLabelResponse)

    async def skip_item(self, request: api.SkipItemRequest) -> api.SkipItemResponse:
        return await self._annotate("skip_item", request, api.SkipItemResponse)

    async def undo_label(self, request: api.UndoLabelRequest) -> api.UndoLabelResponse:
        return await self._annotate("undo_label", request, api.UndoLabelResponse)

    async def list_label_history(self, request: api.ListLabelHistoryRequest) -> api.ListLabelHistoryResponse:
        listed = await self._annotate("list_label_history", request, api.ListLabelHistoryResponse)
        cut_to_page(request, listed, listed.labels, [str(number) for number in range(len(listed.labels))])
        return listed

    async def get_labelling(self, request: api.GetLabellingRequest) -> api.GetLabellingResponse:
        return await self._annotate("get_labelling", request, api.GetLabellingResponse)

    async def draw_more(self, request: api.DrawMoreRequest) -> api.DrawMoreResponse:
        response = await self._annotate("draw_more", request, api.DrawMoreResponse)
        response.run.CopyFrom(await self._live_run(request.run_id))
        return response

    async def keep_regression(self, request: api.KeepRegressionRequest) -> api.KeepRegressionResponse:
        return await self._annotate("keep_regression", request, api.KeepRegressionResponse)

    async def keep_golden(self, request: api.KeepGoldenRequest) -> api.KeepGoldenResponse:
        suite, case = await self._database.read(_golden_case, self._project, request.name)
        upload = golden_upload(suite, [GoldenEntry(record=case, approval=APPROVAL_APPROVED)])
        return api.KeepGoldenResponse(change=(await self.import_golden(upload)).change)

    async def _annotate(self, name: str, request: Message, response: type[Response]) -> Response:
        outcome = await self._request(Task(review=ReviewCall(name=name, request=request.SerializeToString())))
        if outcome.reply.revise:
            with suppress(InputError):  # a run that has work left takes the labels in when it is resumed
                driver = self._runtime.driver
                await self._advance(
                    await self._database.write(starting.revise, self._project, driver, outcome.reply.revise)
                )
        return response.FromString(outcome.reply.response)


def _golden_case(connection: Connection, project: str, name: api.ItemName) -> tuple[str, Record]:
    """The case under its own id, unless the golden set has another question by that name."""
    run = runs.read_run(connection, project, name.run_id)
    rows = read_rows(connection, RunKey(project, run.id), [name.position])
    if not rows:
        raise NotFoundError(f"Run {run.id} has no case at position {name.position}.")
    spec = read_revision(connection, RevisionKey(project, run.id, run.revision)).spec
    case = as_case(rows[0].case.record, spec.suite)
    question = conversation_key(case)
    for _, kept in GoldenSet(project, run.suite).named(connection, ENTRY_KIND_CASE, [case.id]).values():
        if conversation_key(kept.record) == question:
            case = kept.record
        else:
            case.id = f"{case.id}-{question[:6]}"
    case.tags[:] = dict.fromkeys([*case.tags, REGRESSION_TAG])
    return run.suite, case
