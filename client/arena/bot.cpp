#include "client/arena/bot.hpp"

#include <fmt/format.h>

#include <cctype>
#include <csignal>
#include <cstring>
#include <deque>
#include <functional>
#include <random>
#include <regex>

#include "client/play/words.hpp"
#include "client/sandbox/process.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/framing.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

constexpr std::size_t max_answer_bytes = std::size_t{64} * 1024;
constexpr std::chrono::milliseconds leniency{50};
constexpr std::chrono::milliseconds wait_for_second_answer{250};

std::optional<std::string> why_illegal(Cell cell, const Position& position) {
  const Variant& variant = position.variant();
  if (!variant.contains(cell)) {
    return fmt::format("off the board (rows and columns run from 0 to {})", variant.side - 1);
  }
  if (position.game().mark_at(cell)) return "a square that is taken";
  if (!position.game().is_playable(cell.board())) return "in a board that may not be played now";
  return std::nullopt;
}

/// Somebody's program, for one game, spoken to in CodinGame's turn format.
class BotProgram final : public engine::Strategy {
 public:
  BotProgram(Bot bot, Seeds seeds, const Conditions& conditions, Diagnosis* diagnosis,
             std::vector<Turn>* turns)
      : bot_(std::move(bot)),
        conditions_(conditions),
        told_seed_(seeds.told % INT32_MAX),  // It fits any language's int.
        random_(seeds.choices),
        diagnosis_(diagnosis),
        turns_(turns) {
    try {
      if (!bot_.compile_error) make_process();
    } catch (const std::runtime_error&) {
      process_.reset();  // Its first turn tries again, and forfeits if need be.
    }
  }

  Cell choose(const Position& position, const std::stop_token& stop) override try {
    if (bot_.compile_error) throw Forfeit(*bot_.compile_error);
    stop_ = stop;
    return ask(position);
  } catch (Forfeit& forfeit) {
    forfeit.warnings = bot_.warnings;
    throw;
  } catch (const std::runtime_error& error) {
    // That should cost one game, not the tournament.
    throw Forfeit(fault::machine,
                  fmt::format("could not be run, through no fault of its own ({})", error.what()),
                  "");
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::milliseconds;

  void make_process() {
    process_.emplace(*bot_.command,
                     Environment{{"TTT_SEED", std::to_string(told_seed_)},
                                 {"TTT_VARIANT", std::string(conditions_.variant->name)}});
  }

  Cell ask(const Position& position) {
    const bool is_first_turn = !last_played_;
    const auto allowed = is_first_turn ? conditions_.first_move_time() : conditions_.move_time;
    if (!process_) make_process();
    if (turns_) turns_->emplace_back();
    errors_.begin_turn();
    const bool came_unasked = !is_first_turn && read_output();
    send_turn(position);
    process_->resume();
    if (is_first_turn && conditions_.lenient) await_start(allowed);

    const auto limit = allowed + (conditions_.lenient ? leniency : Milliseconds(0));
    const bool has_answered = await_answer([&] { return process_->is_late(limit); });
    process_->pause();
    if (stop_.stop_requested()) return position.legal().front();
    if (process_->passed_limit() || (!has_answered && !process_->output.is_open())) {
      throw blame_exit();
    }
    if (!has_answered || process_->own_time() > limit) throw blame_lateness(allowed);
    if (turns_) finish_turn();
    return take_answer(position, came_unasked);
  }

  /// What it wrote before its answer belongs to this turn, and is no more than a pipe holds.
  void finish_turn() {
    constexpr int reads_in_a_pipe = 16;
    turns_->back().time = std::chrono::ceil<std::chrono::microseconds>(process_->own_time());
    for (int read = 0; read < reads_in_a_pipe && read_errors(); ++read) continue;
    keep_notes(false);
  }

  void keep_notes(bool has_forfeited) {
    if (!turns_) return;
    auto [text, is_cut] = errors_.notes(has_forfeited);
    turns_->back().notes = std::move(text);
    turns_->back().is_cut = is_cut;
    turns_->back().peak_memory = process_->peak_memory();
  }

  void send_turn(const Position& position) {
    std::vector<Cell> legal = position.legal();
    if (conditions_.shuffle) std::ranges::shuffle(legal, random_);
    std::string turn = fmt::format(
        "{}\n{}\n", row_and_column(position.last().value_or(Cell{-1, -1})), legal.size());
    for (const Cell cell : legal) turn += row_and_column(cell) + '\n';
    // A whole game's input fits in the pipe, and a bot that has closed it may still answer.
    [[maybe_unused]] const auto written = ::write(process_->input.get(), turn.data(), turn.size());
  }

  /// Counts its time from when it reads its first turn, as its own stopwatch does. If it does not
  /// within the time allowed, its time has been running all along.
  void await_start(Milliseconds allowed) {
    await_answer([&] { return !process_->has_unread_input() || process_->is_late(allowed); });
    if (answers_.empty() && !process_->has_unread_input()) process_->resume();
  }

  /// Whether there is an answer to take.
  bool await_answer(const std::function<bool()>& gives_up) {
    while (answers_.empty() && !gives_up() && !stop_.stop_requested() &&
           process_->output.is_open()) {
      process_->await_output();
      read_output();
    }
    return !answers_.empty();
  }

  /// Lets it go on past its turn, to find out what went wrong.
  bool await_answer_for(Milliseconds time) {
    process_->resume();
    return await_answer([deadline = Clock::now() + time] { return Clock::now() >= deadline; });
  }

  /// Whether there is an answer to take. Standard error is read too, or it would fill up.
  bool read_output() {
    read_errors();
    const std::string bytes = Process::read_from(process_->output);
    framer_.feed(bytes);
    if (!bytes.empty()) line_is_unfinished_ = bytes.back() != '\n';
    if (!process_->output.is_open()) framer_.finish();
    while (auto line = framer_.next()) {
      if (line->too_long || !trim(line->text).empty()) answers_.push_back(std::move(line->text));
    }
    return !answers_.empty();
  }

  Cell take_answer(const Position& position, bool came_unasked) {
    const std::string answer = std::move(answers_.front());
    answers_.pop_front();
    const std::optional<Cell> cell = leading_cell(answer);
    if (!cell) {
      throw forfeit(fault::unreadable,
                    fmt::format("answered \"{}\", which is not a row and a column",
                                printable(first_characters(trim(answer), 40))));
    }
    if (const auto illegal = why_illegal(*cell, position)) {
      // If this turn's answer is still to come, then that line was left over from the turn before.
      if (last_played_ && (came_unasked || await_answer_for(wait_for_second_answer))) {
        throw forfeit(fault::two_answers,
                      fmt::format("printed two answers in its previous turn: {}, and then {}",
                                  row_and_column(*last_played_), row_and_column(*cell)));
      }
      throw forfeit(fault::illegal,
                    fmt::format("answered {}, which is {}", row_and_column(*cell), *illegal));
    }
    // A program that never reads may print its whole game in advance.
    const auto second = answers_.empty() ? std::nullopt : leading_cell(answers_.front());
    if (second && !process_->has_unread_input()) {
      throw forfeit(fault::two_answers,
                    fmt::format("printed two answers in one turn: {}, and then {}",
                                row_and_column(*cell), row_and_column(*second)));
    }
    last_played_ = cell;
    return *cell;
  }

  /// Whether there was any more standard error to read.
  bool read_errors() {
    const std::string bytes = Process::read_from(process_->errors);
    errors_.add(bytes);
    return !bytes.empty();
  }

  Forfeit blame_lateness(Milliseconds allowed) {
    const Clock::duration taken = process_->own_time();
    std::string cause = fmt::format("gave no answer within {} ms, and was stopped at {} ms",
                                    allowed.count(), in_ms(taken));
    if (taken <= allowed) {
      cause = fmt::format(
          "gave no answer in twenty times the limit of {} ms, though this busy machine gave it "
          "only {} ms",
          allowed.count(), in_ms(taken));
    }
    if (!diagnosis_) {
      return answers_.empty() ? forfeit(fault::late, cause) : too_slow(taken, allowed);
    }
    const std::scoped_lock lock(diagnosis_->mutex);
    if (!answers_.empty()) return too_slow(taken, allowed);
    std::optional<Forfeit>& found = diagnosis_->found;
    if (!found && taken > allowed) return found.emplace(diagnose(taken, allowed));
    if (found && (found->fault == fault::not_flushed || found->fault == fault::no_newline)) {
      keep_notes(true);
      return *found;
    }
    if (const auto& before = diagnosis_->answered_after) {
      cause += fmt::format("; in another game it answered after {} ms", before->count());
    }
    return forfeit(fault::late, cause);
  }

  static std::int64_t in_ms(Clock::duration time) {
    return std::chrono::ceil<Milliseconds>(time).count();
  }

  Forfeit too_slow(Clock::duration taken, Milliseconds allowed) {
    if (diagnosis_) diagnosis_->answered_after = Milliseconds(in_ms(taken));
    return forfeit(fault::late,
                   fmt::format("is too slow: it answered after {} ms, and the limit is {} ms",
                               in_ms(taken), allowed.count()));
  }

  Forfeit diagnose(Clock::duration so_far, Milliseconds allowed) {
    if (await_answer_for(std::chrono::seconds(3))) {
      process_->pause();
      return too_slow(so_far + process_->own_time(), allowed);
    }
    if (!process_->output.is_open()) return blame_exit();
    if (line_is_unfinished_) {
      return forfeit(fault::no_newline, "did not end its answer with a newline");
    }
    // The end of input makes most programs exit, and exiting flushes what they held back.
    const std::string errors_until_now = errors_.last_words();
    keep_notes(true);
    turns_ = nullptr;
    process_->input = {};
    if (await_answer_for(std::chrono::seconds(1))) {
      return {fault::not_flushed,
              "never flushed its output: the answer came only when its input ended",
              errors_until_now};
    }
    return {fault::late,
            fmt::format("gave no answer within {} ms, nor in three more seconds: it is too slow, "
                        "stuck, or waiting for more input than a turn has",
                        allowed.count()),
            errors_.last_words()};
  }

  Forfeit blame_exit() {
    constexpr int not_executable = 126;
    constexpr int not_found = 127;
    constexpr int by_signal = 128;
    const int status = process_->stop();
    Forfeit blame = forfeit(fault::crashed, fmt::format("crashed (exit status {})", status));
    const auto not_started = [this](std::string_view why) {
      return forfeit(fault::not_started, fmt::format("could not be started: {}", why));
    };
    if (const auto limit = process_->passed_limit(errors_.last_words())) {
      return forfeit(fault::over_limit,
                     "went over " + limit_in_words(*limit, bot_.command->limits));
    }
    if (status == not_found && is_a_file(bot_.typed)) {
      blame = not_started("its #! line names a missing program, or ends in a Windows line break");
    } else if (status == not_found) {
      blame = not_started("the command was not found");
    } else if (status == not_executable) {
      blame = not_started("make it executable, or name its interpreter");
    } else if (status > by_signal && status < by_signal + NSIG) {
      blame = forfeit(fault::crashed, fmt::format("crashed ({})", ::strsignal(status - by_signal)));
      blame.signal = status - by_signal;
    } else if (status == 0) {
      blame = forfeit(fault::exited, "exited before the game was over");
    }
    if (bot_.hand_in) blame.started_as = printable(bot_.hand_in->started_as);
    return blame;
  }

  /// Ends the program, and takes its last words.
  Forfeit forfeit(Fault fault, const std::string& cause) {
    process_->stop();
    while (read_errors()) continue;
    keep_notes(true);
    return {fault, cause, errors_.last_words()};
  }

  Bot bot_;
  Conditions conditions_;
  std::uint64_t told_seed_;
  std::mt19937_64 random_;
  Diagnosis* diagnosis_;
  std::vector<Turn>* turns_;
  std::stop_token stop_;  ///< This turn's.
  std::optional<Process> process_;
  protocol::LineFramer framer_{max_answer_bytes};
  std::deque<std::string> answers_;  ///< Lines that are not blank, and not yet taken.
  std::optional<Cell> last_played_;
  bool line_is_unfinished_ = false;
  ErrorOutput errors_;
};

std::vector<std::string> printable_lines_in(std::string_view text) {
  return split_at(printable_output(text), '\n');
}

std::string with_indent(std::string_view text, std::string_view indent) {
  std::string all;
  for (const auto& line : printable_lines_in(text)) all += fmt::format("{}{}\n", indent, line);
  return all;
}

/// The first line that names an error, or else the first that is not blank.
std::string error_headline(const std::vector<std::string>& lines) {
  const auto names_an_error = [](const std::string& line) {
    const std::string words = lowercase(line);
    return !line.starts_with(' ') && (contains(words, "error") || contains(words, "exception"));
  };
  auto found = std::ranges::find_if(lines, names_an_error);
  if (found == lines.end()) {
    found = std::ranges::find_if(lines, [](const auto& line) { return !trim(line).empty(); });
  }
  return found == lines.end() ? "" : std::string(first_characters(trim(*found), 160));
}

/// A program's last words say most.
std::string last_headline(std::string_view errors) {
  std::vector<std::string> lines = printable_lines_in(errors);
  std::ranges::reverse(lines);
  return error_headline(lines);
}

/// The innermost call in a traceback: Python lists it last, and Java and Node list it first.
std::string place_of_crash(std::string_view errors) {
  std::string place;
  for (const std::string& line : printable_lines_in(errors)) {
    const std::string_view start = trim(line);
    // A library's own frames are the same wherever it was called from.
    if (start.starts_with("at java.") || contains(start, "node:") ||
        contains(start, "/lib/python")) {
      continue;
    }
    if (start.starts_with("File \"") || (start.starts_with("at ") && place.empty())) place = start;
  }
  return place;
}

/// What stays the same in a message when its values change.
std::string letters_of(std::string_view text, bool keeps_quoted) {
  std::string words;
  bool is_quoted = false;
  for (const char c : text) {
    is_quoted = is_quoted != (c == '\'' || c == '"');
    if ((keeps_quoted || !is_quoted) && std::isalpha(static_cast<unsigned char>(c)) != 0) {
      words += c;
    }
  }
  return words;
}

}  // namespace

std::unique_ptr<engine::Strategy> Bot::start(Seeds seeds, const Conditions& conditions,
                                             Diagnosis* diagnosis, std::vector<Turn>* turns) const {
  if (!level) return std::make_unique<BotProgram>(*this, seeds, conditions, diagnosis, turns);
  const auto make =
      conditions.repeatable ? engine::make_repeatable_computer : engine::make_computer;
  return make(*level, seeds.choices, conditions.move_time);
}

std::string row_and_column(Cell cell) { return fmt::format("{} {}", cell.row, cell.col); }

Forfeit::Forfeit(Fault kind, const std::string& cause, std::string_view error_output)
    : std::runtime_error(cause), fault(kind), errors(with_indent(error_output, "")) {}

bool Forfeit::expects_codingame() const {
  return contains(errors, "ReferenceError: readline is not defined");
}

bool Forfeit::lacks_a_file() const {
  static const std::regex words(
      "ModuleNotFound|ImportError|No such file|NoSuchFile|FileNotFound|NoClassDefFound|"
      "ClassNotFound|ENOENT|Cannot find|Cannot use import|not defined in ES module");
  return std::regex_search(errors, words);
}

std::string Forfeit::advice() const {
  if (expects_codingame()) return "A bot that was written for CodinGame needs --codingame.";
  if (contains(warnings, "-Wreturn-type")) {
    return "A function lacks its return, which can make a program hang or crash. Mend that first.";
  }
  if (started_as.empty()) return std::string(fault.advice);
  return fmt::format("{}{}It was started as: {}", fault.advice, fault.advice.empty() ? "" : " ",
                     started_as);
}

std::string Forfeit::summary() const {
  if (expects_codingame()) return "calls CodinGame's readline, which needs --codingame";
  std::string text = what();
  const bool has_last_words = fault == fault::crashed || fault == fault::not_started;
  const std::string headline = has_last_words ? last_headline(errors) : "";
  if (!headline.empty()) text += " | " + headline;
  if (!warnings.empty()) text += " | " + error_headline({printable_lines_in(warnings).front()});
  if (!started_as.empty() && (fault != fault::crashed || lacks_a_file())) {
    text += " | started as: " + started_as;
  }
  return text;
}

std::string Forfeit::signature() const {
  if (fault != fault::crashed) return "";
  // Any signal but an abort comes unannounced, after whatever the bot happened to be writing.
  if (signal != 0 && signal != SIGABRT) return what();
  const std::string place = place_of_crash(errors);
  const std::string headline = last_headline(errors);
  // With no place to tell crashes apart, what is quoted may be all that does.
  return what() + place + letters_of(headline, place.empty());
}

std::string Forfeit::explanation(const std::string& name, const Position& position) const {
  const bool has_compilers_words = fault == fault::not_compiled;
  std::string text = fmt::format("{} {}.\n{}", name, has_compilers_words ? fault.label : what(),
                                 with_indent(advice(), "  "));
  if (has_compilers_words) text += with_indent(errors, "    | ");
  if (!warnings.empty()) text += "  Warnings:\n" + with_indent(warnings, "    | ");
  if (is_before_play()) return text;
  text += fmt::format("  It was to move, as {}, in this position:\n{}", name_of(*position.turn()),
                      with_indent(render(position, Style::grid), "    "));
  if (errors.empty()) return text;
  return fmt::format("{}  The end of its standard error:\n{}", text, with_indent(errors, "    | "));
}

}  // namespace ttt::client
