"""What a person finds who comes by a link, comes back, or comes in a second tab."""

import unittest

from browsers import resize
from page_support import X_WINS, PageTest, eventually


class Links(PageTest):
    def test_a_table_that_has_gone_is_told_of_before_any_name_is_asked(self):
        for link in ("/r/table-0a1b2c", "/r/table-0a1b2c?watch", "/r/den?join",
                     "/r/privat-0123456789abcdef"):
            self.visit(link)
            self.page.expect("No such table", "#notice")
            self.assertEqual(self.page.text("#notice-actions"), "Go to the lobby")

    def test_a_missing_table_is_made_only_by_a_tap_and_either_may_tap(self):
        self.visit("/r/pair3")
        self.page.expect("No such table", "#invitation")
        self.page.give_name("Lin")
        self.page.control("Open a table here")
        self.assertEqual(self.rooms(), [])
        self.peer("Ada", room="pair3")
        self.page.expect("Ada to move")

    def test_a_watched_match_ends_with_its_own_score(self):
        self.visit("/r/den?watch")
        self.page.expect("Waiting for a match")
        ada, lin = (self.peer(name, room="den") for name in ("Ada", "Lin"))
        self.page.expect("Ada to move")
        for loser in (lin, lin):
            loser.ask("resign")
            for player in (ada, lin):
                player.ask("again", answer=True)
        ada.ask("resign")
        ada.ask("leave")
        self.page.expect("Ada wins the match 2–1\nGame 3: Lin wins")


class Lobby(PageTest):
    def test_a_held_table_is_not_in_play(self):
        ada = self.peer("Ada", room="den", token="a" * 32)
        ada.ask("presence", here=False)
        for name, room in ("Lin", "den"), ("Sam", "other"), ("Kim", "other"):
            self.peer(name, room=room)
        self.visit("/", "Mo")
        self.page.expect("Sam", "#playing-rooms")
        self.assertNotIn("Ada", self.page.text("#playing-rooms"))
        ada.ask("presence", here=True)
        self.page.expect("Ada", "#playing-rooms")


class Tabs(PageTest):
    def test_the_lobby_takes_up_the_seat_of_a_tab_that_is_closed(self):
        lobby_tab = self.browser.current_window_handle
        game_tab = self.page.new_tab()
        ada = self.sit_with_ada()
        self.browser.switch_to.window(lobby_tab)
        with self.network.websockets_delayed():
            self.visit("/")
            self.page.run("person.stopTimer('tabPing')")
        self.page.expect("Open in another tab", "#my-table")
        self.browser.switch_to.window(game_tab)
        self.browser.close()
        self.browser.switch_to.window(lobby_tab)
        self.page.expect("Ada to move", "#my-table")
        self.assertTrue(ada.ask("ping")["state"]["players"]["O"]["online"])

    def test_a_private_game_between_two_tabs_is_listed_once_as_private(self):
        x_tab = self.browser.current_window_handle
        room = self.open_table("Private")
        tabs = [x_tab, self.visit_in_second_tab(f"/r/{room}")]
        self.page.press("Take the other seat")
        for ply, square in enumerate(X_WINS):
            self.browser.switch_to.window(tabs[ply % 2])
            self.page.play(square)
        eventually(lambda: self.page.run("return JSON.parse(localStorage.games).length") >= 1)
        self.page.press("Games")
        self.page.expect("private · not rated", "#game-rows")
        self.assertEqual(len(self.page.shown("#games li")), 1)


class Table(PageTest):
    def test_a_line_that_came_meanwhile_is_announced_and_an_unsent_one_stays_behind(self):
        ada = self.sit_with_ada()
        self.browser.get("about:blank")
        ada.ask("chat", text="Still there?")
        self.visit("/r/den")
        self.page.expect("Ada: Still there?", "#toast")

        self.page.find("#chat-text").send_keys("For Ada alone")
        self.page.press("Leave", "Leave", "Computer", "Start game")
        self.page.expect("Your move")
        self.assertEqual(self.page.find("#chat-text").get_property("value"), "")

    def test_a_small_phone_never_scrolls_sideways(self):
        def width():
            return self.page.run("return document.documentElement.scrollWidth")

        self.peer("Ada", room="other", clock=600)
        resize(self.browser, (640, 360))
        self.visit("/r/other", "Maximiliana")
        self.page.expect("Ada to move")
        self.page.run("document.body.style.fontFamily = 'DejaVu Sans'")  # A wide one.
        self.assertEqual(width(), 640)

        moves = ("CC TL,TL CC,CC TC,TC CC,CC TR,TR CC,CL BL,BL CL,CL BC,BC CL,CL BR,BR CR,"
                 "CR TL,TL CR,CR TC,TC CR,CR TR")  # It wins a board at the right edge.
        self.finish_game("Sam", "Kim", moves.split(","), variant="ultimate")
        resize(self.browser, (360, 640))
        self.visit("/?game=1")
        self.page.find(".winning-line")
        self.assertEqual(width(), 360)


if __name__ == "__main__":
    unittest.main()
