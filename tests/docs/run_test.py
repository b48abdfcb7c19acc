"""What ./run builds for a command, with stand-ins for the tools that it calls."""

import os
import shutil
import subprocess

from harness import ROOT, ProgramTest

STAND_INS = {
    "tools/dpkg-query": "echo installed",
    "tools/cmake": "echo cmake version 3.25.1",
    "tools/ninja": 'echo "$@" >built',
    "build/run/bin/ttt": "true",
}


class RunTest(ProgramTest):
    def programs_built_for(self, *arguments):
        for name, line in STAND_INS.items():
            tool = self.folder / name
            tool.parent.mkdir(parents=True, exist_ok=True)
            tool.write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
            tool.chmod(0o755)
        path = f"{self.folder / 'tools'}:{os.environ['PATH']}"
        subprocess.run([shutil.copy(ROOT / "run", self.folder), *arguments], cwd=self.folder,
                       env={"PATH": path}, check=True, capture_output=True)
        words = (self.folder / "built").read_text(encoding="utf-8").split()
        return [word for word in words if word.startswith("ttt")]

    def test_builds_the_server_for_whatever_may_start_one(self):
        for arguments in ["host"], ["party"], ["--name", "Ada"]:
            self.assertEqual(self.programs_built_for(*arguments), ["ttt", "ttt-server"], arguments)

    def test_builds_only_the_client_for_a_guest(self):
        self.assertEqual(self.programs_built_for("join"), ["ttt"])
