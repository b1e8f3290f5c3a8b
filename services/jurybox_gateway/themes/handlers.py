"""The API call that reads a run's themes. An order makes them."""

from jurybox_gateway.requests import ProjectHandlers
from jurybox_gateway.themes.finding import find_themes
from jurybox_proto.themes_pb2 import GetThemesRequest, GetThemesResponse


class ThemesHandlers(ProjectHandlers):
    async def get_themes(self, request: GetThemesRequest) -> GetThemesResponse:
        return await self._database.read(find_themes, self._project, request)
