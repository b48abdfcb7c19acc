"""What ./run builds for a command, with stand-ins for the tools that it calls."""

import os
import shutil
import subprocess

from harness import ROOT, ProgramTest

STAND_INS = {
    "tools/dpkg-query": 'for package; do :; done; echo "$package" >>packages; echo installed',
    "tools/cmake": "echo cmake version 3.25.1",
    "tools/ninja": 'echo "$@" >built',
    "tools/ctest": 'echo "$@" >tested',
    "tools/geckodriver": "true",
    "build/run/bin/ttt": "true",
}
BROWSERS = {"chromium", "firefox-esr", "webkit2gtk-driver"}


class RunTest(ProgramTest):
    def run_script(self, *arguments):
        for name, line in STAND_INS.items():
            tool = self.folder / name
            tool.parent.mkdir(parents=True, exist_ok=True)
            tool.write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
            tool.chmod(0o755)
        path = f"{self.folder / 'tools'}:{os.environ['PATH']}"
        subprocess.run([shutil.copy(ROOT / "run", self.folder), *arguments], cwd=self.folder,
                       env={"PATH": path}, check=True, capture_output=True)

    def words_in(self, record):
        return (self.folder / record).read_text(encoding="utf-8").split()

    def programs_built_for(self, *arguments):
        self.run_script(*arguments)
        return [word for word in self.words_in("built") if word.startswith("ttt")]

    def test_builds_the_server_for_whatever_may_start_one(self):
        for arguments in ["host"], ["party"], ["--name", "Ada"]:
            self.assertEqual(self.programs_built_for(*arguments), ["ttt", "ttt-server"], arguments)

    def test_builds_only_the_client_for_a_guest(self):
        self.assertEqual(self.programs_built_for("join"), ["ttt"])

    def test_the_whole_suite_installs_the_browsers(self):
        self.run_script("test")
        self.assertLessEqual(BROWSERS, set(self.words_in("packages")))
        self.assertEqual(self.words_in("built")[-1], "all")
        self.assertNotIn("-L", self.words_in("tested"))

    def test_the_unit_tests_install_no_browser(self):
        self.run_script("test", "unit", "-R", "Board")
        self.assertIn("libgtest-dev", self.words_in("packages"))
        self.assertFalse(BROWSERS & set(self.words_in("packages")))
        self.assertEqual(self.words_in("built")[-1], "unit_tests")
        self.assertEqual(self.words_in("tested")[-4:], ["-L", "unit", "-R", "Board"])
