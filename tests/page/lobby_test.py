"""Finding a game, watching one, and what the server keeps."""

import unittest

from chromium import LAPTOP, PHONE, prefer, resize
from page_support import X_WINS, PageTest, eventually
from selenium.webdriver import ActionChains, Keys

DRAW = ["TL", "CC", "TC", "TR", "BL", "CL", "CR", "BC", "BR"]


class Lobby(PageTest):
    def test_it_stays_current_and_shows_rules_before_one_sits(self):
        self.visit("/", "Lin")
        self.page.expect("Nobody is waiting")
        self.peer("Ada", room="den", variant="ultimate", clock=90, first="alternate")
        self.page.expect("Ultimate · 90 s a move · take turns to open", "#waiting-rooms")
        self.page.press("Play")
        self.page.expect("Ada to move")

    def test_nobody_is_put_on_a_clock_that_they_have_not_seen(self):
        hasty = self.peer("Hasty", clock=1)
        self.visit("/", "Lin")
        self.page.press("Quick match")
        self.page.expect("Waiting for an opponent", "#headline")
        self.page.press("Leave")
        self.page.expect("Quick match")
        self.visit("/r/" + hasty.latest["joined"]["room"])
        self.page.expect("1 s a move", "#waiting")
        self.assertEqual(hasty.ask("ping")["state"]["status"], "waiting")
        self.page.press("Sit down and play")
        self.page.expect("You win!\n\nHasty ran out of time.")

    def test_a_quick_match_calls_one_back_from_another_screen(self):
        self.visit("/", "Lin")
        self.page.press("Quick match")
        self.page.expect("Waiting for an opponent", "#headline")
        self.page.press("Standings")
        self.page.expect("Waiting for an opponent", "#my-table")
        self.peer("Ada", variant="classic")
        self.page.play("CC")

    def test_the_computer_plays_at_the_chosen_level_and_side(self):
        self.visit("/", "Lin")
        for label in ("Computer", "Careful", "O, second", "Start game"):
            self.page.press(label)
        self.page.expect("you", ".player.O")
        self.page.expect("careful", ".player.X")
        self.page.find('.square[aria-disabled="false"]').click()
        eventually(lambda: len(self.page.shown(".square .mark.X")) == 2)
        for label in ("Resign", "Resign", "Accept rematch"):
            self.page.press(label)
        self.page.expect("game 2")

    def test_a_spectator_sees_each_move_and_cannot_play(self):
        players = [self.peer(name, room="den") for name in ("Ada", "Lin")]
        self.visit("/", "Sam")
        self.page.press("Watch")
        self.page.square("BL").click()
        self.page.expect("You are watching", "#toast")
        boards = ["X........", "X...O....", "XX..O....", "XX..O...O", "XXX.O...O"]
        for ply, square in enumerate(X_WINS):
            players[ply % 2].play(square)
            self.page.expect_board(boards[ply])
        self.page.expect("Ada wins", "#headline")
        for player in players:
            player.ask("again", answer=True)
        self.page.expect_board(".........")
        self.page.expect("Game 1: Ada wins", "#chat-log")

    def test_the_rivalry_is_shown_on_sitting_down_and_after_a_game(self):
        self.finish_game("Lin", "Ada")
        self.finish_game("Lin", "Ada", DRAW)
        ada = self.sit_with_ada()
        self.page.expect("Lin leads Ada 1–0, 1 draw")
        for ply, square in enumerate(X_WINS):
            (ada, self.page)[ply % 2].play(square)
        self.page.expect("Ada and Lin are level 1–1, 1 draw")

    def test_standings_are_kept_for_each_variant(self):
        self.finish_game("Ada", "Lin")
        self.visit("/", "Lin")
        self.page.press("Standings")
        self.page.expect("Names are not protected")
        self.page.expect("1516")
        self.assertEqual(self.page.text("#standing-rows").split(),
                         "1 Ada 1516 1 0 0 2 Lin 1484 0 0 1".split())
        self.page.press("Ultimate")
        self.page.expect("Nobody has a rating")
        self.chromium.back()
        self.page.press("Ada")
        self.page.expect("Ada wins", "#game-rows")

    def test_ones_own_games_can_be_stepped_through(self):
        self.finish_game("Ada", "Lin")
        self.finish_game("Sam", "Kim", DRAW)
        self.visit("/", "Lin")
        self.page.press("Games")
        self.page.expect("Ada wins")
        self.assertNotIn("Sam", self.page.text())
        self.page.find("#game-rows a").click()
        self.page.expect_board("XXX.O...O")
        self.page.press("Back")
        self.page.expect_board("XX..O...O")
        self.assertEqual(self.page.shown(".winning-line"), [])
        ActionChains(self.chromium).send_keys(Keys.HOME, *[Keys.RIGHT] * 3).perform()
        self.page.expect_board("XX..O....")
        self.page.press("Play")
        self.page.expect("Ada wins", "#replay-headline")

        self.chromium.back()
        self.page.press("Everyone's")
        self.page.expect("It's a draw")
        for missing in ("99", "-1", "x"):
            self.visit(f"/?game={missing}")
            self.page.expect("This server has no such game.")

    def test_older_games_come_a_page_at_a_time(self):
        players = [self.peer(name, room="den") for name in ("Ada", "Lin")]
        for _ in range(51):
            players[1].ask("resign")
            for player in players:
                player.ask("again", answer=True)
        self.visit("/?games=", "Sam")
        self.page.press("Show older games")
        eventually(lambda: len(self.page.shown("#game-rows li")) == 51)
        self.assertEqual(self.page.shown("#game-rows-more"), [])


class Layout(PageTest):
    def assert_no_sideways_scrolling(self):
        self.assertEqual(self.page.run("return document.documentElement.scrollWidth"), PHONE[0])

    def test_every_screen_fits_a_phone_with_the_widest_names(self):
        me, other = "W" * 32, "M" * 32
        self.finish_game(other, me)
        peer = self.peer(other, room="R" * 32, variant="ultimate-majority", clock=86400)
        self.visit("/", me)
        for step, sign in ((None, "#waiting-rooms li"), ("Standings", "#standing-rows tr"),
                           ("Games", "#game-rows li"), ("Lobby", "#lobby"), ("Play", ".square")):
            if step:
                self.page.press(step)
            self.page.find(sign)
            self.assert_no_sideways_scrolling()
        peer.ask("chat", text="W" * 200)
        self.page.expect("W" * 200)
        self.assert_no_sideways_scrolling()

        corner = self.page.square("BR BR").rect
        self.assertGreaterEqual(min(corner["width"], corner["height"]), 30)
        self.assertLessEqual(corner["y"] + corner["height"], PHONE[1])

    def test_the_board_fills_a_laptop_and_a_projector(self):
        self.sit_with_ada()
        for size in (LAPTOP, (1920, 1080), (1024, 768)):
            resize(self.chromium, size)
            board = self.page.find(".board").rect
            self.assertGreater(board["height"], 0.75 * size[1])
            self.assertEqual(self.page.run("return document.documentElement.scrollHeight"), size[1])

    def test_dark_and_reduced_motion_are_honoured(self):
        self.sit_with_ada().play("CC")
        stroke = self.page.find(".square path")
        prefer(self.chromium, color_scheme="light", reduced_motion="no-preference")
        light = self.page.find("html").value_of_css_property("background-color")
        self.assertNotEqual(stroke.value_of_css_property("animation-name"), "none")
        prefer(self.chromium, color_scheme="dark", reduced_motion="reduce")
        self.assertNotEqual(self.page.find("html").value_of_css_property("background-color"), light)
        self.assertEqual(stroke.value_of_css_property("animation-name"), "none")


if __name__ == "__main__":
    unittest.main()
