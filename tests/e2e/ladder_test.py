"""`ttt class`, with real bots in the real sandbox."""

import http.client
import io
import json
import os
import re
import signal
import socket
import subprocess
import time
import zipfile
from pathlib import Path
from urllib.parse import quote

from harness import PATIENCE, X_WINS, ProgramTest, play

ADA, LIN = "a" * 32, "b" * 32
READS_TURNS = """while read last; do read n; read first
while [ $((n -= 1)) -gt 0 ]; do read other; done; {}; done"""
FIRST_MOVE = READS_TURNS.format("echo thinking >&2; echo $first")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, text in files.items():
            writer.writestr(name, text)
    return archive.getvalue()


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Class(ProgramTest):
    def command(self, *options, **streams):
        return self.start("ttt", "class", "hand-ins", "--bind", "127.0.0.1", "--port", "0",
                          *options, **streams)

    def open_class(self, *options, move_ms=1000):
        self.teacher = self.command("--move-ms", str(move_ms), *options, stdin=subprocess.PIPE,
                                    stderr=subprocess.STDOUT)
        port, self.path = self.hear(r"http://127\.0\.0\.1:(\d+)(/c/\S+)").groups()
        self.port = int(port)

    def hear(self, pattern):
        for line in self.teacher.stdout:
            if found := re.search(pattern, line):
                return found
        self.fail(f"The teacher was never told {pattern}")

    def type(self, *lines):
        print(*lines, sep="\n", file=self.teacher.stdin, flush=True)

    def request(self, path, key=ADA, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("POST" if body else "GET", self.path + path, body,
                           {"Authorization": f"Bearer {key}"})
        response = connection.getresponse()
        return {"http": response.status, **json.load(response)}

    def upload(self, name, source, file="bot.sh", key=ADA):
        return self.request(f"/bots?name={quote(name)}&file={file}", key, source)

    def verdict(self, upload, key=ADA):
        path = f"/bots/{upload['id']}"
        eventually(lambda: self.request(path, key)["status"] == "done")
        return self.request(path, key)

    def students(self):
        rows = self.request("/ladder")["players"]
        return {row["name"]: row for row in rows if not row.get("computer")}

    def server_pid(self):
        pid = self.teacher.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return next(int(child) for child in children
                    if Path(f"/proc/{child}/comm").read_text() == "ttt-server\n")

    def test_from_an_upload_to_a_mark(self):
        (self.folder / "moves.sh").write_text("answer() { echo $first; }")
        self.open_class("--with", "moves.sh")
        ada = self.upload("Ada", FIRST_MOVE)
        archive = zipped({"mine/bot.sh": ". ./moves.sh\n" + READS_TURNS.format("answer")})
        lin = self.upload("Lin", archive, "a.zip", LIN)
        self.assertTrue(self.verdict(lin, LIN)["ok"])
        verdict = self.verdict(ada)
        self.assertIn("Your bot works", verdict["text"])
        self.assertEqual(len(verdict["report"]["games"]), len(verdict["report"]["own"]["turns"]))
        for game, turns in zip(verdict["report"]["games"], verdict["report"]["own"]["turns"]):
            self.assertEqual(len(turns), len(game["moves"].split(",")[game["X"]::2]))
            self.assertEqual({turn["notes"] for turn in turns}, {"thinking\n"})
            self.assertLessEqual({int(move) % 2 for move in game["better"]}, {game["X"]})

        broken = self.verdict(self.upload("Ada", "import sys\ndef (", "bot.py"))
        self.assertEqual((broken["ok"], broken["handed_in"]), (False, ada["id"]))
        self.assertEqual(broken["errors"],
                         [{"file": "bot.py", "line": 2, "message": "SyntaxError: invalid syntax"}])
        self.hear(r"name: Ada, hand-in: version 1, .* crashed \(stuck\)")
        eventually(lambda: not any(row.get("provisional") for row in self.students().values()))
        self.assertEqual(self.students().keys(), {"Ada", "Lin"})

        self.teacher.send_signal(signal.SIGINT)
        marking = self.hear(r"To mark it: (.*)").group(1).split()
        self.assertEqual(self.teacher.wait(PATIENCE), 0)
        self.output_of(*marking, "--games", "2", "--csv", "marks.csv")
        marks = (self.folder / "marks.csv").read_text()
        self.assertTrue("Ada" in marks and "Lin" in marks, marks)

    def test_an_upload_that_holds_no_bot_is_told_why(self):
        self.open_class()
        for name, (file, body, words) in enumerate([
                ("essay.txt", "Dear teacher", "essay.txt. Send a source file"),
                ("a.zip", "not a zip", "a.zip "),
                ("a.zip", zipped({"bot.sh": FIRST_MOVE, "data": bytes(17 << 20)}), "16 MiB"),
                ("a.zip", zipped({"b.zip": zipped({"bot.sh": FIRST_MOVE})}),
                 "holds another archive")]):
            verdict = self.verdict(self.upload(f"Student {name}", body, file))
            self.assertFalse(verdict["ok"])
            self.assertIn(words, verdict["text"])
            self.assertNotIn(str(self.folder), verdict["text"])
        self.assertEqual(os.listdir(self.folder / "hand-ins/.class/unpacked"), [])

    def test_a_bot_that_never_answers_keeps_nobody_waiting(self):
        self.open_class(move_ms=5000)
        endless = self.upload("Lin", "sleep 50")
        self.assertTrue(self.verdict(self.upload("Ada", FIRST_MOVE))["ok"])
        self.assertEqual(self.request(f"/bots/{endless['id']}")["status"], "running")

    def test_a_bot_cannot_read_the_class(self):
        self.open_class()
        self.verdict(self.upload("Ada", FIRST_MOVE))
        folder = self.folder / "hand-ins"
        looks = f"cat {folder}/Ada/* ../*Ada/* {folder}/.class/class.db >&2"
        looked = self.verdict(self.upload("Lin", looks, key=LIN), LIN)
        self.assertEqual(looked["text"].count("No such file"), 3, looked["text"])

    def test_stalled_and_refused_uploads_hold_up_nobody(self):
        self.open_class()
        stalled = self.enterContext(socket.create_connection(("127.0.0.1", self.port), PATIENCE))
        stalled.sendall(f"POST {self.path}/bots?name=Ada&file=a.sh HTTP/1.1\r\nHost: localhost\r\n"
                        f"Authorization: Bearer {ADA}\r\nContent-Length: 4\r\n\r\nex".encode())
        self.assertEqual(self.upload("Lin", bytes(5 << 20))["error"], "too_large")
        self.assertEqual(play(*self.pair("Sam", "Kim"), X_WINS)["status"], "over")
        stalled.sendall(b"it")
        stalled.shutdown(socket.SHUT_WR)
        self.assertIn(b" 202 ", stalled.recv(100))

    def test_it_carries_on_whichever_program_is_killed(self):
        self.open_class()
        path, first = self.path, self.upload("Ada", FIRST_MOVE)
        self.teacher.kill()
        self.open_class()
        self.assertEqual((self.path, self.verdict(first)["ok"]), (path, True))
        games = eventually(lambda: self.students()["Ada"]["games"])
        os.kill(self.server_pid(), signal.SIGKILL)
        self.hear("The server has stopped")
        self.assertEqual(self.teacher.wait(PATIENCE), 1)
        self.open_class()
        self.assertGreaterEqual(self.students()["Ada"]["games"], games)
        self.assertEqual(self.upload("ada", FIRST_MOVE, key=LIN)["http"], 409)

    def test_the_teacher_hands_over_removes_and_closes(self):
        self.open_class()
        upload = self.upload("Ada", "exit")
        self.hear("1. name: Ada")
        self.type("1", "h")
        code = self.hear(rf"{self.path}#code=(\S+)").group(1)
        device = self.connect()
        device.ask("welcome", type="hello", key=LIN)
        self.assertEqual(device.ask("welcome", type="redeem", code=code)["name"], "Ada")
        self.assertFalse(self.verdict(upload, LIN)["ok"])

        self.type("d", "h", "guest", "1", "x", "c")
        self.hear("Guest is nobody's name")
        self.hear("Hand-ins are closed")
        self.assertEqual([self.upload(name, "exit")["error"] for name in ("Ada", "Sam")],
                         ["removed", "closed"])
        self.type("1", "r", "o")
        self.hear("Hand-ins are open")
        self.assertEqual(self.upload("Ada", "exit", key=LIN)["http"], 202)

        self.output_of("ttt-server", "--db", "hand-ins/.class/server.db", "--forget", "Ada")
        self.hear("name: Ada, .* removed")
        self.type("q")
        self.assertEqual(self.teacher.wait(PATIENCE), 0)

    def test_a_name_that_the_teacher_takes_back_is_not_its_first_devices_even_after_a_stop(self):
        self.open_class()
        self.verdict(self.upload("Ada", "exit", key=LIN), LIN)
        self.hear("1. name: Ada")
        self.type("1", "t")
        code = self.hear(rf"{self.path}#code=(\S+)").group(1)
        self.assertEqual(self.upload("Ada", "exit", key=LIN)["http"], 409)
        device = self.connect()
        device.ask("welcome", type="hello", key=ADA)
        device.ask("welcome", type="redeem", code=code)
        upload = self.upload("Ada", FIRST_MOVE)
        self.type("d", "q")
        self.assertEqual(self.teacher.wait(PATIENCE), 0)
        self.open_class()
        self.assertEqual([self.request(f"/bots/{upload['id']}", key)["http"] for key in (ADA, LIN)],
                         [200, 404])

    def test_what_would_not_be_safe_is_refused(self):
        self.open_class()
        for options, status, words in [(["--no-sandbox"], 2, "strangers' code"),
                                       (["--with", "."], 2, "classmates' sources"),
                                       (["--db", "other.db"], 1, "being held already")]:
            process = self.command(*options, stderr=subprocess.STDOUT)
            self.assertIn(words, process.communicate(timeout=PATIENCE)[0])
            self.assertEqual(process.returncode, status)
        server = self.start("ttt-server", "--bind", "127.0.0.1", "--class", "hand-ins",
                            stderr=subprocess.STDOUT)
        self.assertIn("Only \"ttt class DIR\"", server.communicate(timeout=PATIENCE)[0])
