"""A student's way from the link to the ladder, and the big screen, in every browser."""

import io
import os
import zipfile

from browsers import BROWSER, PROJECTOR, resize
from class_support import FIRST_BOT, ClassTest
from page_support import eventually
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select


class WayInTest(ClassTest):
    def test_a_student_mends_an_error_and_reaches_the_ladder_and_the_big_screen(self):
        page = self.page
        self.arrive()
        page.expect("How many legal moves you have", "#help")
        starter = self.code()
        line = self.type_after("len(moves))", "; oops")
        page.reload()
        self.assertIn("; oops", self.code())

        self.with_control(Keys.ENTER)
        page.expect("Version 1 does not work. Nothing is handed in yet.", "#verdict")
        self.assertEqual(self.marked_line(), (line, "NameError: name 'oops' is not defined"))
        page.expect("Your bot crashed (exit status 1).", "#fault")
        page.expect("Traceback", "#fault pre")
        page.expect("Ada crashed, so random wins.", "#ending")

        page.press(f"starter.py, line {line}")
        self.keys(Keys.END, *[Keys.BACKSPACE] * len("; oops"))
        eventually(self.code, lambda code: code == starter)
        eventually(lambda: not page.shown(".line-error"))
        self.with_control(Keys.ENTER)
        page.expect("Version 2 works, and is handed in.", "#headline")
        self.assertEqual(self.handed_in("Ada"), {"starter.py": starter})
        page.click("#turns button")
        page.expect("Moves to choose from: ", "#turn")
        page.expect("best", "#series")
        self.expect_on_ladder("Ada")

        resize(self.browser, PROJECTOR)
        self.visit(self.link + "/screen")
        page.expect(self.link, "#link")
        page.expect("Ada", "#places")
        page.expect("Ada", "#main-game")
        page.find("#main-game .square .mark")
        page.find(".qr")


class LanguagesTest(ClassTest):
    def climb_in(self, language, file, headline, complaint):
        self.arrive()
        self.choose_language(language)
        self.page.expect(file, "#files")
        self.run_code("Version 1 works, and is handed in.")
        self.page.expect("Moves to choose from: ", "#turns")
        starter = self.code()

        line = self.type_after("Moves to choose from", " oops;")
        self.run_code(headline)
        self.page.expect("Version 1 is handed in.", "#detail")
        marked, message = self.marked_line()
        self.assertEqual(marked, line)
        self.assertIn(complaint, message)
        self.assertEqual(self.handed_in("Ada"), {file: starter})
        self.expect_on_ladder("Ada")

    def test_java(self):
        self.climb_in("Java", "Starter.java", "Version 2 does not compile.", "not a statement")

    def test_cpp(self):
        self.climb_in("C++", "starter.cpp", "Version 2 does not compile.", "oops")

    def test_javascript(self):
        self.climb_in("JavaScript", "starter.js", "Version 2 does not work.", "oops is not defined")


class ReadersLanguageTest(ClassTest):
    def test_arabic_runs_right_to_left_but_code_and_boards_do_not(self):
        page = self.page
        self.arrive()
        self.type_after("len(moves))", "; oops")
        menu = Select(page.find("#desk select.language"))
        page.load(lambda: menu.select_by_value("ar"))
        self.assertIn("; oops", self.code())
        self.run_code("لا يعمل")
        page.expect("تعطّل", "#fault")
        page.expect("Traceback", "#fault pre[lang=en]")
        self.assertEqual(page.run("""
            return ["#side", ".CodeMirror", "#game .board", "#fault pre", "#format dt"]
              .map((part) => getComputedStyle(document.querySelector(part)).direction);
            """), ["rtl", "ltr", "ltr", "ltr", "ltr"])
        page.press("الشرح")
        row, column = page.run("""
            const text = document.getElementById("answer").firstChild;
            return ["0", "2"].map((digit) => {
              const range = new Range();
              range.setStart(text, text.data.indexOf(digit));
              range.setEnd(text, text.data.indexOf(digit) + 1);
              return range.getBoundingClientRect().left;
            });""")
        self.assertLess(row, column)

        self.visit(self.link + "/screen")
        page.expect("لا مباريات بعد")
        eventually(lambda: page.run("""
            const video = document.getElementById("awake");
            return video.paused === !video.canPlayType("video/mp4");"""))
        page.load(lambda: Select(page.find("select.language")).select_by_value("de"))
        page.expect("Noch keine Partien")


class DeskTest(ClassTest):
    def test_several_files_or_a_zip_are_run_and_open_again_and_all_stays_text(self):
        page = self.page
        files = {"bot.sh": "source ./play.sh\n", "play.sh": FIRST_BOT}
        self.arrive("<i>Ada")
        self.run_files(files, "Version 1 works, and is handed in.")
        page.expect("<b>I saw ", "#turns")
        page.click("#series .has-mistakes")
        page.click("#turns li:has(.mistake) button")
        page.expect("A mistake: ", "#remark")
        page.find("#game .square.better")

        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as packer:
            packer.writestr("mine/bot.py", "raise SystemExit('<i>no</i>')")
        self.run_files({"bot.zip": archive.getvalue()}, "Version 2 does not work.")
        page.expect("bot.zip (1 KiB) cannot be edited here.", "#not-text")
        page.expect("<i>no</i>", "#fault")
        self.assertEqual(page.elements("i, #turns b, #fault b"), [])

        page.press("Versions")
        page.expect("Version 1 Handed in", "#version-list")
        page.click("#version-list li:last-child button:last-child")
        page.press("play.sh")
        self.assertEqual(self.code(), FIRST_BOT)

        self.type_after("done", " # Mine")
        page.click("#version-list li:first-child button:last-child")
        page.press("Keep it")
        self.assertIn("# Mine", self.code())

    def test_drafts_outlast_a_dead_server_and_each_refusal_is_explained(self):
        page = self.page
        self.arrive()
        self.type_after("import sys", " # One")
        self.kill_server()
        page.expect("Keep writing", "#offline")
        self.choose_language("Java")
        self.type_after("import java.util.List", " // Two")
        page.click("#run")
        page.expect("cannot be reached", "#refusal")

        self.start_server()
        eventually(lambda: not page.text("#offline"))
        page.reload()
        self.assertIn("// Two", self.code())
        self.choose_language("Python")
        self.assertIn("# One", self.code())
        page.press("Start over", "Replace it")
        eventually(self.code, lambda code: "# One" not in code)

        self.open_files({"large.py": "#" * (2**20 + 1)})
        page.expect("That is 1,025 KiB, and a bot may be 1,024 KiB at most.", "#refusal")
        self.run_files({"notes.txt": "Hello"}, "Version 1 does not work.")
        page.expect("no program that can be run, only notes.txt.", "#fault")

        self.type_as_teacher("c")
        page.expect("Hand-ins are closed.", "#closed")
        page.click("#run")
        page.expect("The teacher has closed hand-ins", "#refusal")

    def test_a_waiting_upload_shows_its_place_in_the_queue(self):
        self.arrive()
        for number in range(os.cpu_count() + 2):
            self.upload_as(f"Sleeper{number}", "sleep 100")
        self.run_code("Version 1 is waiting.")
        self.assertRegex(self.page.text("#detail"), r"It is number \d+ in the queue.")
        self.page.click("#run")
        self.page.expect("Your last version is still being tried.", "#refusal")

    def test_tab_indents_only_while_one_is_writing(self):
        def is_in_editor():
            return self.page.run("return !!document.activeElement.closest('#editor')")

        self.arrive()
        starter = self.code()
        self.page.click("#files button")
        self.keys(Keys.TAB)
        self.assertTrue(is_in_editor())
        self.keys(Keys.TAB)
        self.assertFalse(is_in_editor())
        self.assertEqual(self.code(), starter)

        self.type_after("import sys", Keys.ENTER, Keys.TAB, "x")
        self.assertIn("import sys\n    x\n", self.code())
        self.keys(Keys.ESCAPE, Keys.TAB)
        self.assertFalse(is_in_editor())


class NamesTest(ClassTest):
    def test_two_students_share_a_laptop(self):
        page = self.page
        self.arrive("Ada")
        self.run_files({"ada.txt": "Secret"}, "Version 1 does not work.")
        page.click("#me")
        page.load(lambda: page.press("Leave"))
        page.press("I am somebody else")
        page.give_name("Guest")
        page.expect("Guest", "#complaint")
        page.give_name("Lin")
        self.assertNotIn("Secret", self.code())
        page.press("Result")
        page.expect("Nothing has been run yet.", "#headline")

        page.new_tab()
        self.visit(self.link)
        page.expect("Welcome back")
        self.assertEqual(page.shown("#desk"), [])
        page.press("I am Ada")
        self.assertEqual(self.code(), "Secret")

    def code_for_another_device(self):
        self.page.click("#me")
        self.page.press("Use another device")
        code = self.page.find("#dialog .code").text
        self.become_another_device()
        return code

    def test_a_typed_code_or_a_link_takes_a_name_and_its_work_to_another_device(self):
        page = self.page
        self.arrive()
        self.run_files({"ada.txt": "Mine"}, "Version 1 does not work.")
        code = self.code_for_another_device()
        self.visit(self.link, "ada")
        page.expect("The name ada is in use")
        page.press("That is me")
        page.enter("#code", "AAA-AAA-AAA")
        page.expect("That code is wrong", "#complaint")
        page.enter("#code", code.lower())
        page.expect("Ada", "#my-name")
        eventually(self.code, lambda text: text == "Mine")

        self.visit(f"{self.link}#code={self.code_for_another_device()}")
        page.press("Take the name")
        page.expect("Version 1 does not work.", "#headline")
        self.assertEqual(page.run("return location.hash"), "")

    def test_a_student_whose_namesake_hands_in_first_keeps_their_draft(self):
        self.arrive("Sam")
        self.type_after("import sys", " # Mine")
        self.upload_as("Sam", "exit")
        self.page.press("Another name")
        self.page.load(lambda: self.page.give_name("Sam B"))
        self.page.expect("Sam B", "#my-name")
        self.assertIn("# Mine", self.code())


class BigScreenTest(ClassTest):
    def test_every_name_comes_up_in_large_letters_in_a_class_of_5_or_of_60(self):
        page = self.page
        self.visit(self.link + "/screen")
        page.expect("No games yet")
        self.assertEqual(self.scan(), self.origin + self.link)
        for count in 9, 64:
            names = [f"Student {number}" for number in range(count)]
            # Sixty real bots would take too long. The page is told of them, and its time hurried.
            page.run("""
                const players = arguments[0].map((name, at) =>
                  ({ name, place: at + 1, rating: 1900 - at, wins: 0, draws: 0, losses: 0 }));
                window.realFetch ??= fetch.bind(window);
                window.now = 0;
                performance.now = () => window.now;
                window.fetch = async (address, options) => {
                  if (!address.endsWith("/ladder")) return realFetch(address, options);
                  window.now += 8000;
                  return new Response(JSON.stringify({ open: true, waiting: 0, players }));
                };""", names)
            seen = set()
            eventually(lambda: seen.update(page.text("#places bdi").split("\n")) or seen,
                       lambda all_seen: all_seen >= set(names))
            page.expect("Student 0\n", "#places bdi")
            for width, height in PROJECTOR, (1024, 768):
                resize(self.browser, (width, height))
                letters, outside = page.run("""
                    const parts = shown("#link, #places li, #places bdi, .qr, .board, footer");
                    return [
                      parseFloat(getComputedStyle(shown("#places bdi")[0]).fontSize),
                      parts.filter((part) => {
                        const { right, bottom } = part.getBoundingClientRect();
                        return right > innerWidth || bottom > innerHeight ||
                          part.scrollWidth > part.clientWidth;
                      }).map((part) => part.outerHTML),
                    ];""")
                self.assertGreater(letters, height / 35)
                self.assertEqual(outside, [])


def load_tests(loader, every_test, _pattern):
    """The rest would find nothing new in the other two browsers, and take three times as long."""
    return every_test if BROWSER == "chromium" else loader.loadTestsFromTestCase(WayInTest)
