"""The manual's examples run as written, and show what a comment promises after its arrow."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import typer
from helpers import EXAMPLES, ROOT, denota

from denota.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SET_UP = re.compile(r"(python3|sudo|make) ")
# It downloads, or a word in capitals stands for the reader's own file.
NEEDS_MORE = re.compile(r"denota .*( --contact | (LABELLED|QUERIES|GOLD|TAC_KB|DATA) )")


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def pages_with(kind):
    return pytest.mark.parametrize(
        "page", [each for each in PAGES if blocks(each, kind)], ids=lambda page: page.stem
    )


def promises(code):
    return re.findall(r"# → (.*)", code)


def check_usage(arguments):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context("denota", arguments)


@pages_with("sh")
def test_commands(page, tmp_path, own_home, serve, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as servers:
        address = "no server"
        for line in "".join(blocks(page, "sh")).splitlines():
            arguments = shlex.split(line, comments=True)[1:]
            if NEEDS_MORE.match(line):
                check_usage(arguments)
            elif line.startswith("denota serve"):
                address = servers.enter_context(serve(*arguments[1:]))
            elif not SET_UP.match(line):
                command = line.replace("localhost:8000", address)
                done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
                assert done.returncode == 0, (line, done.stderr)
                assert [each for each in promises(line) if each not in done.stdout] == [], line


@pages_with("python")
def test_python(page, world, capsys):
    for code in blocks(page, "python"):
        exec(code, {})
        printed = capsys.readouterr().out
        assert promises(code)
        assert [each for each in promises(code) if each not in printed] == []


def test_the_readmes_first_answer(world, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")  # so that no row is folded
    command = shlex.split(blocks(PAGES[0], "sh")[0].splitlines()[-1])
    shown = " ".join(denota(*command[1:], "--format", "text").stdout.split())
    # Each training moves the confidences a little.
    answers = [" ".join(row.split()[:-1]) for row in blocks(PAGES[0], "text")[0].splitlines()]
    assert [each for each in answers if each not in shown] == []


def test_links_between_pages_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "DATA_TERMS.md"]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
                assert anchor in anchors, (page.name, anchor)
