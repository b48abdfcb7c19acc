#include "client/arena/forfeit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "common/game/typing.hpp"
#include "common/text/render.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::vector<std::string> lines_in(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    lines.push_back(printable(line));
  }
  return lines;
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string all;
  for (const std::string& line : lines_in(text)) all += fmt::format("{}{}\n", indent, line);
  return all;
}

/// The first line that names an error, or else the first that is not blank.
std::string headline_of(const std::vector<std::string>& lines) {
  const auto names_an_error = [](const std::string& line) {
    const std::string words = lowercase(line);
    const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
    return !line.starts_with(' ') && (has("error") || has("exception") || has("undefined ref"));
  };
  auto found = std::ranges::find_if(lines, names_an_error);
  if (found == lines.end()) {
    found = std::ranges::find_if(lines, [](const auto& line) { return !trim(line).empty(); });
  }
  return found == lines.end() ? "" : std::string(first_characters(trim(*found), 160));
}

}  // namespace

FaultWords words_for(Fault fault) {
  switch (fault) {
    case Fault::not_compiled:
      return {"did not compile",
              "Mend the compiler's first error; the others often follow from it."};
    case Fault::not_started:
      return {"could not be started", "Try to start it from a shell in the same way."};
    case Fault::crashed:
      return {"crashed", ""};
    case Fault::exited:
      return {"exited early", "One process plays a whole game, so read turns in a loop."};
    case Fault::late:
      return {"was late", "Time runs by the wall clock, so leave a margin for a busy machine."};
    case Fault::not_flushed:
      return {"did not flush its output",
              "Flush after each answer: print(..., flush=True) in Python, fflush(stdout) in C."};
    case Fault::no_newline:
      return {"left out the newline", "An answer is a whole line."};
    case Fault::unreadable:
      return {"gave an unreadable answer",
              "Answer with two numbers, such as 0 2, and print all else to standard error."};
    case Fault::illegal:
      return {"made an illegal move", "Each turn lists the legal moves: choose one of them."};
    case Fault::two_answers:
      return {"answered twice", "Print one line for each turn, and all else to standard error."};
    case Fault::machine:
      break;
  }
  return {"could not be run on this machine", "Run it again with fewer --jobs."};
}

Forfeit::Forfeit(Fault kind, const std::string& cause, std::string_view error_output)
    : std::runtime_error(cause), fault(kind), errors(indented(error_output, "")) {}

Forfeit Forfeit::for_compiler(std::string_view words) {
  return {Fault::not_compiled, "did not compile: " + headline_of(lines_in(words)), words};
}

bool Forfeit::expects_codingame() const {
  return errors.find("ReferenceError: readline is not defined") != std::string::npos;
}

std::string_view Forfeit::advice() const {
  return expects_codingame() ? "A bot that was written for CodinGame needs --codingame."
                             : words_for(fault).advice;
}

std::string Forfeit::summary() const {
  if (expects_codingame()) return "calls CodinGame's readline, which needs --codingame";
  if (fault != Fault::crashed && fault != Fault::not_started) return what();
  std::vector<std::string> lines = lines_in(errors);
  std::ranges::reverse(lines);  // A program's last words say most.
  const std::string headline = headline_of(lines);
  return headline.empty() ? what() : fmt::format("{} | {}", what(), headline);
}

std::string Forfeit::report(const std::string& name, const Position& position) const {
  const std::string hint = indented(advice(), "  ");
  if (fault == Fault::not_compiled) {
    return fmt::format("{} did not compile.\n{}{}", name, hint, indented(errors, "    | "));
  }
  std::string text =
      fmt::format("{} {}.\n{}  It was to move, as {}, in this position:\n{}", name, what(), hint,
                  name_of(*position.turn()), indented(render(position, Style::grid), "    "));
  if (errors.empty()) return text;
  return fmt::format("{}  The end of its standard error:\n{}", text, indented(errors, "    | "));
}

}  // namespace ttt::client
