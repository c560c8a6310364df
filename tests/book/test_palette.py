"""One colour for each meaning, in shades that can be read."""

import re

import numpy as np
import pytest

from book.layout import ROOT
from book.tools import palette
from fastica_ref import colours


def luminance(colour):
    """As WCAG 2 defines it."""
    parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("colour", palette.MEANINGS.values())
def test_a_symbol_can_be_read_in_both_themes(colour):
    for ground, dark in [("#ffffff", False), ("#14181e", True)]:
        low, high = sorted(map(luminance, [colours.for_type(colour, dark), ground]))
        assert (high + 0.05) / (low + 0.05) >= 4.5


def test_a_meaning_has_its_colour_to_itself_and_in_one_file():
    assert len({*palette.MEANINGS.values(), *colours.SERIES}) == 6 + len(colours.SERIES)
    patterns = ["fastica_ref/**/*.py", "book/scripts/[!n]*/**/*.js", "book/static/*.css"]
    any_of_them = re.compile("|".join(palette.MEANINGS.values()), re.IGNORECASE)
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert [p.name for p in paths if any_of_them.search(p.read_text("utf-8"))] == ["colours.py"]


def test_symbols_are_coloured_in_formulas_alone_and_the_longest_first():
    text = palette.coloured("w, $w$ and $$d w$$", {"w": ["w"], "subtracted": ["d w"]})
    assert text == r"w, $\class{is-w}{w}$ and $$\class{is-subtracted}{d w}$$"
    with pytest.raises(ValueError, match="not in their cell"):
        palette.coloured("$w$", {"gradient": ["m"]})
