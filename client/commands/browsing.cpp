#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "client/commands/commands.hpp"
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

}  // namespace

void rooms(const Options& options) {
  std::vector<Row> rows{{"room", "variant", "status", "X", "O"}};
  for (const protocol::RoomSummary& room : fetch_rooms(*options.server)) {
    rows.push_back({room.room, room.variant, std::string(room.away ? "away" : name_of(room.status)),
                    room.players.x.value_or(""), room.players.o.value_or("")});
  }
  std::cout << (rows.size() > 1 ? in_columns(rows) : "Nobody is waiting or playing.\n");
}

void history(const Options& options) {
  const protocol::GameList page = fetch_games(*options.server, options.games_wanted);
  std::vector<Row> rows{{"id", "ended", "variant", "X", "O", "result"}};
  for (const protocol::GameRecord& game : page.games) {
    rows.push_back({std::to_string(game.id), game.ended, game.variant, game.players.x,
                    game.players.o,
                    fmt::format("{} ({})", result_text(game.result), game.result.reason)});
  }
  std::cout << (page.games.empty() ? "No finished games.\n" : in_columns(rows, "r"));
  if (page.more && !page.games.empty()) {
    std::cout << fmt::format("For older games: {} history {} --before {}\n", client_command(),
                             options.server->shortest(), page.games.back().id);
  }
}

void replay(const Options& options) {
  const auto id = options.games_wanted.id;
  const auto games =
      options.games_file ? read_games(*options.games_file, id) : fetch_game(*options.server, *id);
  if (!options.plain && screen::Terminal::is_available()) {
    screen::replay(games, options.style);
    return;
  }
  for (const protocol::GameRecord& game : games) {
    if (&game != &games.front()) std::cout << '\n';
    plain::print_replay(std::cout, Replay(game, options.style), options.style);
  }
}

}  // namespace ttt::client
