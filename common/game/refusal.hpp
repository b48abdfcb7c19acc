#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ttt {

/// Why a request was turned down: a stable code for programs, and a sentence for people.
struct Refusal {
  Refusal() = default;
  Refusal(std::string_view stable_code, std::string sentence)
      : code(stable_code), text(std::move(sentence)) {}

  std::string code;
  std::string text;

  // What the sentence says, for a program that makes its own.
  std::optional<std::string> field;      ///< The one that is wrong.
  std::optional<int> limit;              ///< The most characters that it may have, if it has more.
  std::optional<std::string> character;  ///< One in it that is not allowed, such as "U+202E".

  bool unasked = false;  ///< It is news, such as a removal from a party, and answers no request.

  bool operator==(const Refusal&) const = default;
};

/// What an action returns: nothing if it was done, or why nothing changed.
using Refused = std::optional<Refusal>;

/// The codes that the rules give. The protocol adds its own.
namespace code {
inline constexpr std::string_view not_playing = "not_playing";
inline constexpr std::string_view not_your_turn = "not_your_turn";
inline constexpr std::string_view bad_square = "bad_square";
inline constexpr std::string_view square_taken = "square_taken";
inline constexpr std::string_view wrong_board = "wrong_board";
inline constexpr std::string_view not_over = "not_over";
inline constexpr std::string_view nothing_to_undo = "nothing_to_undo";
}  // namespace code

}  // namespace ttt
