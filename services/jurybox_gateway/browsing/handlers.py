"""The API calls about finding items and comparing runs."""

from jurybox_gateway.requests import ProjectHandlers


class BrowsingHandlers(ProjectHandlers):
    pass
