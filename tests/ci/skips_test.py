"""CI's check for skipped tests, against the real ctest and each of the three real runners."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / ".ci/skips.py"
FILES = {
    "google.cpp": """
        #include <gtest/gtest.h>
        TEST(A, Passes) {}
        TEST(A, Skips) { GTEST_SKIP() << "No moon."; }""",
    "python.py": """if True:
        import unittest
        class A(unittest.TestCase):
            def test_passes(self): pass
            def test_skips(self):
                print("It says something first.", flush=True)
                self.skipTest("It isn't day.")
        class B(A):
            @classmethod
            def setUpClass(cls): raise unittest.SkipTest("No class.")""",
    "node.mjs": """
        import { test } from "node:test";
        test("passes", () => {});
        test("skips", { skip: "No sun." }, () => {});""",
    "CTestTestfile.cmake": f"""
        add_test(passes ./google --gtest_filter=A.Passes)
        add_test(google ./google --gtest_filter=A.Skips)
        add_test(python {sys.executable} -B -m unittest -v python)
        add_test(node node --test-reporter=tap node.mjs)
        add_test(disabled true)
        set_tests_properties(google PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
        set_tests_properties(disabled PROPERTIES DISABLED ON)""",
}
REASONS = {"google": ["No moon."], "python": ["It isn't day.", "No class."], "node": ["No sun."]}


class Skips(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name, text in FILES.items():
            (cls.folder / name).write_text(text, encoding="utf-8")
        subprocess.run(["g++", "google.cpp", "-o", "google", "-lgtest_main", "-lgtest"],
                       cwd=cls.folder, check=True)

    def check(self, test, *listed):
        """The check's status and words, after a run of that test in which ctest saw no fault."""
        (self.folder / "list").write_text("# A comment.\n\n" + "\n".join(listed), encoding="utf-8")
        subprocess.run(["ctest", "-R", f"passes|{test}", "--output-junit", "report.xml"],
                       cwd=self.folder, check=True, capture_output=True)
        checked = subprocess.run([sys.executable, CHECK, "day", "report.xml", "list"],
                                 cwd=self.folder, capture_output=True, text=True)
        return checked.returncode, checked.stderr

    def test_a_run_with_no_skip_passes(self):
        self.assertEqual(self.check("passes"), (0, ""))

    def test_a_skip_fails_unless_it_is_listed(self):
        for test, reasons in REASONS.items():
            with self.subTest(test):
                self.assertEqual(self.check(test), (1, "".join(
                    f'{test} was skipped, which list does not allow in the run "day": {reason}\n'
                    for reason in reasons)))
                listed = [f"day  {test[:2]}*  {reason}" for reason in reasons]
                self.assertEqual(self.check(test, *listed), (0, ""))

    def test_the_run_the_test_and_the_reason_must_all_match(self):
        for line in ("night node No sun.", "day google No sun.", "day node No moon."):
            self.assertEqual(self.check("node", line)[0], 1, line)

    def test_a_disabled_test_is_a_skip(self):
        self.assertIn("disabled was skipped", self.check("disabled")[1])


if __name__ == "__main__":
    unittest.main()
