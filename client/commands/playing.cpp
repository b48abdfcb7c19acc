#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>

#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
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

/// What every command that sits at a table is told.
struct Seating {
  std::optional<std::string> name;
  protocol::Join join;
  Display display;
};

std::string player_name(const Seating& options) {
  if (options.name) return *options.name;
  const std::string user = printable(environment("USER").value_or("Guest"));
  return std::string(first_characters(user, protocol::max_name_characters));
}

RemoteOptions seat_at(const net::Address& server, const Seating& options, std::string command) {
  const char* terminal = ::ttyname(STDIN_FILENO);
  return {.server = server,
          .owner = {.name = player_name(options),
                    .command = std::move(command),
                    .terminal = terminal ? terminal : ""},
          .join = options.join,
          .seat_folder = state_folder() / "seats"};
}

/// Gives true if the player has stepped away from a match that has begun and is not closed.
bool sit_at(Table& table, const Seating& options, LineInput& input, Invitation invitation = {}) {
  Session session(table, options.display.style, std::move(invitation));
  if (options.display.plain || !screen::Terminal::is_available()) {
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

class HostCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("host", "Start a server, and play on it",
                   {"ttt host", "ttt host --variant ultimate --clock 30"});
    declare_name(usage, seating_.name);
    declare_room(usage, seating_.join);
    seating_.display.declare(usage);
    usage.ip_address("--bind", "Listen on this address alone (default: all)", bind_);
    usage.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", port_,
                 std::uint16_t{0}, std::uint16_t{UINT16_MAX});
    usage.path("--db", "PATH", "Database (default: $XDG_STATE_HOME/ttt/host-PORT.db)", database_);
  }

  void run() override {
    const auto database = database_.value_or(state_folder() / fmt::format("host-{}.db", port_));
    std::vector<std::string> arguments{fmt::format("--port={}", port_),
                                       "--db=" + database.string()};
    if (bind_) arguments.push_back("--bind=" + *bind_);
    HostedServer server(arguments);

    RemoteOptions remote = seat_at(server.address(), seating_, "host");
    remote.server_is_gone = [&] { return server.failure(); };
    LineInput input;
    const auto table = open_remote_table(std::move(remote));
    const bool stepped_away = sit_at(*table, seating_, input,
                                     {.commands = server.join_commands(),
                                      .names_room = seating_.join.room.has_value(),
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

 private:
  Seating seating_;
  std::optional<std::string> bind_;
  std::uint16_t port_ = protocol::default_port;
  std::optional<std::filesystem::path> database_;
};

class JoinCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe(
        "join", "Play on a server",
        {"ttt join", "ttt join 192.168.1.5 --name Lin", "ttt join [fd00::5]:9000 --room den"});
    declare_server(usage, server_);
    declare_name(usage, seating_.name);
    declare_room(usage, seating_.join);
    seating_.display.declare(usage);
  }

  void run() override {
    LineInput input;
    RemoteOptions remote = seat_at(server_.value_or(net::Address()), seating_, "join");
    if (!server_ && !choose_on_lan(remote, input)) return;

    Invitation invitation;
    if (seating_.join.room || seating_.join.is_private) {
      invitation = {
          .commands = {fmt::format("{} join {}", client_command(), remote.server.shortest())},
          .names_room = true};
    }
    if (sit_at(*open_remote_table(std::move(remote)), seating_, input, std::move(invitation))) {
      say_seat_is_kept();
    }
  }

 private:
  std::optional<net::Address> server_;
  Seating seating_;
};

class WatchCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("watch", "Follow a match live", {"ttt watch 192.168.1.5 --room den"});
    declare_server(usage, server_, "The server, with :PORT unless it is 7753").required();
    declare_name(usage, seating_.join.room, "The room, as \"ttt rooms\" lists it", "--room")
        .required();
    declare_name(usage, seating_.name);
    seating_.display.declare(usage);
  }

  void run() override {
    LineInput input;
    sit_at(*open_remote_table({.server = *server_,
                               .owner = {.name = player_name(seating_)},
                               .join = seating_.join,
                               .watch = true}),
           seating_, input);
  }

 private:
  std::optional<net::Address> server_;
  Seating seating_;
};

class LocalCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("local", "Play at this keyboard, against a friend or the computer",
                   {"ttt local", "ttt local --vs best --variant ultimate"});
    declare_level(usage, "--vs", "Play the computer", level_);
    declare_name(usage, seating_.name, "The name of X");
    declare_rules(usage, seating_.join);
    seating_.display.declare(usage);
    thinking_.declare(usage, 1000);
  }

  void run() override {
    const std::chrono::milliseconds move_time(thinking_.move_ms.value_or(1000));
    ByMark<std::string> names{.x = seating_.name.value_or("Player X"), .o = "Player O"};
    std::unique_ptr<engine::Strategy> computer;
    if (level_) {
      computer = engine::make_computer(*level_, thinking_.seed, move_time);
      names = {.x = player_name(seating_), .o = "Computer/" + std::string(name_of(*level_))};
    }
    LocalTable table(
        Match(variant_or_default(seating_.join.variant), seating_.join.first.value_or(First::x)),
        std::move(names), std::move(computer),
        engine::make_computer(engine::Level::best, thinking_.seed, move_time));
    LineInput input;
    sit_at(table, seating_, input);
  }

 private:
  std::optional<engine::Level> level_;
  Seating seating_;
  Thinking thinking_;
};

}  // namespace

std::unique_ptr<Command> host_command() { return std::make_unique<HostCommand>(); }
std::unique_ptr<Command> join_command() { return std::make_unique<JoinCommand>(); }
std::unique_ptr<Command> watch_command() { return std::make_unique<WatchCommand>(); }
std::unique_ptr<Command> local_command() { return std::make_unique<LocalCommand>(); }

}  // namespace ttt::client
