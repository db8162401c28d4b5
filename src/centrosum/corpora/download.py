"""Fetch one file, with a checksum, retries and a time limit.

pooch limits only each read, so a server that trickles holds it for ever, and it retries a 404.
"""

import hashlib
import http.client
import time
import urllib.error
import urllib.request
from pathlib import Path

from centrosum.errors import first_line

_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_SILENCE_SECONDS = 20.0


class DownloadError(Exception):
    """The message is the last attempt's cause."""


def download(
    url: str,
    target: Path,
    checksum: str | None = None,
    *,
    attempts: int = 3,
    seconds: float = 600,
    pause: float = 1,
) -> None:
    """Write the whole file to `target` or leave none. `seconds` covers all attempts together.

    `checksum` is a SHA-256 or, if it has 32 digits, an MD5.
    """
    deadline = time.monotonic() + seconds
    for attempt in range(1, attempts + 1):
        try:
            _attempt(url, target, checksum, deadline)
            return
        except (OSError, http.client.HTTPException, DownloadError) as error:
            target.unlink(missing_ok=True)
            wait = pause * attempt
            final = isinstance(error, urllib.error.HTTPError) and (
                error.code not in _PASSING_STATUSES
            )
            if final or attempt == attempts or time.monotonic() + wait >= deadline:
                raise DownloadError(first_line(error).strip("<>")) from error
            time.sleep(wait)


def _attempt(url: str, target: Path, checksum: str | None, deadline: float) -> None:
    request = urllib.request.Request(url, headers={"User-Agent": "centrosum"})
    patience = max(0.01, min(_SILENCE_SECONDS, deadline - time.monotonic()))
    method = "MD5" if len(checksum or "") == 32 else "SHA-256"
    digest = hashlib.md5(usedforsecurity=False) if method == "MD5" else hashlib.sha256()
    with urllib.request.urlopen(request, timeout=patience) as response, target.open("wb") as file:
        # read1 returns what has come, so a server that trickles cannot outlast the deadline.
        while block := response.read1(1 << 16):
            if time.monotonic() > deadline:
                raise DownloadError("timed out")
            digest.update(block)
            file.write(block)
        if response.length:
            raise DownloadError(f"the connection closed {response.length:,} bytes early")
    if checksum is not None and digest.hexdigest() != checksum:
        raise DownloadError(f"its {method} is {digest.hexdigest()}, not {checksum}")
