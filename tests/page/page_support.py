"""A real server, a real browser in front of it, and other players over TCP."""

import json
import math
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from browsers import BROWSER, PHONE, prefer, resize, script_errors, start_browser
from network import HOST
from selenium.common.exceptions import (ElementClickInterceptedException,
                                        ElementNotInteractableException,
                                        StaleElementReferenceException)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

BIN = Path(os.environ["TTT_BIN_DIR"]).resolve()
PATIENCE = 30  # Seconds. Only a test that fails waits this long.
X_WINS = ["TL", "CC", "TC", "BR", "TR"]
DOUBLE_TAP_S = 0.65  # A second tap this soon, and within FINGER_PX, may be taken for a slip.
FINGER_PX = 52
SHOWN = """
    const shown = (selector, scope = document) => [...scope.querySelectorAll(selector)].filter(
        (each) => each.getClientRects().length && getComputedStyle(each).visibility == "visible");
    const dialog = document.querySelector("#dialog:not([hidden])");
"""


def eventually(look, wanted=bool):
    """What `look()` returns, once `wanted` accepts it."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            seen = look()
            if wanted(seen):
                return seen
        except (StaleElementReferenceException, ElementClickInterceptedException,
                ElementNotInteractableException) as error:
            seen = error.msg
        if time.monotonic() > deadline:
            raise AssertionError(f"Gave up waiting; the last thing seen was {seen!r}")
        time.sleep(0.02)


class Page:
    """What a person sees and does in a browser's current tab."""

    def __init__(self, browser):
        self.browser = browser
        self.last_tap = ((0, 0), -math.inf)

    def run(self, script, *arguments):
        return self.browser.execute_script(SHOWN + script, *arguments)

    def shown(self, selector):
        return self.run("return shown(arguments[0])", selector)

    def find(self, selector):
        return eventually(lambda: self.shown(selector))[0]

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def text(self, selector="body"):
        """With one line break between lines, since browsers differ."""
        text = self.run("return shown(arguments[0]).map((each) => each.innerText).join('\\n')",
                        selector)
        return "\n".join(line.strip() for line in text.splitlines() if line.strip())

    def expect(self, words, selector="body"):
        eventually(lambda: self.text(selector), lambda text: words in text)

    def control(self, label):
        """The button, link or radio button whose first line is `label`."""
        return eventually(lambda: self.run("""
            return shown("button, a, .button, label", dialog ?? document).find(
                (each) => each.innerText.trim().split("\\n")[0].trim() === arguments[0]);
            """, label))

    def spot(self, element):
        """Where a finger can tap the element, unless it has gone or something lies over it."""
        try:
            return self.run("""
                const [element] = arguments;
                const spot = () => {
                  const { x, y, width, height } = element.getBoundingClientRect();
                  const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
                  return element.contains(document.elementFromPoint(...point)) && point;
                };
                if (!spot() && !document.querySelector(".settling")) {
                  document.querySelector("#toast:not(:empty)")?.replaceChildren();
                  if (!spot()) element.scrollIntoView({ block: "center" });
                }
                return spot();""", element)
        except StaleElementReferenceException:
            return None

    def tap(self, find, times=1):
        """Taps what `find()` gives, at the pace of a person who means to."""
        point = eventually(lambda: self.spot(find()))
        if math.dist(point, self.last_tap[0]) <= FINGER_PX:
            time.sleep(max(0, self.last_tap[1] + DOUBLE_TAP_S - time.monotonic()))
            point = eventually(lambda: self.spot(find()))
        self.tap_at(point, times)

    def tap_at(self, point, times=1):
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*point).click()
        for _ in range(times - 1):
            actions.w3c_actions.pointer_action.pause(0.15).click()
        actions.perform()
        self.last_tap = (point, time.monotonic())

    def press(self, *labels, times=1):
        for label in labels:
            self.tap(lambda: self.control(label), times)

    def click(self, selector, times=1):
        self.tap(lambda: self.find(selector), times)

    def enter(self, selector, text):
        eventually(lambda: self.spot(self.find(selector)))
        self.find(selector).clear()
        self.find(selector).send_keys(text, Keys.ENTER)

    def give_name(self, name):
        self.enter("#name", name)

    def reload(self):
        """WebKit's driver may return while the old page is still there, or the new one loads."""
        self.run("window.isOld = true")
        self.browser.refresh()
        eventually(lambda: self.run("return !window.isOld && document.readyState == 'complete'"))

    def look_away(self, hidden=True):
        """As when a phone shows another app, and keeps the page's connection."""
        self.run("""
            Object.defineProperty(document, "hidden", { value: arguments[0], configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));""", hidden)

    def square(self, name):
        return self.find(f'[data-square="{name}"]')

    def play(self, name):
        self.click(f'[data-square="{name}"][aria-disabled="false"]')
        self.find(f'[data-square="{name}"]:not(.ghost) .mark')

    def expect_board(self, board):
        eventually(lambda: self.run("""
            return shown(".square")
                .map((s) => s.matches(".ghost") ? "?" : s.dataset.mark || ".").join("")"""),
                   lambda seen: seen == board)

    def path(self):
        return self.run("return location.pathname + location.search")

    def room(self):
        return eventually(self.path, lambda path: path.startswith("/r/")).removeprefix("/r/")

    def focused(self):
        return self.browser.switch_to.active_element

    def new_tab(self):
        self.browser.switch_to.new_window("window")
        resize(self.browser, PHONE)
        return self.browser.current_window_handle

    def elements(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)


class Peer:
    """Another player, on the protocol's own TCP."""

    def __init__(self, port, name):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.lines = self.socket.makefile(encoding="utf-8")
        self.latest = {}
        self.ask("hello", name=name)

    def ask(self, kind, **fields):
        """Sends a request, and returns the latest message of each type up to its answer."""
        for request in [{"type": kind, **fields}] + [{"type": "ping"}] * (kind != "ping"):
            self.socket.sendall(json.dumps(request).encode() + b"\n")
        while (message := json.loads(self.lines.readline()))["type"] != "pong":
            assert message["type"] != "error", message
            self.latest[message["type"]] = message
        return self.latest

    def state_when(self, wanted):
        return eventually(lambda: self.ask("ping")["state"], wanted)

    def play(self, square):
        self.state_when(lambda state: state["turn"] == self.latest["joined"]["mark"])
        return self.ask("move", square=square)["state"]

    def close(self):
        self.lines.close()
        self.socket.close()


class PageTest(unittest.TestCase):
    """Each test has a new server, and a browser that remembers nothing of it."""

    has_second_try = True

    def run(self, result):
        """A busy machine can stretch a double tap, or miss a line that is shown for seconds. So a
        test that fails says so and is run once more, and that run decides."""
        if self.has_second_try:
            first = super().run(unittest.TestResult())
            if first.wasSuccessful() and not first.skipped:
                for step in (result.startTest, result.addSuccess, result.stopTest):
                    step(self)
                return result
            for _, trace in first.errors + first.failures:
                print(f"The first try of {self} failed:\n{trace}", file=sys.stderr)
        return super().run(result)

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(start_browser(PHONE))
        cls.network = cls.browser.network
        cls.page = Page(cls.browser)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name
        self.port = 0
        self.start_server()
        self.origin = f"http://{HOST}:{self.port}"
        resize(self.browser, PHONE)
        if BROWSER == "chromium":
            prefer(self.browser, reduced_motion="reduce")

    def tearDown(self):
        for tab in self.browser.window_handles[1:]:
            self.browser.switch_to.window(tab)
            self.browser.close()
        self.browser.switch_to.window(self.browser.window_handles[0])
        self.browser.get(self.origin + "/icon.svg")
        self.page.run("localStorage.clear(); sessionStorage.clear()")
        self.assertEqual(script_errors(self.browser), [])

    def start(self, program, *arguments):
        process = subprocess.Popen(
            [BIN / program, *arguments], cwd=self.folder, encoding="utf-8",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={**os.environ, "HOME": self.folder, "XDG_STATE_HOME": self.folder})
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def start_server(self, *flags, bind="127.0.0.1"):
        self.server = self.start(
            "ttt-server", "--bind", bind, "--port", str(self.port), "--no-discovery",
            "--allow-host", HOST, "--log-level", "error", *flags)
        self.port = int(self.server.stdout.readline().rpartition(":")[2])

    def kill_server(self):
        self.server.kill()
        self.server.wait()

    def peer(self, name, **join):
        peer = Peer(self.port, name)
        self.addCleanup(peer.close)
        if join:
            peer.ask("join", **join)
        return peer

    def rooms(self):
        return self.peer("Onlooker").ask("rooms")["rooms"]["rooms"]

    def finish_game(self, x_name, o_name, moves=X_WINS, **rules):
        players = [self.peer(name, room="earlier", **rules) for name in (x_name, o_name)]
        for ply, square in enumerate(moves):
            players[ply % 2].play(square)
        players[0].ask("leave")

    def visit(self, path="/", name=None):
        self.browser.get(self.origin + path)
        if name:
            self.page.give_name(name)

    def open_table(self, *choices):
        """The page is Ada, who waits at a new table. Gives its room."""
        self.visit("/", "Ada")
        self.page.press("New table", *choices, "Create table")
        self.page.expect("Waiting for an opponent", "#headline")
        return self.page.room()

    def sit_with_ada(self, **rules):
        """Ada is X over TCP, and the page is Lin, who is O."""
        ada = self.peer("Ada", room="den", **rules)
        self.visit("/r/den", "Lin")
        self.page.expect("Ada to move")
        return ada
