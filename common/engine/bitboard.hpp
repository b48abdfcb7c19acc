// Sets of squares as nine bits, so that a question about a board is one look in a table.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "common/game/square.hpp"

namespace ttt::engine {

/// Bit `i` stands for `Square(i)`: a square of a small board, or a board of the large one.
using Bitboard = std::uint16_t;

inline constexpr Bitboard all_nine = 0b111'111'111;

constexpr Bitboard only(std::size_t index) { return static_cast<Bitboard>(1U << index); }
constexpr bool contains(Bitboard set, std::size_t index) { return (set & only(index)) != 0; }
constexpr Bitboard without(Bitboard whole, Bitboard part) { return whole & ~part; }

/// What is worth knowing about a set. Aligned so that none straddles two cache lines.
struct alignas(16) Facts {
  Bitboard completing = 0;  ///< The squares that, added to it, would make a line.
  bool has_line = false;
  std::uint8_t size = 0;
  std::array<std::uint8_t, 9> members{};

  constexpr explicit Facts(Bitboard set = 0) {
    for (std::uint8_t index = 0; index < 9; ++index) {
      if (contains(set, index)) members[size++] = index;
    }
    for (const auto& [first, second, third] : all_lines) {
      const Bitboard line = only(first.index()) | only(second.index()) | only(third.index());
      const Bitboard missing = without(line, set);
      if (missing == 0) has_line = true;
      if (std::has_single_bit(missing)) completing |= missing;
    }
  }
};

inline constexpr auto facts = [] {
  std::array<Facts, all_nine + 1> table;
  for (Bitboard set = 0; set <= all_nine; ++set) table[set] = Facts(set);
  return table;
}();

constexpr bool has_line(Bitboard set) { return facts[set].has_line; }
constexpr Bitboard completing(Bitboard set) { return facts[set].completing; }
constexpr std::size_t size_of(Bitboard set) { return facts[set].size; }

constexpr std::span<const std::uint8_t> members_of(Bitboard set) {
  return {facts[set].members.data(), size_of(set)};
}

}  // namespace ttt::engine
