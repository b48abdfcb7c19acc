"""The commands and promises of docs/hosting.md, against a server that is busy."""

import contextlib
import os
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

    def run_commands_under(self, heading, before=""):
        [which_database, *_] = code_blocks("hosting.md", "sh", under="Looking after the database")
        commands = code_blocks("hosting.md", "sh", under=heading)
        self.output_of("sh", "-ec", "\n".join([which_database, before, *commands]))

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
            self.run_commands_under("Pruning")
        self.assertEqual(self.sql("SELECT min(id), count(*) FROM games"),
                         [(30002, self.games_played)])
        self.assertEqual(self.ask("history", player="Old")["games"], [])
        self.assertEqual(self.wins_of_ada(), self.games_played + 1)
        self.assertEqual(self.ask("standings")["players"][0]["wins"], self.games_played + 1)
        self.assertLess(self.sql("PRAGMA page_count"), [(pages / 2,)])

    def test_pruning_never_frees_an_id(self):
        self.sql(OLD_GAMES)
        self.run_commands_under("Pruning")
        play(*self.pair("Ada", "Lin"), X_WINS)
        self.assertEqual([game["id"] for game in self.ask("history")["games"]], [30001, 30000])

    def test_the_scores_can_start_afresh(self):
        players = self.pair("Ada", "Lin")
        play(*players, X_WINS)
        self.run_commands_under("Starting the scores afresh")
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
        o.send_line('{"type":"move","square":"TL"}')
        self.assertEqual(x.lines.read(), "")
        self.assertEqual(self.server.wait(PATIENCE), 1)
        [rescue] = self.database.parent.glob("server.db.rescued-*")
        self.assertRegex(self.server.stderr.read(), f"was deleted.*{rescue.name}")

        self.run_commands_under("Restore", before=f"backup={rescue}")
        self.serve()
        state = self.greeted().ask("state", type="resume", token=x.token)
        self.assertEqual(state["board"], "....X....")
