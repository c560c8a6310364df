"""The data that the book's examples use. Pictures and the EEG need the ``examples`` extra."""

import os
import wave
from pathlib import Path

import numpy as np

from . import laws
from ._types import Array
from .whitening import whiten

EEG_URL = "https://physionet.org/files/eegmmidb/1.0.0/S001/S001R01.edf"
EEG_SHA256 = "4743b736131a7e147c150e8b37711029b6cda5e356c4b3e8261a03cdcaaf8b0c"


def four_sources() -> tuple[Array, Array]:
    """Return the sources S and mixing matrix A of the example in Section 8.5."""
    rng = np.random.default_rng(1)
    kinds = [laws.uniform(), laws.laplace(), laws.binary(), laws.student_t(5)]
    return laws.sample(kinds, 10_000, rng), rng.standard_normal((4, 4))


def tilted_square() -> Array:
    """Return white mixtures of two uniform sources, turned almost halfway between the axes."""
    c, s = np.cos(np.radians(39)), np.sin(np.radians(39))
    return whiten(np.array([[c, -s], [s, c]]) @ laws.sample([laws.uniform()] * 2, 1000)).Z


def party() -> tuple[Array, int]:
    """Return a voice, a tune and drums, as rows of variance 1, and their sampling rate.

    All three are synthesized. The voice is Piper's ``en_US-ljspeech-medium``, trained on the
    public-domain LJ Speech data, reading a sentence written for this book.
    """
    with wave.open(str(Path(__file__).with_name("data") / "party.wav")) as file:
        rate, frames = file.getframerate(), file.readframes(file.getnframes())
    samples = np.frombuffer(frames, "<i2").reshape(-1, 3)
    S = samples.T - samples.mean(axis=0)[:, None]
    return S / S.std(axis=1, keepdims=True), rate


def trio() -> tuple[Array, Array, int]:
    """Return the sounds S of :func:`party`, their volumes A at three microphones, and the rate."""
    S, rate = party()
    return S, np.array([[0.7, 1.0, 0.8], [0.6, -0.8, 1.0], [-0.8, 0.9, 0.5]]), rate


def duet() -> tuple[Array, Array, int]:
    """Return the tune and the voice as S, their volumes A at two microphones, and the rate."""
    S, rate = party()
    return S[[1, 0]], np.array([[1.0, 1.1], [0.2, 0.9]]), rate


def eeg_path() -> Path:
    """Return where the EEG is kept: in the folder named by FASTICA_DATA, or the user's cache."""
    import pooch

    folder = os.environ.get("FASTICA_DATA") or pooch.os_cache("fastica-ref")
    return Path(folder).expanduser().resolve() / "S001R01.edf"


def fetch_eeg() -> Path:
    """Return the path of a one-minute, 64-channel EEG, downloading its 1.3 MB the first time.

    It is from PhysioNet's EEG Motor Movement/Imagery Dataset (doi:10.13026/C28G6P), under the
    Open Data Commons Attribution License 1.0.
    """
    import pooch

    path = eeg_path()
    # pooch would overwrite such a file, and it may be someone's own.
    if path.exists() and pooch.file_hash(str(path)) != EEG_SHA256:
        raise ValueError(f"{path} has the wrong checksum. Move or delete it, and try again.")
    return Path(pooch.retrieve(EEG_URL, EEG_SHA256, path.name, path.parent))
