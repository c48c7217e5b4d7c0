"""The built site, read from the disk with the network off, in Chromium and in Firefox."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlparse
from urllib.request import url2pathname

import book
import pytest
import website
from browsing import chromium, firefox, required
from chapters import NBS, pages
from playwright.sync_api import expect
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from sidebar import COURSE, Section, sidebars
from website import SITE, address

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("site")]

FIND = (Path(__file__).parent / "page_faults.js").read_text(encoding="utf-8").partition("\n")[2].strip()
LAPTOP, PHONE = 1280, 360
BOOK, WIDGETS, API = sidebars()
MOVING = [SITE / address(page.path) for page in WIDGETS.pages()]
COURSE_PAGES = [SITE / address(page.path) for page in Section("", BOOK.entries[:COURSE]).pages()]
SAMPLE = [*COURSE_PAGES, *MOVING, SITE / "reference/api/CGP.html", SITE / "reference/glossary.html"]
SEARCHES = {"cl.compare": "compare", "compare": "compare", "CGP": "CGP", "evolve": "evolve"}

READ_LINKS = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    return {
        links: all("a[href]").map(a => a.getAttribute("href")).filter(link => !link.startsWith("#cb")),
        anchors: all("[id]").map(part => part.id),
        sidebar: all("#quarto-sidebar a[href]").map(a => a.href),
        neighbours: ["previous", "next"].map(side => document.querySelector(`.nav-page-${side} a`)?.href ?? null),
    };
}"""
# The controls of a widget's stored frames, and the text and pictures that should belong to them.
CONTROLS = ".cl-still :is(input[type=range], select):enabled"
READ_WIDGET = f"""() => ({{
    controls: [...document.querySelectorAll("{CONTROLS}")].map(control => control.value),
    text: document.querySelector(".cl-still").innerText,
    pictures: [...document.querySelectorAll(".cl-still img")].map(image => image.src.length),
}})"""


@pytest.fixture(scope="module")
def site():
    required("quarto")
    book.docs([])


@pytest.fixture(scope="module")
def browser(site):
    with chromium(offline=True) as page:
        yield page


@pytest.fixture
def page(browser):
    """The browser's page as a new reader has it, on a laptop with a light theme."""
    browser.set_viewport_size({"width": LAPTOP, "height": 800})
    browser.emulate_media(color_scheme="light")
    yield browser
    browser.evaluate("localStorage.clear()")


def expect_none(faults):
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)  # an assertion would show only the first


def find(page, kind):
    return page.evaluate(f"{FIND}.{kind}()")


def read(page, path, widths=(LAPTOP, PHONE)):
    """What a page holds, and what is wrong with it."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(f"script error {error}"),
        "console": lambda message: message.type == "error" and faults.append(f"console error {message.text}"),
        "requestfailed": lambda request: faults.append(f"could not load {request.url}"),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.goto(path.as_uri())
    faults += find(page, "content")
    for width in widths:
        page.set_viewport_size({"width": width, "height": 800})
        faults += find(page, "layout")
    faults += find(page, "contrast")
    found = page.evaluate(READ_LINKS)
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    return found | {"faults": faults}


def faults_of(read_pages):
    faults = []
    for path, found in read_pages.items():
        faults += [f"{path.parent.name}/{path.name}: {fault}" for fault in found["faults"]]
        for link in set(found["links"]):
            url, anchor = urldefrag(urljoin(path.as_uri(), link))
            if urlparse(url).scheme == "file":
                target = SITE / url2pathname(urlparse(url).path)
                lacks_anchor = (
                    anchor and target in read_pages and unquote(anchor) not in read_pages[target]["anchors"]
                )
                if not target.is_file() or lacks_anchor:
                    faults.append(f"{path.parent.name}/{path.name}: broken link {link}")
    return faults


@pytest.fixture(scope="module")
def every_page(browser):
    """Each page is loaded once, in the dark theme, which is where an output's own colours can go wrong."""
    browser.emulate_media(color_scheme="dark")
    paths = [SITE / address(path) for path in pages()]
    # Each starts at the width at which the last one ended, which saves laying it out a third time.
    return {path: read(browser, path, (LAPTOP, PHONE)[:: (-1) ** n]) for n, path in enumerate(paths)}


def test_no_page_has_a_fault(every_page):
    expect_none(faults_of(every_page))


def test_the_course_has_no_fault_in_the_light_theme_at_middling_widths(page):
    expect_none(faults_of({path: read(page, path, (600, 480)) for path in SAMPLE}))


def test_each_kind_of_fault_is_noticed(page, tmp_path):
    (path := tmp_path / "bad.html").write_text(
        r"""<!DOCTYPE html><main><a href="gone.html">a</a><a href="#nowhere">b</a><img src="gone.png">
        <span class="math">$x$</span> \frac{1}{2}<div class="cell-output">Traceback (most recent call last)</div>
        <pre style="overflow: auto; width: 20px">long code</pre><p style="overflow: hidden; width: 20px">unbroken</p>
        <p style="width: 500px; color: #999">faint</p><script>oops()</script></main>"""
    )
    faults = "\n".join(faults_of({path: read(page, path)}))
    kinds = "link gone.html; link #nowhere; broken picture; no alt; unrendered; raw markup; traceback; script error; "
    kinds += (
        "could not load; sideways: long code; clipped text: unbroken; 360 px, the page is wider; contrast 2.8"
    )
    assert [kind for kind in kinds.split("; ") if kind not in faults] == []


@pytest.mark.parametrize("sidebar", [BOOK, WIDGETS, API], ids=lambda sidebar: sidebar.title)
def test_the_sidebar_and_previous_and_next_keep_the_order(every_page, sidebar):
    paths = [SITE / address(page.path) for page in sidebar.pages()]
    order = [path.as_uri() for path in paths]
    for path, before, after in zip(paths, [None, *order], [*order[1:], None], strict=False):
        assert (every_page[path]["sidebar"], every_page[path]["neighbours"]) == (order, [before, after])


def test_a_group_of_the_sidebar_opens_on_a_phone(page):
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.goto((SITE / "index.html").as_uri())
    page.get_by_role("button", name="Toggle sidebar").click()
    page.get_by_role("button", name=BOOK.entries[2].title).click()
    first = next(BOOK.entries[2].pages())
    page.locator("#quarto-sidebar").get_by_role("link", name=first.title, exact=True).click()
    expect(page.locator("h1.title")).to_have_text(first.title)


@pytest.mark.parametrize("width", [LAPTOP, 1415, 1920])
def test_110_columns_of_code_fit_on_a_line(page, width):
    page.set_viewport_size({"width": width - 15, "height": 800})  # less a scroll bar
    page.goto((SITE / "evolution/01_selection.html").as_uri())
    lines = """(line, columns) => {
        line.textContent = "x".repeat(columns);
        return Math.round(line.offsetHeight / parseFloat(getComputedStyle(line).lineHeight));
    }"""
    line = page.locator(".exported > div code > span:visible").first
    assert (line.evaluate(lines, 110), line.evaluate(lines, 130)) == (1, 2)


@pytest.mark.parametrize(("system", "other"), [("light", "dark"), ("dark", "light")])
def test_the_theme_follows_the_system_until_the_reader_chooses(page, system, other):
    page.emulate_media(color_scheme=system)
    page.goto((SITE / "index.html").as_uri())
    assert find(page, "theme") == system
    page.get_by_title("Toggle dark mode").click()
    page.wait_for_function(f"{FIND}.theme() == '{other}'")
    page.goto(COURSE_PAGES[1].as_uri())
    page.wait_for_function(f"{FIND}.theme() == '{other}'")


def search(page, query):
    page.locator("#quarto-search button").click()
    page.keyboard.insert_text(query)
    expect(page.locator(".search-result-link").first).to_be_visible()
    return page.locator(".search-result-link").first


@pytest.mark.parametrize(("query", "name"), SEARCHES.items())
def test_a_search_for_a_name_puts_its_api_page_first(page, query, name):
    page.goto(COURSE_PAGES[1].as_uri())
    search(page, query).click()
    expect(page.locator("h1.title")).to_have_text(f"cl.{name}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_search_for_a_term_is_legible_and_finds_it(page, theme):
    page.emulate_media(color_scheme=theme)
    page.goto((SITE / "index.html").as_uri())
    first = search(page, "levels-back")
    expect_none(find(page, "contrast"))
    first.click()
    expect(page.locator("main")).to_contain_text("levels-back", ignore_case=True)


@pytest.mark.parametrize("path", MOVING, ids=lambda path: path.stem)
def test_a_widget_belongs_to_its_controls_after_back_and_reload(page, path):
    page.goto(path.as_uri())
    first = page.evaluate(READ_WIDGET)
    for leave in (lambda: (page.goto(SAMPLE[-1].as_uri()), page.go_back()), page.reload):
        for key in ("Home", "End"):
            if page.evaluate(READ_WIDGET)["controls"] == first["controls"]:
                page.locator(CONTROLS).first.press(key)
        moved = page.evaluate(READ_WIDGET)
        assert (moved["text"], moved["pictures"]) != (first["text"], first["pictures"])
        leave()
        page.wait_for_timeout(200)  # a browser restores the controls just after it has loaded the page
        assert page.evaluate(READ_WIDGET) in (first, moved)


def test_building_one_page_leaves_the_rest(site, tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def index(files):
        return json.loads(files.pop(Path("search.js")).decode().removeprefix(website.INDEX_START))

    shutil.copytree(SITE, copy := tmp_path / "site")
    (copy / "reference/glossary.html").unlink()
    website.build([NBS / "reference/glossary.md"], copy)
    before, after = contents(SITE), contents(copy)
    assert index(after) == index(before)
    assert [path for path in before if after.get(path) != before[path]] == []


@pytest.fixture(scope="module")
def fox(site):
    with firefox(**{"layout.css.prefers-color-scheme.content-override": 0}) as driver:  # a dark system
        yield driver


def in_firefox(fox, kind):
    return fox.execute_script(f"return {FIND}.{kind}()")


def test_firefox_finds_no_fault_in_the_course(fox):
    faults = []
    for path in SAMPLE:
        fox.get(path.as_uri())
        faults += [
            f"{path.name}: {fault}" for kind in ("content", "contrast") for fault in in_firefox(fox, kind)
        ]
        for width in (500, LAPTOP):  # its window can be no narrower
            fox.set_window_size(width, 900)
            faults += [f"{path.name}: {fault}" for fault in in_firefox(fox, "layout")]
    expect_none(faults)


def test_firefox_has_both_themes_and_the_search(fox):
    wait = WebDriverWait(fox, 120)
    fox.set_window_size(LAPTOP, 900)
    fox.get((SITE / "index.html").as_uri())
    for theme, other in [("dark", "light"), ("light", "dark")]:
        assert in_firefox(fox, "theme") == theme
        fox.find_element(By.CLASS_NAME, "quarto-color-scheme-toggle").click()
        wait.until(lambda fox, other=other: in_firefox(fox, "theme") == other)
    fox.find_element(By.CSS_SELECTOR, "#quarto-search button").click()
    wait.until(lambda fox: fox.find_element(By.CLASS_NAME, "aa-Input")).send_keys("CGP")
    first = "return document.querySelector('.search-result-link')?.href ?? ''"
    wait.until(lambda fox: "reference/api/CGP.html" in fox.execute_script(first))


@pytest.mark.parametrize("path", MOVING, ids=lambda path: path.stem)
def test_in_firefox_a_widget_belongs_to_its_controls_after_back_and_reload(fox, path):
    def state():
        return fox.execute_script(f"return ({READ_WIDGET})()")

    fox.get(path.as_uri())
    first = state()
    for leave in (lambda: (fox.get(SAMPLE[-1].as_uri()), fox.back()), fox.refresh):
        for key in (Keys.HOME, Keys.END):
            if state()["controls"] == first["controls"]:
                fox.find_element(By.CSS_SELECTOR, CONTROLS).send_keys(key)
        moved = state()
        assert (moved["text"], moved["pictures"]) != (first["text"], first["pictures"])
        leave()
        WebDriverWait(fox, 10).until(lambda _, moved=moved: state() in (first, moved))
