#include "client/arena/entrant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "client/arena/bot_program.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

Entrant read_entrant(const std::string& word) {
  if (const auto level = engine::level_named(lowercase(trim(word)))) {
    return {.name = std::string(name_of(*level)), .brain = *level};
  }
  // From the second character, since a name may start with anything.
  const auto equals = word.find('=', 1);
  const std::string name(trim(word.substr(0, equals)));
  const std::string command(
      equals == std::string::npos ? "" : trim(std::string_view(word).substr(equals + 1)));
  if (name.empty() || command.empty()) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is not a bot. Give random, casual or best, or NAME=COMMAND, such as "
                    "\"ada=python3 ada.py\".",
                    word));
  }
  if (const auto fault = text_fault(name, protocol::max_name_characters)) {
    throw std::invalid_argument(fmt::format("The name \"{}\" {}.", name, *fault));
  }
  return {.name = name, .brain = command};
}

}  // namespace

std::unique_ptr<engine::Strategy> Entrant::start(std::uint64_t seed,
                                                 std::chrono::milliseconds move_time) const {
  if (const auto* level = std::get_if<engine::Level>(&brain))
    return engine::make_computer(*level, seed, move_time);
  return std::make_unique<BotProgram>(std::get<std::string>(brain), move_time);
}

std::vector<Entrant> read_entrants(const std::vector<std::string>& words) {
  std::vector<Entrant> entrants;
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::count(entrants, name, &Entrant::name) > 0;
  };
  for (const std::string& word : words) {
    Entrant entrant = read_entrant(word);
    const std::string name = entrant.name;
    if (is_taken(name) && !std::holds_alternative<engine::Level>(entrant.brain)) {
      throw std::invalid_argument(
          fmt::format("Two bots are named \"{}\"; give each its own name.", name));
    }
    for (int copy = 2; is_taken(entrant.name); ++copy) {
      entrant.name = fmt::format("{}-{}", name, copy);
    }
    entrants.push_back(std::move(entrant));
  }
  return entrants;
}

}  // namespace ttt::client
