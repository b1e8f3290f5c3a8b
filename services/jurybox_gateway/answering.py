"""What gRPC and JSON both do round a call."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from jurybox.errors import JuryboxError
from jurybox.methods import Method
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_runtime.telemetry import Telemetry

Handle = Callable[[Any], Any]

logger = logging.getLogger(__name__)


@asynccontextmanager
async def answering(
    gatekeeper: Gatekeeper, telemetry: Telemetry, method: Method, metadata: Mapping[str, str], protocol: str
) -> AsyncIterator[Handle]:
    """Joins the caller's trace and checks the token. Only a JuryboxError comes out."""
    with telemetry.span(method.name, metadata, protocol):
        try:
            yield getattr(await gatekeeper.admit(metadata), method.python_name)
        except JuryboxError:
            raise
        except Exception:
            logger.exception("%s failed", method.name)
            raise JuryboxError("The server failed. Its log has the details.") from None
