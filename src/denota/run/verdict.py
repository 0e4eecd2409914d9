"""What went wrong in a run, and so where each of its finished files should go."""

import filecmp
from collections.abc import Callable
from pathlib import Path

from denota.formats.read.inputs import Inputs
from denota.support.files import unused_name

_FAULTS_KEPT = 10_000


class Verdict:
    def __init__(self, inputs: Inputs, named: list[Path], note: Callable[[str], None]) -> None:
        self._inputs, self._named, self._note = inputs, named, note
        self.failed = self.linked_nothing = False
        self.faults: list[str] = []

    def report(self, message: str) -> None:
        self.failed = True
        if len(self.faults) < _FAULTS_KEPT:
            self.faults.append(message)
        self._note(message)

    def _shortfall(self) -> str | None:
        if self._inputs.unfinished:
            return f"{self._inputs.unfinished[0]} could not be read to its end"
        # One blank page among a folder's many is no sign of trouble.
        empty = [
            path
            for path in self._inputs.empty
            if path in self._named or self._inputs.empty == self._inputs.files
        ]
        if empty or self.linked_nothing:
            return f"{empty[0] if empty else 'the input'} held nothing"
        return None

    def unless_short(self, path: Path, finished: Path) -> Path:
        cause = self._shortfall()
        return self._beside(path, finished, "partial", cause) if cause else path.resolve()

    def unless_there(self, path: Path, finished: Path) -> Path:
        return self._beside(path, finished, "new", "you may have edited it")

    def _beside(self, path: Path, finished: Path, label: str, cause: str) -> Path:
        if not path.exists() or not path.stat().st_size or filecmp.cmp(path, finished, shallow=False):
            return path.resolve()
        other = unused_name(path, label)
        self.report(f"{path} is kept as it was: {cause}. This run's result is in {other}.")
        return other
