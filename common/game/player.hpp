#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "common/game/mark.hpp"

namespace ttt {

/// One side of a match: a mark, and the games won with it.
class Player {
 public:
  explicit Player(Mark mark = Mark::X, std::int64_t wins = 0) : mark_(mark), wins_(wins) {}

  Mark mark() const { return mark_; }
  std::int64_t wins() const { return wins_; }
  void add_win() { ++wins_; }

 private:
  Mark mark_;
  std::int64_t wins_;
};

/// "Player X has won 1 game."
std::string to_string(const Player& player);
std::ostream& operator<<(std::ostream& out, const Player& player);

}  // namespace ttt
