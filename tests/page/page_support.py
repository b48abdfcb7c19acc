"""A real server, a real browser in front of it, and other players over TCP."""

import json
import os
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from chromium import HOST, PHONE, prefer, resize, script_errors, start_chromium
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By

BIN = Path(os.environ["TTT_BIN_DIR"]).resolve()
PATIENCE = 30  # Seconds. Only a test that fails waits this long.
X_WINS = ["TL", "CC", "TC", "BR", "TR"]


def eventually(look, wanted=bool):
    """What `look()` returns, once `wanted` accepts it."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            seen = look()
        except StaleElementReferenceException:
            continue
        if wanted(seen):
            return seen
        if time.monotonic() > deadline:
            raise AssertionError(f"Gave up waiting; the last thing seen was {seen!r}")
        time.sleep(0.02)


class Page:
    """What a person sees and does in a browser's current tab."""

    def __init__(self, chromium):
        self.chromium = chromium

    def run(self, script, *arguments):
        return self.chromium.execute_script(script, *arguments)

    def shown(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter((element) => element.checkVisibility())", selector)

    def find(self, selector):
        return eventually(lambda: self.shown(selector))[0]

    def text(self, selector="body"):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter((element) => element.checkVisibility())"
                        ".map((element) => element.innerText).join('\\n')", selector)

    def expect(self, words, selector="body"):
        eventually(lambda: self.text(selector), lambda text: words in text)

    def press(self, label):
        """Presses the button, link or radio button whose first line is `label`."""
        eventually(lambda: self.run("""
            const scope = document.querySelector("dialog[open]") ?? document;
            return [...scope.querySelectorAll("button, a, a .button, label")].find((element) =>
                element.checkVisibility() && element.innerText.split("\\n")[0] === arguments[0]);
            """, label)).click()

    def give_name(self, name):
        self.find("#name").clear()
        self.find("#name").send_keys(name + "\n")

    def square(self, name):
        return self.find(f'[data-square="{name}"]')

    def play(self, name):
        self.find(f'[data-square="{name}"][aria-disabled="false"]').click()
        self.find(f'[data-square="{name}"]:not(.ghost) .mark')

    def expect_board(self, board):
        eventually(lambda: self.run("""
            return [...document.querySelectorAll(".square")].filter((s) => s.checkVisibility())
                .map((s) => s.matches(".ghost") ? "?" : s.dataset.mark || ".").join("")"""),
                   lambda seen: seen == board)

    def path(self):
        return self.run("return location.pathname + location.search")

    def room(self):
        return eventually(self.path, lambda path: path.startswith("/r/")).removeprefix("/r/")

    def focused(self):
        return self.chromium.switch_to.active_element

    def new_tab(self):
        self.chromium.switch_to.new_window("tab")
        resize(self.chromium, PHONE)
        return self.chromium.current_window_handle

    def elements(self, selector):
        return self.chromium.find_elements(By.CSS_SELECTOR, selector)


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


class Relay:
    """Stands between browser and server, as a network that can lose what it carries."""

    def __init__(self, server_port):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sockets = []
        self.silenced = []
        threading.Thread(target=self.accept, args=(server_port,), daemon=True).start()

    def accept(self, server_port):
        try:
            while True:
                browser, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", server_port))
                self.sockets += [browser, server]
                for ends in ((browser, server), (server, browser)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()
        except OSError:
            pass  # The test is over.

    def carry(self, source, target):
        try:
            while data := source.recv(65536):
                if source not in self.silenced:
                    target.sendall(data)
            if source not in self.silenced:
                target.shutdown(socket.SHUT_WR)
        except OSError:
            pass  # The connection was cut.

    def lose_everything(self):
        """The present connections stay open and carry nothing. New ones work."""
        self.silenced = list(self.sockets)

    def lose_answers(self):
        self.silenced = self.sockets[1::2]

    def cut(self):
        cut, self.sockets = self.sockets, []
        for end in cut:
            try:
                end.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass  # Its peer had gone already.
            end.close()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.cut()


class PageTest(unittest.TestCase):
    """Each test has a new server, and a browser that remembers nothing of it."""

    @classmethod
    def setUpClass(cls):
        cls.chromium = start_chromium(PHONE)
        cls.addClassCleanup(cls.chromium.quit)
        cls.page = Page(cls.chromium)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name
        self.port = 0
        self.start_server()
        self.origin = f"http://{HOST}:{self.port}"
        resize(self.chromium, PHONE)
        prefer(self.chromium, reduced_motion="reduce")

    def tearDown(self):
        for tab in self.chromium.window_handles[1:]:
            self.chromium.switch_to.window(tab)
            self.chromium.close()
        self.chromium.switch_to.window(self.chromium.window_handles[0])
        self.chromium.get("about:blank")
        self.chromium.execute_cdp_cmd("Storage.clearDataForOrigin",
                                      {"origin": self.origin, "storageTypes": "local_storage"})
        self.assertEqual(script_errors(self.chromium), [])

    def start(self, program, *arguments):
        process = subprocess.Popen(
            [BIN / program, *arguments], cwd=self.folder, encoding="utf-8",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={**os.environ, "HOME": self.folder, "XDG_STATE_HOME": self.folder})
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def start_server(self, *flags):
        self.server = self.start(
            "ttt-server", "--bind", "127.0.0.1", "--port", str(self.port), "--no-discovery",
            "--allow-host", HOST, "--log-level", "error", *flags)
        self.port = int(self.server.stdout.readline().rpartition(":")[2])

    def kill_server(self):
        self.server.kill()
        self.server.wait()

    def through_relay(self):
        relay = Relay(self.port)
        self.addCleanup(relay.close)
        self.origin = f"http://{HOST}:{relay.port}"
        return relay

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
        self.chromium.get(self.origin + path)
        if name:
            self.page.give_name(name)

    def sit_with_ada(self, **rules):
        """Ada is X over TCP, and the page is Lin, who is O."""
        ada = self.peer("Ada", room="den", **rules)
        self.visit("/r/den", "Lin")
        self.page.expect("Ada to move")
        return ada
