"""The `denota` command's way in. It imports next to nothing, so that Ctrl-C is quiet from the start."""

import signal
import sys


def main() -> None:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        # Python would print one that lands in a finaliser.
        sys.unraisablehook = lambda _: None
        raise KeyboardInterrupt

    def check() -> None:
        if interrupted:  # and a finaliser or a library swallowed it
            raise KeyboardInterrupt

    try:
        if is_heard := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        from denota import cli
        from denota.support import cancel

        try:
            with cancel.cancellable(check):
                cli.main()
        finally:
            if is_heard:
                signal.signal(signal.SIGINT, signal.SIG_DFL)  # Nothing is left to tidy up.
    except BaseException as error:
        # Libraries turn it into errors of their own: NumPy into an ImportError, DuckDB into a RuntimeError.
        if interrupted or isinstance(error, KeyboardInterrupt):
            sys.exit(130)
        raise


if __name__ == "__main__":
    main()
