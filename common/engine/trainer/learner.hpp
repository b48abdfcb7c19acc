// The network in floating point, where it can learn by gradient descent.
#pragma once

#include "common/engine/network.hpp"
#include "common/engine/random.hpp"

namespace ttt::engine {

class Learner {
 public:
  /// Starts with small random weights.
  explicit Learner(Random& random);

  /// Moves the weights a step towards giving the mover these chances, from 0 to 1.
  /// Returns how far off they were.
  float learn(const Grid& grid, float chances, float rate);

  /// The weights, rounded for the engine.
  Network network() const;

 private:
  Weights<float> weights_{};
};

}  // namespace ttt::engine
