"""A KB holds a file open for each large table, and macOS starts a process with room for only 256."""

import pickle
import subprocess
import sys

import pytest
from helpers import json_lines

# The gazetteer alone maps more than this.
FEW = 24
TEXT = "She drove from Dallas to Tulsa."


def output_under(limits, *arguments):
    command = ["sh", "-c", f'{limits} && exec "$@"', "sh", sys.executable, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_command_line_outgrows_a_low_limit(world):
    (linked,) = json_lines(output_under(f"ulimit -Sn {FEW}", "-m", "denota", "link", "--text", TEXT))
    assert [each["name"] for each in linked["mentions"]] == ["Dallas", "Tulsa"]


def test_so_does_a_linker_that_another_process_sent(world, tmp_path):
    """As a worker gets it."""
    (tmp_path / "linker").write_bytes(pickle.dumps(world))
    code = (
        f"import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).link({TEXT!r}).mentions[0].entity)"
    )
    assert output_under(f"ulimit -Sn {FEW}", "-c", code, tmp_path / "linker") == "geonames:4684888\n"


@pytest.mark.parametrize(("soft", "hard", "after"), [(256, 1000, 1000), (11_000, 12_000, 11_000)])
def test_the_limit_stays_within_the_hard_one_and_is_never_lowered(example_kb, soft, hard, after):
    code = (
        "import denota, resource, sys; denota.Linker(sys.argv[1]).entity('Dallas');"
        "print(*resource.getrlimit(resource.RLIMIT_NOFILE))"
    )
    limits = f"ulimit -Sn {soft} && ulimit -Hn {hard}"
    assert output_under(limits, "-c", code, example_kb.folder) == f"{after} {hard}\n"
