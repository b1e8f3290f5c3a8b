"""The API calls about the suites that a server keeps."""

from jurybox_gateway.requests import ProjectHandlers


class SuiteHandlers(ProjectHandlers):
    pass
