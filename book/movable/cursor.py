"""Two microphones' waveforms, and the dot that they make at each instant."""

from typing import Any

from fastica_ref import datasets


def states() -> dict[str, Any]:
    S, A, rate = datasets.duet()
    X = (A @ S).T.round(2)
    return {"points": X[::20], "excerpt": X[11_600:11_760], "rate": rate, "columns": 3.5 * A.T}
