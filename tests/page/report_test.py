"""The arena's report, opened from disk in a real browser."""

import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from browsers import LAPTOP, PHONE, only_chromium, resize, script_errors, start_browser
from page_support import Page, eventually

TTT = Path(os.environ["TTT_BIN_DIR"]).resolve() / "ttt"
SQUARES = "TL TC TR CL CC CR BL BC BR".split()
FIRST_MOVE = ("while read last; do read n; read first; "
              "while [ $((n -= 1)) -gt 0 ]; do read other; done; {}; done")
HOSTILE = "<img src=x onerror=alert(1)>\"'&"
CLASS = {
    "ada.sh": FIRST_MOVE.format("echo $first"),
    HOSTILE + ".sh": "echo '</pre></script><script>alert(2)</script> SECRET' >&2; exit 1",
    "index.sh": FIRST_MOVE.format("echo 1 1"),
    "Zoë #1?.c": "int main( {",
}


class ReportTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "class").mkdir()
        for name, text in CLASS.items():
            (cls.folder / "class" / name).write_text(text, encoding="utf-8")
        cls.games = cls.arena("out", "class", "best")
        cls.browser = cls.enterClassContext(start_browser())

    @classmethod
    def arena(cls, report, *words):
        subprocess.run([TTT, "arena", "--seed", "1", "--move-ms", "30000", "--report", report,
                        "--record", "games", *words],
                       cwd=cls.folder, check=True, capture_output=True)
        return [json.loads(line) for line in (cls.folder / "games").read_text().splitlines()]

    def tearDown(self):
        resize(self.browser, LAPTOP)
        self.assertEqual(script_errors(self.browser), [])

    def open(self, page):
        self.browser.get("about:blank")  # Or a change of fragment would load nothing.
        self.browser.get(f"{self.folder.as_uri()}/{page}")

    def open_bot(self, name):
        self.open("out/index.html")
        [link] = [link for link in self.all("#standings a") if link.text == name]
        link.click()
        eventually(lambda: self.one("h1").text == name)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def marks(self, within="#viewer"):
        return {square.get_attribute("data-square"): square.get_attribute("data-mark")
                for square in self.all(f"{within} .square:is([data-mark=X], [data-mark=O])")}

    def game_between(self, x, o):
        return next(game for game in self.games if game["players"] == {"X": x, "O": o})

    @staticmethod
    def marks_after(moves):
        return {move: "XO"[ply % 2] for ply, move in enumerate(moves)}

    def test_the_standings_show_names_as_text(self):
        self.open("out/index.html")
        self.assertEqual([link.text for link in self.all("#standings a")],
                         ["best", "ada", "index", HOSTILE, "Zoë #1?"])
        self.assertEqual(self.all("img"), [])

    def test_a_page_can_be_searched_for_a_name_and_holds_none_as_markup(self):
        index = (self.folder / "out/index.html").read_text(encoding="utf-8")
        self.assertIn("Zoë #1?", index)
        self.assertNotIn("<img", index)

    @only_chromium
    def test_without_scripts_a_page_says_that_it_needs_them(self):
        switch = "Emulation.setScriptExecutionDisabled"
        self.browser.execute_cdp_cmd(switch, {"value": True})
        self.addCleanup(self.browser.execute_cdp_cmd, switch, {"value": False})
        self.open("out/index.html")
        self.assertIn("JavaScript", self.one("main").get_property("innerText"))

    def test_a_score_opens_its_games_to_step_through_and_back_closes_them(self):
        self.open("out/index.html")
        self.one("#cross tbody tr:first-child td a").click()
        eventually(lambda: self.one("#viewer").is_displayed())
        moves = self.game_between("ada", "best")["moves"]
        self.one("#next").click()
        self.one("#next").send_keys(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
        self.assertEqual(self.marks(), self.marks_after(moves[:2]))
        self.one("#last").click()
        self.assertEqual(self.marks(), self.marks_after(moves))
        self.assertEqual(self.one("#ending").text, "best wins.")

        Select(self.one("#viewer-games")).select_by_index(1)
        eventually(lambda: self.one("#caption").text == "best opens.")
        self.browser.back()
        eventually(lambda: not self.one("#viewer").is_displayed())

    def test_a_game_plays_by_itself_and_opens_again_after_escape(self):
        self.open("out/index.html")
        game = self.game_between("best", "ada")
        self.one("#find input").send_keys(str(game["id"]), Keys.ENTER)
        eventually(lambda: self.one("#viewer").is_displayed())
        Select(self.one("#pace")).select_by_visible_text("quick")
        self.one("#play").click()
        eventually(lambda: self.one("#ending").text)
        self.assertEqual(self.marks(), self.marks_after(game["moves"]))
        self.one("#play").send_keys(Keys.ESCAPE)
        eventually(lambda: "#game" not in self.browser.current_url)
        self.one("#find button").click()
        eventually(lambda: self.one("#viewer").is_displayed())

    def test_the_viewer_keeps_the_result_to_itself_until_the_last_move(self):
        game = self.game_between("best", "ada")
        self.open(f"out/index.html#game-{game['id']}-2")
        eventually(lambda: self.one("#viewer").is_displayed())
        self.assertNotRegex(self.one("#viewer").get_property("textContent"),
                            f"wins|draw|of {len(game['moves'])}")
        self.assertEqual(self.one("#moves").get_attribute("max"), "9")
        self.assertFalse(self.one("#standings").is_displayed())
        self.one("#close").click()
        self.assertTrue(self.one("#standings").is_displayed())

    def test_games_that_were_closed_leave_no_steps_for_back(self):
        self.open_bot("ada")
        for reloads in (False, True, False):
            self.one(".chips a").click()
            eventually(lambda: self.one("#viewer").is_displayed())
            Select(self.one("#viewer-games")).select_by_index(1)
            if reloads:
                Page(self.browser).reload()
            self.one("#close").click()
            eventually(lambda: "#" not in self.browser.current_url)
        self.browser.back()
        eventually(lambda: self.one("h1").text == "Tournament results")

    def test_marks_fit_a_phone_and_a_bots_page_has_its_notes_and_times(self):
        name = "W" * 32
        noting = FIRST_MOVE.format('echo "<i>after $last" >&2; echo $first')
        games = self.arena("marks", "--against", "random,best", f"{name}={noting}")
        resize(self.browser, PHONE)
        self.open("marks/index.html")
        self.assertIn("points out of 4", self.one("main").text)
        self.assertEqual([cell.text for cell in self.all("#cross thead th")], ["random", "best"])
        for page, table in (("index", "#standings"), (name, "#games")):
            self.open(f"marks/{page}.html")
            points = self.one(f"{table} .points").rect
            self.assertLess(points["x"] + points["width"], PHONE[0])
        self.assertRegex(self.one("#times").text, r"(?s)ms of 300000.*ms of 30000\b")
        row, column = divmod(SQUARES.index(games[0]["moves"][1]), 3)
        self.assertEqual([notes.text for notes in self.all("#notes pre")[:2]],
                         ["<i>after -1 -1", f"<i>after {row} {column}"])
        self.all("#notes a")[1].click()
        eventually(lambda: self.one("#caption").text.startswith("Move 3:"))
        self.assertEqual(self.one("#turn pre").text, f"<i>after {row} {column}")

    def test_a_late_mark_joins_the_index_and_its_page_says_how_it_was_made(self):
        noting = FIRST_MOVE.format('echo "after $last" >&2; echo $first')
        (self.folder / "lin.sh").write_text(noting)
        (self.folder / "sam.ipynb").write_text("{}")
        options = ("--against", f"first={CLASS['ada.sh']}")
        with self.assertRaises(subprocess.CalledProcessError):
            self.arena("late", "class/index.sh", "sam.ipynb", *options)
        games = self.arena("late", "lin.sh", *options)
        self.open("late/index.html")
        self.assertEqual([link.text for link in self.all("#standings a")], ["lin", "index", "sam"])
        self.assertEqual([cell.text for cell in self.all("#standings .points")], ["1", "0", ""])
        self.all("#cross tbody td a")[1].click()
        eventually(lambda: self.one("#caption").text == "index opens.")
        self.open("late/sam.html")
        self.assertIn("sam.ipynb is a notebook", self.one("#verdict").text)

        self.open("late/lin.html")
        self.assertEqual(self.all("a[href='index.html']"), [])
        self.assertRegex(self.one("#record").text, r"(?s)\d\d:\d\d:\d\d UTC.*ttt \d.*"
                         "ttt arena lin.sh --against .* --seed 1.*"
                         + hashlib.sha256(noting.encode()).hexdigest())
        self.assertRegex(self.one("#memory").text, r"was [1-9][\d.]* MiB")
        self.assertEqual(Select(self.one("#notes-game")).first_selected_option.text,
                         f"Game {games[1]['id']}: Lost as O, against first")

    def test_a_game_between_bots_that_never_moved_is_lost_by_both(self):
        self.open(f"out/index.html#game-{self.game_between(HOSTILE, 'Zoë #1?')['id']}")
        eventually(lambda: self.one("#ending").text)
        self.assertEqual(self.one("#ending").text,
                         f"{HOSTILE} crashed. Zoë #1? never moved: both lose.")

    def test_error_output_is_text_and_on_its_own_page_alone(self):
        self.open_bot(HOSTILE)
        self.assertIn("no legal move", self.one("#verdict").text)
        self.assertIn("<script>alert(2)</script> SECRET", self.one("pre").text)
        self.open_bot("Zoë #1?")
        self.assertIn("int main( {", self.one("pre").text)
        pages = [page.read_text(encoding="utf-8") for page in (self.folder / "out").iterdir()]
        self.assertEqual(len(pages), 6)
        for words in ("SECRET", "int main"):
            self.assertEqual(sum(words in page for page in pages), 1)

    def test_a_forfeit_has_its_cause_and_position(self):
        self.open_bot("index")
        self.assertIn("answered 1 1, which is a square that is taken", self.one(".forfeit").text)
        game = next(game for game in self.games if "taken" in game.get("fault", ""))
        self.assertEqual(self.marks(".forfeit"), self.marks_after(game["moves"]))

    def test_a_mistake_shows_a_better_move_and_leads_to_its_game(self):
        self.open_bot("ada")
        self.assertEqual(self.browser.title, "ada: tournament results")
        self.assertIn("Your bot ran.", self.one("#verdict").text)
        for kind in ("played", "better"):
            square = SQUARES.index(self.one(f".lesson .square.{kind}").get_attribute("data-square"))
            self.assertEqual(self.one(f".lesson b.{kind}").text, f"{square // 3} {square % 3}")
        better = self.one(".lesson b.better").text
        self.one(".lesson a").click()
        eventually(lambda: self.one("#remark").text == f"A mistake: {better} was better.")

    def test_the_seed_is_shown_whole(self):
        subprocess.run([TTT, "arena", "--seed", str(2**64 - 1), "--report", "seed", "best", "best"],
                       cwd=self.folder, check=True, capture_output=True)
        self.open("seed/index.html")
        self.assertIn(f"seed {2**64 - 1}", self.one("header").text)

    def test_ultimate_has_estimated_mistakes_and_fits_a_phone(self):
        games = self.arena("ultimate", "--variant", "ultimate", "class/ada.sh", "casual")
        resize(self.browser, PHONE)
        self.open("ultimate/ada.html")
        self.assertIn("estimates", self.one("#mistakes").text)
        self.assertEqual(len(self.all(".lesson:first-child .square")), 81)
        self.one(".chips a").click()
        eventually(lambda: self.one("#viewer").is_displayed())
        self.one("#last").click()
        self.assertEqual(self.marks(), self.marks_after(games[0]["moves"]))
        for page in ("ultimate/ada.html", "out/index.html"):
            self.open(page)
            self.assertLessEqual(self.one("html").get_property("scrollWidth"), PHONE[0])
