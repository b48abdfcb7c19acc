"""A game begins when both have moved: nobody loses one that they never saw, and the page says so.

Ada is over TCP. With a clock of 1 s, a clock that ran would soon show as a lost game.
"""

import unittest

from page_support import PageTest, eventually

NO_CLOCK_YET = "The clock starts when both have moved."


class Beginning(PageTest):
    def assert_not_begun(self, peer):
        state = peer.state_when(lambda state: state["status"] == "playing" and "held" not in state)
        self.assertEqual((state["starting"], state["clock_ms"]), (True, 1000 * state["clock"]))

    def assert_no_result(self, peer):
        self.assertIsNone(peer.state_when(lambda state: state["status"] == "closed")["result"])

    def close_tab(self):
        self.browser.close()
        self.browser.switch_to.window(self.browser.window_handles[0])

    def test_the_clock_stands_still_for_players_and_spectators_until_both_have_moved(self):
        ada = self.sit_with_ada(clock=600)
        ada.play("TL")
        self.page.expect("Your move")
        for path, headline in (("/r/den?watch", "Lin to move"), ("/r/den", "Your move")):
            self.visit(path)
            self.page.expect(f"{NO_CLOCK_YET}\n{headline}")
            self.page.run("""
                const now = Date.now;
                Date.now = () => now() + 30000;
                dispatchEvent(new Event("resize")); // It draws.""")
            self.assertEqual(self.page.text(".clock"), "10:00\n10:00")
        self.page.press("Leave")
        self.page.expect("This game has not begun, so nobody loses it.", "#dialog")
        self.page.press("Keep playing")
        self.page.play("CC")
        self.page.expect("9:", ".X .clock")
        self.assertNotIn(NO_CLOCK_YET, self.page.text())

    def test_a_yes_to_leaving_at_no_cost_cannot_lose_the_game(self):
        self.visit("/r/den", "Lin")
        self.page.press("Open a table here")
        self.page.expect("Waiting for an opponent", "#headline")
        ada = self.peer("Ada", room="den")
        self.page.play("CC")
        self.page.press("Leave")
        self.page.expect("nobody loses it", "#dialog")
        ada.play("TL")
        eventually(lambda: not self.page.shown("#dialog"))
        self.page.press("Leave")
        self.page.expect("You lose this game", "#dialog")

    def test_the_friend_switches_app_and_closes_the_tab_and_the_maker_returns(self):
        ada = self.peer("Ada", private=True, clock=1, first="x", token="a" * 32)
        ada.ask("presence", here=False)
        self.page.new_tab()
        self.visit("/r/" + ada.latest["joined"]["room"], "Lin")
        self.page.expect(f"{NO_CLOCK_YET}\nWaiting for Ada\nThey are away. Keep this page open.")
        self.assertEqual(self.page.shown("#resign"), [])
        self.page.look_away()
        ada.ask("presence", here=True)
        ada.play("TL")
        self.assert_not_begun(ada)
        self.close_tab()
        ada.state_when(lambda state: not state["players"]["O"]["online"])
        self.assert_not_begun(ada)
        ada.ask("leave")
        self.visit("/")
        self.page.expect("Ended with no result")
        self.page.reload()
        self.page.expect("Ended with no result")
        self.assertIsNone(self.page.run("return localStorage.games"))

    def test_the_makers_wi_fi_goes_silent_and_the_friend_joins(self):
        room = self.open_table("10 s")
        self.network.lose_everything()
        lin = self.peer("Lin", room=room)
        self.assert_not_begun(lin)
        with self.network.down():
            lin.state_when(lambda state: not state["players"]["X"]["online"])
            self.assert_not_begun(lin)
        self.page.expect(f"{NO_CLOCK_YET}\nYour move")
        self.page.play("CC")
        self.assert_not_begun(lin)

    def test_a_rematch_is_offered_from_a_tab_that_then_closes_and_is_accepted(self):
        self.page.new_tab()
        ada = self.sit_with_ada(clock=1, first="alternate")
        ada.ask("resign")
        self.page.press("Rematch")
        ada.state_when(lambda state: state["again"] == ["O"])
        self.close_tab()
        ada.state_when(lambda state: not state["players"]["O"]["online"])
        ada.ask("again", answer=True)
        self.assert_not_begun(ada)
        self.restart_server("--grace", "1")
        back = self.peer("Ada")
        back.ask("resume", token=ada.latest["joined"]["token"])
        self.assert_no_result(back)
        self.visit("/")
        self.page.expect("Game 2 has no result")
        self.page.expect("The score stands at 0–1.")
        self.assertEqual([game["result"]["reason"] for game in self.games()], ["resign"])

    def test_a_quick_match_seats_somebody_against_a_waiter_who_has_looked_away(self):
        self.restart_server("--grace", "1")
        self.visit("/", "Lin")
        self.page.press("Quick match")
        self.page.expect("Waiting for an opponent", "#headline")
        self.page.look_away()
        self.network.lose_everything()
        ada = self.peer("Ada", variant="classic")
        self.assertTrue(ada.latest["state"]["starting"])
        with self.network.down():
            self.assert_no_result(ada)
        self.page.look_away(False)
        self.page.expect("Ended with no result")
        self.assertEqual(self.games(), [])

    def test_a_waiting_table_is_left_while_offline_after_a_friend_has_joined_it(self):
        room = self.open_table("10 s")
        self.network.lose_everything()
        lin = self.peer("Lin", room=room)
        with self.network.down():
            self.page.expect("Reconnecting")
            self.page.press("Leave")
            self.page.expect("Quick match")
        self.assert_no_result(lin)
        self.assertEqual((self.games(), self.page.shown("#my-table")), ([], []))

    def test_a_table_is_held_while_its_maker_is_in_another_app(self):
        room = self.open_table("10 s", "Private")
        self.page.look_away()
        onlooker = self.peer("Sam")
        onlooker.ask("watch", room=room)
        onlooker.state_when(lambda state: not state["players"]["X"]["online"])
        self.assertTrue(self.peer("Lin", room=room).latest["state"]["held"])
        eventually(lambda: "Lin is waiting" in self.browser.title)
        self.page.look_away(False)
        self.page.play("CC")


if __name__ == "__main__":
    unittest.main()
