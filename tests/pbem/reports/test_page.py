import pytest

from pbem.reports.page import Page, tidy


@pytest.mark.parametrize(
    ("raw", "line"),
    [
        ("\n  35-1\n  ( used ) , then\n 35-2 .\n", "35-1 (used), then 35-2."),
        ("a ( b ) ; c : d", "a (b); c: d"),
        ("NAME ... and .5", "NAME ... and .5"),
    ],
)
def test_tidy_closes_up_the_spaces_of_a_template(raw, line):
    assert tidy(raw) == line


def test_neighbouring_items_make_one_list_and_an_empty_paragraph_does_not_part_them():
    page = Page()
    page.item(caller=lambda: "one")
    page.paragraph(caller=lambda: " \n ")
    page.item(caller=lambda: "two")
    page.heading("Next")
    page.item(caller=lambda: "three")
    assert [block.kind for block in page.blocks] == ["bullets", "heading", "bullets"]
    assert [item.text for item in page.blocks[0].items] == ["one", "two"]
