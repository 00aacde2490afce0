"""A real headless Chromium, for the tests of the HTML pages."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")  # Playwright holds an event loop, which must not outlive these tests
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(chromium):
    """A tab without a network. A script's error, or a request for anything but a file, fails the test."""
    context, faults = chromium.new_context(offline=True, viewport={"width": 1280, "height": 900}), []
    tab = context.new_page()
    tab.on("pageerror", faults.append)
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    yield tab
    context.close()
    assert faults == []
