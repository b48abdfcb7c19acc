"""The page comes in parts, over networks that refuse things, from a server that is upgraded."""

import unittest

from browsers import script_errors
from page_support import X_WINS, PageTest, eventually


class Parts(PageTest):
    def fetched(self):
        return self.page.run("""return performance.getEntriesByType("resource")
            .map(({ name }) => name.split("/").pop())""")

    def test_a_name_can_be_given_before_there_is_a_connection(self):
        with self.network.requests_held(b"/main.js "):
            self.browser.get(self.origin + "/icon.svg")
            self.page.run("location.href = '/'")
            self.page.give_name("Lin")
        self.page.expect("Quick match")
        self.page.expect("Lin", "#my-name")
        self.assertFalse({"replay.js", "big_screen.css", "de.json"} & set(self.fetched()))

    def test_ones_games_are_offered_once_the_server_has_given_ones_name(self):
        self.visit("/", "Lin")
        self.page.expect("Lin", "#my-name")
        with self.network.websockets_delayed(), self.network.requests_held(b"POST /poll "):
            self.page.reload()
            eventually(lambda: not self.page.elements("#too-old"))
            self.page.find("#nav-standings")
            self.assertEqual(self.page.shown("#nav-games"), [])
        self.page.press("Games")
        self.assertEqual(self.page.path(), "/?games=Lin")

    def test_after_an_upgrade_the_page_reloads_once_and_keeps_its_seat(self):
        ada = self.sit_with_ada()
        self.page.run("window.isOld = true")
        self.network.missing = [b"/records.js "]
        self.page.press("Standings")
        self.page.expect("Part of the page did not come")
        self.assertIsNone(self.page.run("return window.isOld"))
        script_errors(self.browser)  # They tell of the missing file.
        self.network.missing = []
        self.page.reload()
        self.page.expect("Nobody has a rating")
        ada.play("TL")
        self.page.press("Return")
        self.page.play("CC")


class WithoutWebSocket(PageTest):
    def test_a_game_is_played_where_it_is_refused(self):
        self.network.missing = [b"GET /ws "]
        self.addCleanup(setattr, self.network, "missing", [])
        ada = self.sit_with_ada()
        for ply, square in enumerate(X_WINS):
            if ply == 2:
                self.restart_server()
                token = ada.latest["joined"]["token"]
                ada = self.peer("Ada")
                ada.ask("resume", token=token)
            (ada, self.page)[ply % 2].play(square)
        self.page.expect("Ada wins")
        self.browser.get("about:blank")
        eventually(lambda: not ada.ask("ping")["state"]["players"]["O"]["online"], patience=12)

    def test_a_party_is_played_where_it_hangs_beside_tabs_that_hold_six_connections(self):
        host = self.peer("Host")
        opened = host.ask("open_party", variant="classic", clock=600)["party_opened"]
        party = opened["party"]
        ada = self.peer("Ada")
        ada.ask("enter", party=party, token="a" * 32)
        self.enterContext(self.network.websockets_delayed())
        for _ in range(2):
            self.visit(f"/p/{party}/screen")
            self.page.expect("Ada", "#big-names")
            self.page.new_tab()
        self.visit(f"/p/{party}", "Lin")
        self.page.expect("Ada\nLin", "#party-names")
        host.ask("steer", party=party, key=opened["key"], action="start")
        eventually(lambda: "state" in ada.ask("ping"))
        for ply, square in enumerate(X_WINS):
            (ada, self.page)[ply % 2].play(square)
        self.page.expect("2nd of 2")


if __name__ == "__main__":
    unittest.main()
