import json
import random

import pytest

TEASER = "Read also: Neil Armstrong says that the moon is cold"
OWN = ["Maria Okafor flew to Houston.", "Maria Okafor sold her trucks.", "Rui Brandt is in Paris."]


def counts(news, *options):
    return {each["name"]: int(each["documents"]) for each in news.report(*options)}


def counted_in(news, name):
    return news.sql("SELECT document FROM linked WHERE name = ? AND NOT repeated ORDER BY 1", name)


def test_a_teaser_counts_once_in_the_earliest_document(empty):
    dates = {"b": "2024-02-01", "undated": None, "a": "2024-01-01"}
    empty.collect(
        {key: (date, f"{own}\n\n{TEASER}") for (key, date), own in zip(dates.items(), OWN, strict=True)}
    )
    assert [counts(empty, *each)["Neil Armstrong"] for each in ([], ["--with-repeats"])] == [1, 3]
    listed = empty.report("--of", "mentions", "--entity", "Neil Armstrong")
    assert {each["document"]: each["repeated"].lower() for each in listed} == {
        "a": "false",
        "b": "true",
        "undated": "true",
    }
    first = json.loads(empty.denota("report", "news.db", "--of", "documents").out.splitlines()[0])
    assert [each.get("repeated") for each in first["mentions"]] == [None, None, True]
    assert [each["name_2"] for each in empty.report("--of", "pairs", "--entity", "Maria Okafor")] == [
        "Houston"
    ]
    empty.denota("collect", "news.db", "--remove", "a")
    assert counted_in(empty, "Neil Armstrong") == [("b",)]


def test_a_quoted_reply_and_a_signature_count_once_but_a_common_phrase_each_time(empty):
    said = "I have asked the people who make the rockets at our plant whether Neil Armstrong could come to see us in May."
    quoted = "> " + said.replace(" Neil", "\n> Neil")
    signature = "Maria Okafor\nHead of Road Freight\nHouston"
    phrase = "the long-serving chief of the space agency NASA in the south"
    empty.collect(
        {
            "a": ("2024-01-01", f"{said} He knows {phrase}.\n\n{signature}"),
            "b": ("2024-01-02", f"Yes, said {phrase}. {'And so on. ' * 20}\n\n{quoted}\n\n{signature}"),
        }
    )
    found = counts(empty)
    assert [found[name] for name in ("Neil Armstrong", "Maria Okafor", "Houston", "NASA")] == [1, 1, 1, 2]


@pytest.mark.parametrize("seed", range(3))
def test_the_earliest_counts_whatever_is_added_edited_or_removed(empty, seed):
    chance, stored = random.Random(seed), {}
    for step in range(12):
        key = chance.choice("abcde")
        if key in stored and chance.random() < 0.4:
            empty.denota("collect", "news.db", "--remove", key)
            del stored[key]
        else:
            date = stored[key][0] if key in stored else f"2024-01-{10 + chance.randrange(9) * 2 + step % 2}"
            own = " ".join(f"{key}{number}" for number in range(40))
            stored[key] = date, f"This is the story of {own}.\n\n{TEASER * (chance.random() < 0.7)}"
            empty.collect({key: stored[key]})
        order = empty.sql("SELECT id FROM documents ORDER BY date, key")
        assert (
            counted_in(empty, "Neil Armstrong")
            == [each for each in order if TEASER in stored[each[0]][1]][:1]
        )
        assert empty.sql("SELECT total(documents), total(repeats) FROM entities") == empty.sql(
            "SELECT count(DISTINCT iif(repeated, NULL, document || entity)), total(repeated) FROM linked"
        )
