"""The programs that docs/bots.md offers, run for real."""

import csv
import json
import shlex
import sys

from harness import ProgramTest
from pages import DOCS, code_blocks, validator

BOT = shlex.join([sys.executable, str(DOCS / "examples/bot.py")])


class ExamplesTest(ProgramTest):
    def arena(self, *arguments):
        """The standings by name, of a run without forfeits."""
        report = self.output_of("ttt", "arena", "--move-ms", "30000", "--seed", "1",
                                "--csv", "standings.csv", *arguments)
        with open(self.folder / "standings.csv", encoding="utf-8-sig") as file:
            rows = {row["name"]: row for row in csv.DictReader(file)}
        self.assertEqual({row["forfeits"] for row in rows.values()}, {"0"}, report)
        return rows

    def test_the_example_bot_beats_the_first_bot(self):
        [source] = code_blocks("bots.md", "python")
        (self.folder / "first.py").write_text(source, encoding="utf-8")
        rows = self.arena(f"example={BOT}", f"first={shlex.quote(sys.executable)} first.py")
        self.assertEqual(rows["example"]["wins"], "2")

    def test_the_example_bot_plays_ultimate_and_its_record_fits_the_schema(self):
        self.arena("--variant", "ultimate", "--record", "games.jsonl", f"example={BOT}", "random")
        games = (self.folder / "games.jsonl").read_text(encoding="utf-8").splitlines()
        self.assertEqual(len(games), 2)
        for game in games:
            validator("game").validate(json.loads(game))

    def test_the_example_client_plays_the_example_bot_on_a_server(self):
        self.start_server()
        bot = self.start("ttt", "bot", f"127.0.0.1:{self.port}", "--room", "show", "--games", "1",
                         "--move-ms", "30000", "--exec", BOT)
        output = self.output_of(sys.executable, DOCS / "examples/client.py", "127.0.0.1", "show",
                                "--port", str(self.port))
        self.finish(bot)

        peer = self.connect()
        peer.ask("welcome", type="hello")
        [game] = peer.ask("history", type="history")["games"]
        self.assertIn(game["result"]["reason"], ("line", "full"))
        self.assertIn(game["result"]["text"], output)
