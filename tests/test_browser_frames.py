"""The widgets as their pages store them, in a browser with no kernel and no network."""

import nbformat
import pytest
from book import ROOT
from browsing import chromium
from legibility import FAINT_TEXT, LOST_TEXT
from playwright.sync_api import expect

import cgp_lit as cl
from cgp_lit import widgets

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("frames")]
PAGES = {
    "Genome": "01_genome",
    "Blend": "02_blend",
    "LiveRun": "03_live_run",
    "Race": "04_race",
    "SASCStep": "05_sasc_step",
    "FundLab": "06_fund_lab",
}
each_widget = pytest.mark.parametrize("name", widgets.__all__)
STATE = """widget => ({
    controls: [...widget.querySelectorAll("input, select")].map(control => control.value),
    text: widget.innerText,
    pictures: [...widget.querySelectorAll("img")].map(image => image.src),
})"""
EVERY_FRAME = """widget => {
    const controls = [...widget.querySelectorAll("input, select")], seen = [];
    (function visit([control, ...others]) {
        if (!control) {
            widget.dispatchEvent(new Event("input"));
            const top = widget.querySelector(".cl-pictures").offsetTop;
            return seen.push({top, text: widget.innerText, lost: (LOST_TEXT)(widget)});
        }
        for (let value = 0; value < (control.length ?? +control.max + 1); value++) {
            control.value = value;
            visit(others);
        }
    })(controls);
    return seen;
}""".replace("LOST_TEXT", LOST_TEXT)


def first_cells(name):
    return nbformat.read(ROOT / f"nbs/widgets/{PAGES[name]}.ipynb", as_version=4).cells[:3]


def stored(name):
    return first_cells(name)[2].outputs[0].data["text/html"]


@pytest.fixture(scope="module")
def page():
    with chromium(offline=True) as page:
        yield page


@pytest.fixture
def show(page, tmp_path):
    def show(name, width=780, body=""):
        (path := tmp_path / "widget.html").write_text(
            f'<!doctype html><meta charset="utf-8"><body style="font-family: sans-serif; {body}">{stored(name)}',
            "utf-8",
        )
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page.locator(".cl-widget")

    errors = []
    page.on("pageerror", listener := lambda error: errors.append(error))
    yield show
    page.remove_listener("pageerror", listener)
    assert errors == []


@each_widget
def test_a_page_opens_with_its_widget_and_is_small(name):
    title, imports, widget = first_cells(name)
    assert len(title.source) < 150 and imports.source == f"from cgp_lit.widgets import {name}"
    assert f"= {name}()" in widget.source and len(stored(name)) < 600_000


@each_widget
def test_each_control_works_from_the_keyboard(show, name):
    for number in range(show(name).locator("input, select").count()):
        widget = show(name)
        before, control = widget.evaluate(STATE), widget.locator("input, select").nth(number)
        is_menu = control.evaluate("control => control.matches('select')")
        control.press("Home" if before["controls"][number] != "0" else "ArrowDown" if is_menu else "End")
        after = widget.evaluate(STATE)
        assert after["text"] != before["text"] and after["pictures"] != before["pictures"]
        for image in widget.locator("img").all():
            expect(image).not_to_have_js_property("naturalWidth", 0)


@each_widget
@pytest.mark.parametrize("way", ["reload", "back", "restored"])
def test_the_view_belongs_to_the_controls_on_coming_back(page, show, tmp_path, name, way):
    widget = show(name)
    first, control = widget.evaluate(STATE), widget.locator("input, select").first
    control.press("End" if first["controls"][0] == "0" else "Home")
    moved = widget.evaluate(STATE)
    if way == "back":
        (other := tmp_path / "other.html").write_text("Another page", "utf-8")
        page.goto(other.as_uri())
        page.go_back()
    else:
        page.reload()
    if way == "restored":  # as a browser does it: with no input event
        control.evaluate("(control, value) => control.value = value", moved["controls"][0])
        page.evaluate("dispatchEvent(new Event('pageshow'))")
    page.evaluate("new Promise(done => setTimeout(done))")
    assert widget.evaluate(STATE) in ([moved] if way == "restored" else [first, moved])


@each_widget
@pytest.mark.parametrize("width", [360, 600, 780])
def test_no_frame_loses_text(show, name, width):
    frames = show(name, width).evaluate(EVERY_FRAME)
    assert len(frames) > 5 and [lost for frame in frames for lost in frame["lost"]] == []


@pytest.mark.parametrize("name", ["Genome", "Blend", "LiveRun", "Race", "FundLab"])
def test_on_a_laptop_the_pictures_stay_put(show, name):
    assert len({frame["top"] for frame in show(name).evaluate(EVERY_FRAME)}) == 1


@each_widget
def test_text_is_legible_on_a_dark_page(show, name):
    assert show(name, body="background: #181818; color: #ddd").evaluate(FAINT_TEXT) == []


def test_cut_and_faint_text_are_noticed(page, show):
    widget = show("Blend", 360)
    page.add_style_tag(content=".cl-line { white-space: nowrap; overflow: hidden; color: #ccc }")
    assert widget.evaluate(LOST_TEXT) and widget.evaluate(FAINT_TEXT)


@pytest.mark.parametrize("name", ["LiveRun", "FundLab"])
def test_play_goes_from_the_first_generation_to_the_last(page, show, name):
    page.clock.install()
    widget = show(name)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1000)
    widget.get_by_role("button", name="Play").press("Enter")
    expect(widget.locator(".cl-text")).to_contain_text("Generation 0")
    page.clock.run_for(1300)
    widget.get_by_role("button", name="Pause").click()
    page.clock.run_for(60_000)
    expect(widget.get_by_role("slider")).to_have_value("2")
    widget.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(widget.locator(".cl-text")).to_contain_text("Generation 500")
    expect(widget.get_by_role("button")).to_have_text("Play")
    page.clock.resume()


def test_the_blends_frames_are_the_children_on_the_line(show):
    widget, live = show("Blend"), widgets.Blend()
    for stop, r in enumerate(live.frames()["r"]):
        widget.get_by_role("slider").fill(str(stop))
        child = (1 - r) * live.mother + r * live.father
        expect(widget).to_contain_text(f"Formula: {cl.to_program(child, live.grid)}")
        expect(widget.locator("output")).to_have_text(f"{r:.3f}")


def test_the_genomes_frames_show_a_change_dying_out_and_getting_through(show):
    text = " ".join(frame["text"] for frame in show("Genome").evaluate(EVERY_FRAME))
    assert all(words in text for words in ("the same integer", "the program did not", "the cost went from"))


def test_the_sasc_steps_frames_give_the_chances(show):
    widget = show("SASCStep")
    widget.get_by_label("Father's point").select_option(label="4: max(C, D)")
    widget.get_by_label("Mother's point").select_option(label="1: min(B, A)")
    expect(widget).to_contain_text("Child: mean(max(C, D), mean(C, E))")
    expect(widget).to_contain_text(f"min(B, A) (point 1), which has a chance of {0.01 / 0.664:.1%}")
    widget.get_by_label("Operator").select_option(label="Standard")
    expect(widget).to_contain_text(f"min(B, A) (point 1), which has a chance of {1 / 7:.1%}")
    expect(widget.get_by_label("SASC's measure")).to_be_disabled()


def test_the_fund_labs_frames_show_the_difference(show):
    widget = show("FundLab")
    marked = widget.locator("td:last-child", has_text="yes")
    ours = marked.count()
    widget.get_by_label("Operator").select_option(label="SASC (the paper's)")
    assert ours >= 3 and marked.count() < ours
