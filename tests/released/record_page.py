"""Adds to a release's fixtures what its page keeps in Chromium, and the database that goes with it.

    TTT_BIN_DIR=RELEASE/bin PYTHONPATH=tests/page python3 tests/released/record_page.py FOLDER
"""

import json
import shutil
import sys
import unittest
from pathlib import Path

from page_support import X_WINS, PageTest, eventually

OUT = Path(sys.argv.pop()).resolve()


class Record(PageTest):
    """Lin has a tab for each thing that is unfinished."""

    def test_storage(self):
        self.tokens = {}  # Of Lin's opponents, by the tab.
        windows = {}
        for act in (self.ended, self.playing, self.leaving, self.computer, self.waiting,
                    self.hosting, self.party_game, self.resting):
            act()
            windows[act.__name__] = self.browser.current_window_handle
            self.page.new_tab()

        self.server.terminate()
        self.server.wait()
        shutil.copyfile(Path(self.folder, "ttt/server.db"), OUT / "page.db")
        self.browser.switch_to.window(windows["leaving"])
        self.page.expect("Reconnecting")
        self.page.press("Leave")
        self.page.click("#dialog-yes")
        eventually(lambda: self.page.run("return sessionStorage.leaving"))

        tabs = {}
        for name, window in windows.items():
            self.browser.switch_to.window(window)
            tabs[name] = {"path": self.page.path(),
                          "sessionStorage": self.page.run("return { ...sessionStorage }")}
        kept = {"localStorage": self.page.run("return { ...localStorage }"), "tabs": tabs,
                "opponents": self.tokens}
        (OUT / "page.json").write_text(json.dumps(kept, ensure_ascii=False, indent=1) + "\n",
                                       encoding="utf-8")
        self.start_server()  # Tidying up needs one.

    def play(self, opponent, moves):
        for ply, square in enumerate(moves):
            (opponent, self.page)[ply % 2].play(square)

    def sit_and_play(self, room, moves, **rules):
        ada = self.peer("Ada", room=room, **rules)
        self.tokens[room] = ada.latest["joined"]["token"]
        self.visit(f"/r/{room}")
        self.play(ada, moves)
        return ada

    def open_party(self):
        host = self.peer("Host")
        opened = host.ask("open_party", variant="classic", clock=600, seconds=14400)["party_opened"]
        return opened["party"], lambda: host.ask(
            "steer", party=opened["party"], key=opened["key"], action="start")

    def ended(self):
        self.visit("/", "Lin 林")
        self.page.find("#lobby")
        self.sit_and_play("ended", X_WINS, private=True).ask("leave")
        eventually(lambda: self.page.run("return sessionStorage.endings"))

    def playing(self):
        self.sit_and_play("playing", ["CC TL", "TL BR", "BR CC"], variant="ultimate")
        self.page.press("Got it", "Mute")

    def leaving(self):
        self.sit_and_play("leaving", X_WINS[:3])

    def computer(self):
        self.visit("/")
        self.page.press("Computer", "Best", "Start game")
        self.page.play("TL")
        self.page.expect_board("X...O....")

    def waiting(self):
        self.visit("/")
        self.page.press("New table", "Ultimate", "2 min", "We take turns", "Private",
                        "Create table")
        self.page.expect("Waiting for an opponent", "#headline")

    def hosting(self):
        self.visit("/")
        self.page.press("Party", "Classic", "1 min", "30 min", "Open party")
        self.page.expect("Scan to play")

    def party_game(self):
        party, start = self.open_party()
        ada = self.peer("Ada")
        self.tokens["party_game"] = "a" * 32
        ada.ask("enter", party=party, token="a" * 32)
        self.visit(f"/p/{party}")
        self.page.expect("You're in")
        start()
        eventually(lambda: "state" in ada.ask("ping"))
        self.play(ada, X_WINS[:3])

    def resting(self):
        self.visit(f"/p/{self.open_party()[0]}")
        self.page.expect("You're in")
        self.page.press("Rest")
        self.page.expect("You are resting")


if __name__ == "__main__":
    unittest.main()
