"""docs/protocol.md and docs/protocol.schema.json, against the real server."""

import json
import re
import time
import unittest

import jsonschema

from harness import PATIENCE, ROOT, ProgramTest
from pages import DOCS, SCHEMA, code_blocks, validator

PAGE = (DOCS / "protocol.md").read_text(encoding="utf-8")
PLACEHOLDER = re.compile(r"<[^<>]+>")


def conversation():
    """The steps of the page's examples, with wrapped messages joined up."""
    text = "".join(code_blocks("protocol.md", "conversation"))
    return re.sub(r"\n +", "", text).splitlines()


def types_in_schema(direction):
    return {name.removesuffix(f"_{direction}") for name in SCHEMA["$defs"]
            if name.endswith(f"_{direction}")}


def field_names(value):
    if isinstance(value, dict):
        return set(value).union(*map(field_names, value.values()))
    return set().union(*map(field_names, value)) if isinstance(value, list) else set()


class ConversationTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.start_server()
        self.peers = {}
        self.placeholders = {}

    def replay(self):
        for step in conversation():
            name, action, text = re.fullmatch(r"(\w+)(> |< | hangs up)(.*)", step).groups()
            if action == "> ":
                if name not in self.peers:
                    self.peers[name] = self.connect()
                self.peers[name].send_line(
                    PLACEHOLDER.sub(lambda found: self.placeholders[found[0]], text))
            elif action == "< ":
                shown = json.loads(text.replace(", ...}", ',"...":null}'))
                for reader in ("ada", "lin") if name == "all" else (name,):
                    self.assert_matches(shown, self.peers[reader].receive(), step)
            else:
                self.peers.pop(name).close()

    def assert_matches(self, shown, real, step):
        if isinstance(shown, dict):
            keys = shown.keys() - {"..."}
            self.assertEqual(keys, keys & real.keys() if "..." in shown else real.keys(), step)
            for key in keys:
                self.assert_matches(shown[key], real[key], step)
        elif isinstance(shown, list):
            self.assertEqual(len(shown), len(real), step)
            for shown_item, real_item in zip(shown, real):
                self.assert_matches(shown_item, real_item, step)
        elif isinstance(shown, str) and PLACEHOLDER.fullmatch(shown):
            self.assertEqual(self.placeholders.setdefault(shown, real), real, step)
        else:
            self.assertEqual(shown, real, step)

    def use_the_fields_that_the_examples_do_not(self):
        onlooker, x, o = self.greeted(), self.greeted(), self.greeted()
        onlooker.ask("history", type="history", id=1)
        onlooker.ask("state", type="join", private=True, clock=3600, first="alternate")
        onlooker.ask("standings", type="standings", variant="ultimate", skip=1)
        self.use_the_fields_of_holds_and_parties()
        x.ask("state", type="join", clock=3600)
        o.ask("state", type="join")
        x.close()
        o.close()
        deadline = time.monotonic() + PATIENCE
        while not onlooker.ask("rooms", type="rooms", after="big")["rooms"][0].get("away"):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def use_the_fields_of_holds_and_parties(self):
        maker, friend, screen = self.greeted(), self.greeted(), self.greeted()
        maker.ask("state", type="join", room="attic", token="a" * 32, clock=0)
        maker.ask("state", type="presence", here=False)
        self.assertTrue(friend.ask("state", type="join", room="attic", existing=True)["held"])
        party, key = self.placeholders["<next party>"], self.placeholders["<key>"]
        screen.ask("party", type="steer", party=party, key=key, action="start")
        vic = self.greeted("Vic")
        vic.ask("party", type="enter", party=party, token="b" * 32)
        self.greeted("Wu").ask("joined", type="enter", party=party, token="c" * 32)
        self.assertTrue(screen.ask("party", type="follow", party=party)["boards"])
        screen.ask("party", type="steer", party=party, key=key, action="remove", name="Wu")
        self.assertEqual(vic.ask("party", type="enter", party=party, token="b" * 32)["you"], "Vic")

    def test_the_examples_are_all_that_the_server_says(self):
        self.replay()
        self.assertTrue(self.peers)
        for peer in self.peers.values():
            peer.send_line('{"type":"ping"}')
            self.assertEqual(peer.receive(), {"type": "pong"})

    def test_real_traffic_of_every_type_fits_the_schema(self):
        self.replay()
        self.use_the_fields_that_the_examples_do_not()
        for direction in ("request", "response"):
            messages = [message for way, message in self.traffic if way == direction]
            self.assertEqual({message["type"] for message in messages}, types_in_schema(direction))
            for message in messages:
                validator(direction).validate(message)

        # The schema is open, so validating alone would not notice a field that it lacks.
        fields = field_names([message for _, message in self.traffic])
        self.assertEqual(fields - field_names(SCHEMA), set())
        self.assertEqual({field for field in fields if f"`{field}`" not in PAGE}, set())

    def test_the_schema_and_the_server_refuse_the_same_bad_requests(self):
        peer = self.greeted()
        for request in (
            [], {}, {"type": "dance"}, {"type": "hello", "name": "n" * 33},
            {"type": "hello", "heartbeat": 0}, {"type": "join", "room": ""},
            {"type": "join", "room": None}, {"type": "join", "clock": 86401},
            {"type": "join", "first": "o"}, {"type": "move"}, {"type": "move", "row": 1},
            {"type": "move", "row": "1", "col": 1}, {"type": "move", "square": "TL", "col": 0},
            {"type": "move", "square": "TL", "row": 0, "col": 0}, {"type": "again", "answer": 1},
            {"type": "resume"}, {"type": "watch"}, {"type": "chat", "text": "t" * 201},
            {"type": "history", "before": 2, "id": 1}, {"type": "history", "player": ""},
            {"type": "join", "token": "ABC"}, {"type": "join", "computer": "best", "room": "den"},
            {"type": "join", "computer": "best", "mark": "Z"}, {"type": "standings", "skip": -1},
            {"type": "rivalry", "name": "Ada"}, {"type": "join", "existing": True},
            {"type": "presence"}, {"type": "review", "variant": "classic", "first": "X"},
            {"type": "open_party", "clock": 0}, {"type": "open_party", "seconds": 4},
            {"type": "enter", "party": "fox22", "token": "abc"}, {"type": "follow"},
            {"type": "steer", "party": "fox22", "key": "k", "action": "remove"},
            {"type": "steer", "party": "fox22", "key": "k", "action": "rename", "name": "Al"},
            {"type": "rename", "name": "Al", "key": "secret"}, {"type": "redeem"},
        ):
            with self.subTest(request):
                self.assertFalse(validator("request").is_valid(request))
                peer.send_line(json.dumps(request))
                self.assertIn(peer.receive()["code"], ("bad_message", "unknown_type"))

    def test_the_schema_refuses_a_broken_state_but_allows_additions(self):
        state = self.greeted("Ada").ask("state", type="join")
        responses = validator("response")
        responses.validate({**state, "variant": "cubic", "weather": "fine"})
        for fault in ({"status": "paused"}, {"turn": "Z"}, {"ply": -1}, {"board": "123"},
                      {"players": {"X": None, "O": None}}, {"result": {"winner": "X"}}):
            self.assertFalse(responses.is_valid({**state, **fault}), fault)
        for field in state:
            self.assertFalse(responses.is_valid({k: v for k, v in state.items() if k != field}))


class ReferenceTest(unittest.TestCase):
    def test_the_schema_is_a_schema(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)

    def test_the_schema_has_every_message_in_the_source(self):
        for direction, more in ("request", set()), ("response", {"error"}):
            source = (ROOT / f"common/protocol/{direction}s.hpp").read_text(encoding="utf-8")
            self.assertEqual(set(re.findall(r'\btype = "(\w+)"', source)) | more,
                             types_in_schema(direction))

    def test_both_list_every_error_code_in_the_source(self):
        source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("common/*/*.hpp"))
        namespaces = re.findall(r"namespace [\w:]*\bcode \{(.*?)\}", source, re.DOTALL)
        codes = set(re.findall(r'"(\w+)"', "".join(namespaces)))
        table = PAGE.partition("| `code` | Cause |")[2].partition("\n\n")[0]
        self.assertEqual(set(re.findall(r"^\| `(\w+)`", table, re.MULTILINE)), codes)
        self.assertEqual(set(SCHEMA["$defs"]["error_response"]["properties"]["code"]["examples"]),
                         codes)
