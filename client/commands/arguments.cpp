#include "client/commands/arguments.hpp"

#include <unistd.h>

#include "client/commands/commands.hpp"
#include "common/system/command_line.hpp"
#include "common/system/environment.hpp"
#include "common/text/nearest.hpp"

namespace ttt::client {
namespace {

/// Says so, and gives false, if this word is neither an option nor one of the commands.
bool check_first_word(const std::string& word, const std::vector<std::string>& commands) {
  if (word.starts_with('-') || std::ranges::count(commands, word) > 0) return true;
  const auto meant = nearest_word(word, commands);
  std::cerr << fmt::format(
      "ttt: There is no command \"{}\".{}\nTry \"{} help\".\n", printable(word),
      meant ? fmt::format(" Did you mean \"{}\"?", *meant) : "", client_command());
  return false;
}

/// On a terminal, `ttt` and `ttt --plain` need no command. Elsewhere a script has left it out.
bool means_home(const std::vector<std::string>& words) {
  return (words.empty() || words == std::vector<std::string>{"--plain"}) &&
         ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1;
}

}  // namespace

std::variant<std::unique_ptr<Command>, ExitStatus> read_arguments(int argc, char** argv) {
  CLI::App app("Tic-tac-toe between terminals and browsers.", "ttt");
  app.get_formatter()->column_width(22);
  app.require_subcommand(0, 1);

  std::unique_ptr<Command> chosen;
  std::vector<std::unique_ptr<Command>> commands = all_commands();
  std::vector<std::string> names;
  for (std::unique_ptr<Command>& command : commands) {
    Usage usage(app);
    command->declare(usage);
    CLI::App* declared = app.get_subcommands({}).back();
    names.push_back(declared->get_name());
    declared->callback([&] {
      command->check();
      chosen = std::move(command);
    });
  }
  app.footer(
      "Examples:\n"
      "  ttt                   open the home screen\n"
      "  ttt host              start a match, and get a link for a friend\n"
      "  ttt join              find that match on the LAN\n"
      "  ttt local --vs best   play the computer\n"
      "  ttt help join         see a command's options");

  std::vector<std::string> words(argv + 1, argv + argc);
  if (means_home(words)) words.insert(words.begin(), "home");
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (!words.empty() && !check_first_word(words.front(), names)) return exit_wrong_usage;
  if (const auto status = parse_command_line(app, words)) return *status;
  if (chosen) return chosen;
  std::cerr << app.help();
  return exit_wrong_usage;
}

}  // namespace ttt::client
