"""A real server, a real browser in front of it, and other players over TCP."""

import contextlib
import functools
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from browsers import BROWSER, PHONE, prefer, resize, script_errors, start_browser
from network import HOST
from selenium.common.exceptions import (ElementClickInterceptedException,
                                        ElementNotInteractableException,
                                        NoSuchElementException, NoSuchFrameException,
                                        StaleElementReferenceException)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

BIN = Path(os.environ["TTT_BIN_DIR"]).resolve()
PATIENCE = 60  # Seconds. Only a test that fails waits this long.
X_WINS = ["TL", "CC", "TC", "BR", "TR"]
PERSON = Path(__file__).with_name("person.js").read_text(encoding="utf-8")
# What a look raises while the page redraws. In WebKit, one that is being left has no frame.
STILL_CHANGING = (StaleElementReferenceException, ElementClickInterceptedException,
                  ElementNotInteractableException, NoSuchElementException, NoSuchFrameException)


def eventually(look, wanted=bool, patience=PATIENCE):
    """What `look()` returns, once `wanted` accepts it."""
    deadline = time.monotonic() + patience
    while True:
        try:
            seen = look()
            if wanted(seen):
                return seen
        except STILL_CHANGING as error:
            seen = error.msg
        if time.monotonic() > deadline:
            raise AssertionError(f"Gave up waiting; the last thing seen was {seen!r}")
        time.sleep(0.05)


class Page:
    """What a person sees and does in a browser's current tab."""

    def __init__(self, browser):
        self.browser = browser

    def run(self, script, *arguments):
        return self.browser.execute_script(PERSON + script, *arguments)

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
        """After a person's pause, where a finger can tap the element, if it can."""
        return self.run("return person.spot(arguments[0])", element)

    def tap(self, find, times=1):
        """Taps what `find()` gives, as a person who means to. Further taps follow at once."""
        eventually(lambda: self.tap_if_there(find(), times))

    def tap_if_there(self, element, times=1):
        """False, with nothing done, if the page has hidden or moved the element meanwhile."""
        point = self.run("return person.aim(arguments[0])", element)
        if not point:
            return False
        self.tap_at(point, times)
        return eventually(lambda: self.run("""
            const { tap } = person;
            if (tap?.lifts < arguments[0]) return null;
            person.tap = null;
            return tap?.hasHit ?? true; // A link may have led to another page.
            """, times), lambda has_hit: has_hit is not None)

    def tap_at(self, point, times=1):
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*point).click()
        for _ in range(times - 1):
            actions.w3c_actions.pointer_action.pause(0.15).click()
        actions.perform()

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

    def load(self, navigate):
        """WebKit's driver may return while the old page is still there, or the new one loads."""
        self.run("window.isOld = true")
        navigate()
        eventually(lambda: self.run("return !window.isOld && document.readyState == 'complete'"))

    def reload(self):
        self.load(self.browser.refresh)

    def back(self):
        """To another address of the same page."""
        path = self.path()
        self.browser.back()
        eventually(self.path, lambda now: now != path)

    @contextlib.contextmanager
    def time_stopped(self):
        """For what is shown only while the page counts some seconds."""
        self.run("window.realNow = Date.now; const now = Date.now(); Date.now = () => now")
        yield
        self.run("Date.now = window.realNow")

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

    def __init__(self, port, name, **hello):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.lines = self.socket.makefile(encoding="utf-8")
        self.latest = {}
        self.ask("hello", name=name, **hello)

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


@functools.cache
def modules_browser():
    unittest.addModuleCleanup(modules_browser.cache_clear)
    return unittest.enterModuleContext(start_browser(PHONE))


class PageTest(unittest.TestCase):
    """Each test has a new server, and a browser that remembers nothing of it."""

    @classmethod
    def setUpClass(cls):
        cls.browser = modules_browser()
        cls.network = cls.browser.network
        cls.page = Page(cls.browser)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name
        # The port stays reserved, or another test could take it while this one's server is down.
        reservation = self.enterContext(socket.socket())
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1]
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
        self.become_another_device()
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
        self.assertIn(str(self.port), self.server.stdout.readline())

    def kill_server(self):
        self.server.kill()
        self.server.wait()

    def restart_server(self, *flags, **where):
        self.kill_server()
        self.start_server(*flags, **where)

    def peer(self, name, **join):
        peer = Peer(self.port, name)
        self.addCleanup(peer.close)
        if join:
            peer.ask("join", **join)
        return peer

    def owner(self, name):
        """A peer with a key, so that the name is its own."""
        peer = Peer(self.port, name, key=os.urandom(16).hex())
        self.addCleanup(peer.close)
        return peer

    def rooms(self):
        return self.peer("Onlooker").ask("rooms")["rooms"]["rooms"]

    def games(self):
        return self.peer("Onlooker").ask("history")["history"]["games"]

    def finish_game(self, x_name, o_name, moves=X_WINS, **rules):
        players = [self.peer(name, room="earlier", **rules) for name in (x_name, o_name)]
        for ply, square in enumerate(moves):
            players[ply % 2].play(square)
        players[0].ask("leave")

    def visit(self, path="/", name=None):
        self.page.load(lambda: self.browser.get(self.origin + path))
        if name:
            self.page.give_name(name)

    def visit_in_second_tab(self, path):
        """The new tab asks the first whether it is alive, and here waits as long as that takes."""
        tab = self.page.new_tab()
        with self.network.websockets_delayed():
            self.visit(path)
            self.page.run("person.stopTimer('tabPing')")
        return tab

    def scan(self):
        """What a camera reads from the screen."""
        self.page.find(".qr")
        picture = Path(self.folder, "screen.png")
        picture.write_bytes(self.browser.get_screenshot_as_png())
        return subprocess.run(["zbarimg", "--nodbus", "-q", "--raw", picture], check=True,
                              capture_output=True, text=True).stdout.strip()

    def become_another_device(self):
        """The browser forgets everything. Gives what it had kept."""
        self.visit("/icon.svg")
        return self.page.run("""
            const kept = { ...localStorage };
            localStorage.clear();
            sessionStorage.clear();
            return kept;""")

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

    def play_ada(self, moves=X_WINS, **rules):
        ada = self.sit_with_ada(**rules)
        for ply, square in enumerate(moves):
            (ada, self.page)[ply % 2].play(square)
        return ada
