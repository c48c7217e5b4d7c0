"""What the browser tests and the widgets' benchmark share."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from book import PATH
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

BROWSERS = "chromium", "google-chrome", "chromium-browser"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "toolkit.telemetry.enabled": False,
}
expect.set_options(timeout=120_000)  # the first use of an operator compiles it


def required(*names):
    """The path of the first of these programs that is installed. CI must not pass by skipping."""
    for name in names:
        if path := shutil.which(name, path=PATH):
            return path
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not installed")


@contextmanager
def chromium(**options):
    """A page in a new browser."""
    path = required(*BROWSERS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser.new_page(**{"viewport": {"width": 1400, "height": 1200}, **options})
        browser.close()


@contextmanager
def firefox(**preferences):
    """Selenium's driver of a new Firefox. Playwright drives only a build of its own."""
    options = webdriver.FirefoxOptions()
    options.binary_location = required("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in (QUIET_FIREFOX | preferences).items():
        options.set_preference(name, value)
    # With both paths given, Selenium downloads nothing and reports nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(required("geckodriver"))) as driver:
        yield driver


@contextmanager
def jupyter_lab(folder):
    """The address of an empty notebook, on a server of its own."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(), nbformat.v4.new_code_cell()]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "play.ipynb")
    token, private = secrets.token_hex(), folder / ".jupyter"
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
    ]
    options += ["--expose-app-in-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    settings = private / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(
        '{"fetchNews": "false", "checkForUpdates": false}'
    )
    folders = {f"JUPYTER_{name}_DIR": str(private) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with (
        open(folder / "log", "w") as log,
        subprocess.Popen(command, cwd=folder, env=os.environ | folders, stderr=log) as server,
    ):
        try:
            while not list(private.glob("jpserver-*.html")):  # written after the file with the address
                assert server.poll() is None, (folder / "log").read_text("utf-8", "replace")
                time.sleep(0.2)
            url = json.loads(next(private.glob("jpserver-*.json")).read_text())["url"]
            yield f"{url}lab/tree/play.ipynb?token={token}"
        finally:
            server.terminate()


class Lab:
    def __init__(self, page, url):
        self.page, self.widget = page, page.locator(".jupyter-widgets.cl-widget")
        page.set_default_timeout(120_000)
        page.goto(url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )

    def run(self, source, cell=0):
        """Run `source` in a cell, and return the cell's output."""
        script = """async ([source, cell]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = cell;
            notebook.activeCell.model.sharedModel.setSource(source);
            await jupyterapp.commands.execute("notebook:run-cell");
        }"""
        self.page.evaluate(script, [source, cell])
        return self.page.locator(".jp-Cell-outputArea").nth(cell)

    def open(self, call):
        self.run(f"from cgp_lit.widgets import *\nwidget = {call}\nwidget")
        expect(self.widget.locator("img").first).to_be_visible()

    def control(self, label):
        name = self.page.locator("label", has_text=re.compile(f"^{label}$"))
        return self.widget.locator(".widget-inline-hbox", has=name)

    def choose(self, label, option):
        self.control(label).locator("select").select_option(label=option)

    def type(self, label, value):
        box = self.control(label).locator("input, .widget-readout")
        box.fill(str(value))
        box.press("Enter")

    def nudge(self, label, key):
        self.control(label).locator(".noUi-handle").press(key)

    def press(self, label):
        self.widget.get_by_role("button", name=label, exact=True).click()

    def shows(self, text):
        expect(self.widget).to_contain_text(text)

    @contextmanager
    def redrawing(self, picture=0):
        image = self.widget.locator("img").nth(picture)
        before = image.get_attribute("src")
        yield
        expect(image).not_to_have_attribute("src", before)
        expect(image).not_to_have_js_property("naturalWidth", 0)
