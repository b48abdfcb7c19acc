#include "client/arena/bot_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "common/game/typing.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_answer_bytes = std::size_t{64} * 1024;
constexpr std::size_t error_bytes_to_keep = 800;

bool is_a_file(const std::string& command) {
  std::error_code not_a_path;
  return std::filesystem::is_regular_file(command, not_a_path);
}

/// A command that is just the path of a file needs no quotes, and no "./".
std::string shell_command(const std::string& command) {
  if (!is_a_file(command)) return command;
  return shell_word(command.find('/') == std::string::npos ? "./" + command : command);
}

std::string turn_text(const Position& position) {
  const auto numbers = [](Cell cell) { return fmt::format("{} {}\n", cell.row, cell.col); };
  const std::vector<Cell> legal = position.legal();
  std::string text =
      fmt::format("{}{}\n", numbers(position.last().value_or(Cell{-1, -1})), legal.size());
  for (const Cell cell : legal) text += numbers(cell);
  return text;
}

std::string indented(const std::string& text, std::string_view indent) {
  std::string all;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    all += fmt::format("{}{}\n", indent, printable(line));
  }
  return all;
}

}  // namespace

std::string Forfeit::report(const std::string& name, const Position& position) const {
  std::string text =
      fmt::format("{} {}.\n  It was to move, as {}, in this position:\n{}", name, what(),
                  name_of(*position.turn()), indented(render(position, Style::grid), "    "));
  if (errors.empty()) return text;
  return fmt::format("{}  The end of its standard error:\n{}", text, indented(errors, "    | "));
}

BotProgram::BotProgram(std::string command, std::chrono::milliseconds move_time, OnLate on_late)
    : command_(std::move(command)),
      move_time_(move_time),
      on_late_(on_late),
      answers_(max_answer_bytes) {}

Cell BotProgram::choose(const Position& position, const std::stop_token& stop) try {
  const auto allowed =
      process_ ? move_time_ : std::max<std::chrono::milliseconds>(10 * move_time_, 1s);
  if (!process_) process_.emplace(shell_command(command_));
  // A whole game's input fits in the pipe, and a bot that has closed it may still answer.
  const std::string turn = turn_text(position);
  [[maybe_unused]] const auto written = ::write(process_->input.get(), turn.data(), turn.size());

  const auto asked = Clock::now();
  if (const auto answer = read_answer(asked + allowed, stop))
    return check_answer(*answer, position);
  if (stop.stop_requested()) return position.legal().front();
  if (!process_->output.is_open()) forfeit(explain_exit());
  if (on_late_ == OnLate::explain) forfeit(explain_lateness(asked, allowed, stop));
  forfeit(fmt::format("gave no answer within {} ms", allowed.count()));
} catch (const std::system_error& error) {
  // Out of processes or descriptors. That should cost one game, not the tournament.
  throw Forfeit(fmt::format("could not be run, through no fault of its own ({})", error.what()),
                "");
}

/// The next line that is not blank. Standard error is read meanwhile, so that it cannot fill up.
std::optional<std::string> BotProgram::read_answer(Clock::time_point deadline,
                                                   const std::stop_token& stop) {
  for (bool in_time = true;;) {
    while (const auto line = answers_.next()) {
      if (line->too_long || !trim(line->text).empty()) return line->text;
    }
    if (!in_time || stop.stop_requested() || !process_->output.is_open()) return std::nullopt;
    process_->await_output(deadline, stop);
    in_time = Clock::now() < deadline;

    keep_errors(Process::read_from(process_->errors));
    const std::string bytes = Process::read_from(process_->output);
    answers_.feed(bytes);
    if (!bytes.empty()) line_is_unfinished_ = bytes.back() != '\n';
    if (!process_->output.is_open()) answers_.finish();
  }
}

void BotProgram::keep_errors(std::string_view bytes) {
  errors_ += bytes;
  if (errors_.size() > error_bytes_to_keep) errors_.erase(0, errors_.size() - error_bytes_to_keep);
}

Cell BotProgram::check_answer(const std::string& answer, const Position& position) {
  const auto words = split_words(answer);
  const auto row = words.size() >= 2 ? parse_int(words[0]) : std::nullopt;
  const auto col = words.size() >= 2 ? parse_int(words[1]) : std::nullopt;
  if (!row || !col) {
    forfeit(fmt::format(
        "answered \"{}\", which is not a row and a column (print anything else to standard error)",
        printable(first_characters(trim(answer), 40))));
  }
  const Variant& variant = position.variant();
  const Cell cell{.row = *row, .col = *col};
  const auto reject = [&](std::string_view fault) {
    forfeit(fmt::format("answered {} {}, which is {}", *row, *col, fault));
  };
  if (!variant.contains(cell)) {
    reject(fmt::format("off the board (rows and columns run from 0 to {})", variant.side - 1));
  }
  if (position.game().mark_at(cell)) reject("a square that is taken");
  if (!position.game().is_playable(cell.board())) {
    reject("in a board that may not be played now");
  }
  return cell;
}

std::string BotProgram::explain_lateness(Clock::time_point asked, std::chrono::milliseconds allowed,
                                         const std::stop_token& stop) {
  if (read_answer(Clock::now() + 3s, stop)) {
    return fmt::format("is too slow: it answered after {} ms, and the limit is {} ms",
                       std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - asked).count(),
                       allowed.count());
  }
  if (!process_->output.is_open()) return explain_exit();
  if (line_is_unfinished_) return "did not end its answer with a newline";
  // The end of input makes most programs exit, and exiting flushes what they held back.
  process_->input = {};
  if (read_answer(Clock::now() + 1s, stop)) {
    return "never flushed its output: the answer came only when its input ended. Flush after each "
           "answer: print(..., flush=True) in Python, fflush(stdout) in C";
  }
  return fmt::format(
      "gave no answer within {} ms, nor in three more seconds. It is too slow, stuck, "
      "waiting for more input than a turn has, or does not flush its output",
      allowed.count());
}

std::string BotProgram::explain_exit() {
  constexpr int not_executable = 126;
  constexpr int not_found = 127;
  constexpr int by_signal = 128;
  const int status = process_->stop();
  if (status == not_found && is_a_file(command_)) {
    return "could not be started: its #! line names a missing program, or ends in a Windows line "
           "break";
  }
  if (status == not_found) return "could not be started: the command was not found";
  if (status == not_executable) {
    return "could not be started: make it executable, or name its interpreter";
  }
  if (status > by_signal && status < by_signal + NSIG) {
    return fmt::format("crashed ({})", ::strsignal(status - by_signal));
  }
  if (status != 0) return fmt::format("crashed (exit status {})", status);
  return "exited before the game was over";
}

void BotProgram::forfeit(const std::string& what_it_did) {
  process_->stop();
  for (std::string rest; !(rest = Process::read_from(process_->errors)).empty();) keep_errors(rest);
  throw Forfeit(what_it_did, errors_);
}

}  // namespace ttt::client
