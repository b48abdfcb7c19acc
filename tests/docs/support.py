"""The real programs, a server of the test's own, and connections to it."""

import json
import os
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
BIN = Path(os.environ["TTT_BIN_DIR"]).resolve()
SCHEMA = json.loads((DOCS / "protocol.schema.json").read_text(encoding="utf-8"))
PATIENCE = 60  # Seconds. Only a test that fails waits this long.


def validator(definition):
    schema = {"$ref": f"#/$defs/{definition}", "$defs": SCHEMA["$defs"]}
    return jsonschema.Draft202012Validator(schema)


def code_blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class Peer:
    """One connection. It adds each message to `traffic`, as (direction, message)."""

    def __init__(self, port, traffic):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.lines = self.socket.makefile(encoding="utf-8")
        self.traffic = traffic

    def send_line(self, line):
        self.traffic.append(("request", json.loads(line)))
        self.socket.sendall(line.encode() + b"\n")

    def receive(self):
        message = json.loads(self.lines.readline())
        self.traffic.append(("response", message))
        return message

    def ask(self, answer_type, **request):
        """Sends a request, and reads up to the next message of that type."""
        self.send_line(json.dumps(request))
        while (message := self.receive())["type"] != answer_type:
            assert message["type"] != "error", message
        return message

    def close(self):
        self.lines.close()
        self.socket.close()


class ProgramTest(unittest.TestCase):
    """Runs programs in a scratch folder that is also their home, and ends them afterwards."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.traffic = []

    def start(self, *command):
        process = subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder),
                 "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"})
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        output, _ = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, f"{process.args}\n{output}")
        return output

    def output_of(self, *command):
        return self.finish(self.start(*command))

    def start_server(self):
        server = self.start("ttt-server", "--bind", "127.0.0.1", "--port", "0", "--no-discovery",
                            "--log-level", "error")
        self.port = int(server.stdout.readline().rpartition(":")[2])

    def connect(self):
        peer = Peer(self.port, self.traffic)
        self.addCleanup(peer.close)
        return peer
