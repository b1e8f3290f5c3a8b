"""How to reach NATS, beyond its address."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jurybox.errors import InputError


@dataclass(frozen=True)
class NatsOptions:
    ca: Path | None = None
    cert: Path | None = None
    key: Path | None = None
    creds: Path | None = None
    replicas: int = 1

    def security(self) -> dict[str, Any]:
        """Arguments for nats-py. With a CA or a certificate it insists on TLS, whatever the URL's scheme."""
        for name in ("ca", "cert", "key", "creds"):
            if (path := getattr(self, name)) and not path.is_file():
                raise InputError(f"JURYBOX_NATS_{name.upper()} must be a file. There is none at {path}.")
        if self.key and not self.cert:
            raise InputError("JURYBOX_NATS_KEY needs JURYBOX_NATS_CERT, the certificate that goes with it.")
        return {
            "tls": self._tls() if self.ca or self.cert else None,
            "user_credentials": str(self.creds) if self.creds else None,
        }

    def _tls(self) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.ca)
            if self.cert:
                context.load_cert_chain(self.cert, self.key, password="")
        except OSError as error:
            raise InputError(
                "JURYBOX_NATS_CA, JURYBOX_NATS_CERT and JURYBOX_NATS_KEY must be readable PEM files, "
                f"and the key must be the certificate's, with no passphrase. ({error})"
            ) from None
        return context
