"""Headless Chromium and Firefox, where they are installed. Shared with benchmarks/report.py."""

import os
from contextlib import contextmanager
from shutil import which

BROWSERS = {
    "chromium": (which("chromium") or which("google-chrome"), which("chromedriver")),
    "firefox": (which("firefox") or which("firefox-esr"), which("geckodriver")),
}
_QUIET = (
    "disable-gpu",
    "disable-quic",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
)


@contextmanager
def started(name):
    from selenium import webdriver

    program, driver = BROWSERS[name]
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.set_preference("network.dns.disabled", True)  # It would call its makers at every start.
        make, service = webdriver.Firefox, webdriver.FirefoxService(driver)
    else:
        options = webdriver.ChromeOptions()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in ("headless", *_QUIET, *(["no-sandbox"] if is_root else [])):
            options.add_argument(f"--{flag}")
        make, service = webdriver.Chrome, webdriver.ChromeService(driver)
    options.binary_location = program
    with make(options, service) as browser:
        browser.set_window_size(1280, 1000)
        yield browser
