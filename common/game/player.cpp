#include "common/game/player.hpp"

#include <fmt/format.h>

#include <ostream>

namespace ttt {

std::string to_string(const Player& player) {
  return fmt::format("Player {} has won {} {}.", name_of(player.mark()), player.wins(),
                     player.wins() == 1 ? "game" : "games");
}

std::ostream& operator<<(std::ostream& out, const Player& player) {
  return out << to_string(player);
}

}  // namespace ttt
