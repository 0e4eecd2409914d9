"""What the santos preset needs in order to do without a link prior."""

from helpers import feature_table, wiki_kb

from denota import Span


def test_names_as_written_tell_a_title_from_its_qualified_and_respelt_namesakes(tmp_path):
    pages = {
        "Red Meat": "A comic strip.",
        "Red Meat (band)": "A band.",
        "Red meat": "A food.",
        "Max Cannon": "A cartoonist.",
        "Red Meat author": "#REDIRECT [[Max Cannon]]",
    }
    kb = wiki_kb(tmp_path, pages)
    table = feature_table(kb, "Red Meat", [Span(0, 8)], "aliases")
    assert {
        title: (table[title]["best_equal"], table[title]["written_equal"]) for title in list(pages)[:3]
    } == {
        "Red Meat": (1, 1),
        "Red Meat (band)": (1, 0),
        "Red meat": (1, 0),
    }
    assert feature_table(kb, "Red Meat author", [Span(0, 15)], "aliases")["Max Cannon"]["written_equal"] == 1
