"""What the browser tests share."""

import os
import shutil
from contextlib import contextmanager

import pytest
from book import PATH
from playwright.sync_api import sync_playwright

BROWSERS = "chromium", "google-chrome", "chromium-browser"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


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
