"""Today's page, with what release 3's kept in a browser. tests/released/record_page.py made that.

Lin had a tab open for each thing that was unfinished, when the server was stopped.
"""

import contextlib
import json
import shutil
import sqlite3
import unittest
from pathlib import Path

from page_support import PageTest, eventually

FIXTURES = Path(__file__).parents[1] / "released/3"
KEPT = json.loads((FIXTURES / "page.json").read_text(encoding="utf-8"))
# A tab that has no seat would take up one of those that the other tabs held, and go there.
SEATLESS = {key: value for key, value in KEPT["localStorage"].items() if "seat:" not in key}
LIN = "Lin 林"


def path_of(tab):
    return KEPT["tabs"][tab]["path"]


def subject_of(tab):
    """The room or the party that the tab showed."""
    return path_of(tab).split("/")[2]


class Release3Test(PageTest):
    def setUp(self):
        super().setUp()
        self.kill_server()
        copy = shutil.copyfile(FIXTURES / "page.db", Path(self.folder, "page.db"))
        with contextlib.closing(sqlite3.connect(copy)) as database, database:
            database.execute("UPDATE parties SET saved = unixepoch()")  # An old party is dropped.
        self.start_server("--db", copy)

    def open_new_tab(self, path, stored=KEPT["localStorage"]):
        self.visit("/icon.svg")
        self.page.run("Object.assign(localStorage, arguments[0])", stored)
        self.visit(path)

    def reload_tab(self, tab, path=None, stored=KEPT["localStorage"]):
        """Unlike following a link, a reload asks for no seat."""
        self.visit("/icon.svg")
        self.page.run("""
            Object.assign(localStorage, arguments[0]);
            Object.assign(sessionStorage, arguments[1]);
            history.replaceState({}, "", arguments[2]);
            """, stored, KEPT["tabs"][tab]["sessionStorage"], path or path_of(tab))
        self.page.reload()

    def opponent_in(self, room):
        ada = self.peer("Ada")
        ada.ask("resume", token=KEPT["opponents"][room])
        return ada

    def players_in(self, party):
        follower = self.peer("Onlooker")
        return lambda: {player["name"]: player for player in
                        follower.ask("follow", party=party)["party"]["players"]}

    def chosen_in_dialog_of(self, button):
        self.page.click(button)
        self.page.find("#dialog")
        chosen = self.page.run("""
            return [...document.querySelectorAll("#dialog input:checked")].map((each) => each.value)
            """)
        self.page.click("#dialog-no")
        return set(chosen)

    def test_the_name_and_choices_are_kept(self):
        self.open_new_tab("/", stored=SEATLESS)
        self.page.expect(LIN, "#my-name")
        for button, choices in {"#new-table": {"ultimate", "120", "alternate", "private"},
                                "#play-computer": {"ultimate", "best", "X"},
                                "#new-party": {"classic", "60", "1800"}}.items():
            self.assertLessEqual(choices, self.chosen_in_dialog_of(button))

    def test_a_finished_private_game_is_listed_and_can_be_reviewed(self):
        self.open_new_tab("/", stored=SEATLESS)
        self.page.expect(LIN, "#my-name")
        self.page.click("#nav-games")
        self.page.expect("Ada", "#game-rows")
        self.page.click("#game-rows a")
        self.page.expect_board("XXX.O...O")
        self.page.expect(LIN, "#replay-players")

    def test_a_tab_still_shows_how_its_match_ended(self):
        self.reload_tab("ended", stored=SEATLESS)
        self.page.expect_board("XXX.O...O")

    def test_a_new_tab_carries_on_a_match_with_the_chat_muted_and_no_lesson(self):
        ada = self.opponent_in("playing")
        ada.ask("chat", text="Your move, slowcoach")
        self.open_new_tab(path_of("playing"))
        self.page.play("CC BL")
        self.assertEqual(ada.state_when(lambda state: state["ply"] == 4)["last"], "CC BL")
        ada.ask("chat", text="At last, slowcoach")
        ada.play("BL TL")
        self.page.find('[data-square="BL TL"] .mark')
        self.assertNotIn("slowcoach", self.page.text())
        self.assertEqual(self.page.shown("#lesson"), [])

    def test_a_seat_that_was_given_up_while_offline_is_left(self):
        ada = self.opponent_in("leaving")
        self.reload_tab("leaving", stored=SEATLESS)
        result = ada.state_when(lambda state: state["status"] == "closed")["result"]
        self.assertEqual((result["winner"], result["reason"]), ("X", "left"))

    def test_a_match_against_the_computer_goes_on(self):
        self.reload_tab("computer")
        self.page.expect_board("X...O....")
        self.page.play("TC")
        self.page.expect_board("XXO.O....")

    def test_a_table_still_waits_for_a_friend(self):
        self.reload_tab("waiting")
        self.page.find("#waiting")
        friend = self.peer("Ada", room=subject_of("waiting"))
        self.page.play("CC TL")
        state = friend.state_when(lambda state: state["ply"] == 1)
        self.assertEqual((state["players"]["X"]["name"], state["clock"]), (LIN, 120))

    def test_the_host_can_still_start_the_party(self):
        follower = self.peer("Onlooker")
        self.open_new_tab(path_of("hosting"), stored=SEATLESS)
        self.page.press("Start", "Start anyway")
        eventually(lambda: follower.ask("follow", party=subject_of("hosting"))["party"]["status"],
                   lambda status: status == "running")

    def test_a_partys_game_is_finished_and_counts(self):
        party = subject_of("party_game")
        ada = self.peer("Ada")
        ada.ask("enter", party=party, token=KEPT["opponents"]["party_game"])
        self.reload_tab("party_game")
        self.page.play("TR")
        for mover, square in (ada, "BR"), (self.page, "BL"):
            mover.play(square)
        eventually(self.players_in(party), lambda players: players[LIN]["points"] == 2)

    def test_one_who_rests_plays_on_as_the_same_player(self):
        players = self.players_in(subject_of("resting"))
        self.reload_tab("resting", "/", stored=SEATLESS)
        self.page.click("#my-table")
        self.page.click("#party-join")
        eventually(players, lambda players: players[LIN]["doing"] == "ready")
        self.assertEqual(list(players()), [LIN])


if __name__ == "__main__":
    unittest.main()
