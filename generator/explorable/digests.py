"""Content hashes."""

import hashlib


def digest(*parts: bytes | str) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogateescape") if isinstance(part, str) else part
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:32]


def short_digest(*parts: bytes | str) -> str:
    """For the names of published files."""
    return digest(*parts)[:12]
