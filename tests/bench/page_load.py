#!/usr/bin/python3
"""How soon the page asks for a name in Chromium, at 1 Mbit/s and 150 ms for a round trip.

Usage: tests/bench/page_load.py BIN_DIR [RUNS]
"""

import contextlib
import queue
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from selenium.webdriver import Chrome

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "page"))
from browsers import PHONE, start_browser  # noqa: E402
from network import HOST, Network, hang_up  # noqa: E402

BYTES_PER_SECOND = 1_000_000 / 8
ROUND_TRIP = 0.150
PACKET = 1460
QUIET = 2.0  # Seconds with no traffic, after which the page has all that it fetches unasked.

NOTE_THE_NAME_SCREEN = """
    window.nameScreen = new Promise(function look(resolve) {
      const isShown = document.getElementById("name")?.getClientRects().length;
      requestAnimationFrame(() => (isShown ? resolve(performance.now()) : look(resolve)));
    });"""


class SlowNetwork(Network):
    """All connections share one link in each direction, and a new one costs a round trip."""

    def __init__(self) -> None:
        super().__init__()
        self.free_at = {"up": 0.0, "down": 0.0}
        self.received: list[tuple[float, int]] = []  # When each packet arrived, and its size.

    def connect(self, browser: socket.socket) -> None:
        time.sleep(ROUND_TRIP)
        super().connect(browser)

    def carry(self, source: socket.socket, target: socket.socket) -> None:
        way = "up" if any(source is browser for browser, _ in self.links) else "down"
        packets: queue.Queue[tuple[float, bytes]] = queue.Queue()
        delivery = threading.Thread(target=deliver, args=(packets, target), daemon=True)
        delivery.start()
        with contextlib.suppress(OSError):  # The connection was cut.
            while data := source.recv(PACKET):
                with self.lock:
                    start = max(time.time(), self.free_at[way])
                    self.free_at[way] = start + len(data) / BYTES_PER_SECOND
                    arrival = self.free_at[way] + ROUND_TRIP / 2
                packets.put((arrival, data))
                if way == "down":
                    self.received.append((arrival, len(data)))
        packets.put((0, b""))
        delivery.join()

    def wait_until_quiet(self) -> None:
        while (left := max(self.free_at.values()) + QUIET - time.time()) > 0:
            time.sleep(left)


def deliver(packets: queue.Queue[tuple[float, bytes]], target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while (packet := packets.get())[1]:
            time.sleep(max(0, packet[0] - time.time()))
            target.sendall(packet[1])
    hang_up(target, socket.SHUT_WR)


@contextlib.contextmanager
def server(programs: Path) -> Iterator[str]:
    """Gives its address. Each has a new port, and so the browser has none of its files."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [programs / "ttt-server", "--bind", "127.0.0.1", "--port", str(port),
               "--no-discovery", "--allow-host", HOST, "--log-level", "error"]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(
            command, cwd=home, env={"HOME": home}, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield f"http://{HOST}:{port}/"
        finally:
            process.terminate()


class Visit(NamedTuple):
    seconds: float  # Until the name screen.
    kilobytes: float  # Until then.
    kilobytes_in_all: float  # With what the page fetches while the name is typed.


def visit(browser: Chrome, address: str) -> Visit:
    """It begins with no connection open."""
    network = browser.network
    browser.get("about:blank")
    network.cut()
    network.received.clear()
    browser.get(address)
    began, took = browser.execute_script(
        "return window.nameScreen.then((ms) => [performance.timeOrigin / 1000, ms / 1000])")
    network.wait_until_quiet()
    return Visit(took, sum(size for at, size in network.received if at <= began + took) / 1000,
                 sum(size for _, size in network.received) / 1000)


def main(programs: str, runs: str = "5") -> None:
    visits: dict[str, list[Visit]] = {"first visit": [], "later visit": []}
    with start_browser(PHONE, SlowNetwork) as browser:
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                {"source": NOTE_THE_NAME_SCREEN})
        for _ in range(int(runs)):
            with server(Path(programs).resolve()) as address:
                for figures in visits.values():
                    figures.append(visit(browser, address))
    for name, figures in visits.items():
        seconds, kilobytes, in_all = zip(*figures)
        print(f"{name}: {statistics.median(seconds):.2f} s ({min(seconds):.2f} to "
              f"{max(seconds):.2f}), {statistics.median(kilobytes):.1f} KB; "
              f"{statistics.median(in_all):.1f} KB in all")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
