// The list of ttt's commands, and the choice among them.
#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <stdexcept>

#include "client/commands/commands.hpp"
#include "client/system/loop.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using Words = CommandLine::Words;

struct Command {
  void (*run)(CommandLine& line);
  CommandLine::Help help;
};

const CommandLine::Help program{
    "ttt",
    "Tic-tac-toe between terminals and browsers.",
    {"ttt                   open the home screen",
     "ttt host              start a match, and get a link for a friend",
     "ttt join              find that match on the LAN", "ttt local --vs best   play the computer",
     "ttt help join         see a command's options"}};

const std::vector<Command> commands{
    {command::home,
     {"home",
      "Open the home screen, as ttt alone does on a terminal",
      {"ttt home", "ttt home --plain --name Ada"}}},
    {command::host,
     {"host",
      "Start a server, and play on it",
      {"ttt host", "ttt host --variant ultimate --clock 30"}}},
    {command::join,
     {"join",
      "Play on a server",
      {"ttt join", "ttt join 192.168.1.5 --name Lin", "ttt join [fd00::5]:9000 --room den",
       "ttt join 192.168.1.5 --vs best --as o", "ttt join 192.168.1.5 --party otter42"}}},
    {command::party,
     {"party",
      "Hold a timed tournament, with one QR code for everyone",
      {"ttt party", "ttt party --variant classic --clock 10 --minutes 5 --format rounds",
       "ttt party 192.168.1.5"}}},
    {command::local,
     {"local",
      "Play at this keyboard, against a friend or the computer",
      {"ttt local", "ttt local --vs best --variant ultimate", "ttt local --vs casual --as o",
       "ttt local --continue"}}},
    {command::lobby,
     {"lobby",
      "See a server's open tables and games in play, and enter them",
      {"ttt lobby", "ttt lobby 192.168.1.5 --name Lin"}}},
    {command::rooms,
     {"rooms",
      "List who is waiting and playing on a server",
      {"ttt rooms", "ttt rooms 192.168.1.5"}}},
    {command::watch,
     {"watch", "Follow matches live", {"ttt watch", "ttt watch 192.168.1.5 --room den"}}},
    {command::name,
     {"name",
      "Give your name to another device by a code, or take it from one",
      {"ttt name 192.168.1.5", "ttt name 192.168.1.5 --code K7Q-M2X-PDA"}}},
    {command::standings,
     {"standings",
      "List a server's players by rating, or show a rivalry",
      {"ttt standings", "ttt standings 192.168.1.5 --variant ultimate --csv club.csv",
       "ttt standings --name Ada --against Lin"}}},
    {command::history,
     {"history",
      "List a server's finished games, newest first",
      {"ttt history", "ttt history 192.168.1.5 --player Ada",
       "ttt history 192.168.1.5 --before 120"}}},
    {command::replay,
     {"replay",
      "Step through a finished game, or let it play",
      {"ttt replay 192.168.1.5 42", "ttt replay --file games.jsonl",
       "ttt replay --file games.jsonl 7 --auto --step-ms 500"}}},
    {command::bot,
     {"bot",
      "Seat the computer, or a bot program, on a server",
      {"ttt bot 192.168.1.5 --level best",
       "ttt bot 192.168.1.5 --room show --exec 'python3 bot.py'"}}},
    {command::arena,
     {"arena",
      "Play a round robin between bots, or mark them",
      {"ttt arena class/ --report out/", "ttt arena bot.py random casual best",
       "ttt arena --games 10 --csv class.csv 'ada=ruby ada.rb' lin=./lin best"}}},
    {command::check,
     {"check",
      "Try bot programs, and say what is wrong with them",
      {"ttt check bot.py", "ttt check class/",
       "ttt check --variant ultimate 'ruby bot.rb --deep'"}}},
    {command::hold_class,
     {"class",
      "Let a class write bots in the browser, and rank them on a ladder",
      {"ttt class hand-ins/", "ttt class hand-ins/ --variant classic --move-ms 300"}}}};

/// Spells out "ttt" and "ttt help COMMAND".
Words in_full(Words words) {
  // On a terminal, `ttt` and `ttt --plain` need no command. Elsewhere a script has left it out.
  if ((words.empty() || words == Words{"--plain"}) && ::isatty(STDIN_FILENO) == 1 &&
      ::isatty(STDOUT_FILENO) == 1) {
    words.insert(words.begin(), "home");
  } else if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return words;
}

/// Lost output is a failure, unless its reader chose to leave, as `head` does.
void check_output_was_written() {
  pollfd hang_up{.fd = STDOUT_FILENO};
  if (!std::cout.flush() && ::poll(&hang_up, 1, 0) == 0) {
    throw std::runtime_error("Cannot write to standard output; check that its disk is not full.");
  }
}

ExitStatus run(const Words& words) {
  Words names;
  for (const Command& command : commands) names.push_back(command.help.name);
  const auto named = std::ranges::find_first_of(words, names);
  if (named != words.begin() && !words.front().starts_with('-')) {
    const auto meant = nearest_word(words.front(), names);
    std::cerr << fmt::format(
        "ttt: There is no command \"{}\".{}\nTry \"{} help\".\n", printable(words.front()),
        meant ? fmt::format(" Did you mean \"{}\"?", *meant) : "", client_command());
    return exit_wrong_usage;
  }

  CommandLine line(program, 22, words);
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    if (named != words.end() && *named == command.help.name) chosen = &command;
    line.add_command(command.help, chosen == &command);
  }
  return line.run([&] {
    if (!chosen) {
      line.read();
      std::cerr << line.help();
      return exit_wrong_usage;
    }
    chosen->run(line);
    check_output_was_written();
    return exit_done;
  });
}

}  // namespace
}  // namespace ttt::client

int main(int argc, char** argv) try {
  ttt::open_standard_streams();
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // A closed pipe should fail the write instead.
  return ttt::client::run(ttt::client::in_full({argv + 1, argv + argc}));
} catch (const ttt::client::Interrupted&) {
  return 128 + SIGINT;  // As a shell reports Ctrl-C.
} catch (const std::exception& error) {
  std::cout.flush();
  std::cerr << "ttt: " << ttt::printable(error.what()) << '\n';
  return ttt::exit_failed;
}
