"""The only network that a test's browser has: a SOCKS proxy that knows one name, and can fail."""

import contextlib
import socket
import threading

# Browsers trust localhost, and give it features that a page on a LAN address does not get.
# Pages are therefore opened under this name, which leads to 127.0.0.1.
HOST = "ttt.test"

BY_NAME = 3
NO_PASSWORD = b"\x05\x00"
CONNECTED = b"\x05\x00\x00\x01" + bytes(6)
REFUSED = b"\x05\x05\x00\x01" + bytes(6)
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Network:
    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.is_down = False
        self.links = []  # The browser's end and the server's, for each connection.
        self.silenced = []
        self.lock = threading.Lock()  # So that no connection slips in as the network goes down.
        self.missing = []  # A request whose first line holds one of these gets 404.
        self.held = {}  # One that holds a key of this waits for its event.
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):  # The listener was closed.
            while True:
                browser, _ = self.listener.accept()
                threading.Thread(target=self.connect, args=(browser,), daemon=True).start()

    def connect(self, browser):
        def read(count):
            return browser.recv(count, socket.MSG_WAITALL)

        with browser, socket.socket() as server, contextlib.suppress(OSError, IndexError):
            read(read(2)[1])
            browser.sendall(NO_PASSWORD)
            is_known = read(4)[3] == BY_NAME and read(read(1)[0]) == HOST.encode()
            port = int.from_bytes(read(2), "big") if is_known else None
            with self.lock:
                if not is_known or self.is_down or server.connect_ex(("127.0.0.1", port)):
                    return browser.sendall(REFUSED)
                self.links.append((browser, server))
            for end in browser, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            browser.sendall(CONNECTED)
            answers = threading.Thread(target=self.carry, args=(server, browser), daemon=True)
            answers.start()
            self.carry(browser, server)
            answers.join()

    def carry(self, source, target):
        with contextlib.suppress(OSError):  # The connection was cut.
            while data := source.recv(65536):
                first_line = data.partition(b"\r\n")[0]
                for words, release in list(self.held.items()):
                    if words in first_line:
                        release.wait()
                if any(words in first_line for words in self.missing):
                    source.sendall(NOT_FOUND)
                    break
                if source not in self.silenced:
                    target.sendall(data)
        if source not in self.silenced:
            hang_up(target, socket.SHUT_WR)

    def lose_everything(self):
        """The present connections stay open and carry nothing. New ones work."""
        self.silenced = [end for link in self.links for end in link]

    def lose_answers(self):
        self.silenced = [server for _, server in self.links]

    def cut(self):
        """Ends the present connections."""
        with self.lock:
            links, self.links = self.links, []
        for link in links:
            for end in link:
                hang_up(end)

    @contextlib.contextmanager
    def down(self):
        self.is_down = True
        self.cut()
        try:
            yield
        finally:
            self.is_down = False

    @contextlib.contextmanager
    def requests_held(self, words):
        self.held[words] = threading.Event()
        try:
            yield
        finally:
            self.held.pop(words).set()

    def websockets_delayed(self):
        return self.requests_held(b"GET /ws ")

    def close(self):
        hang_up(self.listener)
        self.listener.close()
        self.cut()


def hang_up(end, how=socket.SHUT_RDWR):
    with contextlib.suppress(OSError):  # It was closed already.
        end.shutdown(how)
