"""Requests to Wikimedia's dump server, or any other, under Wikimedia's access rules."""

import os
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import IncompleteRead
from importlib.metadata import version
from typing import Any, Self, TypeVar
from urllib.parse import quote, unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import truststore
from urllib3 import BaseHTTPResponse, HTTPConnectionPool, PoolManager, ProxyManager, Retry, make_headers
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ProxyError, ProxySchemeUnknown
from urllib3.util import parse_url

from denota.errors import DenotaError, UsageError
from denota.support.progress import Progress

T = TypeVar("T")

WIKIMEDIA = "https://dumps.wikimedia.org"
_RETRIES = 5
_PASSING_STATUSES = frozenset({408, 429, *range(500, 600)}) - {501}
_LONGEST_PAUSE = 3600
_MOST_REDIRECTS = 10
_TIMEOUT = 60
_LARGEST_LISTING = 32 << 20


class Missing(DenotaError):
    pass


class Refused(DenotaError):
    pass


class Unreachable(DenotaError):
    """For now, so what was fetched is worth keeping."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(
            f"Could not fetch {url}: {cause}. Run the same command later, and it will go on from here."
        )


def is_url(text: str) -> bool:
    return text.lower().startswith(("https://", "http://"))


class Server:
    def __init__(self, mirror: str | None, contact: str | None, progress: Progress) -> None:
        self.base = (mirror or WIKIMEDIA).rstrip("/")
        if not is_url(self.base):
            raise UsageError(f"--mirror must be a URL such as {WIKIMEDIA}.")
        contact = quote(contact or "operator gave no contact", safe=" @:/.,;+-_?=&%#~")
        self._agent = f"Denota/{version('denota')} ({contact})"
        self._progress = progress
        self.stopped = threading.Event()

    def text(self, url: str) -> str:
        def read(response: BaseHTTPResponse) -> str:
            body = bytearray()
            for block in response.stream():
                body += block
                if len(body) > _LARGEST_LISTING:
                    raise DenotaError(f"{url} is too large to be a list of dumps. Try another --mirror.")
            return body.decode("utf-8", "replace")

        return self.request(url, read)

    def about(self, url: str) -> tuple[int, str]:
        """A file's size, or 0, and whatever the server has that changes when the file does."""

        def read(response: BaseHTTPResponse) -> tuple[int, str]:
            size = response.headers.get("Content-Length", "")
            edition = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
            return int(size) if size.isdecimal() else 0, edition

        try:
            return self.request(url, read, method="HEAD")
        except Refused:  # A signed link is good for GET alone.
            return self.request(url, read)

    def request(
        self,
        url: str,
        read: Callable[[BaseHTTPResponse], T],
        offset: Callable[[], int] = int,
        method: str = "GET",
    ) -> T:
        """Tries again after a passing failure. `offset` says, each time, where to go on from."""
        retry = fresh = self._retry(url)
        furthest = offset()
        try:
            while True:
                headers = {"User-Agent": self._agent} | ({"Range": f"bytes={offset()}-"} if offset() else {})
                with _opened(method, url, headers, retry) as response:
                    _check_status(response.status, url)
                    try:
                        return read(response)
                    except HTTPError as error:
                        # urllib3 retries up to the headers only. A cut after some headway is no failed attempt.
                        retry = (fresh if offset() > furthest else retry).increment(method, url, error=error)
                        furthest = max(furthest, offset())
                retry.sleep()
        except MaxRetryError as error:
            raise Unreachable(url, _cause(error.reason)) from None
        except ProxySchemeUnknown:
            raise DenotaError(
                "The proxy that the environment names is no HTTP proxy. Mend https_proxy or http_proxy."
            ) from None
        except (HTTPError, ValueError) as error:
            raise DenotaError(f"Could not fetch {url}: {error}. Check the address.") from None

    def _retry(self, url: str) -> Retry:
        server = self

        class Announced(Retry):
            """Says why it waits, and wakes when the download is stopped."""

            def increment(self, *arguments: Any, **named: Any) -> Self:
                if "_pool" in named:
                    _check_certificate(named.get("error"), named["_pool"])
                return super().increment(*arguments, **named)

            def sleep(self, response: BaseHTTPResponse | None = None) -> None:
                pause = self.get_backoff_time()
                with suppress(InvalidHeader):
                    pause = (self.get_retry_after(response) if response else None) or pause
                cause = f"HTTP {response.status}" if response else _cause(self.history[-1].error)
                server._pause(url, cause, pause)

        return Announced(
            _RETRIES, status_forcelist=_PASSING_STATUSES, backoff_factor=1, raise_on_status=False
        )

    def _pause(self, url: str, cause: str, seconds: float) -> None:
        if seconds > _LONGEST_PAUSE:
            raise Unreachable(url, f"{cause}, and the server asks for a wait of over an hour")
        when = f" in {seconds:.0f} s" if seconds else ""
        self._progress.note(f"{url.partition('?')[0]}: {cause}. Trying again{when}.")
        if self.stopped.wait(seconds):
            raise Unreachable(url, "the download was stopped")


@contextmanager
def _opened(method: str, url: str, headers: Mapping[str, str], retry: Retry) -> Iterator[BaseHTTPResponse]:
    """Follows redirects itself, because each address may have another proxy."""
    for _ in range(_MOST_REDIRECTS):
        with (
            _route(url) as route,
            route.urlopen(
                method,
                url,
                headers=headers,
                retries=retry,
                redirect=False,
                timeout=_TIMEOUT,
                preload_content=False,
                decode_content=False,
            ) as response,
        ):
            if not (location := response.get_redirect_location()):
                yield response
                return
        url = urljoin(url, location)
    raise DenotaError(f"Could not fetch {url}: it redirects without end. Check the address.")


def _route(url: str) -> PoolManager:
    """urllib3 does not read the environment's proxies."""
    address = parse_url(url)
    proxy = getproxies().get(address.scheme or "")
    if not proxy or proxy_bypass(address.netloc or ""):
        return PoolManager(ssl_context=_system_trust() if address.scheme == "https" else None)
    through = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = make_headers(proxy_basic_auth=through.auth and unquote(through.auth))
    trust = _system_trust() if "https" in (address.scheme, through.scheme) else None
    return ProxyManager(
        through._replace(auth=None).url, proxy_headers=login, ssl_context=trust, proxy_ssl_context=trust
    )


def _system_trust() -> ssl.SSLContext:
    """Python's own root certificates may be none, as in python.org's build for macOS."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # On macOS and Windows, truststore does not read this variable.
    if own_roots := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(own_roots)
        except OSError:
            raise DenotaError(
                f"SSL_CERT_FILE names {own_roots}, which is not a readable file of PEM certificates. "
                "Mend or unset it."
            ) from None
    return context


def _check_status(status: int, url: str) -> None:
    if status in (404, 410):
        raise Missing(f"{url} is not on the server.")
    if status in _PASSING_STATUSES:
        raise Unreachable(url, f"HTTP {status}")
    if status == 403:
        raise Refused(
            f"{url} was refused (HTTP 403). If the server wants to know who is asking, as Wikimedia's does, "
            "give --contact with your email address."
        )
    if status >= 300:
        raise Refused(f"Could not fetch {url}: HTTP {status}.")


def _check_certificate(error: BaseException | None, pool: HTTPConnectionPool) -> None:
    """No waiting mends a bad one."""
    if isinstance(root := _root(error), ssl.SSLCertVerificationError):
        holder = pool.proxy if pool.proxy and isinstance(error, ProxyError) else pool
        raise DenotaError(
            f"This system does not trust the certificate of {holder.host}:{holder.port}: "
            f"{root.verify_message.rstrip('.')}. Check the address and this computer's date. "
            "If your organisation issues its own certificates, add its root certificate to the system's, "
            "or name that file in SSL_CERT_FILE."
        ) from None


def _root(error: BaseException | None) -> BaseException | None:
    """urllib3 wraps an error as an argument of another, or as its cause."""
    while isinstance(error, HTTPError):
        wrapped = [each for each in (*error.args, error.__cause__) if isinstance(each, BaseException)]
        if not wrapped:
            break
        error = wrapped[0]
    return error


def _cause(error: BaseException | None) -> str:
    root = _root(error)
    return "the connection was cut" if isinstance(root, IncompleteRead) else str(root)
