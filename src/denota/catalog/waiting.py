"""Say what is being worked out only when the user would notice the wait."""

from contextlib import AbstractContextManager, nullcontext

from denota.support.progress import Progress, shown


def shown_if(is_slow: bool) -> AbstractContextManager[Progress]:
    return shown() if is_slow else nullcontext(Progress())
