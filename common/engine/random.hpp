#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace ttt::engine {

/// Knuth's MMIX generator, which is small and quick to seed.
using Random =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

/// A number from 0 to `count` - 1, for a small count.
inline std::size_t random_below(std::size_t count, Random& random) {
  // Only this generator's high bits are good, and a standard distribution might use the low ones.
  return ((random() >> 32) * count) >> 32;
}

template <typename T>
T random_among(const std::vector<T>& choices, Random& random) {
  return choices[random_below(choices.size(), random)];
}

}  // namespace ttt::engine
