"""Only a clear act of the person gives up a seat or a game."""

import unittest

from browsers import PHONE_ON_ITS_SIDE, resize
from page_support import PageTest, eventually
from selenium.webdriver import ActionChains, Keys


class Links(PageTest):
    def test_an_earlier_table_or_an_old_link_leaves_the_game_as_it_was(self):
        self.open_table()
        self.page.press("Leave")
        ada = self.peer("Sam", room="den")
        self.page.press("Play")
        self.page.expect("Sam to move")
        for _ in range(2):
            self.page.back()
        self.page.expect("No such table")
        self.page.press("Return")
        ada.play("TL")
        self.page.play("CC")

        for link in ("/r/private-0123456789abcdef", "/r/elsewhere"):
            self.visit(link)
            self.page.expect("No such table")
            self.page.expect("Sam to move", "#my-table")
        self.assertEqual([room["room"] for room in self.rooms()], ["den"])
        self.assertTrue(ada.ask("ping")["state"]["players"]["O"]["online"])

    def test_stray_punctuation_is_forgiven(self):
        self.visit("/", "Lin")
        self.page.expect("Quick match")
        for join, ending in (({"private": True}, "."), ({"private": True}, ")."),
                             ({"room": "den"}, "?join)"), ({"room": "f(x)"}, "),")):
            room = self.peer("Ada", **join).latest["joined"]["room"]
            self.visit(f"/r/{room}{ending}")
            self.page.expect("Ada to move")
            self.page.press("Leave", "Leave")
            eventually(lambda: not self.page.run("return sessionStorage.leaving"))

    def test_no_link_that_was_handed_out_makes_a_room(self):
        room = self.peer("Ada", private=True).latest["joined"]["room"]
        self.visit("/", "Lin")
        self.page.expect("Quick match")
        self.visit(f"/r/{room[:-1]}")
        self.page.expect("No such table")
        for link in ("/r/table-0a1", "/r/QUICK-x", "/r/den?join", "/r/den?joi"):
            self.visit(link)
            self.page.expect("No such table")
        self.assertEqual(self.rooms(), [])
        self.visit("/r/pair3")
        self.page.press("Open a table here")
        self.page.expect(f"{self.origin}/r/pair3?join", "#invite")

    def test_a_lobby_row_whose_table_has_gone_or_changed_says_so(self):
        ada = self.peer("Ada", room="den")
        self.visit("/", "Lin")
        for rules, words in (({"clock": 5}, "That table has changed"), (None, "has closed")):
            self.page.expect("Ada", "#waiting-rooms")
            self.page.run("window.row = shown('#waiting-rooms button')[0]")  # It may not stay.
            ada.ask("leave")
            if rules:
                ada.ask("join", room="den", **rules)
            self.page.run("row.click()")
            self.page.expect(words, "#toast")
            self.assertEqual([room["status"] for room in self.rooms()], ["waiting"] * bool(rules))

    def test_watching_another_game_keeps_ones_table(self):
        for name in ("Sam", "Kim"):
            self.peer(name, room="other")
        room = self.open_table()
        self.page.press("Lobby", "Watch")
        self.page.expect("Sam to move")
        self.page.expect("Waiting for an opponent", "#my-table")
        lin = self.peer("Lin", room=room)
        self.page.play("CC")
        lin.ask("resign")
        self.page.back()
        self.page.expect("Sam to move")
        lin.ask("again", answer=True)
        self.page.expect("Lin wants another", "#my-table")
        self.page.press("Lobby", "Quick match")
        self.page.expect("End your match?", "#dialog")

    def test_a_second_tab_asks_before_it_takes_the_other_seat(self):
        x_tab = self.browser.current_window_handle
        room = self.open_table()
        o_tab = self.visit_in_second_tab(f"/r/{room}")
        self.page.expect("This is your table")
        self.assertEqual(self.rooms()[0]["status"], "waiting")
        self.page.press("Take the other seat")
        self.page.expect("you", ".player.O")
        for tab, square in ((x_tab, "TL"), (o_tab, "CC"), (x_tab, "TC"), (o_tab, "TR")):
            self.browser.switch_to.window(tab)
            self.page.find('.square[aria-disabled="false"]')
            self.page.reload()
            self.page.play(square)

    def test_a_game_moves_to_a_second_tab_and_back(self):
        first_tab = self.browser.current_window_handle
        ada = self.sit_with_ada()
        self.visit_in_second_tab("/")
        self.page.press("Return", "Play here")
        ada.play("TL")
        self.page.play("CC")
        self.browser.switch_to.window(first_tab)
        self.page.press("Play here")
        ada.play("TC")
        self.page.play("TR")

    def test_a_public_table_is_found_by_the_home_address(self):
        self.restart_server("--grace", "1")
        first_tab = self.browser.current_window_handle
        self.page.new_tab()
        room = self.open_table()
        self.browser.close()
        eventually(self.rooms, lambda rooms: not rooms)
        self.browser.switch_to.window(first_tab)
        self.visit("/")
        self.page.expect("Waiting for an opponent", "#headline")
        self.assertEqual(self.page.room(), room)

    def test_two_meet_in_a_quick_match_while_a_third_waits_with_a_clock(self):
        self.peer("Hasty", clock=5)
        self.visit("/", "Ada")
        self.page.press("Quick match")
        self.page.expect("Waiting for an opponent", "#headline")
        self.visit_in_second_tab("/")
        self.page.press("Quick match")
        self.page.expect("Play against your other tab?", "#dialog")
        self.page.press("Play anyway")
        self.page.expect("Ada to move")


class Taps(PageTest):
    def assert_nothing_was_done(self, peer):
        """Whatever the page has sent is answered before a line of chat is."""
        self.assertEqual(self.page.shown("#dialog"), [])
        before = len(self.page.elements("#chat-log .speaker"))
        self.page.enter("#chat-text", "ping")
        eventually(lambda: len(self.page.elements("#chat-log .speaker")) > before)
        state = peer.ask("ping")["state"]
        self.assertEqual((state["status"], state["ply"]), ("playing", 0))

    def test_a_double_tap_reaches_nothing_that_it_brought_up(self):
        self.visit("/", "Ada")
        self.page.press("Ultimate", "New table")
        self.page.press("Create table", times=2)
        room = self.page.room()
        lin = self.peer("Lin", room=room)
        self.page.press("Got it", times=2)
        self.assert_nothing_was_done(lin)

        resize(self.browser, PHONE_ON_ITS_SIDE)
        for label in ("Leave", "Resign"):
            self.page.press(label, times=2)
            self.page.press("Keep playing", times=2)
        self.assert_nothing_was_done(lin)

        lin.ask("resign")
        lin.ask("again", answer=True)
        self.page.press("Accept rematch", times=2)
        self.page.expect("game 2")
        self.assert_nothing_was_done(lin)

    def test_a_second_tap_does_not_confirm_wherever_the_button_appears(self):
        ada = self.sit_with_ada()
        self.page.press("Resign")
        spot = self.page.spot(self.page.find("#dialog-yes"))
        self.page.press("Keep playing")
        self.page.run("""
            const [x, y] = arguments[0];
            document.querySelector("#resign").style.cssText =
                `position: fixed; z-index: 1; left: ${x - 20}px; top: ${y - 20}px`;""", spot)
        self.page.click("#resign", times=2)
        self.page.expect("Resign this game?", "#dialog")
        self.assertEqual(ada.ask("ping")["state"]["status"], "playing")
        self.page.press("Resign")
        self.page.expect("You resigned")

    def test_steady_tapping_gets_through(self):
        ada = self.sit_with_ada()
        spot = self.page.spot(self.page.square("CC"))
        self.page.tap_at(spot)
        self.page.expect("Not your turn", "#toast")
        ada.play("TL")
        self.page.expect("Your move")
        for _ in range(5):
            self.page.run("person.time += 150")
            self.page.tap_at(spot)
        self.page.expect_board("X...O....")

    def test_a_second_enter_does_not_answer_the_dialog(self):
        self.visit("/", "Ada")
        self.page.run("arguments[0].focus(); person.pause()", self.page.control("New table"))
        ActionChains(self.browser).send_keys(Keys.ENTER, Keys.ENTER).perform()
        self.page.expect("New table", "#dialog")
        ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
        eventually(lambda: self.page.focused() == self.page.control("New table"))
        self.assertEqual(self.rooms(), [])

    def test_the_chats_pop_up_covers_no_clock_and_takes_its_own_tap(self):
        ada = self.sit_with_ada(clock=600)
        ada.ask("chat", text="la " * 60)
        self.page.expect("Ada: la", "#toast")
        toast = self.page.box("#toast")
        self.assertLessEqual(toast["y"] + toast["height"], self.page.box(".player")["y"])
        self.page.run("person.fireTimer('toast')")
        self.assertEqual(self.page.text("#toast"), "")
        ada.ask("chat", text="again")
        self.page.expect("Ada: again", "#toast")
        self.page.click("#toast", times=2)
        self.assertEqual(self.page.path(), "/r/den")

    def test_the_question_about_resigning_ends_with_its_game(self):
        ada = self.sit_with_ada()
        self.page.press("Resign")
        ada.ask("resign")
        eventually(lambda: not self.page.shown("#dialog"))
        self.page.expect("You win!")


class Rematch(PageTest):
    def test_an_offer_can_be_withdrawn_and_a_rematch_calls_one_back_from_another_screen(self):
        ada = self.play_ada()
        for label, offers in (("Rematch", ["O"]), ("Withdraw offer", []), ("Rematch", ["O"])):
            self.page.press(label)
            ada.state_when(lambda state: state["again"] == offers)
        self.page.press("Standings")
        ada.ask("again", answer=True)
        self.page.expect_board(".........")


if __name__ == "__main__":
    unittest.main()
