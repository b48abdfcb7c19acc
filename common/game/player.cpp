#include "common/game/player.hpp"

#include <ostream>

namespace ttt {

std::string to_string(const Player& player) {
  std::string text = "Player ";
  text.append(name_of(player.mark())).append(" has won ").append(std::to_string(player.wins()));
  return text.append(player.wins() == 1 ? " game." : " games.");
}

std::ostream& operator<<(std::ostream& out, const Player& player) {
  return out << to_string(player);
}

}  // namespace ttt
