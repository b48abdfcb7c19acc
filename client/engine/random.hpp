#pragma once

#include <cstddef>
#include <random>
#include <vector>

namespace ttt::client::engine {

using Random = std::mt19937_64;

/// A number from 0 to `count` - 1.
inline std::size_t random_below(std::size_t count, Random& random) {
  return std::uniform_int_distribution<std::size_t>(0, count - 1)(random);
}

template <typename T>
T random_among(const std::vector<T>& choices, Random& random) {
  return choices[random_below(choices.size(), random)];
}

}  // namespace ttt::client::engine
