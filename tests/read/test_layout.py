"""Where a PDF's words stand tells which belong together."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import at, one, pdf

from denota.formats.read.extracted import Extracted
from denota.formats.read.layout.page import WordBox
from denota.formats.read.layout.text import add_pages
from denota.formats.read.paged.pages import page_of

PROSE = [
    "The plaintiff states that she travelled at the request of the firm to San",
    "Francisco, where she was shown around the northern branch by Peter",
    "Lindgren, who told her that the goods were already lying in Buenos",
    "Aires and that nothing more could be done about the matter that year.",
]
WHOLE = " ".join(PROSE)


def text_of(*pages):
    return one("a.pdf", pdf(*pages)).text


def cells(*rows, lefts=(50, 120, 190), pitch=32):
    """A cell's lines are parted by a bar."""
    return "".join(
        at(left, 700 - pitch * number, *cell.split("|"))
        for number, row in enumerate(rows)
        for left, cell in zip(lefts, row, strict=False)
    )


def rows_in(text):
    return [line.split("\t") for line in text.splitlines() if line]


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 800 0", "-1 0 0 -1 595 842", "0 -1 1 0 -200 800"])
def test_a_table_keeps_its_cells_whole_and_apart_whichever_way_up(turn):
    table = cells(["Marta|Ellingham", "Vila Nova|de Gaia", "17"], ["Rui Sá", "San|Francisco", "15"])
    assert rows_in(text_of(f"{turn} cm {table}")) == [
        ["Marta Ellingham", "Vila Nova de Gaia", "17"],
        ["Rui Sá", "San Francisco", "15"],
    ]


def test_wrapped_cells_may_be_drawn_a_line_at_a_time():
    lines = [(700, "Marta", "Buenos", "1"), (687, "Ellingham", "Aires"), (665, "Rui", "Porto", "2")]
    page = "".join(at(x, y, cell) for y, *row in lines for x, cell in zip((50, 120, 190), row, strict=False))
    assert rows_in(text_of(page)) == [["Marta Ellingham", "Buenos Aires", "1"], ["Rui", "Porto", "2"]]


def test_a_spreadsheet_draws_its_wrapped_cells_last():
    plain = cells(["Rui Sá", "", "1"], ["Eva Paz", "", "2"], pitch=26)
    assert text_of(plain + at(120, 713, "San", "Francisco", "Buenos", "Aires")).endswith(
        "San Francisco\nBuenos Aires"
    )


def test_a_heading_wraps_at_its_own_size():
    heading = at(
        50, 740, "Report of the board on the state of the port of Buenos", "Aires", size=20, leading=24
    )
    assert "Buenos Aires\n\nThe plaintiff" in text_of(heading + at(50, 695, *PROSE))


def test_a_cell_that_nearly_touches_the_next_ends_where_its_column_does():
    table = cells(["Marta Ellingham", "Glasgow"], ["Rui Sá Pinto", "Porto"], lefts=(50, 137), pitch=14)
    assert rows_in(text_of(table)) == [["Marta Ellingham", "Glasgow"], ["Rui Sá Pinto", "Porto"]]


def test_lines_that_had_room_to_go_on_were_meant_to_end():
    page = at(50, 700, "Bill to:", "Marta Ellingham", "Glasgow") + at(
        300, 700, "Ship to:", "Peter Lindgren", "Toronto"
    )
    assert text_of(page) == "Bill to:\nMarta Ellingham\nGlasgow\tShip to:\nPeter Lindgren\nToronto"
    names = ["Marta Ellingham", "Bank of England", "Peter Lindgren"]
    assert text_of(at(50, 700, *names)).splitlines() == names


def test_columns_are_read_one_after_the_other_however_they_are_drawn():
    lines = [line for each in PROSE * 2 for line in (" ".join(each.split()[:6]), " ".join(each.split()[6:]))]
    places = [(50 + 280 * (number // 8), 700 - 13 * (number % 8), line) for number, line in enumerate(lines)]
    by_column, by_row = (
        text_of("".join(at(*each) for each in order))
        for order in (places, sorted(places, key=lambda each: -each[1]))
    )
    assert by_column == by_row
    assert by_row.count("San Francisco") == by_row.count("Buenos Aires") == 2


def test_a_justified_line_is_no_row_of_cells():
    words = [(50, 700, "She"), (92, 700, "left"), (130.7, 700, "San"), (50, 687, "Francisco on Friday,")]
    assert text_of("".join(at(*each) for each in words)) == "She left San Francisco on Friday,"


@pytest.mark.parametrize(("left", "step"), [(20, 1), (500, 1), (20, 5)])
@pytest.mark.parametrize("leading", [13, 24])
def test_line_numbers_are_left_out(left, step, leading):
    page = "".join(
        at(left, 700 - leading * number, number) * (number % step == 0) + at(50, 700 - leading * number, line)
        for number, line in enumerate(PROSE * 3, 1)
    )
    assert text_of(page).splitlines() == [WHOLE] * 3


def test_a_table_keeps_the_numbers_of_its_rows():
    rows = [["1", "Rui Sá", "Porto"], ["2", "Ana Luz", "Beja"], ["3", "Eva Paz", "Faro"]]
    assert rows_in(text_of(cells(*rows, pitch=14))) == rows


def test_headers_footers_and_footnotes_wait_for_the_end_of_a_paragraph():
    def page(number, body, note=""):
        return at(50, 800, "Court of Leeds") + at(50, 700, *body) + note + at(280, 40, f"Page {number} of 2")

    pages = (
        page(1, PROSE[3:] + PROSE[:3], at(50, 100, "1 See Owen Pell.", size=8)),
        page(2, PROSE[3:] + PROSE),
    )
    document = one("a.pdf", pdf(*pages))
    assert document.text.split("\n\n") == [
        "Court of Leeds",
        f"{PROSE[3]}\n{WHOLE}",
        "1 See Owen Pell.",
        WHOLE,
    ]
    found = [document.position_at(document.text.index(each)).page for each in ("Buenos", "Aires and", "Owen")]
    assert found == [1, 1, 1]
    assert document.position_at(document.text.index("Buenos Aires") + len("Buenos ")).page == 2


def test_a_forms_values_follow_their_labels():
    page = at(50, 700, "Applicant:", "Spouse:", leading=20) + at(
        150, 702, "Marta Ellingham", "Peter Lindgren", leading=20
    )
    assert rows_in(text_of(page)) == [["Applicant:", "Marta Ellingham"], ["Spouse:", "Peter Lindgren"]]


def test_a_value_that_is_stored_and_not_drawn_is_read():
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(n)/V(Marta Ellingham)/F 4/DA(/F 11 Tf 0 g)/Rect[120 695 300 712]>>"
    form = pdf(at(50, 700, "Name:")).replace(b"\nxref", f"\n20 0 obj{field}endobj\nxref".encode())
    form = form.replace(b"/Page/", b"/Page/Annots[20 0 R]/")
    form = form.replace(b"/Catalog", b"/Catalog/AcroForm<</Fields[20 0 R]/DR<</Font<</F 3 0 R>>>>>>")
    assert one("a.pdf", form).text == "Name:\tMarta Ellingham"


def test_an_accent_goes_onto_the_letter_that_it_is_drawn_over():
    page = "BT /F 11 Tf 50 700 Td [(Bel) -110 (´) 443 (em, Gonc) 420 (¸) -87 (alves, O´Neil)] TJ ET"
    assert text_of(page) == "Belém, Gonçalves, O´Neil"


def test_words_up_the_margin_stay_out_of_the_text():
    stamp = f"q 0 1 -1 0 30 300 cm {at(0, 0, 'Filed in Leeds')} Q"
    assert text_of(at(50, 700, *PROSE[:2]) + stamp + at(50, 674, *PROSE[2:])) == f"{WHOLE}\n\nFiled in Leeds"


PLACES = st.floats(-50, 400).map(lambda each: round(each / 6) * 6.0)
WORDS = st.builds(
    lambda text, left, baseline, size: WordBox(text, left, left + size * len(text) / 2, baseline, size),
    st.sampled_from(["Marta", "wrote", "Name:", "•", "of", "done."]),
    PLACES,
    PLACES,
    st.sampled_from([0.1, 8.0, 11.0, 40.0]),
)


@given(st.lists(WORDS, max_size=40), st.booleans())
def test_no_word_is_lost_wherever_it_stands(words, is_sorted):
    words = sorted(set(words), key=lambda each: (each.baseline, each.left)) if is_sorted else words
    add_pages([page_of(1, {0: words})], out := Extracted("a"))
    assert sorted(out.text.split()) == sorted(each.text for each in words)
