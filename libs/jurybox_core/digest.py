"""Content hashes, which say when two things are the same thing."""

import hashlib


class Digest:
    """A hash of a sequence of parts. Each is preceded by its length, so parts cannot run together."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, *parts: str | bytes) -> None:
        for part in parts:
            data = part.encode() if isinstance(part, str) else part
            self._hash.update(b"%d:%b" % (len(data), data))

    def hex(self) -> str:
        return self._hash.hexdigest()[:32]


def digest(*parts: str | bytes) -> str:
    whole = Digest()
    whole.add(*parts)
    return whole.hex()
