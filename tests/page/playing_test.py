"""Playing a match in a browser."""

import unittest
from urllib.parse import quote

from browsers import start_browser
from page_support import Page, PageTest, eventually
from selenium.webdriver import ActionChains, Keys


def label_of(element):
    return element.get_dom_attribute("aria-label")


class Playing(PageTest):
    def test_a_first_visit_plays_a_terminal(self):
        terminal = self.start("ttt", "join", f"127.0.0.1:{self.port}", "--room", "café au lait",
                              "--name", "Ada", "--plain")
        eventually(self.rooms)
        self.visit("/r/" + quote("café au lait"))
        self.assertFalse(self.page.run("return isSecureContext"))
        self.page.expect("Ada invites you to play")
        self.assertEqual(self.page.shown("input"), [self.page.focused()])
        self.page.focused().send_keys("  Lin ", Keys.ENTER)
        self.page.expect("Ada to move")

        terminal.stdin.write("TL\nTC\nBL\n")
        terminal.stdin.flush()
        for square in ("CC", "CL", "CR"):
            self.page.play(square)
        self.page.expect("You win!\nThree in a row.")
        self.page.expect_board("XX.OOOX..")
        self.page.find(".winning-line")
        self.page.expect("0–1", ".score")
        self.assertIn("O wins!\n", iter(terminal.stdout.readline, ""))

    def test_two_browsers_meet_by_a_copied_link(self):
        self.visit("/", "Ada")
        self.page.press("New table", "30 s", "We take turns", "Private", "Create table")
        self.page.press("Copy link")
        self.page.expect("Link copied")
        self.page.find("#chat-text").send_keys(Keys.CONTROL, "v")
        link = eventually(lambda: self.page.find("#chat-text").get_property("value"))
        self.assertRegex(link, f"^{self.origin}/r/private-[0-9a-f]{{16}}$")

        friend = Page(self.enterContext(start_browser()))
        friend.browser.get(link)
        friend.expect("Classic · 30 s a move · take turns to open · private")
        friend.give_name("Lin")
        self.page.play("CC")
        friend.expect("Your move")
        self.assertIn("Your move", friend.browser.title)
        self.assertNotIn("Your move", self.browser.title)

        friend.press("Resign", "Keep playing")
        friend.play("TL")
        friend.press("Resign", "Resign", "Rematch")
        self.page.expect("Lin resigned. Lin wants another.")
        self.page.press("Accept rematch")
        friend.play("BR")
        self.page.play("TL")
        friend.expect_board("X.......O")

        self.page.press("Leave", "Leave")
        friend.expect("You win!\nAda left the match.")
        self.page.expect("Quick match")

    def test_a_double_tap_plays_once_and_a_wrong_tap_is_explained(self):
        ada = self.sit_with_ada()
        self.page.click('[data-square="CC"]')
        self.page.expect("Not your turn", "#toast")
        ada.play("TL")
        self.page.expect("Your move")
        self.page.run("for (const square of arguments) square.click()",
                      self.page.square("CC"), self.page.square("CC"), self.page.square("BR"))
        ada.play("TC")
        self.page.expect_board("XX..O....")
        self.page.click('[data-square="TL"]')
        self.page.expect("That square is taken", "#toast")
        self.page.click('[data-square="TR"]', times=2)
        ada.play("BL")
        self.page.expect_board("XXO.O.X..")

    def test_ultimate_shows_and_explains_where_to_play(self):
        ada = self.sit_with_ada(variant="ultimate")
        ada.play("CC TL")
        self.page.expect("Ada took a top left square, so you must play in the top left board.")
        self.assertEqual([label_of(board) for board in self.page.shown(".small-board.open")],
                         ["top left board, open"])
        self.page.click('[data-square="BR BR"]')
        self.page.expect("You must play in the top left board", "#toast")
        for mine, hers in (("TL CC", "CC TC"), ("TC CC", "CC TR")):
            self.page.play(mine)
            ada.play(hers)
        self.assertEqual(label_of(self.page.find(".small-board.closed")),
                         "centre board, won by X")
        self.page.play("TR CC")
        self.page.expect("that board is closed, so Ada may play in any open board")
        self.assertEqual(len(self.page.shown(".small-board.open")), 8)

        self.page.press("Got it")
        self.page.reload()
        self.page.expect("In any open board.")
        self.assertEqual(self.page.shown("#lesson"), [])

    def test_the_keyboard_alone_plays(self):
        ada = self.sit_with_ada(variant="ultimate")
        ada.play("TL CR")
        self.page.expect("Your move")
        ActionChains(self.browser).send_keys(Keys.TAB, Keys.LEFT, Keys.DOWN).perform()
        eventually(lambda: label_of(self.page.focused()),
                   lambda label: label == "CC CR, centre board, centre right: empty")
        ActionChains(self.browser).send_keys(Keys.RIGHT, Keys.ENTER).perform()
        self.assertEqual(ada.state_when(lambda state: state["ply"] == 2)["last"], "CR CL")
        self.page.expect("Ada to move")
        self.assertEqual(label_of(self.page.focused()),
                         "CR CL, centre right board, centre left: O, last move")
        ada.play("CL BR")
        eventually(lambda: label_of(self.page.focused()), lambda label: label.startswith("BR TL"))

    def test_the_clock_runs_down_and_an_absence_is_shown(self):
        ada = self.play_ada(["TL", "CC"], clock=600)
        self.page.expect("9:", ".X.to-move .clock")
        ada.close()
        self.page.expect("Ada is away. You win if they stay away.")
        self.page.press("Leave")
        self.page.expect("you win if they stay away", "#dialog")

    def test_chat_and_mute(self):
        ada = self.sit_with_ada()
        self.page.enter("#chat-text", "good luck")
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
        self.restart_server("--no-chat")
        self.sit_with_ada()
        self.page.enter("#chat-text", "hello")
        self.page.expect("Chat is turned off", "#toast")
        self.assertEqual(self.page.find("#chat-text").get_property("value"), "hello")
        self.assertEqual(self.page.text("#chat-log"), "")

    def test_chat_reaches_one_who_was_away(self):
        ada = self.sit_with_ada()
        ada.ask("chat", text="before")
        self.page.expect("Ada before", "#chat-log")
        with self.network.down():
            self.page.expect("Reconnecting")
            ada.ask("chat", text="meanwhile")
        self.page.expect("meanwhile", "#chat-log")
        self.assertEqual(self.page.text("#chat-log"), "Ada before\nAda meanwhile")
        ada.close()
        self.page.expect("Ada is away, and gets the last lines on return.")

    def test_a_line_whose_answer_was_lost_is_not_called_unsent(self):
        ada = self.sit_with_ada()
        self.page.enter("#chat-text", "first")
        self.page.expect("Lin first", "#chat-log")  # Nothing else waits for an answer now.
        self.network.lose_answers()
        self.page.enter("#chat-text", "hello")
        eventually(lambda: ada.ask("ping")["chat"]["text"] == "hello")
        self.network.cut()
        self.page.expect("may not have arrived", "#toast")
        self.page.expect("Lin hello", "#chat-log")
        self.assertEqual(self.page.find("#chat-text").get_property("value"), "")

    def test_the_chat_stays_at_its_end_while_one_is_on_another_screen(self):
        ada = self.sit_with_ada()
        self.page.press("Standings")
        for number in range(4):
            ada.ask("chat", text=f"{'la ' * 50}{number}")
        self.page.expect("la 3", "#toast")
        self.page.click("#toast")
        log, last = (self.page.box(each) for each in ("#chat-log", "#chat-log p:last-child"))
        self.assertAlmostEqual(last["y"] + last["height"], log["y"] + log["height"], delta=2)

    def test_a_refused_name_is_explained_and_asked_again(self):
        self.visit("/", "n" * 33)
        self.page.expect("That name is too long: the limit is 32 characters.", "#name-complaint")
        self.page.give_name("a\u202eb")
        self.page.expect("That name has a hidden character", "#name-complaint")
        self.page.give_name("\u200b")
        self.page.expect("Guest", "#my-name")

    def test_a_new_name_reaches_a_table_that_waits_and_is_refused_in_a_match(self):
        room = self.open_table()
        self.page.click("#rename")
        self.page.press("Cancel")
        self.page.click("#rename")
        self.page.give_name("Lin")
        self.page.expect("Lin", ".player.X")
        self.assertEqual(self.peer("Sam", room=room).latest["state"]["players"]["X"]["name"], "Lin")
        self.page.expect("Your move")
        self.page.click("#rename")
        self.page.expect("kept under the name that it began with", "#dialog")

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
        self.page.reload()
        self.page.expect("you", ".player.O")
        for tab, place in (("Standings", "#standing-rows"), ("Games", "#game-rows")):
            self.page.press(tab)
            self.page.expect(name, place)
        self.page.click("#game-rows a")
        self.page.expect(name, "#replay-players")
        self.assertEqual(self.page.elements("img[src=x], b, u, body script"), [])


if __name__ == "__main__":
    unittest.main()
