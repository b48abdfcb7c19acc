"""A conversation of several connections with a server, a step at a time."""

import json
import socket

from harness import ProgramTest

ANSWERED_BY_PARTY = {"enter", "follow", "steer", "leave", "presence"}


class Conversing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.peers = {}
        self.chosen = {}  # What the server chose, by the word that stands for it in a request.

    def take_step(self, name, request, awaits=None):
        """Sends a request, or hangs up if it is None. Returns what each connection then hears.

        Some messages come in the server's own time: a review, the computer's move, a pairing.
        For such a step, `awaits` says how many messages each connection waits for.
        """
        if name not in self.peers:
            self.peers[name] = self.connect()
        if request is None:
            leaver = self.peers.pop(name)
            leaver.socket.shutdown(socket.SHUT_WR)
            leaver.lines.read()  # It ends once the server has noticed.
        else:
            self.peers[name].send_line(json.dumps(self.filled_in(request)))

        heard = {}
        # The sender goes first, since its pong shows that the request has been dealt with.
        for other in sorted(self.peers, key=lambda other: other != name):
            wants_party = other == name and not awaits and request["type"] in ANSWERED_BY_PARTY
            count = (awaits or {}).get(other, 0)
            if messages := unread_by(self.peers[other], count, wants_party):
                heard[other] = messages
        for message in heard.get(name, []):
            if message["type"] == "joined" and message["token"]:
                self.chosen[name] = message["token"]
            elif message["type"] == "party_opened":
                self.chosen.update({"<party>": message["party"], "<key>": message["key"]})
        return heard

    def filled_in(self, request):
        """A connection's name stands for its token, and <party> and <key> for the last party's."""
        return request | {field: self.chosen.get(request[field], request[field])
                          for field in request.keys() & {"token", "party", "key"}}


def unread_by(peer, count, wants_party):
    """A party's news comes when it likes, so at most the latest is kept, and is put first."""
    messages = []
    while sum(message["type"] != "party" for message in messages) < count:
        messages.append(peer.receive())
    peer.send_line('{"type":"ping"}')
    messages += iter(peer.receive, {"type": "pong"})
    parties = [message for message in messages if message["type"] == "party"]
    others = [message for message in messages if message["type"] != "party"]
    is_refused = any(message["type"] == "error" for message in others)
    return parties[-1:] + others if wants_party and not is_refused else others


def hear_until(peer, **fields):
    """Reads up to the next message that has those fields."""
    while not fields.items() <= (message := peer.receive()).items():
        assert message["type"] != "error", message
    return message
