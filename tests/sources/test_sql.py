from hypothesis import given
from hypothesis import strategies as st

from denota.sources.wikipedia.sql import read_facts, read_rows


def test_both_layouts_and_escapes():
    one_line = b"INSERT INTO `t` VALUES (1,'a\\'),(b',NULL),(2,'\xff\\\\',3.5);\n"
    line_each = b"INSERT INTO `t` VALUES\n(1,'a\\'),(b',NULL),\n(2,'\xff\\\\',3.5);\n"
    expected = [{"id": "1", "text": "a'),(b", "n": None}, {"id": "2", "text": "\ufffd\\", "n": "3.5"}]
    assert list(read_rows(one_line, ["id", "text", "n"])) == expected
    assert list(read_rows(line_each, ["id", "text", "n"])) == expected


def test_only_primary_positions_on_earth_count():
    columns = ["gt_page_id", "gt_globe", "gt_primary", "gt_lat_int", "gt_lat", "gt_lon"]
    rows = (
        b"(1,'earth',1,9,10.5,20.5),\n(2,'moon',1,9,1,2),\n(3,'earth',0,9,1,2),\n(4,'earth',1,9,NULL,NULL);"
    )
    assert [(fact.page_id, fact.lat, fact.lon) for fact in read_facts(rows, "geo_tags", columns)] == [
        (1, 10.5, 20.5)
    ]


@given(st.lists(st.sampled_from([*"(),'\\\n;1x", "NULL", "'wikibase_item'"]), max_size=40).map("".join))
def test_garbage_gives_only_well_formed_facts(sql):
    facts = read_facts(sql.encode(), "page_props", ["pp_page", "pp_propname", "pp_value"])
    assert all(isinstance(fact.page_id, int) for fact in facts)
