import json
import subprocess
import sys

import pytest
from helpers import EXAMPLES, denota, json_lines

from denota import DenotaError
from denota.errors import UnsupportedLanguage
from denota.text.detection import supported_language

FRENCH = "Le président a visité Marseille et Lyon hier, avant de rentrer à Paris pour une réunion avec ses ministres."
ENGLISH = "The mayor said on Monday that the bridge in Dallas would stay closed for the rest of the year."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (FRENCH, "French"),
        (
            "Die Kanzlerin hat gestern in Berlin mit den Ministern über den neuen Haushalt gesprochen.",
            "German",
        ),
        ("Вчера президент посетил Москву и встретился с министрами, чтобы обсудить новый бюджет.", "Russian"),
        (
            "Il sindaco di Roma ha detto che il ponte resterà chiuso fino alla fine dell'anno prossimo.",
            "Italian",
        ),
        ("市长星期一表示，这座大桥今年余下的时间将继续关闭，维修工作将在明年春天开始。", "Chinese"),
    ],
)
def test_another_language_is_refused_by_name(text, name):
    with pytest.raises(UnsupportedLanguage, match=f"is in {name}"):
        supported_language(text, default="en")


@pytest.mark.parametrize(
    "text",
    [
        "Marseille et Lyon",
        "Москва",
        "Angela Merkel, François Hollande, Matteo Renzi, Mark Rutte, Donald Tusk, Jean-Claude Juncker",
        f"{FRENCH} {FRENCH} {ENGLISH}",
        f"{FRENCH} " * 30 + f"{ENGLISH} " * 10,
        "12 34 56 78 90 12 34 56 78 90",
    ],
)
def test_a_short_or_mixed_text_is_never_refused(text):
    assert supported_language(text, default="en") in ("en", "pt", "es")


@pytest.mark.parametrize("default", ["en", "pt", "es"])
def test_a_headline_with_no_function_words(default):
    assert supported_language("Passos Coelho critica Sócrates", default=default) == "pt"


def test_plain_prose_does_not_load_the_identifier():
    code = (
        "import sys, pathlib; from denota.text.detection import supported_language as tell;"
        "print(*(tell(pathlib.Path(path).read_text('utf-8'), default='en') for path in sys.argv[1:]),"
        "'py3langid' in sys.modules)"
    )
    paths = [EXAMPLES / f"{lang}.txt" for lang in ("en", "pt", "es")]
    assert subprocess.check_output([sys.executable, "-c", code, *paths], text=True) == "en pt es False\n"


def test_the_rest_of_a_batch_goes_on_and_a_language_can_be_forced(example_kb):
    lines = "\n".join(json.dumps({"text": text}) for text in (ENGLISH, FRENCH, ENGLISH)).encode()
    done = denota("link", "--kb", example_kb.folder, stdin=lines)
    assert (done.returncode, [each["id"] for each in json_lines(done.stdout)]) == (1, ["-:1", "-:3"])
    assert "line 2: the text is in French" in done.stderr
    assert len(json_lines(denota("link", "--kb", example_kb.folder, "--lang", "es", stdin=lines).stdout)) == 3


def test_in_python(wiki):
    with pytest.raises(DenotaError, match="French"):
        wiki.link(FRENCH)
    assert wiki.link(FRENCH, lang="es").mentions
    with pytest.warns(UserWarning, match="index 0 was not linked"):
        refused, linked = wiki.link_all([FRENCH, ENGLISH])
    assert (refused.lang, refused.mentions, "French" in refused.to_dict()["error"]) == ("fr", (), True)
    assert (linked.error, linked.mentions[0].entity) == (None, "Dallas")


def test_evaluate_says_what_it_leaves_out(tmp_path, example_kb):
    gold = [
        {
            "text": text,
            "mentions": [{"start": (at := text.index(name)), "end": at + len(name), "entity": name}],
        }
        for text, name in [(FRENCH, "Paris"), (ENGLISH, "Dallas")]
    ]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, gold)))
    done = denota("evaluate", tmp_path / "gold.jsonl", "--kb", example_kb.folder)
    assert "1 mentions in 1 documents" in done.stdout
    assert "document 1: the text is in French" in done.stderr
