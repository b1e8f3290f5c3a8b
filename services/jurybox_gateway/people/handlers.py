"""The API calls about people and how they sign in."""

from jurybox_gateway.requests import ProjectHandlers


class PeopleHandlers(ProjectHandlers):
    pass
