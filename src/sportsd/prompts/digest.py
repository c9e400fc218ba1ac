"""The hash that identifies a prompt, a request, a run or a file's content."""

import hashlib
import json


def compute_digest(value: object) -> str:
    """SHA-256 of bytes, or of any other value's JSON with sorted keys."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()
