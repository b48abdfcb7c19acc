#include <fmt/format.h>

#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/lobby/wording.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

class HistoryCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_server(line, server_);
    declare_name(line, wanted_.player, "Only this player's games", "--player");
    line.number("--before", "ID", "Only games older than this one", wanted_.before, std::int64_t{1},
                INT64_MAX);
  }

  void run() override {
    Console console;
    const auto server = given_or_found(console, server_);
    if (!server) return;
    const protocol::GameList page = fetch_games(console.loop, *server, wanted_).get();
    std::vector<Row> rows{lobby::history_columns};
    for (const protocol::GameRecord& game : page.games) rows.push_back(lobby::history_row(game));
    std::string text = page.games.empty() ? "No finished games.\n" : in_columns(rows, "r");
    if (page.more && !page.games.empty()) {
      text += fmt::format(
          "For older games: {} history {}{} --before {}\n", client_command(), server->shortest(),
          wanted_.player ? " --player=" + shell_word(*wanted_.player) : "", page.games.back().id);
    }
    plain::print(console.loop, {{.text = text}});
  }

 private:
  std::optional<net::Address> server_;
  protocol::ListGames wanted_;
};

}  // namespace

void command::history(CommandLine& line) { HistoryCommand().go(line); }

}  // namespace ttt::client
