#include "common/engine/trainer/self_play.hpp"

#include <cmath>
#include <utility>

namespace ttt::engine {
namespace {

/// How much of a position's chances comes from the next position, rather than from its own search.
constexpr float hindsight = 0.7F;

/// The square's image under one of the eight symmetries of a board.
std::uint8_t image_of(std::uint8_t square, std::size_t symmetry) {
  int row = square / 3;
  int col = square % 3;
  if ((symmetry & 1U) != 0) row = 2 - row;
  if ((symmetry & 2U) != 0) col = 2 - col;
  if ((symmetry & 4U) != 0) std::swap(row, col);
  return static_cast<std::uint8_t>((3 * row) + col);
}

}  // namespace

PracticeGame play_practice_game(Search& search, const Effort& effort, Random& random) {
  PracticeGame game;
  if (random_below(3, random) > 0) game.tiebreak = Tiebreak::majority;

  // Some moves are random, so that the network also meets the positions that follow a blunder.
  const std::size_t random_opening = random_below(6, random);
  std::vector<bool> needs_hindsight;
  for (Grid grid(game.tiebreak); !grid.is_over(); grid.play(game.turns.back().move)) {
    const Finding finding = search.run(grid, effort);
    const bool is_random = game.turns.size() < random_opening || random_below(16, random) == 0;
    game.turns.push_back({.move = is_random ? random_among(grid.moves(), random) : finding.move,
                          .chances = static_cast<float>(finding.chances())});
    needs_hindsight.push_back(!is_random && !finding.proved);
  }

  for (std::size_t next = game.turns.size() - 1; next > 0; --next) {
    if (!needs_hindsight[next - 1]) continue;
    float& chances = game.turns[next - 1].chances;
    chances = std::lerp(chances, 1 - game.turns[next].chances, hindsight);
  }
  return game;
}

std::vector<Example> examples_from(const std::deque<PracticeGame>& games, Random& random) {
  std::vector<Example> examples;
  for (const PracticeGame& game : games) {
    const std::size_t symmetry = random_below(8, random);
    Grid grid(game.tiebreak);
    for (const auto& [move, chances] : game.turns) {
      // The search never asks the network about a win in one move.
      if (!grid.mover_can_win_by_line()) {
        examples.push_back({grid, chances});
        // Unlike std::shuffle, this gives the same order with every standard library.
        std::swap(examples.back(), examples[random_below(examples.size(), random)]);
      }
      grid.play({image_of(move.board, symmetry), image_of(move.square, symmetry)});
    }
  }
  return examples;
}

}  // namespace ttt::engine
