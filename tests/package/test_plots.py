"""Plots that take a user's own labels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from fastica_ref import plots


def test_electrodes_lie_where_their_names_say():
    ax = Figure().subplots()
    plots.scalp(ax, ["Fp1", "EEG Cz-Ref", "o2.."], [1, 0, -1])
    (left, front), centre, (right, back) = ax.collections[0].get_offsets()
    assert left < 0 < right and back < 0 < front and not centre.any()


@pytest.mark.parametrize("label", ["EOG", "A1", "E129", ""])
def test_an_unknown_electrode_names_the_cure(label):
    with pytest.raises(ValueError, match=f"'{label}' is no electrode .* Rename it"):
        plots.scalp(Figure().subplots(), ["Cz", label], [1, 2])


@given(st.sampled_from([8000, 11025, 44100]), st.integers(200, 1800), st.integers(1, 60))
def test_a_spectrogram_shows_a_note_at_its_pitch_and_time(rate, pitch, seconds):
    time = np.arange(rate * seconds) / rate
    plots.spectrogram(
        ax := Figure().subplots(), np.sin(2 * np.pi * pitch * time) * (time > seconds / 2), rate
    )
    (image,) = ax.images
    decibels, (_, end, _, top) = image.get_array(), image.get_extent()
    assert 1000 * top * decibels[:, -1].argmax() / (len(decibels) - 1) == pytest.approx(
        pitch, abs=13
    )
    assert np.mean(decibels.max(axis=0) > -10) == pytest.approx(0.5, abs=0.05)
    assert (end, decibels.shape[1] <= 2000) == (seconds, True)
