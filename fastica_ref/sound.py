"""Audio players for notebooks."""

import base64
import html
import io
import wave
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array
from ._validation import real_array


def wav_bytes(signal: Array, rate: int) -> bytes:
    """Return a signal as a 16-bit WAV file of this sampling ``rate``, scaled to its own peak."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(32767 * _scaled(signal)).astype(np.int16).tobytes())
    return content.getvalue()


def _scaled(signal: Array) -> Array:
    return 0.9 * signal / (np.abs(signal).max() or 1)


@dataclass(frozen=True)
class Players:
    """One labelled player for each signal, scaled to its own peak. Display it in a notebook.

    ``signals`` holds the samples by label, and ``rate`` is their number in a second.
    """

    signals: Mapping[str, ArrayLike]
    rate: int

    def __repr__(self) -> str:
        return f"Players({', '.join(self.signals)})"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from . import _fingerprint  # which needs Matplotlib, as the labs must not

        rows, numbers = [], [_fingerprint.summarize(self.rate)]
        for label, signal in self.signals.items():
            samples = real_array(signal, label)
            numbers.append(_fingerprint.summarize(_scaled(samples)))
            wav = wav_bytes(samples, self.rate)
            address = "data:audio/wav;base64," + base64.b64encode(wav).decode()
            name = html.escape(label)
            rows.append(
                f'<div class="player"><div>{name}</div>'
                f'<audio controls aria-label="{name}" src="{address}"></audio></div>'
            )
        return {
            "text/html": f'<div class="players">{"".join(rows)}</div>',
            _fingerprint.MIME: {"words": " | ".join(self.signals), "numbers": numbers},
        }
