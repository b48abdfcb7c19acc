"""The manual pages and the bash completion, against what --help says."""

import re

from harness import ROOT, ProgramTest
from pages import DOCS

# Calls the completion as bash does, for the last of its arguments.
COMPLETE = """
source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_ttt "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def manual(name):
    return (DOCS / "man" / name).read_text(encoding="utf-8").replace("\\-", "-")


class CommandLineTest(ProgramTest):
    def help(self, *command):
        return self.output_of(*command, "--help").partition("Examples:")[0]

    def commands(self):
        commands = set(re.findall(r"^  ([a-z]+)  ", self.help("ttt"), re.MULTILINE))
        self.assertIn("join", commands)
        return commands

    def complete(self, *words):
        return set(self.output_of("bash", "-c", COMPLETE, ROOT / "client/ttt.bash", *words).split())

    def test_the_manual_of_ttt_has_every_command_and_option_and_no_other(self):
        page, commands = manual("ttt.6"), self.commands()
        section = page.partition(".SH COMMANDS")[2].partition(".SH")[0]
        self.assertEqual(set(re.findall(r"^\.TP\n\.\w+ (\w+)", section, re.MULTILINE)), commands)
        helps = self.help("ttt") + "".join(self.help("ttt", command) for command in commands)
        self.assertEqual(options_in(page), options_in(helps))

    def test_the_manual_and_the_guide_of_the_server_have_every_option(self):
        options = options_in(self.help("ttt-server"))
        self.assertEqual(options_in(manual("ttt-server.6")), options)
        guide = (DOCS / "hosting.md").read_text(encoding="utf-8")
        self.assertEqual(set(re.findall(r"^\| `(--[a-z-]+)", guide, re.MULTILINE)),
                         options - {"--help", "--version"})

    def test_the_guide_says_which_of_those_options_a_host_has(self):
        guide = (DOCS / "hosting.md").read_text(encoding="utf-8")
        said = options_in(re.search("`ttt host` and `ttt party` take .*", guide)[0])
        for command in "host", "party":
            shared = options_in(self.help("ttt-server")) & options_in(self.help("ttt", command))
            self.assertEqual(said, shared - {"--help"})

    def test_completes_commands_and_options(self):
        self.assertEqual(self.complete("ttt", ""), self.commands())
        self.assertEqual(self.complete("ttt", "h"), {"home", "host", "history"})
        self.assertEqual(self.complete("ttt", "--v"), {"--version"})
        self.assertEqual(self.complete("ttt", "local", "--plain", "--v"), {"--vs", "--variant"})
        self.assertEqual(self.complete("ttt-server", ""), options_in(self.help("ttt-server")))

    def test_completes_values(self):
        (self.folder / "games.jsonl").touch()
        (self.folder / "class").mkdir()
        self.assertEqual(self.complete("ttt", "host", "--first", ""), {"x", "alternate"})
        self.assertEqual(self.complete("ttt", "local", "--vs", "=", "b"), {"best"})
        self.assertEqual(self.complete("ttt", "local", "--as", ""), {"x", "o"})
        self.assertEqual(self.complete("ttt", "arena", "best", "c"), {"casual", "careful", "class"})
        self.assertEqual(self.complete("ttt", "arena", "--report", ""), {"class"})
        self.assertEqual(self.complete("ttt", "arena", "ada", "=", "g"), {"games.jsonl"})
        self.assertEqual(self.complete("ttt", "replay", "--file", "g"), {"games.jsonl"})
        self.assertEqual(self.complete("ttt-server", "--log-level", "d"), {"debug"})

    def test_the_completion_and_the_docs_have_every_variant_and_level(self):
        self.start_server()
        protocol = (DOCS / "protocol.md").read_text(encoding="utf-8")
        for field, option in ("variant", "--variant"), ("computer", "--vs"):
            refusal = self.greeted().ask("error", type="join", **{field: "unknown"})
            choices = set(re.findall(r"[a-z-]+", refusal["text"].partition("one of ")[2])) - {"or"}
            self.assertEqual(self.complete("ttt", "local", option, ""), choices)
            for choice in choices:
                self.assertIn(choice, manual("ttt.6"))
                self.assertIn(choice, protocol)

    def test_offers_nothing_for_a_number(self):
        self.assertEqual(self.complete("ttt", "arena", "--games", ""), set())
        self.assertEqual(self.complete("ttt-server", "--port", ""), set())
