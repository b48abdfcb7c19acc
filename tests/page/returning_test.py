"""A browser finds its seat again, whatever came between."""

import unittest

from browsers import only_chromium
from page_support import PageTest, eventually


class Returning(PageTest):
    def test_after_a_reload_and_a_closed_tab(self):
        first_tab = self.browser.current_window_handle
        self.page.new_tab()
        ada = self.sit_with_ada()
        ada.play("TL")
        self.page.reload()
        self.page.play("CC")

        self.browser.close()
        ada.state_when(lambda state: not state["players"]["O"]["online"])
        ada.play("TC")
        self.browser.switch_to.window(first_tab)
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
        ada = self.play_ada(["TL", "CC"])
        self.browser.get("about:blank")
        ada.state_when(lambda state: not state["players"]["O"]["online"])
        ada.ask("leave")
        self.visit("/")
        self.page.expect("You win!\nAda left the match.")
        self.page.reload()
        self.page.expect("You win!\nAda left the match.")
        self.assertEqual(self.rooms(), [])

    def test_a_waking_phone_drops_its_dead_socket_and_sends_its_move_again(self):
        ada = self.sit_with_ada()
        ada.play("TL")
        self.page.expect("Your move")
        self.network.lose_everything()
        self.page.click('[data-square="CC"]')
        self.page.expect_board("X...?....")
        self.page.run("document.dispatchEvent(new Event('visibilitychange'))")
        self.page.expect_board("X...O....")
        self.network.cut()  # Or the next page would wait on a dead connection.

    def test_a_quick_match_is_sought_again_after_a_reload(self):
        self.visit("/", "Ada")
        self.page.press("Quick match")
        first_room = self.page.room()
        self.page.reload()
        eventually(self.page.room, lambda room: room != first_room)
        self.peer("Lin", variant="classic")
        self.page.play("CC")

    def test_an_invitation_makes_no_room_and_waits_for_its_maker(self):
        self.visit("/r/table-0a1b2c")
        self.page.expect("No such table")
        self.assertEqual(self.rooms(), [])
        self.peer("Ada", room="table-0a1b2c")
        self.page.give_name("Lin")
        self.page.expect("Ada to move")

    def test_back_keeps_the_seat_and_forward_returns_to_it(self):
        ada = self.peer("Ada", room="den")
        self.visit("/", "Lin")
        self.page.press("Play")
        self.page.expect("Ada to move")
        self.page.back()
        self.page.expect("Quick match")
        self.page.reload()
        ada.play("TL")
        self.page.expect("Your move", "#my-table")
        self.assertEqual(self.page.path(), "/")
        self.page.press("Quick match", "Keep playing")
        self.browser.forward()
        self.page.play("CC")

        self.page.press("Leave", "Leave")
        self.page.expect("Quick match")
        eventually(lambda: self.page.run("return sessionStorage.endings"))
        self.page.back()
        self.page.expect("You left the match.")
        self.assertEqual(self.rooms(), [])

    @only_chromium
    def test_after_a_reload_where_storage_is_blocked(self):
        self.page.new_tab()
        self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": """
            for (const name of ["localStorage", "sessionStorage"]) {
              Object.defineProperty(window, name, { get() { throw new DOMException("denied"); } });
            }"""})
        ada = self.sit_with_ada()
        ada.play("TL")
        self.page.reload()
        self.page.play("CC")
        self.page.press("Standings")
        self.page.reload()
        ada.play("TC")
        self.page.press("Return")
        self.page.play("TR")

    def test_with_what_release_2_kept_in_the_browser(self):
        ada, lin = (self.peer(name, room="den") for name in ("Ada", "Lin"))
        token = lin.latest["joined"]["token"]
        lin.close()
        self.visit("/icon.svg")
        self.page.run("Object.assign(localStorage, arguments[0])", {
            "name": '"Lin"', "muted": "true", "choices": '{"variant":"ultimate"}',
            f"seat:{token}": f'{{"seat":{{"token":"{token}","room":"den","join":null}},'
                             '"holder":null,"savedAt":1}'})
        self.visit("/")
        ada.play("TL")
        self.page.play("CC")
        self.page.expect("Chat is muted")
        self.page.press("Lobby")
        self.page.expect("Win three small boards")


if __name__ == "__main__":
    unittest.main()
