"""Hand the colours of fastica_ref.colours to the scripts, the style sheets and the formulas."""

import re
from typing import Any

from fastica_ref import colours

MEANINGS = colours.SOUNDS | {
    "w": colours.W,
    "gradient": colours.GRADIENT,
    "subtracted": colours.SUBTRACTED,
}
FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")


def for_scripts() -> dict[str, Any]:
    plain = {"data": colours.DATA, "ink": colours.INK, "grey": colours.GREY}
    for_type = {c: colours.for_type(c) for c in (*MEANINGS.values(), *colours.SERIES)}
    return MEANINGS | plain | {"series": colours.SERIES, "forType": for_type}


def style_sheet() -> str:
    """Return a class for each meaning, such as is-voice, in both themes."""
    return "".join(
        f".is-{name} {{ color: {colours.for_type(colour)}; }}\n"
        f'@media screen {{ [data-theme="dark"] .is-{name} '
        f"{{ color: {colours.for_type(colour, dark=True)}; }} }}\n"
        for name, colour in MEANINGS.items()
    )


def coloured(text: str, symbols: dict[str, list[str]]) -> str:
    """Give some symbols their classes, in each formula of a text. The notebook stays plain."""
    meaning = {symbol: name for name, own in symbols.items() for symbol in own}
    if unknown := [s for s, name in meaning.items() if name not in MEANINGS or s not in text]:
        raise ValueError(f"These symbols are not in their cell, or have no colour: {unknown}")
    longest_first = re.compile("|".join(map(re.escape, sorted(meaning, key=len, reverse=True))))

    def classed(symbol: re.Match[str]) -> str:
        return rf"\class{{is-{meaning[symbol[0]]}}}{{{symbol[0]}}}"

    return FORMULA.sub(lambda formula: longest_first.sub(classed, formula[0]), text)
