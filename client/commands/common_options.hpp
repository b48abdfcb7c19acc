// The options that several commands have, each declared once.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "client/commands/usage.hpp"
#include "common/engine/level.hpp"
#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

/// `--style` and `--plain`
struct Display {
  Style style = Style::letters;
  bool plain = false;

  void declare(Usage& usage);
};

/// `--move-ms` and `--seed`
struct Thinking {
  std::optional<int> move_ms;
  std::uint64_t seed = std::random_device()();

  void declare(Usage& usage, int default_ms);
};

/// `HOST`
Usage& declare_server(
    Usage& usage, std::optional<net::Address>& server,
    const std::string& help = "The server, with :PORT unless it is 7753 (default: search the LAN)");

/// An option that takes the name of a player or a room.
Usage& declare_name(Usage& usage, std::optional<std::string>& name,
                    const std::string& help = "Your name (default: your user name)",
                    const std::string& option = "--name");

/// `--variant`
void declare_variant(Usage& usage, std::optional<std::string>& variant);

/// `--variant` and `--first`
void declare_rules(Usage& usage, protocol::Join& join);

/// `--room`, the rules, `--clock` and `--private`. The join gets only what is typed.
void declare_room(Usage& usage, protocol::Join& join);

/// An option that takes a level of the computer.
void declare_level(Usage& usage, const std::string& option, const std::string& help,
                   std::optional<engine::Level>& level);

/// The variant that `--variant` named, or the default one.
const Variant& variant_or_default(const std::optional<std::string>& name);

}  // namespace ttt::client
