"""Reviews, trying a mistake again, practice against the computer, and the tutorial."""

import unittest

from browsers import only_chromium
from page_support import X_WINS, PageTest, eventually

DRAW = ["TL", "CC", "TC", "TR", "BL", "CL", "CR", "BC", "BR"]


class Review(PageTest):
    """In X_WINS, Lin's one mistake is BR, where only TR holds the draw."""

    def test_it_is_one_tap_away_and_shows_the_move_that_decided_the_game(self):
        self.play_ada()
        self.page.press("Review")
        self.page.expect("Move 4: you played bottom right.\nBefore it, it was a draw with best "
                         "play. After it, Ada had a forced win.", "#mistakes")
        self.page.click("#chart")
        eventually(lambda: self.page.text("#replay-headline"),
                   lambda text: text in ("Move 2 of 5", "Move 3 of 5"))
        self.page.expect("X 50%")
        self.page.click("#mistakes button")
        self.page.press("Show the answer")
        self.page.expect_board("XX?.O....")
        self.page.find('.faulted[data-square="BR"]')
        self.page.expect("Better was top right")

    def test_a_mistake_is_tried_again(self):
        self.play_ada()
        self.page.press("Review", "Try your mistakes again")
        self.page.expect_board("XX..O....")
        for square, words in (("BR", "the move from the game"), ("CL", "Good try"),
                              ("TL", "cannot be played"), ("TR", "Yes!")):
            self.page.click(f'[data-square="{square}"]')
            self.page.expect(words, "#coach")
        self.page.press("Done", "Try your mistakes again", "Show the answer")
        self.page.find('.advised[data-square="TR"]')

    def test_the_reply_that_punishes_a_mistake_is_played_out(self):
        self.play_ada()
        self.page.press("Review", "Try your mistakes again", "Show why")
        self.page.expect("The strongest reply for X is top right.", "#coach")
        self.page.expect_board("XXX.O...O")
        self.page.press("Take it back")
        self.page.expect_board("XX..O....")
        self.page.click('[data-square="TR"]')
        self.page.expect("Yes!", "#coach")

    @only_chromium
    def test_the_worst_mistake_comes_first_and_any_can_be_skipped(self):
        # Lin gives up the draw, and is let off. Then she passes over a win, and loses.
        self.play_ada(["TL", "CL", "TC", "CC", "BR", "BL", "TR"])
        self.page.press("Review")
        self.page.expect("Your worst mistake\nMove 6: you played", "#mistakes li:first-child")
        self.page.press("Try your mistakes again")
        self.page.expect_board("XX.OO...X")
        self.page.press("Skip")
        self.page.expect_board("X........")
        self.page.press("Skip")
        self.page.click("#mistakes li:last-child button")
        self.page.expect("Find a better move for X")

    @only_chromium
    def test_it_says_what_was_played_well(self):
        self.play_ada(DRAW)
        self.page.press("Review")
        self.page.expect("Your good moves: 4 of 4.")
        self.page.expect("Well played: it was the only good move.", "#remarks")

    @only_chromium
    def test_a_win_that_was_passed_over_is_mentioned_kindly(self):
        self.finish_game("Ada", "Lin", ["TL", "TC", "CC", "CR", "BL", "BR", "TR"])
        self.visit("/?game=1")
        self.page.expect("Move 5: Ada played bottom left.\n"
                         "Easy to miss: bottom right would have won at once.", "#remarks")
        self.assertNotIn("Ada played", self.page.text("#mistakes"))

    @only_chromium
    def test_a_side_that_never_moved_is_not_praised(self):
        self.play_ada(["CC"]).ask("resign")
        self.page.press("Review")
        self.page.expect("Only one side moved", "#verdict")
        self.assertEqual(self.page.shown("#praise, #remarks li"), [])

    @only_chromium
    def test_its_address_calls_nobody_else_you(self):
        self.play_ada()
        self.page.press("Review")
        self.page.reload()
        self.page.expect("Move 4: you played")
        self.assertLess(self.page.box("#review-share")["y"], self.page.box("#replay-steps")["y"])
        address = self.page.path()
        self.become_another_device()
        self.visit(address)
        self.page.expect("Move 4: Lin played")

    def test_any_good_move_is_accepted(self):
        self.finish_game("Ada", "Lin", ["CC", "TC", "TL", "BR", "CL", "CR", "BL"])
        self.visit("/?game=1")
        for corner in ("TR", "BL"):
            self.page.press("Try the mistakes yourself")
            self.page.click(f'[data-square="{corner}"]')
            self.page.expect("Yes!", "#coach")
            self.page.press("End")

    def test_a_game_with_no_mistake_says_so(self):
        self.play_ada(DRAW)
        self.page.press("Review")
        self.page.expect("No mistakes")
        self.assertFalse(self.page.find("#try-again").is_enabled())

    def test_an_estimate_is_never_called_forced(self):
        moves = "CC TL,TL CC,CC TC,TC CC,CC TR,TR CC,CL BL,BL CL,CL BC,BC CL".split(",")
        self.finish_game("Ada", "Lin", moves, variant="ultimate")
        self.visit("/?game=1")
        self.page.find("#mistakes li")
        self.assertNotIn("forced", self.page.text())

    def test_the_seat_is_kept_and_a_rematch_offer_arrives(self):
        ada = self.play_ada()
        self.page.press("Review")
        self.page.find("#chart")
        self.page.run("scrollTo(0, 9999)")
        ada.ask("again", answer=True)
        self.page.expect("Ada wants another", "#my-table")
        self.assertGreater(self.page.box("#my-table")["y"], 0)
        self.page.press("Return", "Accept rematch")
        self.page.expect("game 2")

    def test_without_the_computer_the_game_can_still_be_stepped_through(self):
        self.restart_server("--no-computer")
        self.play_ada()
        self.page.press("Review")
        self.page.expect("There is no review. The computer is turned off")
        self.page.press("Back")
        self.page.expect_board("XX..O...O")


class SavedGames(PageTest):
    def test_a_private_game_is_kept_and_its_address_holds_all_of_it(self):
        self.play_ada(private=True)
        self.page.expect("Ada wins")
        self.page.reload()
        self.page.press("Games")
        self.page.expect("not rated", "#game-rows")
        self.assertEqual(len(self.page.shown("#game-rows li")), 1)
        self.page.click("#game-rows a")
        self.page.find("#mistakes li")
        self.page.press("Send to a friend")
        self.page.find("#dialog .link")
        link = self.page.text("#dialog .link").removeprefix(self.origin)

        self.page.run("localStorage.clear(); sessionStorage.clear()")
        self.restart_server("--db", "other.db")
        self.visit(link + ").")
        self.page.expect_board("XXX.O...O")
        self.page.expect("Move 4: Lin played bottom right.")
        for broken in (link[:-1], link[:-12], link[:12], link.replace("15293", "15239")):
            self.visit(broken)
            self.page.expect("cut short or mistyped")

    def test_a_game_that_one_left_is_kept(self):
        self.play_ada(X_WINS[:2], private=True)
        self.page.press("Leave", "Leave", "Games")
        self.page.expect("Lin left the match.", "#game-rows")

    @only_chromium
    def test_play_goes_on_when_storage_is_full(self):
        self.page.new_tab()
        self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {
            "source": "Storage.prototype.setItem = () => { throw new DOMException('full'); };"})
        self.play_ada()
        self.page.press("Review")
        self.page.expect("These moves decided the game")


class Practice(PageTest):
    def test_hint_undo_and_the_next_level(self):
        self.visit("/", "Lin")
        self.page.press("Computer", "Careful", "Start game", "Hint")
        self.page.expect("It holds the draw.", "#detail")
        self.assertFalse(self.page.find("#undo").is_enabled())
        self.page.play(self.page.find(".advised").get_dom_attribute("data-square"))
        self.page.find(".square .mark.O")
        self.assertEqual(self.page.shown(".advised"), [])
        self.page.click('.square[aria-disabled="false"]')
        eventually(lambda: len(self.page.shown(".square .mark.O")) == 2)
        self.page.press("Undo", times=2)
        self.page.press("Hint")
        self.page.find(".advised")
        self.assertEqual(len(self.page.shown(".square .mark")), 2)
        self.page.press("Resign", "Resign")
        self.page.expect("Computer (careful) wins")
        self.assertEqual(self.page.shown("#harder"), [])

        self.page.press("Rematch")
        self.page.find("#hint")
        while eventually(lambda: self.page.shown("#hint:enabled, #harder"))[0].text == "Hint":
            self.page.press("Hint")
            self.page.play(self.page.find(".advised").get_dom_attribute("data-square"))
        self.page.press("Next level: Best")
        self.page.expect("best", ".player.O")
        self.page.press("Resign", "Resign")
        self.page.expect("Computer (best) wins")
        self.assertEqual(self.page.shown("#harder"), [])
        self.page.press("Review")
        self.page.expect("Computer\nbest", "#replay-players")

    def test_no_help_is_offered_against_a_person_whatever_their_name(self):
        self.peer("Computer/best", room="den", private=True)
        self.visit("/r/den", "Lin")
        self.page.expect("Computer/best to move")
        self.assertEqual(self.page.shown("#hint, #undo"), [])


class Tutorial(PageTest):
    def test_it_teaches_ultimate_and_leads_back_to_the_game(self):
        self.sit_with_ada(variant="ultimate")
        self.page.press("How to play")
        for wrong, correction, right, outcome in (
                (None, None, "TL BR", "O must play in the bottom right board"),
                ("BR BR", "Not there", "CC BL", "sends O to the bottom left board"),
                ("CC BL", "another square makes three", "CC TR", "won or full is closed"),
                ("CC BL", "Not there", "BR BR", "A free choice"),
                (None, None, "CR TR", "You win!")):
            if wrong:
                self.page.click(f'[data-square="{wrong}"]')
                self.page.expect(correction)
            self.page.play(right)
            self.page.expect(outcome)
            if outcome == "You win!":
                self.page.find(".winning-line")
            self.page.click("#learn-next")
        self.page.expect("Ada to move")

    @only_chromium
    def test_the_lobby_then_offers_ultimate(self):
        self.visit("/", "Lin")
        self.page.press("How to play", "Skip", "Skip", "Skip", "Skip", "Done")
        self.page.press("Computer", "Start game")
        eventually(lambda: len(self.page.shown(".square")) == 81)


if __name__ == "__main__":
    unittest.main()
