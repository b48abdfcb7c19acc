"""Starts Chromium, Firefox or WebKit, with a new profile and no network but its `network`."""

import contextlib
import glob
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from network import Network
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.webkitgtk.service import Service as WebKitService

BROWSER = os.environ.get("TTT_BROWSER", "chromium")
PHONE = (360, 640)
PHONE_ON_ITS_SIDE = (844, 390)
LAPTOP = (1366, 768)
PROJECTOR = (1920, 1080)

only_chromium = unittest.skipUnless(BROWSER == "chromium", "It needs Chromium's own commands.")


@contextlib.contextmanager
def start_browser(size=LAPTOP, make_network=Network):
    start = {"chromium": start_chromium, "firefox": start_firefox, "webkit": start_webkit}[BROWSER]
    with contextlib.ExitStack() as cleanup:
        network = cleanup.enter_context(contextlib.closing(make_network()))
        browser = cleanup.enter_context(start(network.port, cleanup))
        browser.network = network
        resize(browser, size)
        yield browser


def program(name):
    if path := shutil.which(name):
        return path
    raise RuntimeError(f"These tests need {name}; ./run test installs it.")


def start_chromium(proxy_port, _cleanup):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage",
                 "--no-first-run", "--disable-background-networking", "--disable-component-update",
                 "--disable-sync", f"--proxy-server=socks5://127.0.0.1:{proxy_port}",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise.
    return webdriver.Chrome(service=ChromiumService(program("chromedriver")), options=options)


def start_firefox(proxy_port, _cleanup):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1",
                        "network.proxy.socks_port": proxy_port, "network.dns.disabled": True,
                        "network.proxy.socks5_remote_dns": True,
                        "network.proxy.failover_direct": False,
                        "network.proxy.allow_bypass": False,
                        "network.captive-portal-service.enabled": False,
                        "network.connectivity-service.enabled": False,
                        "dom.security.https_first": False,
                        "widget.gtk.overlay-scrollbars.enabled": True,
                        # Fewer frames and processes save a quarter of its time.
                        "ui.prefersReducedMotion": 1, "layout.frame_rate": 15,
                        "fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False,
                        "dom.ipc.keepProcessesAlive.web": 1}.items():
        options.set_preference(name, value)
    service = FirefoxService(program("geckodriver"), log_path=os.devnull,
                             service_args=["--allow-system-access"])
    return webdriver.Firefox(service=service, options=options)


def start_webkit(proxy_port, cleanup):
    """WebKit has no headless mode, so it gets an X server of its own."""
    screen = cleanup.enter_context(subprocess.Popen(
        [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "2048x1280x24"],
        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
    cleanup.callback(screen.terminate)
    home = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    theme = Path(home, ".config/gtk-3.0/gtk.css")
    theme.parent.mkdir(parents=True)
    # Its own controls would keep the window wider than a phone.
    theme.write_text("* { min-width: 0; padding: 0; margin: 0; font-size: 4px; }")
    service = WebKitService(program("WebKitWebDriver"), log_path=os.devnull, env={
        "DISPLAY": ":" + screen.stdout.readline().strip(), "HOME": home, "LANG": "C.UTF-8",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"})
    service.start()
    cleanup.callback(service.stop)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = glob.glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[0]
    options.add_argument("--automation")
    options.add_argument(f"--proxy=socks5://127.0.0.1:{proxy_port}")
    return webdriver.Remote(service.service_url, options=options)


def resize(browser, size):
    """Sets the current tab's viewport, which may be narrower than a window usually can be."""
    width, height = size
    if BROWSER == "chromium":
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": min(size) < 600})
        return
    if BROWSER == "firefox":
        with browser.context(browser.CONTEXT_CHROME):
            browser.execute_script("document.documentElement.style.minWidth = 0")
    for _ in range(100):
        inner = browser.execute_script("return [innerWidth, innerHeight]")
        if inner == [width, height]:
            return
        window = browser.get_window_size()
        browser.set_window_size(window["width"] + width - inner[0],
                                window["height"] + height - inner[1])
        time.sleep(0.1)
    raise AssertionError(f"The viewport stays at {inner}, and not {size}.")


def prefer(chromium, **features):
    """Sets the current tab's media features, as in `prefer(chromium, color_scheme="dark")`."""
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [
        {"name": "prefers-" + name.replace("_", "-"), "value": value}
        for name, value in features.items()]})


def script_errors(browser):
    """Uncaught exceptions and breaches of the content security policy since the last call.
    Only Chromium tells of them."""
    log = browser.get_log("browser") if BROWSER == "chromium" else []
    return [entry["message"] for entry in log
            if entry["level"] == "SEVERE" and entry["source"] != "network"]
