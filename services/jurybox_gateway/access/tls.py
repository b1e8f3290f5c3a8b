"""The certificate of the gRPC port."""

import ssl
from pathlib import Path

import grpc

from jurybox.errors import InputError


def server_credentials(certificate: Path | None, key: Path | None) -> grpc.ServerCredentials | None:
    if certificate is None and key is None:
        return None
    if certificate is None or key is None:
        raise InputError("Set both JURYBOX_TLS_CERT and JURYBOX_TLS_KEY, or neither.")
    try:
        # gRPC would report a wrong file as a port that is taken.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise InputError(
            "JURYBOX_TLS_CERT and JURYBOX_TLS_KEY must be PEM files of a certificate and its "
            f"unencrypted key: {error.strerror}."
        ) from None
    return grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])
