"""A browser finds its seat again, whatever came between."""

import unittest

from page_support import PageTest, eventually


class Returning(PageTest):
    def test_after_a_reload_and_a_closed_tab(self):
        first_tab = self.chromium.current_window_handle
        self.page.new_tab()
        ada = self.sit_with_ada()
        ada.play("TL")
        self.chromium.refresh()
        self.page.play("CC")

        self.chromium.close()
        ada.state_when(lambda state: not state["players"]["O"]["online"])
        ada.play("TC")
        self.chromium.switch_to.window(first_tab)
        self.visit("/")
        self.page.play("TR")
        self.page.expect_board("XXO.O....")
        self.assertEqual(self.page.path(), "/r/den")

    def test_after_a_server_restart(self):
        ada = self.sit_with_ada()
        ada.play("TL")
        self.page.expect("Your move")
        self.kill_server()
        self.page.expect("Reconnecting… Your seat is kept for at least 2 min.")
        self.assertEqual(self.page.shown('.square[aria-disabled="false"]'), [])
        self.start_server()
        self.page.play("CC")
        self.page.expect_board("X...O....")
        self.assertNotIn("Reconnecting", self.page.text())

    def test_a_result_that_came_in_ones_absence_is_shown(self):
        ada = self.sit_with_ada()
        self.chromium.get("about:blank")
        ada.ask("leave")
        self.visit("/")
        self.page.expect("You win!\n\nAda left the match.")
        self.chromium.refresh()
        self.page.expect("This table is not open")
        self.assertEqual(self.rooms(), [])

    def test_a_waking_phone_drops_its_dead_socket_and_sends_its_move_again(self):
        relay = self.through_relay()
        ada = self.sit_with_ada()
        ada.play("TL")
        self.page.expect("Your move")
        relay.lose_everything()
        self.page.square("CC").click()
        self.page.expect_board("X...?....")
        self.page.run("document.dispatchEvent(new Event('visibilitychange'))")
        self.page.expect_board("X...O....")

    def test_a_lost_answer_to_join_strands_no_seat(self):
        relay = self.through_relay()
        ada = self.peer("Ada", room="other")
        self.visit("/", "Lin")
        self.page.expect("Ada", "#waiting-rooms")
        self.page.press("New table")
        relay.lose_answers()
        self.page.press("Create table")
        room = eventually(self.rooms, lambda rooms: len(rooms) == 2)[1]["room"]
        ada.ask("leave")
        ada.ask("join", room=room)
        relay.cut()
        self.page.play("CC")
        self.assertEqual(self.page.room(), room)

    def test_an_invitation_holds_while_its_maker_is_in_another_app(self):
        self.visit("/", "Ada")
        for label in ("New table", "Private", "Create table"):
            self.page.press(label)
        room = self.page.room()
        onlooker = self.peer("Sam")
        onlooker.ask("watch", room=room)
        self.chromium.get("about:blank")
        onlooker.state_when(lambda state: not state["players"]["X"]["online"])
        self.assertEqual(self.peer("Lin", room=room).latest["joined"]["mark"], "O")
        self.chromium.back()
        self.page.play("CC")

    def test_a_table_that_closed_in_its_makers_absence_opens_again_with_its_rules(self):
        self.kill_server()
        self.start_server("--grace", "1")
        self.visit("/", "Ada")
        for label in ("New table", "Ultimate", "2 min", "Create table"):
            self.page.press(label)
        room = self.page.room()
        self.chromium.get("about:blank")
        eventually(self.rooms, lambda rooms: not rooms)
        self.chromium.back()
        self.assertEqual([(each["room"], each["variant"], each["clock"])
                          for each in eventually(self.rooms)], [(room, "ultimate", 120)])

    def test_a_quick_match_is_sought_again_after_a_reload(self):
        self.visit("/", "Ada")
        self.page.press("Quick match")
        first_room = self.page.room()
        self.chromium.refresh()
        eventually(self.page.room, lambda room: room != first_room)
        self.peer("Lin", variant="classic")
        self.page.play("CC")

    def test_an_invitation_makes_no_room_and_waits_for_its_maker(self):
        self.visit("/r/table-0a1b2c", "Lin")
        self.page.expect("This table is not open")
        self.assertEqual(self.rooms(), [])
        self.peer("Ada", room="table-0a1b2c")
        self.page.expect("Ada to move")

    def test_two_tabs_are_two_players(self):
        x_tab = self.chromium.current_window_handle
        self.visit("/r/den", "Ada")
        self.page.expect("Waiting for an opponent")
        # A tab opened from another starts with a copy of its session storage.
        self.page.run("open(location.href)")
        o_tab = eventually(lambda: set(self.chromium.window_handles) - {x_tab}).pop()
        for tab, square in ((x_tab, "TL"), (o_tab, "CC"), (x_tab, "TC"), (o_tab, "TR")):
            self.chromium.switch_to.window(tab)
            self.page.find('.square[aria-disabled="false"]')
            self.chromium.refresh()
            self.page.play(square)
        self.page.new_tab()
        self.visit("/r/den")
        self.page.expect("Watching")
        self.page.expect_board("XXO.O....")

    def test_a_seat_taken_over_is_not_fought_for(self):
        ada = self.sit_with_ada()
        elsewhere = self.peer("Lin")
        elsewhere.ask("resume", token=self.page.run("return JSON.parse(sessionStorage.token)"))
        self.page.expect("Your seat is in use elsewhere")
        eventually(lambda: "Reconnecting" not in self.page.text())
        ada.play("TL")
        elsewhere.play("CC")
        ada.play("TC")
        self.page.press("Play here instead")
        self.page.play("TR")

    def test_back_keeps_the_seat_and_forward_returns_to_it(self):
        ada = self.peer("Ada", room="den")
        self.visit("/", "Lin")
        self.page.press("Play")
        self.page.expect("Ada to move")
        self.chromium.back()
        self.page.expect("Quick match")
        self.chromium.refresh()
        ada.play("TL")
        self.page.expect("Your move", "#my-table")
        self.assertEqual(self.page.path(), "/")
        for label in ("Quick match", "Keep playing"):
            self.page.press(label)
        self.chromium.forward()
        self.page.play("CC")

        for label in ("Leave", "Leave"):
            self.page.press(label)
        self.page.expect("Quick match")
        self.chromium.forward()
        self.page.expect("This table is not open")
        self.assertEqual(self.rooms(), [])

    def test_the_page_plays_where_storage_is_blocked(self):
        self.page.new_tab()
        self.chromium.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": """
            for (const name of ["localStorage", "sessionStorage"]) {
              Object.defineProperty(window, name, { get() { throw new DOMException("denied"); } });
            }"""})
        self.sit_with_ada().play("TL")
        self.page.play("CC")


if __name__ == "__main__":
    unittest.main()
