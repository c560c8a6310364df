"""The figures that the reader can move, by mouse, touch and keyboard."""

import re
from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect

from book.tools import movable
from book.tools.passages import INTERFACE, in_language
from fastica_ref import datasets, laws, one_unit, population, whiten
from fastica_ref._languages import LANGUAGES
from fastica_ref.plots import COLOURS, circle

PAGES = {
    "projection": "index",
    "cursor": "8_0_prelude",
    "whitening": "8_0_prelude",
    "race": "8_1_fixed_point",
    "circle": "8_2_contrast",
    "step": "8_3_newton",
    "map": "8_4_convergence",
    "sphere": "8_4_convergence",
    "stepper": "8_5_several_components",
    "outlier": "8_6_nonlinearity",
}
pytestmark = [pytest.mark.browser, pytest.mark.parametrize("language", LANGUAGES)]


def place(svg, x, y):
    """The point on the screen at which a figure draws (x, y)."""
    svg.evaluate("svg => svg.scrollIntoView({block: 'center', behavior: 'instant'})")
    to_screen = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = svg.evaluate(to_screen, [x, y])
    return point["x"], point["y"]


def drag(page, svg, start, end):
    page.mouse.move(*place(svg, *start))
    page.mouse.down()
    page.mouse.move(*place(svg, *end), steps=3)
    page.mouse.up()


def opened(page, kind):
    page.locator(".second-reading").evaluate_all("all => all.forEach((d) => d.open = true)")
    return page.locator(f".movable[data-kind={kind}]")


def read_out(figure):
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", figure.locator("output").inner_text())]


@pytest.mark.parametrize("kind", movable.KINDS)
def test_a_figure_fits_a_phone_and_survives_back(visit, language, kind):
    page = visit(f"{language}/{PAGES[kind]}.html")
    page.set_viewport_size({"width": 375, "height": 667})
    figure = opened(page, kind)

    def state():
        values = figure.locator("input, select").evaluate_all("all => all.map((i) => i.value)")
        return values, figure.locator(".panels").inner_html(), figure.locator("output").inner_text()

    seen = [state()]
    for control in figure.locator("input, select").all():
        far = """(i) => i.type === 'range'
            ? (i.value === i.max ? 'Home' : 'End')
            : (i.selectedIndex ? 'ArrowUp' : 'ArrowDown')"""
        control.press(control.evaluate(far))
        seen.append(state())
        assert seen[-1][1] != seen[-2][1]
        assert not re.search("NaN|undefined|[{}]", seen[-1][1] + seen[-1][2])
    top, bottom = (figure.locator(part).bounding_box() for part in (".panels", ".controls"))
    assert bottom["y"] + bottom["height"] - top["y"] < 600  # the readout lies between them
    visit(f"{language}/notation.html").go_back()
    assert state() == seen[-1]


def test_a_vertical_swipe_scrolls_and_a_sideways_one_drags(visit, language):
    page = visit(f"{language}/index.html")
    svg, slider = page.locator(".movable svg").first, page.locator(".movable input")
    screen = page.context.new_cdp_session(page)

    def swipe(dx, dy):
        (x, y), before = place(svg, 100, 220), page.evaluate("scrollY")
        for k, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            finger = {"x": x + k * dx, "y": y + k * dy}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return before

    swipe(8, 0)
    dragged = slider.input_value()
    assert 270 < int(dragged) < 360
    page.wait_for_function("before => scrollY > before", arg=swipe(0, -10))
    assert slider.input_value() == dragged


def test_the_home_page_separates_in_three_steps(visit, language):
    page, words = visit(f"{language}/index.html"), in_language(INTERFACE, language)
    page.emulate_media(reduced_motion="reduce")
    figure = page.locator("h1 + .movable")
    drag(page, figure.locator("svg").first, (280, 150), (250, 80))
    assert read_out(figure) == pytest.approx([24, 76], abs=2)  # 29 degrees from the voice
    for _ in range(3):
        figure.get_by_role("button").click()
    found = words["projection_found"].format(sound=words["voice"])
    expect(figure.locator("output")).to_have_text(found)


def test_only_white_data_keep_their_covariance_when_turned(visit, language):
    figure = opened(visit(f"{language}/8_0_prelude.html"), "whitening")
    amount, turn = figure.locator("input").all()
    turn.press("End")
    assert read_out(figure) == [0.85, 2.21, -0.87]  # of the rows (-0.2, -0.9) and (1, 1.1)
    amount.press("End")
    for angle in ("90", "37"):
        turn.fill(angle)
        assert read_out(figure) == [1, 1, 0]


def test_the_cursor_reads_both_microphones(visit, language):
    page, (S, A, rate) = visit(f"{language}/8_0_prelude.html"), datasets.duet()
    figure = opened(page, "cursor")
    drag(page, figure.locator("svg").first, (100, 150), (290, 150))
    expected = [1000 * 159 / rate, *(A @ S[:, 11_759])]
    assert read_out(figure) == pytest.approx(expected, abs=0.06)


def test_gradient_ascent_needs_the_right_step_size(visit, language):
    figure = opened(visit(f"{language}/8_1_fixed_point.html"), "race")
    for position, arrives in [("0", False), ("15", True), ("47", False)]:  # 0.5, 8 = 1/lambda, 24
        figure.locator("input").fill(position)
        assert (">" not in figure.locator("output").inner_text()) == arrives
        assert read_out(figure)[-1] == 3


def test_the_subtracted_term_makes_the_step_long(visit, language):
    page, words = visit(f"{language}/8_3_newton.html"), in_language(INTERFACE, language)
    figure = opened(page, "step")
    assert read_out(figure) == pytest.approx([100, 30, 6], abs=0.5)  # as in the still figure
    figure.locator("input").last.press("Home")
    assert read_out(figure) == pytest.approx([0, 30, 23], abs=0.5)
    figure.locator("input").last.press("End")
    figure.locator("select").select_option(label=words["Laplace"])
    expect(figure.locator("output")).to_contain_text(words["step_flipped"])


def test_a_dragged_outlier_breaks_the_kurtosis_first(visit, language):
    page = visit(f"{language}/8_6_nonlinearity.html")
    figure = page.locator(".movable")
    assert max(read_out(figure)[1:]) < 0.1
    drag(page, figure.locator("svg").first, (170, 130), (90, 210))
    distance, kurtosis, logcosh, gauss = read_out(figure)
    assert distance == 10
    assert kurtosis > 0.5 > logcosh > gauss


def test_the_outliers_curves_have_the_colours_of_the_still_figure(visit, language):
    figure = visit(f"{language}/8_6_nonlinearity.html").locator(".movable")
    plane, errors = figure.locator("svg").all()
    still = dict(zip(["logcosh", "gauss", "kurtosis"], COLOURS))  # in the order of its legend
    names = ["kurtosis", "logcosh", "gauss"]
    dots = errors.locator("circle").evaluate_all("all => all.map((e) => e.getAttribute('fill'))")
    assert dots == [still[name] for name in names]
    for name in names:
        figure.locator("select").select_option(name)
        expect(plane.locator("polyline").first).to_have_attribute("stroke", still[name])


def test_a_sound_that_starts_stops_the_others(visit, language):
    players = visit(f"{language}/beyond_1_cocktail_party.html").locator("audio")
    for k in (0, 4):
        players.nth(k).evaluate("(a) => { a.muted = a.loop = true; return a.play() }")
    assert players.evaluate_all("all => all.flatMap((a, k) => (a.paused ? [] : k))") == [4]


def test_the_contrast_on_the_circle(visit, language):
    page = visit(f"{language}/8_2_contrast.html")
    figure = page.locator(".movable")
    (curve, histogram), readout = figure.locator("svg").all(), figure.locator("output")
    before = histogram.inner_html()
    figure.locator("select").last.select_option("kurtosis")
    drag(page, curve, (80, 100), (150, 100))
    expect(readout).to_contain_text("90°: E G(y) − E G(ν) = 0.7500")  # a quarter of the kurtosis
    assert histogram.inner_html() != before
    page.touchscreen.tap(*place(curve, 33, 100))
    expect(readout).to_contain_text(" 0°: E G(y) − E G(ν) = -0.3000")
    figure.locator("select").first.select_option(index=3)
    expect(readout).to_contain_text("-0.5000")  # the binary source
    figure.locator("input").press("ArrowRight")
    expect(readout).to_contain_text(" 3°")


def test_the_map_takes_the_steps_of_the_package(visit, language):
    figure = opened(visit(f"{language}/8_4_convergence.html"), "map")
    pairs = {"uniform": laws.uniform(), "uniform+Laplace": laws.laplace()}
    rng = np.random.default_rng(0)
    for (name, second), contrast, T in product(pairs.items(), ["gauss", "kurtosis"], [0, 200]):
        pair, start = [laws.uniform(), second], rng.integers(25) + rng.choice([0, 65])
        choices = [name, contrast, f"samples_{T}" if T else "endless"]
        for menu, choice in zip(figure.locator("select").all(), choices):
            menu.select_option(choice)
        figure.locator("input").last.fill(str(start))
        data = whiten(laws.sample(pair, T)).Z if T else population(pair)
        x, y = one_unit(data, contrast, circle(start), tol=None, max_iter=3).iterates.T
        expected = (np.degrees(np.arctan2(y, x)) + 45) % 180 - 45
        assert read_out(figure)[1:5] == pytest.approx(expected, abs=0.1)


def test_the_map_shows_a_flat_crossing_and_a_spurious_one(visit, language):
    figure = opened(visit(f"{language}/8_4_convergence.html"), "map")
    assert read_out(figure)[-2:] == [90, 0]
    figure.locator("select").nth(0).select_option("two_level")
    figure.locator("select").nth(1).select_option("logcosh")
    end, slope = read_out(figure)[-2:]
    assert end == pytest.approx(45, abs=0.5) and abs(slope) < 1


def test_the_sphere_turns_and_names_the_winner(visit, language):
    page, words = visit(f"{language}/8_4_convergence.html"), in_language(INTERFACE, language)
    figure = opened(page, "sphere")
    assert words["drums"] in figure.locator("output").inner_text()[-8:]
    drag(page, figure.locator("svg"), (150, 150), (90, 180))
    assert [i.input_value() for i in figure.locator("input").all()] == ["0", "75", "48"]


def test_the_stepper(visit, language):
    page, words = visit(f"{language}/8_5_several_components.html"), in_language(INTERFACE, language)
    figure = page.locator(".movable")
    (back, forward), plane = figure.locator("button").all(), figure.locator("svg").first
    pictures = [plane.inner_html()]
    expect(back).to_be_disabled()
    assert back.bounding_box()["y"] == forward.bounding_box()["y"]
    for step, move in enumerate([forward.click, forward.tap, lambda: forward.press("Enter")], 1):
        move()
        expect(figure.locator("output")).to_contain_text(f"{words['step']} {step}")
        pictures.append(plane.inner_html())
    assert len(set(pictures)) == 4
    back.click()
    assert plane.inner_html() == pictures[2]
    figure.locator("input").press("End")
    expect(forward).to_be_disabled()
    expect(back).to_be_enabled()

    still = page.locator(".cell:has(+ .movable) img")
    expect(still).to_be_hidden()
    page.emulate_media(media="print")
    expect(figure).to_be_hidden()
    expect(still).to_be_visible()
