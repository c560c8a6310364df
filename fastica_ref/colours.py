"""What each colour means, in every figure, lab and formula of the book.

``VOICE``, ``TUNE`` and ``DRUMS`` are the three sounds, and ``SOUNDS`` has them by name. ``W`` is
the vector w and its iterates, ``GRADIENT`` the gradient, and ``SUBTRACTED`` the term that FastICA
takes from it. ``DATA`` is for samples. All other curves take ``SERIES``, which has none of these.
"""

# The sounds have Okabe and Ito's colours, which colour-blind readers can tell apart.
VOICE, TUNE, DRUMS = "#0072B2", "#E69F00", "#009E73"
W, GRADIENT, SUBTRACTED = "#C8321E", "#7444B8", "#007C89"
DATA, INK, GREY = "#718096", "#22272E", "#666666"
SOUNDS = {"voice": VOICE, "tune": TUNE, "drums": DRUMS}
SERIES = ("#39465A", "#D9779F", "#8C9A2E", "#A3AEBD", "#8C564B", "#BFA58A")

# Type needs a contrast of 4.5 with its ground (WCAG 2, 1.4.3), which lines do not.
_ON_WHITE = {TUNE: "#9A6700", DRUMS: "#007A59", SERIES[1]: "#B04572", SERIES[2]: "#66721A"}
_ON_DARK = {
    VOICE: "#62B8F0",
    DRUMS: "#3CCB9F",
    W: "#FF8A76",
    GRADIENT: "#C3A1F5",
    SUBTRACTED: "#55CFDB",
}


def for_type(colour: str, dark: bool = False) -> str:
    """Return the shade of a ``colour`` for words, on white or on a ``dark`` page."""
    return (_ON_DARK if dark else _ON_WHITE).get(colour, colour)
