#include <fmt/format.h>

#include <iostream>
#include <stdexcept>

#include "client/arena/output_file.hpp"
#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/commands/playing.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

class StandingsCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_server(line, server_);
    declare_variant(line, variant_);
    line.path("--csv", "FILE", "Write the standings here too", csv_);
    declare_name(line, against_, "Show the rivalry with this player instead, over all variants",
                 "--against");
    declare_name(line, name_, "Whose rivalry (default: yours)");
  }

  void check() override {
    if (name_ && !against_) throw std::invalid_argument("--name goes with --against.");
    if (against_ && (variant_ || csv_)) {
      throw std::invalid_argument(
          "--against shows one rivalry, so it takes no --variant or --csv.");
    }
  }

  void run() override {
    Console console;
    const auto server = given_or_found(console, server_);
    if (!server) return;
    if (against_) {
      const auto rivalry =
          fetch_rivalry(console.loop, *server,
                        player_name(name_ ? name_ : lobby::remembered_name()), *against_)
              .get();
      plain::print(console.loop, {{.text = lobby::record_text(rivalry) + '\n'}});
      return;
    }

    const std::string variant(variant_or_default(variant_).name);
    std::vector<Row> rows{lobby::standings_columns};
    for (const protocol::Standing& player : fetch_standings(console.loop, *server, variant).get()) {
      rows.push_back(lobby::standings_row(rows.size(), player));
    }
    if (csv_) write_csv(rows);
    plain::print(
        console.loop,
        {{.text = rows.size() > 1
                      ? fmt::format("{}{}\n", in_columns(rows, "rl", 'r'), lobby::names_are_open)
                      : fmt::format("No game of {} has counted yet.\n", variant)}});
  }

 private:
  /// A spreadsheet numbers its own rows, so the file has no rank.
  void write_csv(std::vector<Row> rows) const {
    for (Row& row : rows) row.erase(row.begin());
    OutputFile file(*csv_);
    if (file.holds_something()) std::cerr << "Replacing " << printable(csv_->string()) << ".\n";
    file.write(as_csv(std::move(rows)));
  }

  std::optional<net::Address> server_;
  std::optional<std::string> variant_;
  std::optional<std::filesystem::path> csv_;
  std::optional<std::string> name_;
  std::optional<std::string> against_;
};

}  // namespace

void command::standings(CommandLine& line) { StandingsCommand().go(line); }

}  // namespace ttt::client
