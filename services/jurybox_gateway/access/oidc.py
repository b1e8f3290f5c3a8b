"""Signing in at an OpenID Connect provider, by authorisation code with PKCE."""

import base64
import hashlib
import logging
import secrets
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import httpx2
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from yarl import URL

from jurybox.errors import ForbiddenError, UnavailableError
from jurybox_core.digest import digest
from jurybox_gateway.access.oidc_settings import OidcSettings, is_private
from jurybox_gateway.people.provided import Identity

# Never "none", and never one whose key is the client's secret.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
CLOCK_SKEW_SECONDS = 60
TIMEOUT_SECONDS = 10
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")

logger = logging.getLogger(__name__)


class Attempt(NamedTuple):
    """What ties the provider's answer to the browser that asked. That browser keeps it in a cookie."""

    state: str
    nonce: str
    verifier: str

    @classmethod
    def new(cls) -> "Attempt":
        return cls(*(secrets.token_urlsafe(32) for _ in cls._fields))


class Provider:
    """Its description and keys are read at each sign-in, so a change of keys needs no restart."""

    def __init__(self, settings: OidcSettings, callback: URL) -> None:
        self._settings = settings
        self._callback = str(callback)

    async def address_for(self, attempt: Attempt) -> str:
        described = await self._described()
        challenge = base64.urlsafe_b64encode(hashlib.sha256(attempt.verifier.encode()).digest())
        # Some providers send groups only under this scope, and others refuse a scope that they do not know.
        groups = " groups" * ("groups" in described.get("scopes_supported", ()))
        query = {
            "response_type": "code",
            "client_id": self._settings.client_id,
            "redirect_uri": self._callback,
            "scope": f"openid profile email{groups}",
            "state": attempt.state,
            "nonce": attempt.nonce,
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return str(URL(described["authorization_endpoint"]).update_query(query))

    async def identify(self, attempt: Attempt, code: str) -> Identity:
        settings, described = self._settings, await self._described()
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": self._callback}
        form |= {"code_verifier": attempt.verifier, "client_id": settings.client_id}
        client = quote_plus(settings.client_id), quote_plus(settings.client_secret)
        answer = await _fetch(described["token_endpoint"], form, client if settings.client_secret else None)
        if not isinstance(token := answer.get("id_token"), str):
            raise _refusal(f"it gave no ID token ({str(answer.get('error'))[:80]!r})")
        claims = self._verified(token, await _fetch(described["jwks_uri"]), attempt)
        groups = claims.get(settings.groups_claim)
        name = claims.get("name") or claims.get("preferred_username") or claims.get("email") or claims["sub"]
        given = settings.roles_of(map(str, groups if isinstance(groups, list) else [groups] * bool(groups)))
        return Identity(digest(settings.issuer, claims["sub"]), str(name), given)

    def _verified(self, token: str, keys: Any, attempt: Attempt) -> dict[str, Any]:
        settings = self._settings
        expected = jwt.JWTClaimsRegistry(
            leeway=CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": settings.issuer},
            aud={"essential": True, "value": settings.client_id},
            azp={"value": settings.client_id},
            nonce={"essential": True, "value": attempt.nonce},
            sub={"essential": True},
            exp={"essential": True},
        )
        try:
            claims = jwt.decode(token, KeySet.import_key_set(keys), ALGORITHMS).claims
            expected.validate(claims)
        except (JoseError, ValueError, KeyError, TypeError) as error:
            raise _refusal(f"its ID token is not valid ({error})") from None
        return claims

    async def _described(self) -> dict[str, Any]:
        issuer = self._settings.issuer
        described = await _fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if described.get("issuer") != issuer:
            raise UnavailableError(
                f"JURYBOX_OIDC_ISSUER is {issuer}, but it calls itself {described.get('issuer')}."
            )
        if not all(is_private(str(described.get(name))) for name in _ENDPOINTS):
            raise UnavailableError(
                f"{issuer} must name an https address for each of {', '.join(_ENDPOINTS)}."
            )
        return described


async def _fetch(url: str, form: dict[str, str] | None = None, client: Any = None) -> dict[str, Any]:
    try:
        async with httpx2.AsyncClient(timeout=TIMEOUT_SECONDS, auth=client) as http:
            return dict((await http.request("POST" if form else "GET", url, data=form)).json())
    except (httpx2.HTTPError, ValueError, TypeError) as error:
        raise UnavailableError(
            f"The identity provider gave no JSON at {url}: {type(error).__name__}."
        ) from None


def _refusal(cause: str) -> ForbiddenError:
    logger.warning("A sign-in at the identity provider was refused: %s", cause)
    return ForbiddenError("The sign-in could not be confirmed. Try again, or tell whoever runs Jurybox.")
