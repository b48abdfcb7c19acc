"""Records the fixtures of the latest release from its own programs. Never record a release again.

    TTT_BIN_DIR=RELEASE/bin PYTHONPATH=tests/support python3 tests/released/record.py NEW_FOLDER

Then record_page.py adds what the page keeps in a browser.
"""

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
import unittest
from pathlib import Path

from conversation import CONVERSATION
from conversing import Conversing, hear_until
from harness import DRAW, X_WINS, play, rematch, tell_both

OUT = Path(sys.argv.pop()).resolve()


def save(name, items):
    lines = [json.dumps(item, ensure_ascii=False, separators=(",", ":")) + "\n" for item in items]
    (OUT / name).write_text("".join(lines), encoding="utf-8")


def read_until(program, words):
    for line in program.stdout:
        if words in line:
            return
    raise AssertionError(f"{program.args} never printed {words!r}")


class Record(Conversing):
    def save_steps(self, file, steps):
        def taken(name, request, awaits=None):
            return {"from": name, "request": request, **({"awaits": awaits} if awaits else {}),
                    "heard": self.take_step(name, request, awaits)}

        save(file, [taken(*step) for step in steps])

    def start_terminal(self, *words, typed=""):
        terminal = self.start("ttt", *words, stdin=subprocess.PIPE)
        terminal.stdin.write(typed)
        terminal.stdin.flush()
        return terminal

    def keep_its_file(self, terminal, folder, name):
        """Kills the terminal, and takes the one file that it saved in that folder."""
        terminal.kill()
        terminal.wait()
        [saved] = (self.folder / "ttt" / folder).iterdir()
        shutil.copyfile(saved, OUT / name)
        saved.unlink()

    def test_conversation(self):
        self.start_server()
        self.save_steps("conversation.jsonl", CONVERSATION)

    def test_database_and_the_files_that_lead_to_it(self):
        server = self.start_server()
        classic = self.pair("Zoë", "林", room="Café", first="alternate")
        play(*classic, X_WINS)
        rematch(*classic)
        tokens = [player.token for player in classic] + self.leave_matches()
        tokens.append(self.leave_terminals_seats())
        requests = [{"type": "history"}, {"type": "history", "player": "zoë"}, {"type": "rooms"},
                    {"type": "standings"}, {"type": "standings", "variant": "ultimate-majority"},
                    {"type": "rivalry", "name": "zoë", "against": "林"},
                    {"type": "rivalry", "name": "Ada", "against": "Zoë"},
                    *self.leave_finished_party(), *self.leave_party_in_play(),
                    *self.leave_gathering_party(),
                    *({"type": "resume", "token": token} for token in tokens)]

        # A stop and then a crash, so that some moves are in the file and some in its log.
        server.terminate()
        server.wait()
        self.leave_hosts_seat()
        server = self.start_server()
        x, o = self.greeted(), self.greeted()
        x.ask("state", type="resume", token=classic[0].token)
        tell_both(o, x, type="resume", token=classic[1].token)
        play(o, x, DRAW[:3])
        server.kill()
        server.wait()
        for name in "server.db", "server.db-wal":
            shutil.copyfile(self.folder / "ttt" / name, OUT / name)

        self.start_server()
        self.save_steps("stored.jsonl", [
            (str(number), request) for number, asked in enumerate(requests)
            for request in ({"type": "hello"}, asked)])

    def leave_matches(self):
        """One in each state. Returns their tokens, with the computer's opponent's last."""
        ultimate = self.pair("Ada", "Lin", room="big", variant="ultimate", private=True, clock=3600)
        play(*ultimate, ["CC TL", "TL BR"])
        drawn = self.pair("ZOË", "Ada")
        play(*drawn, DRAW)
        tell_both(*drawn, type="again", answer=True)
        left = self.pair("Ada", "Lin", room="left", variant="ultimate-majority")
        play(*left, ["BR CC", "CC TL"])
        tell_both(*left, type="leave")

        self.greeted("Sam").ask("joined", type="join", private=True, token="a" * 32)
        maker = self.greeted("Sam")
        maker.ask("state", type="join", room="held", clock=3600, token="b" * 32)
        maker.ask("state", type="presence", here=False)
        self.assertTrue(
            self.greeted("Max").ask("state", type="join", room="held", token="c" * 32)["held"])

        alone = self.greeted("Sam")
        alone.token = alone.ask("joined", type="join", computer="careful", mark="O")["token"]
        hear_until(alone, turn="O")
        return [*(player.token for player in (*ultimate, *drawn, left[1])),
                "a" * 32, "c" * 32, "b" * 32, alone.token]

    def leave_terminals_seats(self):
        """Returns the token of Lin's opponent."""
        address = f"127.0.0.1:{self.port}"
        zoe = self.start_terminal("join", address, "--vs", "best", "--as", "o", "--name", "Zoë")
        read_until(zoe, " played ")
        self.keep_its_file(zoe, "seats", "computer-seat")

        ada = self.greeted("Ada")
        token = ada.ask("joined", type="join", room="den")["token"]
        lin = self.start_terminal("join", address, "--room", "den", "--name", "Lin")
        hear_until(ada, status="playing")
        ada.ask("state", type="move", square="CC")
        read_until(lin, "C    | X |")
        self.keep_its_file(lin, "seats", "seat")
        return token

    def leave_hosts_seat(self):
        host = self.start_terminal("host", "--bind", "127.0.0.1", "--port", "0", "--db",
                                   "ttt/server.db", "--room", "hosted", "--name", "Zoë",
                                   typed="BR\n")
        self.port = int(next(filter(None, (re.search(r"127\.0\.0\.1:(\d+)", line)
                                           for line in host.stdout)))[1])
        guest = self.greeted("Max")
        guest.ask("state", type="join", room="hosted")
        hear_until(guest, turn="O")
        guest.ask("state", type="move", square="TC")
        read_until(host, "T    | O |")
        self.keep_its_file(host, "seats", "host-seat")

    # Each of these returns the requests that show what it left.

    def leave_finished_party(self):
        party, steer = self.open_party()
        entrants = self.entered(party, "Ada", "1"), self.entered(party, "Rude", "2")
        steer("start")
        self.play_party_game(*entrants, X_WINS)
        self.play_party_game(self.entered(party, "Lin", "3"), self.entered(party, "Max", "4"), DRAW)
        steer("remove", name="Rude")
        self.assertEqual(steer("end")["status"], "over")
        return [{"type": "follow", "party": party},
                *({"type": "enter", "party": party, "token": digit * 32} for digit in "12")]

    def leave_party_in_play(self):
        """Sam has beaten Ada, who is now X against Kim's terminal. Max has had no game."""
        party, steer = self.open_party()
        self.entered(party, "Max", "5").ask("party", type="leave")
        entrants = self.entered(party, "Sam", "6"), self.entered(party, "Ada", "7")
        steer("start")
        self.play_party_game(*entrants, X_WINS)
        ada = self.entered(party, "Ada", "7")
        kim = self.start_terminal("join", f"127.0.0.1:{self.port}", "--party", party, "--name",
                                  "Kim", typed="CL\n")
        for square in "TL", "TC":
            hear_until(ada, turn="X")
            ada.send_line(json.dumps({"type": "move", "square": square}))
        read_until(kim, "T  X | X |")
        self.keep_its_file(kim, "parties", "party-player")
        self.assertEqual(list((self.folder / "ttt/seats").iterdir()), [])
        return [{"type": "follow", "party": party},
                *({"type": "enter", "party": party, "token": digit * 32} for digit in "76")]

    def leave_gathering_party(self):
        host = self.start_terminal("party", f"127.0.0.1:{self.port}", "--variant",
                                   "ultimate-majority", "--clock", "45", "--minutes", "30")
        read_until(host, "/screen")
        self.keep_its_file(host, "parties", "party-host")
        party, key = (OUT / "party-host").read_text().split()[-2:]
        self.entered(party, "林", "8")
        return [{"type": "follow", "party": party},
                {"type": "enter", "party": party, "token": "8" * 32},
                {"type": "steer", "party": party, "key": key, "action": "start"}]

    def open_party(self):
        """Returns its name, and a function that steers it."""
        opened = self.greeted().ask("party_opened", type="open_party", variant="classic", clock=600,
                                    seconds=14400)
        return opened["party"], lambda action, **fields: self.greeted().ask(
            "party", **{**opened, "type": "steer", "action": action, **fields})

    def entered(self, party, name, digit):
        entrant = self.greeted(name)
        entrant.ask("party", type="enter", party=party, token=digit * 32)
        return entrant

    @staticmethod
    def play_party_game(x, o, moves):
        for player in x, o:
            hear_until(player, type="state")
        play(x, o, moves)

    def test_client(self):
        """What `ttt join` and the server say to each other in one game, and what it prints."""
        self.start_server()
        ada = self.greeted("Ada")
        ada.ask("state", type="join", room="den")
        relay = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        lin = self.start_terminal("join", f"127.0.0.1:{relay.getsockname()[1]}", "--room", "den",
                                  "--name", "Lin", typed="CL\nCC\nN\n")
        client, server = self.enterContext(relay.accept()[0]), self.connect().socket
        said = []

        def carry(speaker, source, target):
            for line in source.makefile("rb"):
                said.append({speaker: json.loads(line)})
                target.sendall(line)

        for way in ("client", client, server), ("server", server, client):
            threading.Thread(target=carry, args=way, daemon=True).start()
        for move in X_WINS[::2]:
            hear_until(ada, turn="X")
            ada.send_line(json.dumps({"type": "move", "square": move}))
        (OUT / "join.txt").write_text(self.finish(lin), encoding="utf-8")
        save("join.jsonl", said)

    def test_local_game(self):
        """The second game of a match against the computer, killed after a move by each side."""
        game = self.start_terminal("local", "--vs", "best", "--as", "o", "--name", "Zoë", "--first",
                                   "alternate", "--variant", "ultimate", "--move-ms", "10",
                                   typed="resign\nY\nCC TL\n")
        read_until(game, "CC TL")
        read_until(game, "Play in")
        game.kill()
        game.wait()
        [saved] = (self.folder / "ttt/local").iterdir()
        shutil.copyfile(saved, OUT / "local")
        continued = self.start("ttt", "local", "--continue", stdin=subprocess.PIPE)
        (OUT / "local.txt").write_text(self.finish(continued, "resign\nN\n"), encoding="utf-8")
        shutil.copyfile(self.folder / "ttt/ultimate-explained", OUT / "ultimate-explained")

    def test_name(self):
        self.finish(self.start("ttt", "home", stdin=subprocess.PIPE), "n\nZoë 林\n")
        shutil.copyfile(self.folder / "ttt/name", OUT / "name")

    def test_arena_record(self):
        self.output_of("ttt", "arena", "--seed", "1", "--record", OUT / "arena.jsonl",
                       "best", "casual", "quits=true")
        (OUT / "arena.txt").write_text(
            self.output_of("ttt", "replay", "--file", OUT / "arena.jsonl"), encoding="utf-8")

    def test_options(self):
        listed = self.output_of("ttt", "--help").partition("Examples:")[0]
        commands = re.findall(r"^  ([a-z]+)  ", listed, re.MULTILINE)
        save("options.jsonl", [
            {"command": words,
             "options": re.findall(r"^  (?:-h,)?(--[a-z-]+)", self.output_of(*words, "--help"),
                                   re.MULTILINE)}
            for words in [["ttt-server"]] + [["ttt", command] for command in commands]])


if __name__ == "__main__":
    OUT.mkdir()
    (OUT / ".gitattributes").write_text("* -text\n")
    unittest.main()
