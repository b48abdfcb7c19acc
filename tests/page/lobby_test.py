"""Finding a game, watching one, and what the server keeps."""

import unittest

from browsers import LAPTOP, PHONE, PHONE_ON_ITS_SIDE, PROJECTOR, only_chromium, prefer, resize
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
        self.page.press("Computer", "Careful", "O, second", "Start game")
        self.page.expect("you", ".player.O")
        self.page.expect("careful", ".player.X")
        self.page.click('.square[aria-disabled="false"]')
        eventually(lambda: len(self.page.shown(".square .mark.X")) == 2)
        self.page.press("Resign", "Resign", "Rematch")
        self.page.expect("game 2")

    def test_a_spectator_sees_each_move_and_cannot_play(self):
        players = [self.peer(name, room="den") for name in ("Ada", "Lin")]
        self.visit("/", "Sam")
        self.page.press("Watch")
        self.page.click('[data-square="BL"]')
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
        self.page.expect("A name belongs to the devices")
        self.page.expect("1516")
        self.assertEqual(self.page.text("#standing-rows").split(),
                         "1 Ada 1516 1 0 0 2 Lin 1484 0 0 1".split())
        self.page.press("Ultimate")
        self.page.expect("Nobody has a rating")
        self.page.back()
        self.page.press("Ada")
        self.page.expect("Ada wins", "#game-rows")

    def test_standings_stay_current_and_look_stale_while_offline(self):
        self.visit("/?standings=classic")
        self.page.expect("Nobody has a rating")
        self.finish_game("Ada", "Lin")
        self.page.expect("1516")
        with self.network.down():
            self.page.expect("Reconnecting")
            self.assertEqual(self.page.find("table").value_of_css_property("opacity"), "0.45")

    def test_an_unknown_address_leads_on(self):
        self.visit("/lobby/please")
        self.page.expect("No such page")
        self.page.press("Go to the lobby")
        self.page.give_name("Lin")
        self.page.expect("Quick match")

    @only_chromium
    def test_an_old_browser_is_told_so(self):
        self.page.new_tab()
        self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                     {"source": "CSS.supports = () => false"})
        self.visit("/")
        self.page.expect("It needs iOS 15 or later")

    def test_a_link_for_watching_takes_no_seat_and_follows_each_match(self):
        self.visit("/r/den?watch")
        self.page.expect("Waiting for a match")
        for x, o in (("Ada", "Lin"), ("Sam", "Kim")):
            first = self.peer(x, room="den")
            self.page.expect(f"{x} is waiting")
            self.assertEqual(self.page.shown("#sit-down, #name"), [])
            second = self.peer(o, room="den")
            first.play("CC")
            second.play("TL")
            self.page.expect_board("O...X....")
            self.page.press("Link for watching")
            self.page.expect(f"{self.origin}/r/den?watch", "#dialog")
            self.page.press("Close")
            first.ask("leave")
            self.page.expect(f"{o} wins")

    def test_ones_own_games_can_be_stepped_through(self):
        self.finish_game("Ada", "Lin")
        self.finish_game("Sam", "Kim", DRAW)
        self.visit("/", "Lin")
        self.page.press("Games")
        self.page.expect("Ada wins")
        self.assertNotIn("Sam", self.page.text())
        self.page.click("#game-rows a")
        self.page.expect_board("XXX.O...O")
        self.page.press("Back")
        self.page.expect_board("XX..O...O")
        self.assertEqual(self.page.shown(".winning-line"), [])
        ActionChains(self.browser).send_keys(Keys.HOME, *[Keys.RIGHT] * 3).perform()
        self.page.expect_board("XX..O....")
        self.page.press("Play")
        self.page.expect("Ada wins", "#replay-headline")

        self.page.back()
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
        self.visit("/?games=")
        self.page.press("Show older games")
        eventually(lambda: len(self.page.shown("#game-rows li")) == 51)
        self.assertEqual(self.page.shown("#game-rows-more"), [])
        self.page.expect("not rated", "#game-rows li:last-child")
        self.page.click("#game-rows li:last-child a")
        self.page.expect("Ada wins", "#replay-headline")
        self.page.back()
        self.page.expect("Finished games")
        eventually(lambda: self.page.box("#game-rows li:nth-child(51)")["bottom"] <= PHONE[1])


class Layout(PageTest):
    def assert_no_sideways_scrolling(self):
        self.assertLessEqual(self.page.run("return document.documentElement.scrollWidth"), PHONE[0])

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

        corner = self.page.box('[data-square="BR BR"]')
        self.assertGreaterEqual(min(corner["width"], corner["height"]), 30)
        self.assertLessEqual(corner["y"] + corner["height"], PHONE[1])

    def test_the_board_fills_a_laptop_and_a_projector(self):
        self.sit_with_ada()
        for size in (LAPTOP, PROJECTOR, (1024, 768)):
            resize(self.browser, size)
            eventually(lambda: self.page.run("return innerHeight") == size[1])
            self.assertGreater(self.page.box(".board")["height"], 0.75 * size[1])
            self.assertEqual(self.page.run("return document.documentElement.scrollHeight"), size[1])

    def test_a_phone_on_its_side_shows_the_whole_board_and_both_clocks(self):
        self.sit_with_ada(variant="ultimate", clock=600)
        resize(self.browser, PHONE_ON_ITS_SIDE)
        eventually(lambda: self.page.run("return innerHeight") == PHONE_ON_ITS_SIDE[1])
        for part in (".board", ".player.X", ".player.O", "#headline"):
            box = self.page.box(part)
            self.assertLessEqual(box["y"] + box["height"], PHONE_ON_ITS_SIDE[1], part)
        self.assertGreater(self.page.box(".board")["height"], 0.95 * PHONE_ON_ITS_SIDE[1])

    def test_a_players_mark_stays_in_its_card(self):
        self.sit_with_ada()
        self.assertLess(self.page.box(".player .mark")["height"],
                        self.page.box(".player")["height"])

    def test_a_name_is_cut_only_where_there_is_no_room(self):
        name = "Maximiliana Wolkenstein-Mwangi"
        self.peer(name, room="den")
        self.visit("/r/den", "Lin")
        self.page.expect("… to move", "#headline")
        resize(self.browser, PHONE_ON_ITS_SIDE)
        self.page.expect(f"{name} to move", "#headline")

    @only_chromium
    def test_dark_and_reduced_motion_are_honoured(self):
        self.sit_with_ada().play("CC")
        stroke = self.page.find(".square path")
        prefer(self.browser, color_scheme="light", reduced_motion="no-preference")
        light = self.page.find("html").value_of_css_property("background-color")
        self.assertNotEqual(stroke.value_of_css_property("animation-name"), "none")
        prefer(self.browser, color_scheme="dark", reduced_motion="reduce")
        self.assertNotEqual(self.page.find("html").value_of_css_property("background-color"), light)
        self.assertEqual(stroke.value_of_css_property("animation-name"), "none")


if __name__ == "__main__":
    unittest.main()
