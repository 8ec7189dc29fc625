import unicodedata

import pytest
from hypothesis import given

from quoth.spans.view import Piece, clean, make_view
from tests.texts import awkward


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  one\r\n   two\tthree\u00a0four ", "one two three four"),
        ("termi-\n  nation", "termination"),
        ("Anne-\nSophie, pages 10-\n12", "Anne-Sophie, pages 10-12"),
        ("foot\u200bbridge soft\u00adware", "footbridge software"),
        ("cafe\u0301 o\ufb03ce", "café office"),
        ("“it’s”", '"it\'s"'),
        ("a \u200b b", "a b"),
    ],
)
def test_clean(text, expected):
    assert clean(text) == expected


@given(awkward)
def test_a_view_maps_back_in_order_and_loses_no_letter(text):
    view = make_view(text, [Piece(0, len(text))])
    assert len(view.text) == len(view.starts) == len(view.ends) == len(view.pieces)
    assert (view.starts[1:] >= view.starts[:-1]).all()
    assert (view.starts < view.ends).all()
    assert "\n" not in view.text
    covered = {
        i for start, end in zip(view.starts, view.ends, strict=True) for i in range(start, end)
    }
    assert {i for i, c in enumerate(text) if unicodedata.category(c)[0] in "LNM"} <= covered


def test_pieces_are_kept_apart_and_leads_cannot_be_quoted():
    text = "3. Term\n\nTen years"
    view = make_view(text, [Piece(0, 3, quotable=False), Piece(3, 7), Piece(9, 18)], lead="lease")
    assert view.text == "lease. 3. Term. Ten years"
    quotable = "".join(
        c if piece >= 0 else "_" for c, piece in zip(view.text, view.pieces, strict=True)
    )
    assert quotable == "__________Term__Ten years"
