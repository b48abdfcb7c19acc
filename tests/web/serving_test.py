"""The real server's web side over real sockets, with a WebSocket client that is not ours."""

import asyncio
import json
import os
import pty
import re
import socket
import subprocess
import time

import websockets
from PIL import Image

from harness import BIN, PATIENCE, X_WINS, Peer, ProgramTest, play


class WebPeer(Peer):
    def __init__(self, port):
        self.loop = asyncio.new_event_loop()
        self.websocket = self.wait(self.open(f"127.0.0.1:{port}"))

    async def open(self, address):
        return await websockets.connect(f"ws://{address}/ws", origin=f"http://{address}",
                                        open_timeout=PATIENCE, ping_interval=None)

    def wait(self, step):
        return self.loop.run_until_complete(asyncio.wait_for(step, PATIENCE))

    def send_line(self, line):
        self.wait(self.websocket.send(line))

    def receive(self):
        return json.loads(self.wait(self.websocket.recv()))

    def close_code(self):
        self.wait(self.websocket.wait_closed())
        return self.websocket.close_code

    def close(self):
        self.wait(self.websocket.close())
        self.loop.close()


class Serving(ProgramTest):
    def browser(self):
        peer = WebPeer(self.port)
        self.addCleanup(peer.close)
        return peer

    def greeted_browser(self):
        peer = self.browser()
        peer.ask("welcome", type="hello", name="林")
        return peer

    def test_a_port_that_browsers_refuse_is_warned_of(self):
        server = self.start("ttt-server", "--bind", "127.0.0.1", "--port", "6679", "--no-discovery",
                            stderr=subprocess.PIPE)
        self.assertIn("listening", server.stdout.readline())
        server.terminate()
        self.assertIn("Browsers refuse to open port 6679", server.communicate()[1])

    def test_a_browsers_match_outlives_a_killed_server(self):
        server = self.start_server()
        x, o = self.greeted_browser(), self.greeted()
        tokens = [peer.ask("joined", type="join")["token"] for peer in (x, o)]
        for peer in x, x, o:
            peer.receive()
        seen = play(x, o, X_WINS[:4])
        server.kill()
        server.wait()

        self.start_server()
        x, o = self.greeted(), self.greeted_browser()
        for peer, token in zip((x, o), tokens):
            self.assertEqual(peer.ask("state", type="resume", token=token)["board"], seen["board"])
        x.receive()
        self.assertEqual(play(x, o, X_WINS[4:])["result"]["winner"], "X")

    def test_a_full_server_says_so_over_the_websocket(self):
        self.start_server("--max-connections", "1")
        self.greeted_browser()
        late = self.browser()
        self.assertEqual(late.receive()["code"], "server_full")
        self.assertEqual(late.close_code(), 1000)

    def test_a_huge_message_is_refused_with_its_reason(self):
        self.start_server()
        peer = self.greeted_browser()
        peer.send_line(" " * 50_000)
        self.assertEqual(peer.close_code(), 1009)
        self.assertIn("4096 bytes", peer.websocket.close_reason)

    def test_pings_wait_while_their_answers_are_not_read(self):
        self.start_server()
        deaf = self.connect().socket
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
        deaf.sendall(b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
                     b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                     b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")
        deaf.settimeout(2)
        pings = (b"\x89\xfdMASK" + bytes(125)) * 100
        with self.assertRaises(TimeoutError):
            for _ in range(5000):  # Far more than the kernel's buffers hold.
                deaf.sendall(pings)
        self.greeted_browser()

    def test_a_head_that_trickles_in_is_cut_off_after_ten_seconds(self):
        self.start_server()
        player, slow = self.greeted_browser(), self.connect().socket
        start = time.monotonic()
        slow.sendall(b"GET / HTTP/1.1\r\nCookie: ")
        with self.assertRaises(ConnectionError):
            while time.monotonic() < start + 40:
                slow.sendall(b"c")
                time.sleep(0.2)
        self.assertGreaterEqual(time.monotonic() - start, 10)
        player.ask("pong", type="ping")

    def test_the_code_on_a_terminal_scans_as_the_link(self):
        screen, terminal = pty.openpty()
        output = self.enterContext(os.fdopen(screen, encoding="utf-8"))
        server = self.enterContext(subprocess.Popen(
            [BIN / "ttt-server", "--bind", "127.0.0.1", "--port", "0", "--no-discovery",
             "--db", self.folder / "server.db"], stdout=terminal, stderr=terminal))
        self.addCleanup(server.kill)
        os.close(terminal)
        printed = ""
        while "started on" not in printed:
            printed += output.readline()

        printed = printed.replace("\x1b[7m \x1b[27m", "█").replace("\x1b[7m▄\x1b[27m", "▀")
        rows = re.findall("\x1b\\[38;[0-9;]+m(.*)\x1b\\[0m", printed)
        for background in "black", "white":
            picture = Image.new("L", (80, 48), background)
            for y, row in enumerate(rows):
                for x, block in enumerate(row):
                    picture.putpixel((x + 3, 2 * y + 4), 0 if block in "▀█" else 255)
                    picture.putpixel((x + 3, 2 * y + 5), 0 if block in "▄█" else 255)
            picture.resize((640, 384), Image.NEAREST).save(self.folder / "screen.png")
            scanned = self.output_of("zbarimg", "--quiet", "--raw", "--nodbus", "screen.png")
            self.assertEqual(scanned, re.search("http://.*\n", printed)[0])
