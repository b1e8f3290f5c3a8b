"""The API calls about releases."""

from jurybox_gateway.requests import ProjectHandlers


class ReleaseHandlers(ProjectHandlers):
    pass
