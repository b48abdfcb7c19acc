"""A name belongs to the browser that plays under it, and can be handed to another."""

import json
import socket
import subprocess
import unittest

from browsers import only_chromium
from network import HOST
from page_support import BIN, X_WINS, PageTest, eventually


class NamesTest(PageTest):
    def scores(self):
        players = self.peer("Onlooker").ask("standings", variant="classic")["standings"]["players"]
        return {player["name"]: (player["wins"], player["losses"]) for player in players}

    def lose_to(self, ada, moves=X_WINS):
        for ply, square in enumerate(moves):
            (ada, self.page)[ply % 2].play(square)
        self.page.expect("Ada wins")

    def expect_name(self, name):
        eventually(lambda: self.page.text("#my-name"), lambda shown: shown == name)


class TwoSams(NamesTest):
    def test_the_second_plays_at_once_is_told_why_and_has_scores_of_his_own(self):
        self.owner("Sam")
        ada = self.peer("Ada", room="den")
        self.visit("/r/den", "Sam")
        self.page.expect("You play as Sam 2, because the name Sam belongs to another device.")
        self.page.expect("Choose another name\nThat is me", "#bulletin")
        self.lose_to(ada)
        self.assertEqual(self.scores(), {"Ada": (1, 0), "Sam 2": (0, 1)})

        self.page.click("#bulletin-close")
        self.page.press("Leave")
        self.page.reload()
        self.expect_name("Sam 2")
        self.assertEqual(self.page.shown("#bulletin"), [])
        self.page.click("#rename")
        self.page.expect("That is me", "#name-form")
        self.page.give_name("Samuel")
        self.expect_name("Samuel")

    def test_a_code_gives_the_name_in_the_middle_of_a_game(self):
        code = self.owner("Sam").ask("hand_over")["code"]["code"]
        ada = self.peer("Ada", room="den")
        self.visit("/r/den", "Sam")
        ada.play("TL")
        self.page.play("CC")
        self.page.press("That is me")
        self.page.enter("#code", "AAA-AAA-AAA")
        self.page.expect("That code is mistyped", "#dialog")
        self.page.enter("#code", f" {code.lower().replace('-', ' ')} ")
        self.page.expect("You are now Sam.", "#toast")
        self.lose_to(ada, X_WINS[2:])
        self.assertEqual(self.scores(), {"Ada": (1, 0), "Sam": (0, 1)})


@only_chromium
class SecondDevice(NamesTest):
    def test_it_scans_a_code_which_leaves_the_address_and_changes_nothing_unasked(self):
        self.play_ada()
        self.page.click("#rename")
        self.page.press("Use on another device")
        link = self.scan()
        self.assertEqual(link, f"{self.origin}/#code={self.page.text('.code')}")

        self.become_another_device()
        self.visit("/", "Kim")
        self.expect_name("Kim")
        self.browser.get(link)  # Nothing loads.
        self.page.expect("You are Kim here.", "#dialog")
        self.assertNotIn("code", self.browser.current_url)
        self.page.press("Cancel")
        self.page.reload()
        self.expect_name("Kim")

        self.become_another_device()
        self.visit(link.removeprefix(self.origin))
        self.page.press("Take the name")
        self.page.expect("Quick match")
        self.page.reload()
        self.expect_name("Lin")


class ChangedAddress(NamesTest):
    def move_to_another_port(self):
        """A browser's storage belongs to the port as much as to the host."""
        self.become_another_device()
        self.kill_server()
        reservation = self.enterContext(socket.socket())
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1]
        self.origin = f"http://{HOST}:{self.port}"

    def tell_server(self, line):
        self.server.stdin.write(line + "\n")
        self.server.stdin.flush()

    @only_chromium
    def test_the_host_gives_the_name_back_at_the_table_and_the_rivalry_goes_on(self):
        self.play_ada().ask("leave")
        self.move_to_another_port()
        self.start_server("--hosted")
        ada = self.sit_with_ada()
        self.expect_name("Lin 2")
        ada.play("TL")
        self.page.play("CC")
        self.page.press("That is me")
        self.page.expect("ask the host", "#dialog")

        self.tell_server("claims")
        (claim,) = json.loads(self.server.stdout.readline())["claims"]
        self.tell_server(f"give {claim['id']}")
        self.expect_name("Lin")
        self.page.expect("Ada leads Lin 1–0")
        self.assertEqual(self.page.shown("#dialog, #bulletin"), [])
        self.lose_to(ada, X_WINS[2:])
        self.page.expect("Ada leads Lin 2–0")

    def test_an_operators_link_gives_it_back(self):
        self.restart_server("--db", "names.db")
        self.play_ada()
        self.become_another_device()
        said = subprocess.run([BIN / "ttt-server", "--hand-over", "Lin", "--db", "names.db"],
                              cwd=self.folder, check=True, capture_output=True, text=True).stdout
        self.visit("/#" + said.split("/#")[1].split()[0])
        self.page.press("Take the name")
        self.expect_name("Lin")


@only_chromium
class OneBrowser(NamesTest):
    def test_a_guest_is_told_that_it_is_unrated_and_has_only_its_own_games(self):
        self.finish_game("Guest", "Kim")
        ada = self.peer("Ada", room="den")
        self.visit("/r/den", " ")
        self.page.expect("your games are not rated", "#toast")
        self.page.expect("Not rated: you play as a guest.")
        self.lose_to(ada)
        self.page.press("Leave", "Games")
        self.page.expect("Ada wins", "#game-rows")
        self.page.press("Everyone's")
        self.page.expect("Kim", "#game-rows")
        self.page.press("Mine")
        eventually(lambda: len(self.page.shown("#game-rows li")) == 1)

        self.page.click("#rename")
        self.page.give_name("Lin")
        self.page.press("Games")
        self.page.expect("No games yet.")
        self.page.expect("Ada wins", "#other-game-rows")

    def test_a_second_tabs_name_reaches_a_seat_that_waits_and_no_match(self):
        room = self.open_table()
        first = self.browser.current_window_handle
        self.visit_in_second_tab("/")
        self.page.click("#rename")
        self.page.give_name("Bea")
        self.page.press("Return", "Wait here")
        self.page.expect("Bea", ".player.X")
        self.peer("Sam", room=room)
        self.page.play("CC")

        self.browser.switch_to.window(first)
        self.expect_name("Ada")
        self.page.press("Play here")
        self.page.expect("You began this match as Bea", "#toast")
        self.expect_name("Bea")


if __name__ == "__main__":
    unittest.main()
