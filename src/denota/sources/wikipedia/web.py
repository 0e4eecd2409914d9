"""Requests to Wikimedia's dump server, or a mirror, under its access rules."""

import ssl
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from denota.errors import DenotaError, UsageError
from denota.support.progress import Progress

T = TypeVar("T")

WIKIMEDIA = "https://dumps.wikimedia.org"
FIRST_PAUSE = 1.0
_ATTEMPTS = 6
_LONGEST_PAUSE = 3600
_TIMEOUT = 60
_LARGEST_LISTING = 32 << 20


class Missing(DenotaError):
    pass


class CutShort(Exception):
    """A transfer that ended early after making headway, and so does not count as a failed attempt."""


class Server:
    def __init__(self, mirror: str | None, contact: str | None, progress: Progress) -> None:
        self.base = (mirror or WIKIMEDIA).rstrip("/")
        if not self.base.startswith(("https://", "http://")):
            raise UsageError(f"--mirror must be a URL such as {WIKIMEDIA}.")
        contact = quote(contact or "operator gave no contact", safe=" @:/.,;+-_?=&%#~")
        self._agent = f"Denota/{version('denota')} ({contact})"
        self._progress = progress
        self.stopped = threading.Event()

    def text(self, path: str) -> str:
        def read(response: HTTPResponse) -> str:
            body = response.read(_LARGEST_LISTING)
            if response.length:
                raise HTTPException("the answer was cut short")
            return body.decode("utf-8", "replace")

        return self.request(path, read)

    def size(self, path: str) -> int:
        return self.request(
            path, lambda response: int(response.headers.get("Content-Length") or 0), method="HEAD"
        )

    def request(
        self,
        path: str,
        read: Callable[[HTTPResponse], T],
        offset: Callable[[], int] = int,
        method: str = "GET",
    ) -> T:
        """Tries again after a passing failure. `offset` says, each time, where to go on from."""
        url, failures = f"{self.base}/{path}", 0
        while True:
            headers = {"User-Agent": self._agent} | ({"Range": f"bytes={offset()}-"} if offset() else {})
            pause = FIRST_PAUSE * 2**failures
            try:
                with urlopen(Request(url, headers=headers, method=method), timeout=_TIMEOUT) as response:
                    return read(response)
            except CutShort:
                cause, pause, failures = "the connection was cut", FIRST_PAUSE, -1
            except HTTPError as error:
                error.close()
                _give_up_on(error, url)
                cause, pause = f"HTTP {error.code}", _retry_after(error.headers.get("Retry-After"), pause)
            except (OSError, HTTPException) as error:
                if getattr(error, "filename", None):  # the disk's trouble, not the network's
                    raise
                reason = getattr(error, "reason", error)
                if isinstance(reason, ssl.SSLCertVerificationError):  # which no waiting mends
                    raise DenotaError(
                        f"The certificate of {self.base} is not trusted: {reason.verify_message}. "
                        "Behind a proxy with its own certificates, name their file in SSL_CERT_FILE."
                    ) from None
                cause = str(reason)
            failures += 1
            if failures == _ATTEMPTS or pause > _LONGEST_PAUSE:
                raise DenotaError(
                    f"Could not fetch {url}: {cause}. Run the same command later, and it will go on from here."
                )
            self._progress.note(f"{path}: {cause}. Trying again in {pause:.0f} s.")
            if self.stopped.wait(pause):
                raise DenotaError("The download was stopped.")


def _give_up_on(error: HTTPError, url: str) -> None:
    if error.code == 403:
        raise DenotaError(
            f"{url} was refused (HTTP 403). Wikimedia wants to know who is asking: give --contact with your email address."
        )
    if error.code in (404, 410):
        raise Missing(f"{url} is not on the server.")
    if error.code < 500 and error.code not in (408, 429):
        raise DenotaError(f"Could not fetch {url}: HTTP {error.code}.")


def _retry_after(header: str | None, default: float) -> float:
    """Seconds, or a date."""
    try:
        if header and header.strip().isdecimal():
            return float(header)
        return max((parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return default
