// The small neural network that guesses who stands better in Ultimate. docs/engine.md explains it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/embed.hpp"
#include "common/engine/grid.hpp"

namespace ttt::engine {

/// The network's inputs: what is true of one side in one small board, with a bit for each fact.
/// Bits 0 to 8 are its marks, and bits 9 to 17 the squares that would win it the board.
using Features = std::uint32_t;

inline constexpr Features threatens_board = 1U << 18;
inline constexpr Features has_won_board = 1U << 19;
inline constexpr Features cannot_win_board = 1U << 20;
inline constexpr std::size_t feature_count = 21;

inline Features features_of(const Grid& grid, Mark mark, std::size_t board) {
  // The marks in a closed board no longer matter.
  if (contains(grid.won_boards(mark), board)) return has_won_board;
  if (!contains(grid.open_boards(), board)) return cannot_win_board;
  const Features marks = grid.squares(mark, board);
  const Features winning = grid.winning_squares(mark, board);
  const bool has_room = has_line(marks | grid.empty_squares(board));
  return marks | (winning << 9) | (winning != 0 ? threatens_board : 0) |
         (has_room ? 0 : cannot_win_board);
}

template <typename Visit>
void for_each_feature(Features features, Visit visit) {
  for (; features != 0; features &= features - 1) visit(std::countr_zero(features));
}

/// The weights. The engine has them as integers, and the trainer as floats.
template <typename Number>
struct Weights {
  static constexpr std::size_t neuron_count = 64;
  using Neurons = std::array<Number, neuron_count>;

  /// What a feature adds to the neurons of the side that has it, and to the other side's.
  struct Input {
    Neurons own;
    Neurons other;
  };

  /// What the neurons of the mover, and of the side that waits, add to the score.
  struct Output {
    Neurons mover;
    Neurons waiter;
    Number bias;
  };

  /// Each situation has an output of its own, because the same marks mean different things in it.
  static std::size_t situation_of(const Grid& grid) {
    return (20 * static_cast<std::size_t>(grid.tiebreak())) + (2 * std::size_t{grid.sent_to()}) +
           (grid.boards_within_reach() != 0 ? 1 : 0);
  }

  std::array<std::array<Input, feature_count>, 9> inputs;  ///< By board and feature.
  std::array<Neurons, 2> biases;                           ///< By tiebreak.
  std::array<Output, 40> outputs;                          ///< By situation.
};

using Network = Weights<std::int16_t>;

inline constexpr std::size_t weight_count = sizeof(Network) / sizeof(std::int16_t);

/// The integer that stands for 1.0 in a weight, a neuron or a score.
inline constexpr int unit = 128;

/// A network as weights.bin has it: each weight in the order above, with its low byte first.
std::string to_bytes(const Network& network);
Network network_from(std::string_view bytes);

/// weights.bin, as CMakeLists.txt compiles it into the program.
EmbeddedFiles weight_files();

/// The network in that file.
const Network& trained_network();

/// The network's neurons for one grid. A move changes few features, so following it is much
/// cheaper than starting again.
class Evaluation {
 public:
  static constexpr int max_score = 16 * unit;

  Evaluation(const Network& network, const Grid& grid);

  /// Follows a move in this board, which led to this grid.
  void update(const Grid& grid, std::size_t board);

  /// How well the mover stands: the logarithm of its odds, in `unit`s.
  int score(const Grid& grid) const;

  /// A hash of all that matters in the grid, which leaves out the marks in closed boards.
  std::uint64_t hash(const Grid& grid) const;

 private:
  const Network* network_;
  ByMark<std::array<Features, 9>> features_;
  ByMark<Network::Neurons> neurons_;
};

}  // namespace ttt::engine
