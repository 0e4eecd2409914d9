"""`denota serve`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import Recognizer
from denota.errors import DenotaError, UsageError, require_extra


def serve(
    kb: Annotated[
        list[str] | None,
        typer.Option(help="As for `link`, but a text gets only the KBs of its language and those of none."),
    ] = None,
    recognizer: Recognizer = None,
    collection: Annotated[
        Path | None, typer.Option(metavar="COLLECTION", help="Explore and correct this collection.")
    ] = None,
    writable: Annotated[
        bool | None,
        typer.Option(
            "--writable/--read-only",
            help="Whether the explorer may change it. Default: only when it serves this machine alone.",
        ),
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes, which share the mapped KB.")] = 1,
    max_body: Annotated[
        int, typer.Option(min=1, help="The largest request, in bytes. Uploads may be 25 times this.")
    ] = 1_000_000,
    max_queue: Annotated[int, typer.Option(min=1, help="Requests in hand for each worker before 503.")] = 64,
    cors: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="Let this origin's pages call the API.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A proxy's public host name.")
    ] = None,
) -> None:
    """Serve the web page and the HTTP API, or a collection's explorer."""
    require_extra("serve", "fastapi", "uvicorn", "rdflib", "mimeparse")
    import ipaddress
    import threading

    import uvicorn

    from denota.serve.config import Config
    from denota.serve.service import Watcher
    from denota.support.workers import children_deaf_to_ctrl_c

    address, port = _free_address(host, port)
    is_public = not ipaddress.ip_address(address).is_loopback
    if collection:
        kb, recognizer = _linking_of(collection, kb, recognizer)
    else:
        # A wrong KB or recogniser is reported once, and not by every worker.
        Watcher(kb or [], recognizer).open()
    writable = not (is_public or allow_host) if writable is None else writable
    config = Config(
        kbs=kb or [],
        recognizer=recognizer,
        max_body=max_body,
        max_queue=max_queue,
        origins=cors or [],
        hosts=[*Config().hosts, *map(str.lower, [host, *(allow_host or ())])],
        is_public=is_public,
        collection=str(collection.absolute()) if collection else None,
        writable=writable,
    )
    config.export()
    print(
        f"Denota is at http://{f'[{host}]' if ':' in host else host}:{port}/  (Ctrl-C stops it)"
        + "  The collection is read-only, unless you give --writable." * bool(collection and not writable),
        file=sys.stderr,
        flush=True,
    )
    # This thread is deaf to Ctrl-C while it starts workers, so another must hear it.
    threading.Thread(target=threading.Event().wait, name="hears Ctrl-C", daemon=True).start()
    with children_deaf_to_ctrl_c() if workers > 1 else nullcontext():
        # No access log: a GET request carries its text in the URL.
        uvicorn.run(
            "denota.serve.app:create_app",
            factory=True,
            host=address,
            port=port,
            workers=workers,
            access_log=False,
            log_level="warning",
            ws="none",
        )


def _free_address(host: str, port: int) -> tuple[str, int]:
    import socket

    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        with socket.create_server((host, port), family=family) as trial:
            address, port = trial.getsockname()[:2]
    except UnicodeError:
        raise UsageError(f"--host takes an address or a host's name, and not {host!r}.") from None
    except OSError as error:
        raise DenotaError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --host or --port."
        ) from None
    return address, port


def _linking_of(
    collection: Path, kbs: list[str] | None, recognizer: str | None
) -> tuple[list[str], str | None]:
    from denota.collection.database import opened
    from denota.collection.linking import Linking

    with opened(collection) as database:
        linking = Linking.of(database)
    if linking.changed(kbs, recognizer, None) != linking:
        raise UsageError(
            f"{collection} is linked with {linking}. Leave those options out, or change them with `collect --relink`."
        )
    return linking.kbs, linking.recognizer
