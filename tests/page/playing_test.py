"""Playing a match in a browser."""

import unittest
from urllib.parse import quote

from chromium import start_chromium
from page_support import Page, PageTest, eventually
from selenium.webdriver import ActionChains, Keys


class Playing(PageTest):
    def test_a_first_visit_plays_a_terminal(self):
        terminal = self.start("ttt", "join", f"127.0.0.1:{self.port}", "--room", "café au lait",
                              "--name", "Ada", "--plain")
        eventually(self.rooms)
        self.visit("/r/" + quote("café au lait"))
        self.assertFalse(self.page.run("return isSecureContext"))
        self.page.expect("Ada invites you to play")
        self.assertEqual(self.page.shown("input"), [self.page.focused()])
        self.page.focused().send_keys("  Lin \n")
        self.page.expect("Ada to move")

        terminal.stdin.write("TL\nTC\nBL\n")
        terminal.stdin.flush()
        for square in ("CC", "CL", "CR"):
            self.page.play(square)
        self.page.expect("You win!\n\nThree in a row.")
        self.page.expect_board("XX.OOOX..")
        self.page.find(".winning-line")
        self.page.expect("0–1", ".score")
        self.assertIn("O wins!\n", iter(terminal.stdout.readline, ""))

    def test_two_browsers_meet_by_a_copied_link(self):
        self.visit("/", "Ada")
        for label in ("New table", "30 s", "We take turns", "Private", "Create table", "Copy link"):
            self.page.press(label)
        self.page.expect("Link copied")
        self.page.find("#chat-text").send_keys(Keys.CONTROL, "v")
        link = self.page.find("#chat-text").get_property("value")
        self.assertRegex(link, f"^{self.origin}/r/private-[0-9a-f]{{16}}$")

        friend = Page(start_chromium())
        self.addCleanup(friend.chromium.quit)
        friend.chromium.get(link)
        friend.expect("Classic · 30 s a move · take turns to open · private")
        friend.give_name("Lin")
        self.page.play("CC")
        friend.expect("Your move")
        self.assertIn("Your move", friend.chromium.title)
        self.assertNotIn("Your move", self.chromium.title)

        for label in ("Resign", "Keep playing"):
            friend.press(label)
        friend.play("TL")
        for label in ("Resign", "Resign", "Rematch"):
            friend.press(label)
        self.page.expect("Lin resigned. Lin wants another.")
        self.page.press("Accept rematch")
        friend.play("BR")
        self.page.expect_board("........O")

        for label in ("Leave", "Leave"):
            self.page.press(label)
        friend.expect("You win!\n\nAda left the match.")
        self.page.expect("Quick match")

    def test_a_double_tap_plays_once_and_a_wrong_tap_is_explained(self):
        ada = self.sit_with_ada()
        self.page.square("CC").click()
        self.page.expect("Not your turn", "#toast")
        ada.play("TL")
        self.page.expect("Your move")
        self.page.run("for (const square of arguments) square.click()",
                      self.page.square("CC"), self.page.square("CC"), self.page.square("BR"))
        ada.play("TC")
        self.page.expect_board("XX..O....")
        self.page.square("TL").click()
        self.page.expect("That square is taken", "#toast")
        ActionChains(self.chromium).double_click(self.page.square("TR")).perform()
        ada.play("BL")
        self.page.expect_board("XXO.O.X..")

    def test_ultimate_shows_and_explains_where_to_play(self):
        ada = self.sit_with_ada(variant="ultimate")
        ada.play("CC TL")
        self.page.expect("Ada took a top left square, so you must play in the top left board.")
        self.assertEqual([board.accessible_name for board in self.page.shown(".small-board.open")],
                         ["top left board, open"])
        self.page.square("BR BR").click()
        self.page.expect("You must play in the top left board", "#toast")
        for mine, hers in (("TL CC", "CC TC"), ("TC CC", "CC TR")):
            self.page.play(mine)
            ada.play(hers)
        self.assertEqual(self.page.find(".small-board.closed").accessible_name,
                         "centre board, won by X")
        self.page.play("TR CC")
        self.page.expect("that board is closed, so Ada may play in any open board")
        self.assertEqual(len(self.page.shown(".small-board.open")), 8)

        self.page.press("Got it")
        self.chromium.refresh()
        self.page.expect("In any open board.")
        self.assertEqual(self.page.shown("#lesson"), [])

    def test_the_keyboard_alone_plays(self):
        ada = self.sit_with_ada(variant="ultimate")
        ada.play("TL CR")
        self.page.expect("Your move")
        ActionChains(self.chromium).send_keys(Keys.TAB, Keys.LEFT, Keys.DOWN).perform()
        self.assertEqual(self.page.focused().accessible_name,
                         "CC CR, centre board, centre right: empty")
        ActionChains(self.chromium).send_keys(Keys.RIGHT, Keys.ENTER).perform()
        self.assertEqual(ada.state_when(lambda state: state["ply"] == 2)["last"], "CR CL")
        self.page.expect("Ada to move")
        self.assertEqual(self.page.focused().accessible_name,
                         "CR CL, centre right board, centre left: O, last move")

    def test_the_clock_runs_down_and_an_absence_is_shown(self):
        ada = self.sit_with_ada(clock=600)
        self.page.expect("9:59", ".to-move .clock")
        ada.close()
        self.page.expect("Ada is away. You win if they stay away.")
        self.page.press("Leave")
        self.page.expect("you win if they stay away", "dialog")

    def test_chat_and_mute(self):
        ada = self.sit_with_ada()
        self.page.find("#chat-text").send_keys("good luck\n")
        self.page.expect("Lin good luck", "#chat-log")
        self.assertEqual(ada.ask("ping")["chat"]["text"], "good luck")
        self.page.press("Mute")
        ada.ask("chat", text="boo")
        ada.play("TL")
        self.page.expect("Your move")
        self.page.press("Unmute")
        ada.ask("chat", text="sorry")
        self.page.expect("Ada sorry", "#chat-log")
        self.assertNotIn("boo", self.page.text())

    def test_a_refused_chat_line_is_explained_and_kept(self):
        self.kill_server()
        self.start_server("--no-chat")
        self.sit_with_ada()
        self.page.find("#chat-text").send_keys("hello\n")
        self.page.expect("Chat is turned off", "#toast")
        self.assertEqual(self.page.find("#chat-text").get_property("value"), "hello")
        self.assertEqual(self.page.text("#chat-log"), "")

    def test_a_refused_name_is_explained_and_asked_again(self):
        self.visit("/", "n" * 33)
        self.page.expect("the limit is 32", "#name-complaint")
        self.page.give_name("Ada")
        self.page.expect("Quick match")
        self.page.find("#rename").click()
        self.page.give_name("Lin")
        self.page.press("Quick match")
        self.assertEqual(eventually(self.rooms)[0]["players"]["X"], "Lin")

    def test_names_rooms_and_chat_stay_text(self):
        name, mine, room = "<img src=x onerror=alert(1)>", "</bdi><b>&amp;", "<u>'\"/..?#%41"
        self.finish_game(name, mine)
        other = self.peer(name, room=room)
        self.visit("/", mine)
        self.page.expect(name, "#waiting-rooms")
        self.page.press("Play")
        self.page.expect(name, ".player.X")
        self.page.expect(mine, ".player.O")
        other.ask("chat", text="<script>alert(1)</script>")
        self.page.expect(f"{name} <script>alert(1)</script>", "#chat-log")
        self.chromium.refresh()
        self.page.expect("you", ".player.O")
        for tab, place in (("Standings", "#standing-rows"), ("Games", "#game-rows")):
            self.page.press(tab)
            self.page.expect(name, place)
        self.page.find("#game-rows a").click()
        self.page.expect(name, "#replay-players")
        self.assertEqual(self.page.elements("img[src=x], b, u, body script"), [])


if __name__ == "__main__":
    unittest.main()
