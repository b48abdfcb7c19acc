#include <fmt/format.h>

#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/lobby/wording.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/system/environment.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

class HistoryCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("history", "List a server's finished games, newest first",
                   {"ttt history", "ttt history 192.168.1.5 --player Ada",
                    "ttt history 192.168.1.5 --before 120"});
    declare_server(usage, server_);
    declare_name(usage, wanted_.player, "Only this player's games", "--player");
    usage.number("--before", "ID", "Only games older than this one", wanted_.before,
                 std::int64_t{1}, INT64_MAX);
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

std::unique_ptr<Command> history_command() { return std::make_unique<HistoryCommand>(); }

}  // namespace ttt::client
