from hypothesis import given
from hypothesis import strategies as st

from denota.build.sources.records import Rows
from denota.build.sources.wikipedia.dump import Site
from denota.build.sources.wikipedia.index import read_index
from denota.build.sources.wikipedia.sql import read_rows, read_table


def rows_of(items):
    return [
        tuple(row.values()) for item in items if isinstance(item, Rows) for row in item.columns.to_pylist()
    ]


def test_both_layouts_and_escapes():
    one_line = b"INSERT INTO `t` VALUES (1,'a\\'),(b',NULL),(2,'\xff\\\\',3.5);\n"
    line_each = b"INSERT INTO `t` VALUES\n(1,'a\\'),(b',NULL),\n(2,'\xff\\\\',3.5);\n"
    expected = [{"id": "1", "text": "a'),(b", "n": None}, {"id": "2", "text": "\ufffd\\", "n": "3.5"}]
    for sql in one_line, line_each, line_each.replace(b"\n", b" \r\n"):
        assert read_rows(sql, ["id", "text", "n"], ["id", "text", "n"])[0].to_pylist() == expected


def test_only_primary_positions_on_earth_count():
    columns = ["gt_page_id", "gt_globe", "gt_primary", "gt_lat_int", "gt_lat", "gt_lon"]
    rows = (
        b"(1,'earth',1,9,10.5,20.5),\n(2,'moon',1,9,1,2),\n(3,'earth',0,9,1,2),\n(4,'earth',1,9,NULL,NULL);"
    )
    assert rows_of(read_table(rows, "geo_tags", columns)) == [("1", 10.5, 20.5)]


def test_a_malformed_row_is_reported():
    sql = b"INSERT INTO `t` VALUES (1,'wikibase_item','Q1'),(2,'x'),(3,'wikibase_item','Q3'),(4,'wikiba"
    rows, *skipped = read_table(sql, "page_props", ["pp_page", "pp_propname", "pp_value"])
    assert (rows.columns["qid"].to_pylist(), [each.name[0] for each in skipped]) == (["Q1", "Q3"], ["2", "4"])


def test_the_index_lists_only_articles():
    lines = (
        "7:1:AT&amp;T\n7:2:Anexo:Ríos\n-9:3:Ali: la película\n9:4:Wikiviajes:X\n9:5:P&O Cruises\n".encode()
    )
    assert rows_of(read_index(lines, Site("es", "", ("Wikiviajes",)))) == [
        ("1", "AT&T"),
        ("3", "Ali: la película"),
        ("5", "P&O Cruises"),
    ]


@given(st.lists(st.sampled_from([*"(),'\\\n;1x", "NULL", "'wikibase_item'"]), max_size=40).map("".join))
def test_garbage_gives_only_well_formed_rows(sql):
    rows = rows_of(read_table(sql.encode(), "page_props", ["pp_page", "pp_propname", "pp_value"]))
    assert all(row[0].isdecimal() for row in rows)
