"""When a stored output counts as unchanged. The tests and ``make refresh`` share this rule."""

import re
from typing import Any

import numpy as np

from fastica_ref.fingerprint import MIME

SOUND_BYTES = re.compile(r"data:audio/wav;base64,[A-Za-z0-9+/=]+")


def same_fingerprint(stored: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether two figures or sounds have the same words and, within rounding, the same data."""
    return (
        stored["words"] == new["words"]
        and len(stored["numbers"]) == len(new["numbers"])
        and np.allclose(stored["numbers"], new["numbers"], rtol=1e-6, atol=1e-5)
    )


def forgive_rounding(stored_outputs: list[Any], new_outputs: list[Any]) -> None:
    """Where a new figure or sound has the stored one's data, give it the stored one's numbers."""
    stored_media, new_media = (
        [output["data"] for output in outputs if MIME in output.get("data", {})]
        for outputs in (stored_outputs, new_outputs)
    )
    for stored, new in zip(stored_media, new_media):
        if not same_fingerprint(stored[MIME], new[MIME]):
            continue
        new[MIME] = stored[MIME]
        markup = [SOUND_BYTES.sub("", data.get("text/html", "")) for data in (stored, new)]
        if markup[0] and markup[0] == markup[1]:
            new["text/html"] = stored["text/html"]
