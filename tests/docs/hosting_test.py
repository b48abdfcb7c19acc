"""The commands and promises of docs/hosting.md, against a server that is busy."""

import contextlib
import os
import re
import signal
import socket
import sqlite3
import subprocess
import threading
import time

from harness import PATIENCE, X_WINS, ProgramTest, play, rematch
from pages import code_blocks

OLD_GAMES = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 30000)
INSERT INTO games (variant, x_name, o_name, first, moves, reason, line, ended, x_key, o_key)
SELECT 'classic', 'Old', 'Older', 'X', 'TL,CC', 'full', '', 1000000000, 'old', 'older' FROM numbers
"""


class HostingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.database = self.folder / ".local/state/ttt/server.db"
        self.serve()

    def serve(self):
        self.server = self.start_server("--db", self.database, log_level="warn",
                                        stderr=subprocess.PIPE)

    def open_database(self):
        other = sqlite3.connect(self.database, timeout=PATIENCE, isolation_level=None)
        return contextlib.closing(other)

    def sql(self, statement):
        with self.open_database() as other:
            return other.execute(statement).fetchall()

    def run_commands_under(self, heading, before="", status=0):
        [which_database, *_] = code_blocks("hosting.md", "sh", under="Database maintenance")
        commands = code_blocks("hosting.md", "sh", under=heading)
        shell = self.start("sh", "-ec", "\n".join([which_database, before, *commands]),
                           stderr=subprocess.STDOUT)
        output, _ = shell.communicate(timeout=PATIENCE)
        self.assertEqual(min(abs(shell.returncode), 1), status, output)
        return output

    def command(self, *options, status=0, prefix=()):
        command = self.start(*prefix, "ttt-server", *options, stderr=subprocess.STDOUT)
        output, _ = command.communicate(timeout=PATIENCE)
        self.assertEqual(command.returncode, status, output)
        return output

    def stored_bytes(self):
        # Closing a file here would drop this process's locks on it, so none may be held.
        return b"".join(path.read_bytes() for path in self.database.parent.glob("server.db*"))

    def ask(self, kind, **fields):
        return self.greeted().ask(kind, type=kind, **fields)

    def wins_of_ada(self):
        return self.ask("rivalry", name="Ada", against="Lin")["wins"]

    @contextlib.contextmanager
    def load(self):
        """Ada beats Lin without pause, from before the block until after it."""
        players, stop = self.pair("Ada", "Lin"), threading.Event()
        self.games_played = 0

        def keep_playing():
            while not stop.is_set():
                play(*players, X_WINS)
                self.games_played += 1
                rematch(*players)

        def await_two_more_games():
            goal, deadline = self.games_played + 2, time.monotonic() + PATIENCE
            while self.games_played < goal:
                self.assertTrue(thread.is_alive() and time.monotonic() < deadline)
                time.sleep(0.01)

        thread = threading.Thread(target=keep_playing)
        thread.start()
        try:
            await_two_more_games()
            yield
            await_two_more_games()
        finally:
            stop.set()
            thread.join()

    def test_a_backup_under_load_can_be_restored_over_a_crashed_database(self):
        self.sql(OLD_GAMES)
        x, o = self.pair("Sam", "Kim", room="paused")
        play(x, o, ["CC"])
        with self.load():
            before = self.games_played
            self.run_commands_under("Backup")
        play(o, x, ["TL"])
        [backup] = self.folder.glob("ttt-*.db")
        self.assertEqual(backup.stat().st_mode & 0o777, 0o600)

        self.server.kill()
        self.server.wait()
        if os.geteuid() == 0:
            os.chown(self.database.parent, 61234, 61234)  # As systemd would have it.
        self.run_commands_under("Restore", before=f"backup={backup.name}")
        self.assertEqual(self.database.stat().st_uid, self.database.parent.stat().st_uid)

        self.serve()
        state = self.greeted().ask("state", type="resume", token=x.token)
        self.assertEqual(state["board"], "....X....")
        self.assertIn(self.wins_of_ada(), range(before, self.games_played))
        self.assertEqual(self.sql("SELECT count(*) FROM games"), [(30000 + self.wins_of_ada(),)])
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])

    def test_pruning_under_load_takes_old_games_and_leaves_the_scores(self):
        play(*self.pair("Ada", "Lin", room="long ago"), X_WINS)
        self.sql("UPDATE games SET ended = ended - 367 * 86400")
        self.sql(OLD_GAMES)
        [(pages,)] = self.sql("PRAGMA page_count")
        with self.load():
            self.run_commands_under("Deleting old games")
        self.assertEqual(self.sql("SELECT min(id), count(*) FROM games"),
                         [(30002, self.games_played)])
        self.assertEqual(self.ask("history", player="Old")["games"], [])
        self.assertEqual(self.wins_of_ada(), self.games_played + 1)
        self.assertEqual(self.ask("standings")["players"][0]["wins"], self.games_played + 1)
        self.assertLess(self.sql("PRAGMA page_count"), [(pages / 2,)])

    def test_pruning_shrinks_the_files_of_a_running_server(self):
        self.sql(OLD_GAMES)
        self.assertGreater(len(self.stored_bytes()), 2_000_000)
        self.run_commands_under("Deleting old games")
        self.assertLess(len(self.stored_bytes()), 200_000)

    def test_a_backup_that_fails_leaves_no_file(self):
        self.sql(OLD_GAMES)
        self.run_commands_under("Backup", before="ulimit -f 200", status=1)
        self.run_commands_under("Backup", before="db=missing.db", status=1)
        self.assertEqual(list(self.folder.glob("ttt-*")), [])

    def test_a_backup_that_is_not_whole_is_not_restored(self):
        self.server.terminate()
        self.server.wait()
        whole = self.stored_bytes()
        for content in (b"", whole[:len(whole) // 2]):
            (self.folder / "bad.db").write_bytes(content)
            output = self.run_commands_under("Restore", before="backup=bad.db", status=1)
            self.assertIn("not a whole ttt database", output)
            self.assertEqual(self.stored_bytes(), whole)

    def test_an_empty_database_file_is_remarked_on(self):
        self.database = self.folder / "empty.db"
        self.database.touch()
        self.serve()
        self.server.terminate()
        self.assertIn("is empty", self.server.stderr.read())

    def play_at_a_party(self, moves=X_WINS):
        """Rude Name beats Lin, or plays these moves. Gives the party's name and key."""
        opened = self.greeted().ask("party_opened", type="open_party", variant="classic")
        party = {"party": opened["party"], "key": opened["key"]}
        x, o = self.greeted("Rude Name"), self.greeted("Lin")
        x.ask("party", type="enter", token="a" * 32, **party)
        o.ask("party", type="enter", token="b" * 32, **party)
        self.greeted().ask("party", type="steer", action="start", **party)
        for player in x, o:
            while player.receive()["type"] != "state":
                pass
        play(x, o, moves)
        return party

    def test_a_forgotten_name_is_in_no_answer_and_no_file_and_does_not_come_back(self):
        finished, running = self.play_at_a_party(), self.play_at_a_party()
        self.greeted().ask("party", type="steer", action="end", **finished)
        x, o = self.pair("RUDE NAME", "Lin", room="den")
        play(x, o, X_WINS[:4])
        [_, lin] = self.ask("standings")["players"]

        self.assertIn("is forgotten", self.run_commands_under("Forgetting a name"))
        self.assertNotIn(b"rude name", self.stored_bytes().lower())
        play(x, o, X_WINS[4:])
        for restarted in (False, True):
            self.traffic.clear()
            self.assertEqual([game["players"] for game in self.ask("history")["games"]],
                             [{"X": "Guest", "O": "Lin"}] * 3)
            self.assertEqual(self.ask("standings")["players"], [lin])
            self.ask("rooms")
            for party in finished, running:
                [row] = self.greeted().ask("party", type="follow", **party)["players"]
                self.assertEqual((row["name"], row["losses"]), ("Lin", 1))
            self.assertNotIn("rude name", str(self.traffic).lower(), restarted)
            self.assertNotIn(b"rude name", self.stored_bytes().lower())
            self.server.kill()
            self.server.wait()
            self.serve()
        self.assertIn("Nobody", self.run_commands_under("Forgetting a name"))

    def test_a_name_is_handed_over_with_the_server_running_or_not_and_no_secret_is_stored(self):
        def greeted_with(key):
            peer = self.greeted()
            peer.ask("welcome", type="rename", name="", key=key)
            return peer

        told = self.run_commands_under("Giving a name back")
        first = re.search(r"http://127\.0\.0\.1:\d+/#code=(\S+)", told)[1]
        self.server.kill()
        self.server.wait()
        told = self.command("--db", self.database, "--hand-over", "Lin")
        self.assertIn("not running", told)
        second = re.search(r"#code=(\S+)", told)[1]
        self.serve()
        for key, code in ("a" * 32, first), ("b" * 32, second):
            self.assertEqual(greeted_with(key).ask("welcome", type="redeem", code=code)["name"],
                             "Lin")
            for secret in key, code, code.replace("-", ""):
                self.assertNotIn(secret.encode(), self.stored_bytes())
        self.assertEqual(self.greeted().ask("welcome", type="rename", name="Lin")["name"], "Lin 2")

    def test_forgetting_makes_no_database_and_spares_guest(self):
        for options, status, words in ((("--db", "typo.db", "--forget", "Ada"), 1, "not exist"),
                                       (("--forget", " guest"), 2, "other than Guest")):
            self.assertIn(words, self.command(*options, status=status))
        self.assertFalse((self.folder / "typo.db").exists())

    def test_a_name_forgotten_while_it_plays_on_a_large_database_is_never_stored_again(self):
        self.sql(OLD_GAMES.replace("'Older'", "'Ada'").replace("'older'", "'ada'"))
        with self.load():
            self.assertIn("is forgotten", self.command("--db", self.database, "--forget", "ada"))
        self.assertEqual(self.sql("SELECT DISTINCT x_name, o_name FROM games ORDER BY 1"),
                         [("Guest", "Lin"), ("Old", "Guest")])
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])

    def test_with_the_server_stopped_a_forgotten_player_loses_their_game_at_a_party(self):
        party = self.play_at_a_party(X_WINS[:4])
        self.server.kill()
        self.server.wait()
        self.assertIn("parties 1", self.run_commands_under("Forgetting a name"))
        self.assertNotIn(b"rude name", self.stored_bytes().lower())
        self.serve()
        [row] = self.greeted().ask("party", type="follow", **party)["players"]
        self.assertEqual((row["name"], row["wins"]), ("Lin", 1))
        refusal = self.greeted().ask("error", type="enter", token="a" * 32, **party)
        self.assertEqual(refusal["code"], "bad_token")

    def test_without_a_database_named_a_name_is_forgotten_in_those_of_hosts_too(self):
        servers = {}
        for file in "host-7753.db", "server.db":
            servers[file] = self.start_server("--db", self.folder / "ttt" / file)
            play(*self.pair("Rude", "Lin"), X_WINS)
        servers["host-7753.db"].terminate()
        servers["host-7753.db"].wait()
        self.assertEqual(self.command("--forget", "Rude").count("is forgotten"), 2)
        self.assertEqual(self.command("--forget", "Rude").count("Nobody"), 2)

    def test_only_the_owner_can_open_the_socket_however_long_its_path(self):
        self.database = self.folder / ("long" * 40) / "server.db"
        self.serve()
        path = self.database.with_name(".server.db.socket")
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)
        self.greeted("Rude")
        self.assertIn("connections 1", self.command("--db", self.database, "--forget", "Rude"))
        self.server.terminate()
        self.server.wait()
        self.assertFalse(path.exists())

    def test_a_silent_client_of_the_socket_holds_up_no_command(self):
        with socket.socket(socket.AF_UNIX) as silent:
            silent.connect(str(self.database.with_name(".server.db.socket")))
            self.run_commands_under("Resetting the scores")

    def test_a_server_whose_database_was_replaced_leaves_its_successor_the_socket(self):
        old = self.server
        old.send_signal(signal.SIGSTOP)
        for file in self.database.parent.glob("server.db*"):
            file.unlink()
        self.serve()
        old.send_signal(signal.SIGCONT)
        self.assertEqual(old.wait(PATIENCE), 1)
        self.run_commands_under("Resetting the scores")

    def test_forgetting_says_so_while_a_reader_keeps_the_old_rows_and_then_finishes(self):
        play(*self.pair("Rude Name", "Lin"), X_WINS)
        with self.open_database() as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM games").fetchall()
            output = self.run_commands_under("Forgetting a name", status=1)
        self.assertRegex(output, "(?s)is forgotten.*being read by another program")
        self.run_commands_under("Forgetting a name")
        self.assertNotIn(b"rude name", self.stored_bytes().lower())

    def test_no_command_fills_the_disk_or_stops_the_server(self):
        play(*self.pair("Rude", "Lin"), X_WINS)
        self.sql(OLD_GAMES)
        self.server.terminate()
        self.server.wait()
        (self.folder / "small").mkdir()
        script = (f"mount -t tmpfs -o size={self.database.stat().st_size * 5 // 4} none small && "
                  f"cp {self.database} small && exec ttt-server --db small/server.db "
                  "--bind 127.0.0.1 --port 0 --no-discovery --log-level off")
        server = self.start("unshare", "-rm", "sh", "-c", script)
        self.port = int(server.stdout.readline().rpartition(":")[2])
        beside = ("nsenter", "-t", str(server.pid), "-U", "-m", "--preserve-credentials")
        for options, status, words in ((("--forget", "Rude"), 0, "is forgotten.*no room"),
                                       (("--forget", "Old"), 1, "too little room"),
                                       (("--shrink",), 1, "no room")):
            output = self.command("--db", self.folder / "small/server.db", *options, status=status,
                                  prefix=beside)
            self.assertRegex(output, "(?s)" + words)
            play(*self.pair("Ada", "Lin"), X_WINS)
        self.assertEqual(self.ask("history", player="Rude")["games"], [])

    def test_pruning_never_frees_an_id(self):
        self.sql(OLD_GAMES)
        self.run_commands_under("Deleting old games")
        play(*self.pair("Ada", "Lin"), X_WINS)
        self.assertEqual([game["id"] for game in self.ask("history")["games"]], [30001, 30000])

    def test_the_scores_can_start_afresh(self):
        players = self.pair("Ada", "Lin")
        play(*players, X_WINS)
        self.run_commands_under("Resetting the scores")
        rematch(*players)
        play(*players, X_WINS)
        self.assertEqual([row["rating"] for row in self.ask("standings")["players"]], [1516, 1484])
        self.assertEqual((self.wins_of_ada(), len(self.ask("history")["games"])), (1, 2))

    def test_the_server_logs_another_programs_lock_and_waits_for_it(self):
        x, o = self.pair("Ada", "Lin")
        watchdog = threading.Timer(PATIENCE, self.server.kill)  # Reading the log has no timeout.
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        with self.open_database() as other:
            other.execute("BEGIN IMMEDIATE")
            x.send_line('{"type":"move","square":"CC"}')
            next(line for line in self.server.stderr if "lock" in line)
        self.assertEqual(o.receive()["last"], "CC")

    def test_a_deleted_database_is_noticed_and_its_rescue_can_be_restored(self):
        x, o = self.pair("Ada", "Lin")
        play(x, o, ["CC"])
        self.database.unlink()
        self.assertEqual(x.lines.read(), "")
        self.assertEqual(self.server.wait(PATIENCE), 1)
        [rescue] = self.database.parent.glob("server.db.rescued-*")
        self.assertRegex(self.server.stderr.read(), f"was deleted.*{rescue.name}")

        self.run_commands_under("Restore", before=f"backup={rescue}")
        self.serve()
        state = self.greeted().ask("state", type="resume", token=x.token)
        self.assertEqual(state["board"], "....X....")
