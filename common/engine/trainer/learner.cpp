#include "common/engine/trainer/learner.hpp"

#include <algorithm>
#include <cmath>

namespace ttt::engine {
namespace {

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
