// A bot, how it is asked for moves, and the ways in which it loses a game by breaking the rules.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "client/arena/error_output.hpp"
#include "client/arena/hand_in.hpp"
#include "client/sandbox/sandbox.hpp"
#include "common/engine/strategy.hpp"

namespace ttt::client {

/// A kind of forfeit. Its words hold none of a bot's own output, and so may be shown to anyone.
struct Fault {
  int order;               ///< In a list of a bot's faults.
  std::string_view label;  ///< Goes on from the bot's name.
  std::string_view advice;
  auto operator<=>(const Fault&) const = default;
};

namespace fault {
inline constexpr Fault not_compiled{
    0, "did not compile", "Mend the compiler's first error; the others often follow from it."};
inline constexpr Fault utf16{
    0, "is saved as UTF-16",
    "Save it as UTF-8. Notepad's \"Unicode\" and PowerShell's > both write UTF-16."};
inline constexpr Fault not_started{1, "could not be started",
                                   "Try to start it from a shell in the same way."};
inline constexpr Fault crashed{2, "crashed", ""};
inline constexpr Fault over_limit{2, "went over a limit",
                                  "Use less: every bot has the same limits."};
inline constexpr Fault exited{3, "exited early",
                              "One process plays a whole game, so read turns in a loop."};
inline constexpr Fault late{4, "was late",
                            "Only its own time counts, and not a wait behind other programs."};
inline constexpr Fault not_flushed{
    5, "did not flush its output",
    "Flush after each answer: print(..., flush=True) in Python, fflush(stdout) in C."};
inline constexpr Fault no_newline{6, "left out the newline", "An answer is a whole line."};
inline constexpr Fault unreadable{
    7, "gave an unreadable answer",
    "Answer with two numbers, such as 0 2, and print all else to standard error."};
inline constexpr Fault illegal{8, "made an illegal move",
                               "Each turn lists the legal moves: choose one of them."};
inline constexpr Fault two_answers{9, "answered twice",
                                   "Print one line for each turn, and all else to standard error."};
/// The system had no process or descriptor to spare.
inline constexpr Fault machine{10, "could not be run on this machine",
                               "Run it again with fewer --jobs."};
}  // namespace fault

/// A bot program loses the game. `what()` is the cause, and goes on from the bot's name.
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Fault kind, const std::string& cause, std::string_view error_output);

  /// What to do about it, unless `errors` must speak for itself.
  std::string advice() const;

  /// The cause, and after a crash the line of `errors` that most likely says why, and the first
  /// warning.
  std::string summary() const;

  /// Equal for two crashes of one cause, whatever the numbers in them. Empty for other faults.
  std::string signature() const;

  /// Whether the bot could not even be started, so that no position is to blame.
  bool is_before_play() const { return fault == fault::not_compiled || fault == fault::utf16; }

  /// Whether it ended for want of a file or a module, which another way of starting it may find.
  bool lacks_a_file() const;

  /// The cause, the advice, the position, `warnings` and `errors`, as indented lines.
  std::string explanation(const std::string& name, const Position& position) const;

  Fault fault;
  std::string errors;      ///< The end of its standard error, or the compiler's words. Printable.
  std::string warnings;    ///< Its bot's.
  int signal = 0;          ///< That ended it, in a crash.
  std::string started_as;  ///< For a hand-in that ended, the command that the arena chose.

 private:
  bool expects_codingame() const;
};

/// What bots play, and what a program is held to.
struct Conditions {
  const Variant* variant = &default_variant();
  std::chrono::milliseconds move_time{100};
  bool shuffle = false;     ///< The legal moves are listed in a random order.
  bool lenient = false;     ///< An answer may be 50 ms late, and starting up is not timed with it.
  bool repeatable = false;  ///< `best` counts positions, not time.

  /// A game's first answer gets longer, to allow for starting up.
  std::chrono::milliseconds first_move_time() const {
    return std::max(10 * move_time, std::chrono::milliseconds(1000));
  }
};

/// Why a bot's answer did not come. Finding out takes seconds, so all its games share one of these.
struct Diagnosis {
  std::mutex mutex;
  std::optional<Forfeit> found;
  std::optional<std::chrono::milliseconds> answered_after;  ///< If it is only slow.
};

/// The chance in one side of one game.
struct Seeds {
  std::uint64_t choices = 0;     ///< The computer's moves, or the order of a program's legal ones.
  std::uint64_t told = choices;  ///< What a program's TTT_SEED comes from.
};

/// One turn of a program's.
struct Turn {
  std::optional<std::chrono::microseconds> time;  ///< Its own. None if no answer came in time.
  std::string notes;                              ///< What is kept of its standard error.
  bool is_cut = false;                            ///< It wrote more after that.
  std::uint64_t peak_memory = 0;                  ///< In bytes, in its game so far.
};

/// A level of the computer, or else a program.
struct Bot {
  std::string name;
  std::optional<engine::Level> level;
  std::string typed;  ///< The line for the shell, if it is a command.
  std::optional<HandIn> hand_in;
  std::shared_ptr<const Command> command;  ///< Once it has been made ready.
  std::optional<Forfeit> compile_error;
  std::string warnings;      ///< About its sources, a line each: they may explain a forfeit.
  bool is_opponent = false;  ///< The others are marked against it, and it is not marked itself.
  std::optional<std::string> why_unmarked;  ///< If it cannot play at all: printable sentences.

  /// A player for one game. A program gets its sandbox now and starts on its first turn, and its
  /// `choose` throws Forfeit. Without a diagnosis, a late answer forfeits at once and is not looked
  /// into. A program adds each of its turns to `turns`.
  std::unique_ptr<engine::Strategy> start(Seeds seeds, const Conditions& conditions,
                                          Diagnosis* diagnosis = nullptr,
                                          std::vector<Turn>* turns = nullptr) const;
};

/// A square as bots write it: "0 2".
std::string row_and_column(Cell cell);

}  // namespace ttt::client
