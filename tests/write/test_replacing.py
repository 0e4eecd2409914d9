import errno
import subprocess
import sys

import pytest
from filelock import FileLock

from denota.support.files import replacing

WRITER = """
import sys
from pathlib import Path
from denota.support.files import replacing
with replacing(Path(sys.argv[1])) as temporary:
    temporary.write_text("theirs")
    print(flush=True)
    sys.stdin.read()
"""


def write(path, text):
    with replacing(path) as temporary:
        temporary.write_text(text)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "kb [1].denota"


@pytest.fixture
def writer(out):
    """Another process, halfway through the same file."""
    command = [sys.executable, "-c", WRITER, out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_a_rerun_removes_what_a_killed_writer_left(out, writer):
    writer.kill()
    writer.wait()
    assert list(out.parent.glob(".*.tmp"))
    write(out, "ours")
    assert list(out.parent.iterdir()) == [out]


def test_a_running_writer_is_left_to_finish(out, writer):
    write(out, "ours")
    writer.communicate()
    assert (writer.returncode, out.read_text(), list(out.parent.iterdir())) == (0, "theirs", [out])


def test_a_leftover_with_no_lock_goes_too_and_other_hidden_files_stay(out):
    others = {out.with_name(f".{out.name}.{ending}") for ending in ("swp", "tmp", "x.0123abcd.tmp")}
    for path in *others, out.with_name(f".{out.name}.0123abcd.tmp"):
        path.touch()
    write(out, "ours")
    assert set(out.parent.iterdir()) == {out, *others}


def test_a_drive_without_locks_is_written_to_and_loses_nothing(out, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(FileLock, "acquire", refuse)
    with replacing(out) as temporary:
        temporary.write_text("first")
        write(out, "second")
    assert (out.read_text(), list(out.parent.iterdir())) == ("first", [out])
