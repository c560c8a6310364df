"""What the figures play, taken from the browser's own audio output."""

import numpy as np
import pytest
from playwright.sync_api import expect

from fastica_ref import datasets, whiten
from fastica_ref.plots import circle
from tests.site.pages import WORDS
from tests.site.test_movable import opened

pytestmark = pytest.mark.browser
# Whatever is sent to the loudspeaker goes to a meter instead.
TAP = """() => {
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target) {
        if (!(target instanceof AudioDestinationNode)) return connect.call(this, target);
        window.meter ??= new AnalyserNode(this.context, { fftSize: 32768 });
        connect.call(meter, target);
        return connect.call(this, meter);
    };
}"""
RECORD = """async () => {
    const began = meter.context.currentTime;
    while (meter.context.currentTime < began + 1) await new Promise((on) => setTimeout(on, 50));
    const samples = new Float32Array(meter.fftSize);
    meter.getFloatTimeDomainData(samples);
    return [[...samples], meter.context.sampleRate];
}"""


def heard(page):
    """Return the size of each sound's weight in what is playing, by least squares."""
    (samples, rate), (S, own_rate) = page.evaluate(RECORD), datasets.party()
    times = np.arange(len(samples) * own_rate // rate) / own_rate
    y = np.interp(times, np.arange(len(samples)) / rate, samples)
    if not y.any():
        return np.zeros(3)
    # The loop may be anywhere, so find the place at which the sounds explain it best.
    looped = np.c_[S, S[:, : len(y)]]
    products = np.array([np.correlate(s, y) for s in looped]).T
    sums = np.cumsum(np.pad(looped[:, None] * looped, [(0, 0), (0, 0), (1, 0)]), axis=2)
    grams = (sums[..., len(y) :] - sums[..., : -len(y)]).T
    weights = np.linalg.solve(grams, products[..., None])[..., 0]
    best = weights[np.sum(weights * products, axis=1).argmax()]
    return np.abs(best) / np.linalg.norm(best)


def test_the_home_page_poses_plays_and_solves_the_problem_on_its_first_screen(visit):
    page = visit("en/index.html")
    page.set_viewport_size({"width": 375, "height": 667})
    page.emulate_media(reduced_motion="reduce")
    page.evaluate(TAP)
    play, pull = page.locator(".movable .buttons button").all()
    for part in (page.locator("h1 + p"), play, pull):
        expect(part).to_be_in_viewport(ratio=1)
    pull.click()
    pull.click()
    assert page.evaluate("[window.meter, window.bookParty]") == [None, None]  # nothing unasked
    play.click()
    page.wait_for_function("window.meter")
    assert heard(page).min() > 0.2
    pull.click()
    assert heard(page)[0] > 0.99
    play.click()
    assert not heard(page).any()


def test_the_blend_follows_w_while_it_plays(visit):
    page, (S, A, _) = visit("en/8_1_fixed_point.html"), datasets.duet()
    page.evaluate(TAP)
    figure = opened(page, "projection")
    figure.get_by_role("button", name=WORDS["listen"]).click()
    page.wait_for_function("window.meter")
    for angle in (20, 64, 154, 215):
        figure.locator("input").fill(str(angle))
        tune, voice = np.abs(circle(angle) @ whiten(A @ S).V @ A)
        assert heard(page) == pytest.approx([voice, tune, 0], abs=0.12)


@pytest.mark.parametrize(
    ("name", "kind", "sliders", "button", "sound"),
    [
        ("8_0_prelude", "whitening", ["40", "26"], "listen_up", 0),
        ("8_2_contrast", "circle", ["0"], "listen", 1),
        ("8_3_newton", "step", ["78"], "listen_new", 0),
        ("8_4_convergence", "sphere", ["0", "3"], "listen", 2),
    ],
)
def test_each_figure_on_the_sounds_plays_the_one_that_it_shows(
    visit, name, kind, sliders, button, sound
):
    page = visit(f"en/{name}.html")
    page.evaluate(TAP)
    figure = opened(page, kind)
    for menu in figure.locator("select").all()[:1]:
        expect(figure.locator(".play").first).to_be_hidden()  # these sources are no sounds
        menu.select_option("tune+voice")
    figure.get_by_role("button", name=WORDS[button], exact=True).click()
    page.wait_for_function("window.meter")
    for slider, value in zip(figure.locator("input").all(), sliders):
        slider.fill(value)
    assert heard(page)[sound] > 0.98


def test_one_sound_plays_at_a_time_and_a_figure_out_of_sight_is_silent(visit):
    page = visit("en/8_1_fixed_point.html")
    page.locator("audio").evaluate_all("all => all.forEach((audio) => audio.loop = true)")
    buttons = page.locator("button.play")
    for k in (0, 1, 2, 0, 2):
        buttons.nth(k).click()
        expect(buttons.nth(k)).to_have_attribute("aria-pressed", "true")
        expect(page.locator("button.play[aria-pressed=true]")).to_have_count(1)
    page.locator(".lab").scroll_into_view_if_needed()
    expect(page.locator("button.play[aria-pressed=true]")).to_have_count(0)
