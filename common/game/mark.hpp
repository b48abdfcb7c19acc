#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace ttt {

/// A side. Its value is the character that stands for it on a board.
enum class Mark : char { X = 'X', O = 'O' };

inline constexpr std::array both_marks{Mark::X, Mark::O};

/// The character that stands for a square with no mark.
inline constexpr char no_mark = '.';

constexpr Mark opponent(Mark mark) { return mark == Mark::X ? Mark::O : Mark::X; }
constexpr char to_char(Mark mark) { return static_cast<char>(mark); }

constexpr std::string_view name_of(Mark mark) { return mark == Mark::X ? "X" : "O"; }

constexpr std::optional<Mark> mark_named(std::string_view name) {
  if (name != "X" && name != "O") return std::nullopt;
  return static_cast<Mark>(name.front());
}

/// One value for each side.
template <typename T>
struct ByMark {
  T x{};
  T o{};

  constexpr T& operator[](Mark mark) { return mark == Mark::X ? x : o; }
  constexpr const T& operator[](Mark mark) const { return mark == Mark::X ? x : o; }
  bool operator==(const ByMark&) const = default;
};

}  // namespace ttt
