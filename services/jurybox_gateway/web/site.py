"""One installation's pages: where they are, and the cookies that they keep."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response
from yarl import URL

from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.access.oidc import Provider
from jurybox_gateway.access.sessions import Sessions
from jurybox_runtime.settings import LOOPBACK

Cookie = Literal["session", "notice", "next", "project", "attempt"]
PROJECT_MEMORY = timedelta(days=365)


@dataclass(frozen=True)
class Site:
    gatekeeper: Gatekeeper
    provider: Provider | None
    cookie_name: str
    url: URL

    @property
    def sessions(self) -> Sessions:
        return Sessions(self.gatekeeper)

    def answers_to(self, host: str) -> bool:
        """Any other name could be a stranger's, pointed at this address to get round the browser's rules."""
        try:
            name = URL.build(scheme="http", authority=host).raw_host
        except ValueError:
            return False
        return name in LOOPBACK or name == self.url.raw_host

    def is_own_origin(self, origin: str, request: Request) -> bool:
        # A proxy may have replaced the Host that the browser sent.
        return origin == str(self.url) or (
            origin == f"http://{request.headers['host']}" and not self.is_secure
        )

    @property
    def is_secure(self) -> bool:
        return self.url.scheme == "https"

    def cookie(self, request: Request, cookie: Cookie) -> str:
        return unquote(request.cookies.get(self._name(cookie), ""))

    def keep(self, response: Response, cookie: Cookie, text: str, life: timedelta) -> None:
        response.set_cookie(
            self._name(cookie),
            quote(text, safe=""),
            max_age=int(life.total_seconds()),
            secure=self.is_secure,
            httponly=True,
            samesite="lax",
        )

    def keep_project(self, response: Response, project: str) -> None:
        self.keep(response, "project", project, PROJECT_MEMORY)

    def forget(self, response: Response, cookie: Cookie) -> None:
        self.keep(response, cookie, "", timedelta())

    def _name(self, cookie: Cookie) -> str:
        # With this prefix, a neighbouring subdomain cannot set the cookie.
        return f"{'__Host-' * self.is_secure}{self.cookie_name}-{cookie}"


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site
