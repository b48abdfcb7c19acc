// The ways in which a bot program loses a game by breaking the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/game/position.hpp"

namespace ttt::client {

enum class Fault : std::uint8_t {
  not_compiled,
  not_started,
  crashed,
  exited,
  late,
  not_flushed,
  no_newline,
  unreadable,
  illegal,
  two_answers,
  machine,  ///< The system had no process or descriptor to spare.
};

/// A fault in words that hold none of the bot's own output, and so may be shown to anyone.
struct FaultWords {
  std::string_view label;  ///< Goes on from the bot's name: "crashed".
  std::string_view advice;
};

FaultWords words_for(Fault fault);

/// How much is kept of a bot's standard error, or of a compiler's words.
inline constexpr std::size_t error_bytes_to_keep = 2000;

/// A bot program loses the game. `what()` is the cause, and goes on from the bot's name.
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Fault kind, const std::string& cause, std::string_view error_output);

  /// The compiler's first complaint, as the cause.
  static Forfeit for_compiler(std::string_view words);

  /// What to do about it, unless `errors` must speak for itself.
  std::string_view advice() const;

  /// The cause, and after a crash the line of `errors` that most likely says why.
  std::string summary() const;

  /// The cause, the advice, the position and `errors`, as indented lines.
  std::string report(const std::string& name, const Position& position) const;

  Fault fault;
  std::string errors;  ///< The end of its standard error, or the compiler's words. Printable.

 private:
  bool expects_codingame() const;
};

}  // namespace ttt::client
