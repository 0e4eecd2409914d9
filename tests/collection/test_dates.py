from pathlib import Path

import pytest

from denota.collection.dates import date_of


@pytest.mark.parametrize(
    ("given", "date"),
    [
        ("2024-03-31T10:00:00Z", "2024-03-31"),
        ("31/03/2024", "2024-03-31"),
        ("31.03.2024 10.30", "2024-03-31"),
        ("03/04/2024", "2024"),
        ("Sun, 31 Mar 2024 10:00:00 +0000", "2024-03-31"),
        ("Fri Mar 15 10:30:00 +0000 2024", "2024-03-15"),
        ("31 de março de 2024", "2024-03-31"),
        ("marzo de 2024", "2024-03"),
        (20240331, "2024-03-31"),
        (2024031510, "2024-03-15"),
        (202403151030, "2024-03-15"),
        ("20240315103059", "2024-03-15"),
        ("20240315T103000Z", "2024-03-15"),
        (1711879200, "2024-03-31"),
        (1701011200, "2023-11-26"),
        (1711879200000, "2024-03-31"),
        ("3 PM, March 15, 2024", "2024-03-15"),
        ("3 p.m. 15 March 2024", "2024-03-15"),
        ("15 March, 3 PM, 2024", "2024-03-15"),
        ("às 10 horas de 15 de março de 2024", "2024-03-15"),
        ("March 2024, 3 PM", "2024-03"),
        ("Friday, 10:30, 15/03/2024", "2024-03-15"),
        ("soon", None),
    ],
)
def test_dates_as_people_write_them(given, date):
    assert date_of({"date": given}).iso == date


def test_a_date_beats_a_year():
    assert date_of({"year": 2024, "date": "2024-03-15"}).iso == "2024-03-15"
    assert date_of({"year": 2024, "date": "2023"}).iso == "2023"
    assert date_of({"year": 2024, "date": "unknown"}).iso == "2024"


def collect(news, *dates, likes=0):
    rows = (f"{date},{likes},She left Dallas for the {at}th time." for at, date in enumerate(dates))
    Path("posts.csv").write_text("\n".join(["date,likes,text", *rows]))
    news.denota("collect", "news.db", "posts.csv", "--kb", news.kb)
    return [row["date"] for row in news.report("--of", "documents")]


@pytest.mark.parametrize(
    ("dates", "read"),
    [
        (["03/04/2024", "11/04/2024", "25/04/2024"], ["2024-04-03", "2024-04-11", "2024-04-25"]),
        (["04/25/2024", "", "04/03/2024"], ["2024-04-25", "", "2024-04-03"]),
        (["03/04/2024", "25/04/2024", "04/26/2024"], ["2024", "2024-04-25", "2024-04-26"]),
    ],
)
def test_a_columns_order_is_read_from_all_of_it(empty, dates, read):
    assert collect(empty, *dates) == read
    assert [row["date"] for row in empty.report("--of", "mentions")] == read


@pytest.mark.parametrize("likes", [0, 1])
def test_a_longer_export_settles_a_date_for_good(empty, likes):
    assert collect(empty, "03/04/2024") == ["2024"]
    assert collect(empty, "03/04/2024", "25/04/2024", likes=likes) == ["2024-04-03", "2024-04-25"]
    assert collect(empty, "03/04/2024") == ["2024-04-03", "2024-04-25"]


def test_a_period_holds_the_years_and_months_that_it_covers(empty):
    collect(empty, "2024", "2024-02", "2024-02-10")
    for since, until, count in (
        ("2024-01-01", "2024-12-31", 3),
        ("2024-01", "2024-12", 3),
        ("2024-01-02", "2024-12-31", 2),
        ("2024-01-01", "2024-12-30", 2),
        ("2024-02-01", "2024-02-29", 2),
        ("2024-02-01", "2024-02-28", 1),
    ):
        assert len(empty.report("--of", "documents", "--from", since, "--to", until)) == count
