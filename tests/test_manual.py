"""The README's examples, and the Python ones in docs/, run as written."""

import re
import shlex

import pytest
from helpers import EXAMPLES, ROOT, denota, json_lines

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(text, kind):
    return re.findall(rf"```{kind}\n(.*?)```", text, re.S)


def test_the_readmes_commands_give_what_their_comments_say(tmp_path, world, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")  # so that no row is folded
    (tmp_path / "examples").symlink_to(EXAMPLES)
    commands = [
        line for block in blocks(README, "sh") for line in block.splitlines() if line.startswith("denota ")
    ]
    # The others download, or never end.
    offline = [line for line in commands if not re.match(r"denota (serve|get |build \w+wiki )", line)]
    promises = 0
    for line in offline:
        done = denota(*shlex.split(line, comments=True)[1:], cwd=tmp_path)
        assert done.returncode == 0, line
        if promised := line.partition("# → ")[2]:
            promises += 1
            mentions = json_lines(done.stdout)[0]["mentions"]
            assert promised in [
                ", ".join(filter(None, (each.get("name"), each.get("region")))) for each in mentions
            ]
    assert promises >= 3
    text, _, *rows = blocks(README, "text")[0].splitlines()
    shown = denota(
        "link", "--kb", "kb", "--kb", "default", "--text", text, "--format", "text", cwd=tmp_path
    ).stdout
    answers = [" ".join(row.split()[:-1]) for row in rows]  # Each training moves the confidences a little.
    assert [each for each in answers if each not in " ".join(shown.split())] == []


@pytest.mark.parametrize(
    "code",
    blocks(README + (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), "python"),
    ids=lambda _: "",
)
def test_python_examples(code, world, capsys):
    exec(code, {})
    assert re.search("geonames:|Buenos Aires", capsys.readouterr().out)


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ], (page.name, anchor)
