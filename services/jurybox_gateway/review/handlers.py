"""The API calls about labelling and reviewing."""

from jurybox_gateway.requests import ProjectHandlers


class ReviewHandlers(ProjectHandlers):
    pass
