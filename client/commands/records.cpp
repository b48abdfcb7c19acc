// The commands that show what a server or a file knows.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <stdexcept>

#include "client/arena/output_file.hpp"
#include "client/commands/commands.hpp"
#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "client/play/party_narration.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

void write_standings(const std::filesystem::path& path, std::vector<Row> rows) {
  OutputFile file(path);
  if (file.holds_something()) std::cerr << "Replacing " << printable(path.string()) << ".\n";
  file.write(as_csv(std::move(rows)));
}

/// With no variant, it shows the first that has been played.
void show_ratings(Console& console, Connection& connection,
                  const std::optional<std::string>& variant,
                  const std::optional<std::filesystem::path>& csv) {
  const auto players_of = [&](const std::string& game) {
    return ask<protocol::Standings>(connection, protocol::ListStandings{game}).players;
  };
  const std::string asked = variant.value_or(std::string(default_variant().name));
  auto players = players_of(asked);
  for (const Variant& other : all_variants()) {
    if (variant || !players.empty()) break;
    players = players_of(std::string(other.name));
    if (!players.empty()) console.print(fmt::format("Ratings in {}:\n", other.name));
  }
  std::vector<Row> rows{standings_columns};
  for (const protocol::Standing& player : players) {
    rows.push_back(standings_row(rows.size(), player));
  }
  if (csv) {
    std::vector<Row> sheet = rows;
    for (Row& row : sheet) row.erase(row.begin());  // A spreadsheet numbers its own rows.
    write_standings(*csv, std::move(sheet));
  }
  console.print(rows.size() > 1 ? fmt::format("{}{}\n", in_columns(rows, "rl", 'r'), names_are_kept)
                                : fmt::format("No game of {} has counted yet.\n", asked));
}

void list_finished_parties(Console& console, const net::Address& server) {
  const auto list =
      ask<protocol::FinishedParties>(console.loop, server, protocol::ListFinishedParties{});
  std::vector<Row> rows{finished_party_columns};
  for (const protocol::PartySummary& party : list.parties) {
    rows.push_back(finished_party_row(party));
  }
  console.print(list.parties.empty()
                    ? "No finished parties.\n"
                    : fmt::format("{}For a party's result: {} standings {} --party NAME\n",
                                  in_columns(rows, "lllr"), client_command(), server.shortest()));
}

std::int64_t game_id_in(std::string_view word) {
  const std::string_view digits = trim(word);
  std::int64_t id = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), id);
  if (error == std::errc{} && end == digits.end() && id >= 1) return id;
  throw std::invalid_argument(
      fmt::format("ID: \"{}\" is not a whole number from 1 to {}", digits, INT64_MAX));
}

void replay_from_server(const net::Address& server, std::int64_t id, const Display& display,
                        const ReplayOptions& options) {
  Console console(display.style, display.plain);
  const auto games =
      ask<protocol::GameList>(console.loop, server, protocol::ListGames{.id = id}).games;
  if (games.empty()) {
    throw std::runtime_error(
        fmt::format("The server has no game {}. \"{} history {}\" lists those that it has.", id,
                    client_command(), server.shortest()));
  }
  until_interrupted([&] { console.interface().replay(std::span(games).first(1), 0, options); });
}

using NextGame = std::function<std::optional<protocol::GameRecord>()>;

/// Prints the games that have been read, and then each of the rest as it is read.
void print_replays(Console& console, std::span<const protocol::GameRecord> games,
                   const NextGame& next_game, ReplayOptions options) {
  options.is_one_of_many = games.size() > 1;
  for (std::size_t i = 0; std::cout && !console.loop.is_interrupted(); ++i) {
    const auto game = i < games.size() ? games[i] : next_game();
    if (!game) break;
    if (i > 0) console.print("\n");
    console.lines.replay(std::span(&*game, 1), 0, options);
  }
}

/// A person gets all the games to choose from. A pipe gets each as it is read, and may close first.
void replay_from_file(const std::filesystem::path& path, std::optional<std::int64_t> id,
                      const Display& display, const ReplayOptions& options) {
  const bool is_for_a_person = ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1;
  GameFile file(path);
  const NextGame next_game = [&] {
    auto game = file.next();
    while (game && id && game->id != id) game = file.next();
    return game;
  };
  std::vector<protocol::GameRecord> games;
  while (auto game = next_game()) {
    games.push_back(std::move(*game));
    if (!is_for_a_person && games.size() == 2) break;
  }

  const auto show = [&](Console& console) {
    if (is_for_a_person && games.size() > 1 && !options.plays_itself) {
      if (!file.faults().empty()) console.news = file.faults().front();
      visit_games(console, path.string(), games);
    } else if (console.uses_screen) {
      console.interface().replay(games, 0, options);
    } else {
      print_replays(console, games, next_game, options);
    }
  };
  if (!games.empty()) {
    Console console(display.style, display.plain);
    until_interrupted([&] { show(console); });
  }
  for (const std::string& fault : file.faults()) std::cerr << "ttt: " << printable(fault) << '\n';
  if (!games.empty()) return;
  throw std::runtime_error(
      id ? fmt::format("{} has no game {}.", path.string(), *id)
         : fmt::format("{} has no games. Give a file that \"{} arena --record\" wrote.",
                       path.string(), client_command()));
}

}  // namespace

void command::rooms(CommandLine& line) {
  std::optional<net::Link> link;
  declare_server(line, link);
  line.read();

  Console console;
  const auto server = given_or_found(console, link);
  if (!server) return;
  const auto list = ask<protocol::RoomList>(console.loop, server->address, protocol::ListRooms{});
  std::vector<Row> rows{{"room", "variant", "status", "X", "O", "clock", "first"}};
  for (const protocol::RoomSummary& room : list.rooms) {
    rows.push_back({room.room, room.settings.variant,
                    std::string(room.away ? "away" : name_of(room.status)),
                    room.players.x.value_or(""), room.players.o.value_or(""),
                    room.settings.clock ? std::to_string(*room.settings.clock) + " s" : "none",
                    std::string(name_of(room.settings.first))});
  }
  console.print(rows.size() > 1 ? in_columns(rows) : "Nobody is waiting or playing.\n");
  rows = {party_columns};
  for (const protocol::PartySummary& party : list.parties) rows.push_back(party_row(party));
  if (rows.size() > 1) console.print('\n' + in_columns(rows));
}

void command::standings(CommandLine& line) {
  std::optional<net::Link> link;
  std::optional<std::string> variant;
  std::optional<std::filesystem::path> csv;
  std::optional<std::string> name;
  std::optional<std::string> against;
  std::optional<std::string> party;
  declare_server(line, link);
  declare_variant(line, variant);
  declare_name(line, party, "Show this party's points instead", "--party");
  line.path("--csv", "FILE", "Write the standings here too", csv);
  declare_name(line, against, "Show the rivalry with this player instead, over all variants",
               "--against");
  declare_name(line, name, "Whose rivalry (default: yours)");
  line.read();
  if (name && !against) throw std::invalid_argument("--name goes with --against.");
  if (link && !party) party = link->party;
  if (party && (variant || against)) {
    throw std::invalid_argument(
        "A party has its own standings, so it takes no --variant or --against.");
  }
  if (against && (variant || csv)) {
    throw std::invalid_argument("--against shows one rivalry, so it takes no --variant or --csv.");
  }

  Console console;
  const auto server = given_or_found(console, link);
  if (!server) return;
  const bool is_own = against && !name;  // Only the server knows what this user is called there.
  Connection connection(console.loop, server->address,
                        is_own ? std::optional(player_name(remembered_name())) : std::nullopt);
  if (against) {
    const protocol::AskRivalry question{name ? *name : await_welcome(connection).name, *against};
    console.print(record_text(ask<protocol::Rivalry>(connection, question)) + '\n');
    return;
  }
  if (party) {
    const auto state = ask<protocol::PartyState>(connection, protocol::Follow{*party});
    if (csv) write_standings(*csv, party_sheet(state));
    console.print(party_standings(state));
    return;
  }
  show_ratings(console, connection, variant, csv);
}

void command::history(CommandLine& line) {
  std::optional<net::Link> link;
  protocol::ListGames wanted;
  declare_server(line, link);
  declare_name(line, wanted.player, "Only this player's games", "--player");
  line.number("--before", "ID", "Only games older than this one", wanted.before, std::int64_t{1},
              INT64_MAX);
  bool parties = false;
  line.flag("--parties", "List the finished parties instead", parties);
  line.read();
  if (parties && wanted != protocol::ListGames()) {
    throw std::invalid_argument("--parties lists no games, so it takes no --player or --before.");
  }

  Console console;
  const auto server = given_or_found(console, link);
  if (!server) return;
  if (parties) {
    list_finished_parties(console, server->address);
    return;
  }
  const auto page = ask<protocol::GameList>(console.loop, server->address, wanted);
  std::vector<Row> rows{history_columns};
  for (const protocol::GameRecord& game : page.games) rows.push_back(history_row(game));
  std::string text = page.games.empty() ? "No finished games.\n" : in_columns(rows, "r");
  if (page.more && !page.games.empty()) {
    text += fmt::format("For older games: {} history {}{} --before {}\n", client_command(),
                        server->address.shortest(),
                        wanted.player ? " --player=" + shell_word(*wanted.player) : "",
                        page.games.back().id);
  }
  console.print(text);
}

void command::replay(CommandLine& line) {
  CommandLine::Words words;
  std::optional<std::filesystem::path> path;
  ReplayOptions options;
  std::optional<int> step_ms;
  Display display;
  const auto keep = [&](const std::string& word) { words.push_back(word); };
  line.text("HOST", "", "The server; left out with --file", keep);
  line.text("ID", "", "The game, as \"ttt history\" lists it; with --file, all by default", keep);
  line.path("--file", "FILE", "Games that \"ttt arena --record\" wrote", path);
  line.flag("--auto", "Play the moves by themselves, game after game", options.plays_itself);
  line.number("--step-ms", "MS", "Time between those moves (default: 1000); implies --auto",
              step_ms, 0, 3'600'000);
  display.declare(line);
  line.read();
  if (path ? words.size() == 2 : words.size() < 2) {
    throw std::invalid_argument("Give HOST and ID, or --file FILE and perhaps an ID.");
  }

  options.style = display.style;
  if (step_ms) {
    options.plays_itself = true;
    options.step_time = std::chrono::milliseconds(*step_ms);
  }
  if (path) {
    const auto id = words.empty() ? std::nullopt : std::optional(game_id_in(words.back()));
    replay_from_file(*path, id, display, options);
  } else {
    const auto server = net::Address::parse(words.front());
    replay_from_server(server, game_id_in(words.back()), display, options);
  }
}

}  // namespace ttt::client
