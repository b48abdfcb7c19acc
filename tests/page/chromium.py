"""Starts a headless Chromium that can reach nothing but this machine."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# Browsers trust localhost, and give it features that a page on a LAN address does not get.
# Pages are therefore opened under this name, which leads to 127.0.0.1.
HOST = "ttt.test"
PHONE = (360, 640)
LAPTOP = (1366, 768)


def start_chromium(size=LAPTOP):
    """A browser with a new profile. The caller calls its `quit`."""
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        raise RuntimeError("These tests need chromium and chromedriver; ./run test installs them.")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage",
                 "--no-first-run", "--no-proxy-server", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync",
                 f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise.
    chromium = webdriver.Chrome(service=Service(driver), options=options)
    resize(chromium, size)
    return chromium


def resize(chromium, size):
    """Sets the current tab's viewport, which may be narrower than any window."""
    width, height = size
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600})


def prefer(chromium, **features):
    """Sets the current tab's media features, as in `prefer(chromium, color_scheme="dark")`."""
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [
        {"name": "prefers-" + name.replace("_", "-"), "value": value}
        for name, value in features.items()]})


def script_errors(chromium):
    """Uncaught exceptions and breaches of the content security policy since the last call."""
    return [entry["message"] for entry in chromium.get_log("browser")
            if entry["level"] == "SEVERE" and entry["source"] != "network"]
