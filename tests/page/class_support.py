"""A real `ttt class`, and what a student does at its page."""

import json
import os
import re
import socket
import urllib.request
from pathlib import Path

from browsers import LAPTOP, resize
from network import HOST
from page_support import PageTest, eventually
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
# It plays the first legal move, and starts far sooner than the starters do.
FIRST_BOT = """
while read -r last && read -r count; do
  read -r first
  for ((i = 1; i < count; i++)); do read -r other; done
  echo "<b>I saw $count</b>" >&2
  echo "$first"
done
"""


class ClassTest(PageTest):
    def setUp(self):
        super().setUp()
        resize(self.browser, LAPTOP)

    def start_server(self, *flags):
        self.server = self.start(
            "ttt", "class", "hand-ins", "--bind", "127.0.0.1", "--port", str(self.port),
            "--allow-host", HOST, "--move-ms", "30000", *flags)
        self.link = next(found[0] for line in self.server.stdout
                         if (found := re.search(r"/c/[\w-]+", line)))

    def kill_server(self):
        def is_down():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) != 0

        super().kill_server()
        eventually(is_down)

    def type_as_teacher(self, line):
        self.server.stdin.write(line + "\n")
        self.server.stdin.flush()

    def upload_as(self, name, source=FIRST_BOT):
        """A classmate, on another device."""
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}{self.link}/bots?name={name}&file=bot.sh",
            source.encode(), {"Authorization": f"Bearer {os.urandom(16).hex()}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    def handed_in(self, name):
        return {file.name: file.read_text(encoding="utf-8")
                for file in Path(self.folder, "hand-ins", name).iterdir()}

    def arrive(self, name="Ada"):
        self.visit(self.link, name)
        self.page.expect(name, "#my-name")

    def choose_language(self, name):
        Select(self.page.find("#language")).select_by_visible_text(name)

    def code(self):
        self.page.find(".CodeMirror")
        return self.page.run(f"return {EDITOR}.getValue()")

    def type_after(self, words, *keys):
        """Types at the end of the first line that has the words. Gives that line's number."""
        line = next(at for at, text in enumerate(self.code().split("\n")) if words in text)
        self.page.run(f"{EDITOR}.focus(); {EDITOR}.setCursor(arguments[0], 999)", line)
        before = self.code()
        self.keys(*keys)
        eventually(self.code, lambda code: code != before and keys[-1] in code)
        return line + 1

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def with_control(self, key):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL).perform()

    def open_files(self, files):
        for name, content in files.items():
            Path(self.folder, name).write_bytes(
                content.encode() if isinstance(content, str) else content)
        self.page.elements("#picker")[0].send_keys(
            "\n".join(str(Path(self.folder, name)) for name in files))

    def run_files(self, files, headline):
        self.open_files(files)
        self.page.expect("\n".join(files), "#files button")
        self.run_code(headline)

    def run_code(self, headline):
        self.page.click("#run")
        self.page.expect(headline, "#headline")

    def marked_line(self):
        """The number of the first line with an error under it, and that error."""
        message = self.page.find(".line-error").text
        return self.page.run(f"""
            const editor = {EDITOR};
            for (let line = 0; ; line++) if (editor.lineInfo(line).widgets) return line + 1;
            """), message

    def expect_on_ladder(self, name):
        self.page.expect("Place", "#my-place")
        self.page.click("#standing")
        self.page.expect(name, "#places .me")
