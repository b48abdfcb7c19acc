#include "client/commands/common_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

void Display::declare(Usage& usage) {
  usage.choice(
      "--style", "STYLE", "letters (TL, the default) or grid (row and column)", {"letters", "grid"},
      [this](const std::string& value) { style = value == "grid" ? Style::grid : Style::letters; });
  usage.flag("--plain", "Print lines instead of using the full screen", plain);
}

void Thinking::declare(Usage& usage, int default_ms) {
  usage.number("--move-ms", "MS",
               fmt::format("How long a bot may think about a move (default: {})", default_ms),
               move_ms, 1, 600'000);
  usage.number("--seed", "N", "Repeat the computer's random choices", seed, std::uint64_t{0},
               UINT64_MAX);
}

Usage& declare_server(Usage& usage, std::optional<net::Address>& server, const std::string& help) {
  return usage.text("HOST", "", help,
                    [&server](const std::string& value) { server = net::Address::parse(value); });
}

Usage& declare_name(Usage& usage, std::optional<std::string>& name, const std::string& help,
                    const std::string& option) {
  return usage.text(option, "NAME", help, [option, &name](const std::string& value) {
    name = trim_spaces(trim(value));
    if (const auto fault = text_fault(*name, protocol::max_name_characters)) {
      throw std::invalid_argument(fmt::format("{}: the name {}", option, *fault));
    }
  });
}

void declare_variant(Usage& usage, std::optional<std::string>& variant) {
  Usage::Words names;
  for (const Variant& known : all_variants()) names.emplace_back(known.name);
  usage.choice("--variant", "NAME", "The game: " + variant_names() + " (default: classic)", names,
               [&variant](const std::string& value) { variant = value; });
}

void declare_rules(Usage& usage, protocol::Join& join) {
  declare_variant(usage, join.variant);
  usage.choice("--first", "WHO", "Who opens each game: x (default) or alternate",
               {"x", "alternate"},
               [&join](const std::string& value) { join.first = first_named(value); });
}

void declare_room(Usage& usage, protocol::Join& join) {
  declare_name(usage, join.room, "Make or enter this room (default: a quick match)", "--room");
  declare_rules(usage, join);
  usage.number("--clock", "SECONDS", "Time for each move (default: no limit)", join.clock, 1,
               protocol::max_clock_seconds);
  usage.flag("--private", "Keep the room out of every list and the history",
             [&join] { join.is_private = true; });
}

void declare_level(Usage& usage, const std::string& option, const std::string& help,
                   std::optional<engine::Level>& level) {
  Usage::Words names;
  for (const engine::Level known : engine::all_levels) names.emplace_back(name_of(known));
  usage.choice(option, "LEVEL", fmt::format("{}: {}", help, fmt::join(names, ", ")), names,
               [&level](const std::string& value) { level = engine::level_named(value); });
}

const Variant& variant_or_default(const std::optional<std::string>& name) {
  return name ? *find_variant(*name) : default_variant();
}

}  // namespace ttt::client
