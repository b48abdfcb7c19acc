// ttt's commands, and the options that several of them have. main.cpp has the list of them.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/system/command_line.hpp"
#include "common/text/render.hpp"

/// Each declares its options, reads them, and runs. It throws std::invalid_argument for wrong
/// usage, and std::runtime_error, in words for the user, if it fails.
namespace ttt::client::command {

// play.cpp
void home(CommandLine& line);
void host(CommandLine& line);
void join(CommandLine& line);
void party(CommandLine& line);
void local(CommandLine& line);
void lobby(CommandLine& line);
void watch(CommandLine& line);

// name.cpp
void name(CommandLine& line);

// records.cpp
void rooms(CommandLine& line);
void standings(CommandLine& line);
void history(CommandLine& line);
void replay(CommandLine& line);

// bot.cpp
void bot(CommandLine& line);

// arena.cpp
void arena(CommandLine& line);

// check.cpp
void check(CommandLine& line);

// class.cpp
void hold_class(CommandLine& line);

}  // namespace ttt::client::command

namespace ttt::client {

struct Provisions;

/// `--style` and `--plain`
struct Display {
  Style style = Style::letters;
  bool plain = false;

  void declare(CommandLine& line);
};

/// `--move-ms` and `--seed`
struct Thinking {
  std::optional<int> move_ms;
  std::uint64_t seed = std::random_device()();

  void declare(CommandLine& line, int default_ms);
};

/// `--memory-mb`, `--with` and `--no-sandbox`
void declare_sandbox(CommandLine& line, Provisions& provisions);

/// `HOST`
void declare_server(CommandLine& line, std::optional<net::Link>& server);

/// `--trace`
void declare_trace(CommandLine& line);

/// `--code`
void declare_code(CommandLine& line, std::optional<std::string>& code, const std::string& help);

/// Fills in the room or the party from a link, unless an option names one.
void follow_link(const std::optional<net::Link>& link, protocol::Join& join,
                 std::optional<std::string>& party);

/// An option that takes the name of a player or a room.
void declare_name(
    CommandLine& line, std::optional<std::string>& name,
    const std::string& help = "Your name (default: the last you chose, or your user name)",
    const std::string& option = "--name");

/// `--variant`
void declare_variant(CommandLine& line, std::optional<std::string>& variant,
                     std::string_view usual = default_variant().name);

/// `--variant` and `--first`
void declare_rules(CommandLine& line, protocol::Join& join);

/// `--room`, the rules, `--clock` and `--private`. The join gets only what is typed.
void declare_room(CommandLine& line, protocol::Join& join);

/// An option that takes a level of the computer.
void declare_level(CommandLine& line, const std::string& option, const std::string& help,
                   std::optional<engine::Level>& level);

}  // namespace ttt::client
