#include "client/arena/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/sandbox/process.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

bool is_an_error(const std::string& line) {
  // The compiler indents what it quotes from the source.
  return !line.starts_with(' ') &&
         (line.starts_with("error: ") || contains(line, ": error: ") ||
          contains(line, ": fatal error: ") || contains(line, ": undefined reference to ") ||
          contains(line, ": multiple definition of "));
}

}  // namespace

bool Compilation::is_better_than(const Compilation& first) const {
  const auto errors = std::ranges::count_if(lines, is_an_error);
  return worked || (errors > 0 && errors < std::ranges::count_if(first.lines, is_an_error));
}

/// From the first error on, since the warnings and notes before it can run to pages.
Forfeit Compilation::forfeit() const {
  const auto first = std::ranges::find_if(lines, is_an_error);
  std::vector<std::string> words(first == lines.end() ? lines.begin() : first, lines.end());
  // An error inside a template is reported in the library, after the line that used it.
  const auto use =
      std::find_if(std::make_reverse_iterator(first), lines.rend(),
                   [](const auto& line) { return contains(line, "required from here"); });
  if (first != lines.end() && use != lines.rend()) words.insert(words.begin() + 1, *use);
  const std::string text = join_with(words, "\n").substr(0, error_bytes_to_keep);
  const std::string headline = printable(text.substr(0, text.find('\n')));
  return {fault::not_compiled, fmt::format("did not compile: {}", first_characters(headline, 160)),
          text};
}

/// A line for each. A missing return is first, since optimising makes nonsense of such a program.
std::string Compilation::warnings() const {
  std::string text;
  std::string lesser;
  for (const std::string& line : lines) {
    if (line.starts_with(' ') || line.starts_with("cc1")) continue;
    std::string& list = contains(line, "-Wreturn-type") ? text : lesser;
    if (contains(line, ": warning: ")) list += line + '\n';
  }
  return (text + lesser).substr(0, error_bytes_to_keep);
}

Build::Build(Command given, std::stop_token stop)
    : command(std::move(given)), stop_(std::move(stop)) {
  // A compiler needs more than a small bot does.
  command.limits.memory_mb = std::max(command.limits.memory_mb, Limits().memory_mb);
}

Compilation Build::run(std::vector<std::string> words) {
  if (time_left_.count() <= 0 || stop_.stop_requested()) return {};
  command.words = std::move(words);
  const Finished finished = run_to_end(command, time_left_, stop_);
  if (finished.passed_a_limit) time_left_ = {};  // It would only do so again.
  return {finished.worked, split_at(finished.errors + finished.output, '\n'), finished.written};
}

}  // namespace ttt::client
