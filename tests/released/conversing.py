"""A conversation of several connections with a server, a step at a time."""

import json
import socket

from harness import ProgramTest


class Conversing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.peers = {}

    def take_step(self, name, request):
        """Sends a request, or hangs up if it is None. Returns what each connection then hears."""
        if name not in self.peers:
            self.peers[name] = self.connect()
        if request is None:
            leaver = self.peers.pop(name)
            leaver.socket.shutdown(socket.SHUT_WR)
            leaver.lines.read()  # It ends once the server has noticed.
        else:
            self.peers[name].send_line(json.dumps(request))
        # The sender goes first, since its pong shows that the request has been dealt with.
        order = sorted(self.peers, key=lambda other: other != name)
        heard = {other: self.unread_by(self.peers[other]) for other in order}
        return {other: messages for other, messages in heard.items() if messages}

    @staticmethod
    def unread_by(peer):
        peer.send_line('{"type":"ping"}')
        return list(iter(peer.receive, {"type": "pong"}))
