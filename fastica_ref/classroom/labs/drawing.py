"""Small SVG pictures, for a browser that has NumPy and no Matplotlib."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ..._types import Array
from ...colours import DATA, INK, SERIES, W, for_type
from ..hints import hint

LEFT, TOP, SIDE = 58, 50, 220  # the frame, in a picture of 300 by 312


def word(key: str) -> str:
    """Return a picture's label in the reader's language."""
    return hint(f"lab-word-{key}")


class Picture:
    """One framed panel. What falls outside its limits is cut off."""

    def __init__(
        self, title: str, x: Sequence[float], y: Sequence[float], xlabel: str = "", ylabel: str = ""
    ) -> None:
        """The ticks x and y are in ascending order, and the outer ones are the limits."""
        self.title, self.x, self.y, self.labels = title, x, y, (xlabel, ylabel)
        self.marks: list[str] = []
        self.legend: dict[str, str] = {}

    def dots(self, points: ArrayLike, colour: str, size: float = 3, opacity: float = 1) -> None:
        """Draw a dot at each row of points."""
        path = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in self._places(points))
        self._path(path, colour, size, f'stroke-linecap="round" opacity="{opacity}"')

    def line(self, points: ArrayLike, colour: str, width: float = 2, dashed: bool = False) -> None:
        """Join the rows of points."""
        path = "L".join(f"{x:.1f} {y:.1f}" for x, y in self._places(points))
        self._path(f"M{path}", colour, width, 'stroke-dasharray="5 4"' * dashed)

    def ray(self, tip: Array, colour: str, label: str = "", width: float = 2.5) -> None:
        """Draw a line from the origin, with a label on its tip."""
        self.line([0 * tip, tip], colour, width)
        self.dots([tip], colour, 17 if label else 2 * width)
        for x, y in self._places([tip]):
            self.marks.append(_text(x, y, label, 'fill="white"'))

    def svg(self) -> str:
        """Return the picture as a whole SVG document."""
        keys = "".join(
            f'<tspan fill="{for_type(colour)}"> ● {escape(name)} </tspan>'
            for name, colour in self.legend.items()
        )
        middle, bottom = LEFT + SIDE / 2, TOP + SIDE
        across, up = (np.interp(t, (t[0], t[-1]), (0, SIDE)) for t in (self.x, self.y))
        frame = f'x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}"'
        parts = [
            '<rect width="300" height="312" fill="white"/>',
            _text(150, 14, self.title, 'font-weight="bold"'),
            f'<text x="150" y="40">{keys}</text>',
            f'<rect {frame} fill="none" stroke="#bbb"/><svg {frame}>{"".join(self.marks)}</svg>',
            *(_text(LEFT + at, bottom + 12, f"{t:g}") for at, t in zip(across, self.x)),
            *(
                _text(LEFT - 5, bottom - at, f"{t:g}", 'text-anchor="end"')
                for at, t in zip(up, self.y)
                if self.labels[1]
            ),
            _text(middle, bottom + 30, self.labels[0]),
            _text(-TOP - SIDE / 2, 11, self.labels[1], 'transform="rotate(-90)"'),
        ]
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 312" width="300" '
            'height="312" font-family="STIX Two Text, Times, serif" font-size="15" '
            'text-anchor="middle" '
            f'fill="{INK}">{"".join(parts)}</svg>'
        )

    def _places(self, points: ArrayLike) -> Array:
        low, high = np.array([self.x[0], self.y[0]]), np.array([self.x[-1], self.y[-1]])
        x, y = np.clip((np.asarray(points) - low) / (high - low), -100, 100).T
        return SIDE * np.c_[x, 1 - y][np.isfinite(x + y)]

    def _path(self, path: str, colour: str, width: float, style: str) -> None:
        stroke = f'stroke="{colour}" stroke-width="{width}"'
        self.marks.append(f'<path d="{path}" fill="none" {stroke} {style}/>')


def ticks(values: ArrayLike, least: float) -> list[float]:
    """Return round ticks about zero that hold the values, and reach at least ``least``."""
    reach = float(np.clip(np.abs(np.asarray(values)).max(), least, 1e300))
    decade = 10 ** np.floor(np.log10(reach))
    limit = float(next(k * decade for k in (1, 2, 3, 4, 6, 8, 10) if k * decade >= 0.999 * reach))
    return [-limit, -limit / 2, 0, limit / 2, limit]


def cloud(title: str, Z: Array, symbol: str = "z", scale: Sequence[float] = ()) -> Picture:
    """Return a scatter plot of two signals."""
    scale = scale or ticks(4, 4)
    picture = Picture(title, scale, scale, f"{symbol}₁", f"{symbol}₂")
    picture.dots(Z.T[:1200], DATA, 2.5, 0.5)
    return picture


def by_step(
    title: str,
    curves: Mapping[str, Array],
    y: Sequence[float],
    ylabel: str,
    colours: Iterable[str] = SERIES,
) -> Picture:
    """Return curves against the step, counted from 0."""
    steps = max(len(curve) for curve in curves.values())
    stride = steps // 6 + 1
    picture = Picture(title, range(0, steps + stride, stride), y, word("step"), ylabel)
    for k, ((name, curve), colour) in enumerate(zip(curves.items(), colours)):
        points = np.c_[np.arange(len(curve)), np.clip(curve, y[0], y[-1])]
        picture.line(points, colour, dashed=k == 1)
        picture.dots(points, colour, 6)
        picture.legend[name] = colour
    return picture


def iterates(Z: Array, path: Array) -> Picture:
    """Return the cloud with every iterate of two rows. Those that stand apart are numbered."""
    picture = cloud(word("iterates"), Z)
    for row in path.swapaxes(0, 1):
        picture.line([-3.4 * row[-1], 3.4 * row[-1]], W, 3)
        for k, w in reversed(list(enumerate(row))):  # so that the numbers lie on top
            apart = (row[:k] @ w < np.cos(np.radians(10))).all()  # the width of a label
            picture.ray(3.4 * w, W, str(k) if apart else "", 1)
    return picture


def _text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" {style}>{escape(content)}</text>'
