#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>

#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/hosted_server.hpp"
#include "client/net/remote_table.hpp"
#include "client/plain/plain.hpp"
#include "client/play/local_table.hpp"
#include "client/screen/screen.hpp"
#include "client/screen/terminal.hpp"
#include "common/system/environment.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::string player_name(const Options& options) {
  if (options.name) return *options.name;
  const std::string user = printable(environment("USER").value_or("Guest"));
  return std::string(first_characters(user, protocol::max_name_characters));
}

RemoteOptions seat_at(const net::Address& server, const Options& options, std::string command) {
  const char* terminal = ::ttyname(STDIN_FILENO);
  return {.server = server,
          .owner = {.name = player_name(options),
                    .command = std::move(command),
                    .terminal = terminal ? terminal : ""},
          .join = options.join,
          .seat_folder = state_folder() / "seats"};
}

/// Gives true if the player has stepped away from a match that has begun and is not closed.
bool sit_at(Table& table, const Options& options, LineInput& input, Invitation invitation = {}) {
  Session session(table, options.style, std::move(invitation));
  if (options.plain || !screen::Terminal::is_available()) {
    plain::play(session, input);
  } else {
    screen::play(session);
  }
  if (session.ended() && session.ended()->failure) {
    throw std::runtime_error(*session.ended()->failure);
  }
  const auto& state = session.view().state;
  return !session.ended() && !session.is_leaving() && state && state->players.o;
}

void say_seat_is_kept() {
  std::cerr << "Your seat is kept: run the same command again to carry on.\n";
}

}  // namespace

void host(const Options& options) {
  const auto database =
      options.database.value_or(state_folder() / fmt::format("host-{}.db", options.port));
  std::vector<std::string> arguments{fmt::format("--port={}", options.port),
                                     "--db=" + database.string()};
  if (options.bind) arguments.push_back("--bind=" + *options.bind);
  HostedServer server(arguments);

  RemoteOptions remote = seat_at(server.address(), options, "host");
  remote.server_is_gone = [&] { return server.failure(); };
  LineInput input;
  const auto table = open_remote_table(std::move(remote));
  const bool stepped_away = sit_at(*table, options, input,
                                   {.commands = server.join_commands(),
                                    .names_room = options.join.room.has_value(),
                                    .from_host = true});

  // The table is still connected, so a match that the host has stepped away from is counted too.
  if (const int others = server.stop() - (stepped_away ? 1 : 0); others > 0) {
    std::cerr << fmt::format(
        "Warning: your server has stopped with {} in play. Nothing is lost: run "
        "this command again, and their players carry on.\n",
        count_of(others, "other match"));
  }
  if (stepped_away) say_seat_is_kept();
}

void join(const Options& options) {
  LineInput input;
  RemoteOptions remote = seat_at(options.server.value_or(net::Address()), options, "join");
  if (!options.server && !choose_on_lan(remote, input)) return;

  Invitation invitation;
  if (options.join.room || options.join.is_private) {
    invitation = {
        .commands = {fmt::format("{} join {}", client_command(), remote.server.shortest())},
        .names_room = true};
  }
  if (sit_at(*open_remote_table(std::move(remote)), options, input, std::move(invitation))) {
    say_seat_is_kept();
  }
}

void watch(const Options& options) {
  LineInput input;
  sit_at(*open_remote_table({.server = *options.server,
                             .owner = {.name = player_name(options)},
                             .join = options.join,
                             .watch = true}),
         options, input);
}

void local(const Options& options) {
  const std::chrono::milliseconds move_time(options.move_ms.value_or(1000));
  ByMark<std::string> names{.x = options.name.value_or("Player X"), .o = "Player O"};
  std::unique_ptr<engine::Strategy> computer;
  if (!options.bots.empty()) {
    computer = options.bots.front().start(options.seed, move_time);
    names = {.x = player_name(options), .o = "Computer/" + options.bots.front().name};
  }
  LocalTable table(Match(options.variant(), options.join.first.value_or(First::x)),
                   std::move(names), std::move(computer),
                   engine::make_computer(engine::Level::best, options.seed, move_time));
  LineInput input;
  sit_at(table, options, input);
}

}  // namespace ttt::client
