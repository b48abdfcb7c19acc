#include "common/engine/trainer/training.hpp"

#include <algorithm>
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

using Neurons = Weights<float>::Neurons;

void add(Neurons& sums, const Neurons& terms) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += terms[i];
}

/// Calls `visit(side, row)` for each row of weights that this grid adds to a side's neurons.
template <typename Visit>
void for_each_row(Weights<float>& weights, const Grid& grid, Visit visit) {
  for (const Mark mark : both_marks) {
    visit(mark, weights.biases[static_cast<std::size_t>(grid.tiebreak())]);
    for (const std::uint8_t board : members_of(all_nine)) {
      for_each_feature(features_of(grid, mark, board), [&](std::size_t feature) {
        visit(mark, weights.inputs[board][feature].own);
        visit(opponent(mark), weights.inputs[board][feature].other);
      });
    }
  }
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

Learner::Learner(Random& random) {
  const auto scatter = [&random](Neurons& row, float reach) {
    for (float& weight : row) {
      weight = reach * (static_cast<float>(random_below(2001, random)) / 1000 - 1);
    }
  };
  for (auto& board : weights_.inputs) {
    for (auto& input : board) {
      scatter(input.own, 0.08F);
      scatter(input.other, 0.08F);
    }
  }
  for (Neurons& biases : weights_.biases) biases.fill(0.3F);
  // The situations start alike, so that what a neuron learns in one is of use in the others.
  scatter(weights_.outputs[0].mover, 0.3F);
  std::ranges::transform(weights_.outputs[0].mover, weights_.outputs[0].waiter.begin(),
                         std::negate());
  weights_.outputs.fill(weights_.outputs[0]);
}

float Learner::learn(const Grid& grid, float chances, float rate) {
  // Forwards: the same sums as Evaluation's.
  ByMark<Neurons> neurons;
  for_each_row(weights_, grid, [&](Mark side, const Neurons& row) { add(neurons[side], row); });
  auto& output = weights_.outputs[Network::situation_of(grid)];
  const auto output_row = [&](Mark side) -> Neurons& {
    return side == grid.mover() ? output.mover : output.waiter;
  };
  float score = output.bias;
  for (const Mark side : both_marks) {
    for (float& neuron : neurons[side]) neuron = std::min(std::max(neuron, 0.0F), 1.0F);
    for (std::size_t i = 0; i < Network::neuron_count; ++i) {
      score += neurons[side][i] * neurons[side][i] * output_row(side)[i];
    }
  }
  const float error = chances - (1 / (1 + std::exp(-score)));

  // Backwards: each weight moves in proportion to its effect on the score.
  const float step = rate * error;
  output.bias += step;
  ByMark<Neurons> changes;
  for (const Mark side : both_marks) {
    Neurons& row = output_row(side);
    for (std::size_t i = 0; i < Network::neuron_count; ++i) {
      const float neuron = neurons[side][i];
      changes[side][i] = step * row[i] * 2 * neuron * static_cast<float>(neuron < 1);
      row[i] += step * neuron * neuron;
    }
  }
  for_each_row(weights_, grid, [&](Mark side, Neurons& row) { add(row, changes[side]); });
  return error;
}

Network Learner::network() const {
  const auto exact = std::bit_cast<std::array<float, weight_count>>(weights_);
  std::array<std::int16_t, weight_count> rounded{};
  // Within these limits, none of Evaluation's sums can overflow.
  std::ranges::transform(exact, rounded.begin(), [](float weight) {
    return static_cast<std::int16_t>(std::lround(std::clamp(weight, -8.0F, 8.0F) * unit));
  });
  return std::bit_cast<Network>(rounded);
}

}  // namespace ttt::engine
