#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "client/screen/screen.hpp"
#include "client/screen/terminal.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/system/environment.hpp"
#include "common/text/columns.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

std::vector<protocol::GameRecord> read_games(const std::filesystem::path& path,
                                             std::optional<std::int64_t> id) {
  std::ifstream file(path);
  std::vector<protocol::GameRecord> games;
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    try {
      if (trim(line).empty()) continue;
      protocol::GameRecord game = protocol::decode_game(trim(line));
      if (!id || game.id == id) games.push_back(std::move(game));
    } catch (const protocol::Malformed& error) {
      throw std::runtime_error(fmt::format(
          "Line {} of {} is not a game ({}). Give a file that \"{} arena --record\" wrote.", number,
          path.string(), error.what(), client_command()));
    }
  }
  if (!file.eof()) {
    throw std::runtime_error(
        fmt::format("Cannot read {} ({}); check the path.", path.string(), std::strerror(errno)));
  }
  if (games.empty()) {
    throw std::runtime_error(
        fmt::format("{} has no {}.", path.string(), id ? fmt::format("game {}", *id) : "games"));
  }
  return games;
}

std::vector<protocol::GameRecord> fetch_game(const net::Address& server, std::int64_t id) {
  auto games = fetch_games(server, {.id = id}).games;
  if (games.empty()) {
    throw std::runtime_error(
        fmt::format("The server has no game {}. \"{} history {}\" lists those that it has.", id,
                    client_command(), server.shortest()));
  }
  return games;
}

class RoomsCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("rooms", "List who is waiting and playing on a server",
                   {"ttt rooms 192.168.1.5"});
    declare_server(usage, server_, "The server, with :PORT unless it is 7753").required();
  }

  void run() override {
    std::vector<Row> rows{{"room", "variant", "status", "X", "O"}};
    for (const protocol::RoomSummary& room : fetch_rooms(*server_)) {
      rows.push_back({room.room, room.variant,
                      std::string(room.away ? "away" : name_of(room.status)),
                      room.players.x.value_or(""), room.players.o.value_or("")});
    }
    std::cout << (rows.size() > 1 ? in_columns(rows) : "Nobody is waiting or playing.\n");
  }

 private:
  std::optional<net::Address> server_;
};

class HistoryCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("history", "List a server's finished games, newest first",
                   {"ttt history 192.168.1.5", "ttt history 192.168.1.5 --before 120"});
    declare_server(usage, server_, "The server, with :PORT unless it is 7753").required();
    usage.number("--before", "ID", "Only games older than this one", wanted_.before,
                 std::int64_t{1}, INT64_MAX);
  }

  void run() override {
    const protocol::GameList page = fetch_games(*server_, wanted_);
    std::vector<Row> rows{{"id", "ended", "variant", "X", "O", "result"}};
    for (const protocol::GameRecord& game : page.games) {
      rows.push_back({std::to_string(game.id), game.ended, game.variant, game.players.x,
                      game.players.o,
                      fmt::format("{} ({})", result_text(game.result), game.result.reason)});
    }
    std::cout << (page.games.empty() ? "No finished games.\n" : in_columns(rows, "r"));
    if (page.more && !page.games.empty()) {
      std::cout << fmt::format("For older games: {} history {} --before {}\n", client_command(),
                               server_->shortest(), page.games.back().id);
    }
  }

 private:
  std::optional<net::Address> server_;
  protocol::ListGames wanted_;
};

class ReplayCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("replay", "Step through a finished game",
                   {"ttt replay 192.168.1.5 42", "ttt replay --file games.jsonl",
                    "ttt replay --file games.jsonl 7"});
    const auto keep = [this](const std::string& word) { words_.push_back(word); };
    usage.text("HOST", "", "The server; left out with --file", keep);
    usage.text("ID", "", "The game, as \"ttt history\" lists it; with --file, all by default",
               keep);
    usage.path("--file", "FILE", "Games that \"ttt arena --record\" wrote", file_);
    display_.declare(usage);
  }

  void check() override {
    if (file_ ? words_.size() == 2 : words_.size() < 2) {
      throw std::invalid_argument("Give HOST and ID, or --file FILE and perhaps an ID.");
    }
    if (!file_) server_ = net::Address::parse(words_.front());
    if (words_.empty()) return;
    const std::string_view digits = trim(words_.back());
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), wanted_.id.emplace());
    if (error != std::errc{} || end != digits.end() || wanted_.id < 1) {
      throw std::invalid_argument(
          fmt::format("ID: \"{}\" is not a whole number from 1 to {}", digits, INT64_MAX));
    }
  }

  void run() override {
    const auto id = wanted_.id;
    const auto games = file_ ? read_games(*file_, id) : fetch_game(*server_, *id);
    if (!display_.plain && screen::Terminal::is_available()) {
      screen::replay(games, display_.style);
      return;
    }
    for (const protocol::GameRecord& game : games) {
      if (&game != &games.front()) std::cout << '\n';
      plain::print_replay(std::cout, Replay(game, display_.style), display_.style);
    }
  }

 private:
  Usage::Words words_;
  std::optional<net::Address> server_;
  protocol::ListGames wanted_;
  std::optional<std::filesystem::path> file_;
  Display display_;
};

}  // namespace

std::unique_ptr<Command> rooms_command() { return std::make_unique<RoomsCommand>(); }
std::unique_ptr<Command> history_command() { return std::make_unique<HistoryCommand>(); }
std::unique_ptr<Command> replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace ttt::client
