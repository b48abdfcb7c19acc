#include "client/arena/bot_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr std::size_t max_answer_bytes = std::size_t{64} * 1024;
constexpr milliseconds leniency = 50ms;
constexpr milliseconds wait_for_second_answer = 250ms;

bool is_a_file(const std::string& command) {
  std::error_code not_a_path;
  return std::filesystem::is_regular_file(command, not_a_path);
}

std::string numbers_of(Cell cell) { return fmt::format("{} {}", cell.row, cell.col); }

std::optional<Cell> cell_in(std::string_view answer) {
  const auto words = split_words(answer);
  const auto row = words.size() >= 2 ? parse_int(words[0]) : std::nullopt;
  const auto col = words.size() >= 2 ? parse_int(words[1]) : std::nullopt;
  return row && col ? std::optional(Cell{.row = *row, .col = *col}) : std::nullopt;
}

std::optional<std::string> why_illegal(Cell cell, const Position& position) {
  const Variant& variant = position.variant();
  if (!variant.contains(cell)) {
    return fmt::format("off the board (rows and columns run from 0 to {})", variant.side - 1);
  }
  if (position.game().mark_at(cell)) return "a square that is taken";
  if (!position.game().is_playable(cell.board())) return "in a board that may not be played now";
  return std::nullopt;
}

}  // namespace

std::string shell_command(const std::string& command) {
  if (!is_a_file(command)) return command;
  return shell_word(command.starts_with('/') ? command : "./" + command);
}

BotProgram::BotProgram(std::string command, const Terms& terms, std::uint64_t seed,
                       Diagnosis* diagnosis)
    : command_(std::move(command)),
      terms_(terms),
      random_(seed),
      diagnosis_(diagnosis),
      framer_(max_answer_bytes) {}

Cell BotProgram::choose(const Position& position, const std::stop_token& stop) try {
  const bool is_first_turn = !process_;
  const milliseconds allowed =
      is_first_turn ? std::max<milliseconds>(10 * terms_.move_time, 1s) : terms_.move_time;
  if (is_first_turn) process_.emplace(shell_command(command_));
  const bool came_unasked = !is_first_turn && await_answer(Clock::now(), stop);
  send_turn(position);

  auto asked = Clock::now();
  if (is_first_turn && terms_.lenient) asked = await_start(asked + allowed, stop);
  if (await_answer(asked + allowed + (terms_.lenient ? leniency : 0ms), stop)) {
    return take_answer(position, came_unasked, stop);
  }
  if (stop.stop_requested()) return position.legal().front();
  throw process_->output.is_open() ? blame_lateness(asked, allowed, stop) : blame_exit();
} catch (const std::system_error& error) {
  // That should cost one game, not the tournament.
  throw Forfeit(Fault::machine,
                fmt::format("could not be run, through no fault of its own ({})", error.what()),
                "");
}

void BotProgram::send_turn(const Position& position) {
  std::vector<Cell> legal = position.legal();
  if (terms_.shuffle) std::ranges::shuffle(legal, random_);
  std::string turn =
      fmt::format("{}\n{}\n", numbers_of(position.last().value_or(Cell{-1, -1})), legal.size());
  for (const Cell cell : legal) turn += numbers_of(cell) + '\n';
  // A whole game's input fits in the pipe, and a bot that has closed it may still answer.
  [[maybe_unused]] const auto written = ::write(process_->input.get(), turn.data(), turn.size());
}

/// The moment when the program reads its first turn, which is when its own stopwatch starts. If it
/// does not by the deadline, its time has been running all along.
BotProgram::Clock::time_point BotProgram::await_start(Clock::time_point deadline,
                                                      const std::stop_token& stop) {
  const auto sent = Clock::now();
  while (process_->has_unread_input()) {
    if (await_answer(Clock::now() + 2ms, stop) || Clock::now() >= deadline ||
        stop.stop_requested() || !process_->output.is_open()) {
      return sent;
    }
  }
  return Clock::now();
}

/// Whether there is an answer to take. Standard error is read meanwhile, so that it cannot fill up.
bool BotProgram::await_answer(Clock::time_point deadline, const std::stop_token& stop) {
  bool in_time = true;
  while (answers_.empty() && in_time && !stop.stop_requested() && process_->output.is_open()) {
    process_->await_output(deadline, stop);
    in_time = Clock::now() < deadline;

    keep_errors(Process::read_from(process_->errors));
    const std::string bytes = Process::read_from(process_->output);
    framer_.feed(bytes);
    if (!bytes.empty()) line_is_unfinished_ = bytes.back() != '\n';
    if (!process_->output.is_open()) framer_.finish();
    while (auto line = framer_.next()) {
      if (line->too_long || !trim(line->text).empty()) answers_.push_back(std::move(line->text));
    }
  }
  return !answers_.empty();
}

Cell BotProgram::take_answer(const Position& position, bool came_unasked,
                             const std::stop_token& stop) {
  const std::string answer = std::move(answers_.front());
  answers_.pop_front();
  const std::optional<Cell> cell = cell_in(answer);
  if (!cell) {
    throw forfeit(Fault::unreadable, fmt::format("answered \"{}\", which is not a row and a column",
                                                 printable(first_characters(trim(answer), 40))));
  }
  if (const auto illegal = why_illegal(*cell, position)) {
    // If this turn's answer is still to come, then that line was left over from the turn before.
    if (last_played_ &&
        (came_unasked || await_answer(Clock::now() + wait_for_second_answer, stop))) {
      throw forfeit(Fault::two_answers,
                    fmt::format("printed two answers in its previous turn: {}, and then {}",
                                numbers_of(*last_played_), numbers_of(*cell)));
    }
    throw forfeit(Fault::illegal,
                  fmt::format("answered {}, which is {}", numbers_of(*cell), *illegal));
  }
  // A program that never reads may print its whole game in advance.
  const auto second = answers_.empty() ? std::nullopt : cell_in(answers_.front());
  if (second && !process_->has_unread_input()) {
    throw forfeit(Fault::two_answers,
                  fmt::format("printed two answers in one turn: {}, and then {}", numbers_of(*cell),
                              numbers_of(*second)));
  }
  last_played_ = cell;
  return *cell;
}

void BotProgram::keep_errors(std::string_view bytes) {
  errors_ += bytes;
  if (errors_.size() > error_bytes_to_keep) errors_.erase(0, errors_.size() - error_bytes_to_keep);
}

Forfeit BotProgram::blame_lateness(Clock::time_point asked, milliseconds allowed,
                                   const std::stop_token& stop) {
  if (diagnosis_) {
    const std::scoped_lock lock(diagnosis_->mutex);
    std::optional<Forfeit>& found = diagnosis_->found;
    if (!found) return found.emplace(diagnose(asked, allowed, stop));
    if (found->fault == Fault::not_flushed || found->fault == Fault::no_newline) return *found;
  }
  return forfeit(Fault::late, fmt::format("gave no answer within {} ms", allowed.count()));
}

Forfeit BotProgram::diagnose(Clock::time_point asked, milliseconds allowed,
                             const std::stop_token& stop) {
  if (await_answer(Clock::now() + 3s, stop)) {
    const auto taken = std::chrono::ceil<milliseconds>(Clock::now() - asked);
    return forfeit(Fault::late,
                   fmt::format("is too slow: it answered after {} ms, and the limit is {} ms",
                               taken.count(), allowed.count()));
  }
  if (!process_->output.is_open()) return blame_exit();
  if (line_is_unfinished_) {
    return forfeit(Fault::no_newline, "did not end its answer with a newline");
  }
  // The end of input makes most programs exit, and exiting flushes what they held back.
  const std::string errors_until_now = errors_;
  process_->input = {};
  if (await_answer(Clock::now() + 1s, stop)) {
    return {Fault::not_flushed,
            "never flushed its output: the answer came only when its input ended",
            errors_until_now};
  }
  return {Fault::late,
          fmt::format("gave no answer within {} ms, nor in three more seconds: it is too slow, "
                      "stuck, or waiting for more input than a turn has",
                      allowed.count()),
          errors_};
}

Forfeit BotProgram::blame_exit() {
  constexpr int not_executable = 126;
  constexpr int not_found = 127;
  constexpr int by_signal = 128;
  const int status = process_->stop();
  const auto not_started = [this](std::string_view why) {
    return forfeit(Fault::not_started, fmt::format("could not be started: {}", why));
  };
  if (status == not_found && is_a_file(command_)) {
    return not_started("its #! line names a missing program, or ends in a Windows line break");
  }
  if (status == not_found) return not_started("the command was not found");
  if (status == not_executable) return not_started("make it executable, or name its interpreter");
  if (status > by_signal && status < by_signal + NSIG) {
    return forfeit(Fault::crashed, fmt::format("crashed ({})", ::strsignal(status - by_signal)));
  }
  if (status != 0) return forfeit(Fault::crashed, fmt::format("crashed (exit status {})", status));
  return forfeit(Fault::exited, "exited before the game was over");
}

/// Ends the program, and takes its last words.
Forfeit BotProgram::forfeit(Fault fault, const std::string& cause) {
  process_->stop();
  for (std::string rest; !(rest = Process::read_from(process_->errors)).empty();) keep_errors(rest);
  return {fault, cause, errors_};
}

}  // namespace ttt::client
