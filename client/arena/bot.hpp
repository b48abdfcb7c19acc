// A bot, how it is asked for moves, and the ways in which it loses a game by breaking the rules.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/engine/strategy.hpp"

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
  std::string explanation(const std::string& name, const Position& position) const;

  Fault fault;
  std::string errors;  ///< The end of its standard error, or the compiler's words. Printable.

 private:
  bool expects_codingame() const;
};

/// What bots play, and what a program is held to.
struct Conditions {
  const Variant* variant = &default_variant();
  std::chrono::milliseconds move_time{100};
  bool shuffle = false;  ///< The legal moves are listed in a random order.
  bool lenient = false;  ///< An answer may be 50 ms late, and starting up is not timed with it.
};

/// Why a bot's answer did not come. Finding out takes seconds, so all its games share one of these.
struct Diagnosis {
  std::mutex mutex;
  std::optional<Forfeit> found;
};

/// A bot as it lies on disk: a source file or an executable, and perhaps a folder around it.
struct HandIn {
  std::filesystem::path file;
  std::vector<std::filesystem::path> helpers;  ///< Sources in its folder that are no bots.
  bool has_own_folder = false;
  bool is_among_others = false;  ///< It lies loose in the class's folder.
};

/// A level of the computer, or else a program.
struct Bot {
  std::string name;
  std::optional<engine::Level> level;
  std::string command;  ///< For the shell. A hand-in has none until it is made ready.
  std::optional<HandIn> hand_in;
  std::optional<Forfeit> compile_error;

  /// A player for one game. A program starts on its first turn, and its `choose` throws Forfeit.
  /// Without a diagnosis, a late answer forfeits at once and is not looked into.
  std::unique_ptr<engine::Strategy> start(std::uint64_t seed, const Conditions& conditions,
                                          Diagnosis* diagnosis = nullptr) const;
};

/// A square as bots write it: "0 2".
std::string row_and_column(Cell cell);

/// The command as the shell needs it: one that is only a file's path gets quotes and "./".
std::string shell_command(const std::string& command);

}  // namespace ttt::client
