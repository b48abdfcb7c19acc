// Compiling a hand-in, and making sense of what the compiler says.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "client/arena/output_file.hpp"
#include "client/arena/process.hpp"
#include "client/arena/recipe.hpp"
#include "client/arena/source.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds time_to_compile{60};
constexpr std::size_t max_compiler_bytes = std::size_t{1} << 20U;

bool is_installed(const std::string& tool) {
  if (tool.find('/') != std::string::npos) return is_executable(tool);
  return std::ranges::any_of(split_at(environment("PATH").value_or("/usr/bin:/bin"), ':'),
                             [&](const fs::path& folder) { return is_executable(folder / tool); });
}

bool is_an_error(const std::string& line) {
  // The compiler indents what it quotes from the source.
  return !line.starts_with(' ') &&
         (line.starts_with("error: ") || contains(line, ": error: ") ||
          contains(line, ": fatal error: ") || contains(line, ": undefined reference to ") ||
          contains(line, ": multiple definition of "));
}

/// One run of a compiler.
struct Compilation {
  bool worked = false;
  std::vector<std::string> lines;

  auto error_count() const { return std::ranges::count_if(lines, is_an_error); }

  /// From the first error on, since the warnings and notes before it can run to pages.
  Forfeit forfeit() const {
    const auto first = std::ranges::find_if(lines, is_an_error);
    std::vector<std::string> words(first == lines.end() ? lines.begin() : first, lines.end());
    // An error inside a template is reported in the library, after the line that used it.
    const auto use =
        std::find_if(std::make_reverse_iterator(first), lines.rend(),
                     [](const auto& line) { return contains(line, "required from here"); });
    if (first != lines.end() && use != lines.rend()) words.insert(words.begin() + 1, *use);
    const std::string text = join_with(words, "\n").substr(0, error_bytes_to_keep);
    const std::string headline = printable(text.substr(0, text.find('\n')));
    return {fault::not_compiled,
            fmt::format("did not compile: {}", first_characters(headline, 160)), text};
  }

  /// A line for each. A missing return is first, since optimising makes nonsense of such a program.
  std::string warnings() const {
    std::string text;
    std::string lesser;
    for (const std::string& line : lines) {
      if (line.starts_with(' ') || line.starts_with("cc1")) continue;
      std::string& list = contains(line, "-Wreturn-type") ? text : lesser;
      if (contains(line, ": warning: ")) list += line + '\n';
    }
    return (text + lesser).substr(0, error_bytes_to_keep);
  }
};

Compilation run_compiler(const std::string& command, std::chrono::steady_clock::time_point deadline,
                         const std::stop_token& stop) {
  Process compiler(fmt::format("exec 2>&1 </dev/null; {}", command));
  std::string words;
  while (compiler.output.is_open()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() >= deadline) {
      return {
          .lines = {fmt::format("The compiler was stopped after {} s.", time_to_compile.count())}};
    }
    compiler.await_output(deadline, stop);
    words += Process::read_from(compiler.output);
    words.resize(std::min(words.size(), max_compiler_bytes));
  }
  return {.worked = compiler.stop() == 0, .lines = split_at(words, '\n')};
}

/// Whether a second try has more to tell than the first. One that was stopped names no error.
bool is_better(const Compilation& second, const Compilation& first) {
  return second.worked || (second.error_count() > 0 && second.error_count() < first.error_count());
}

/// The first way that works. If none does, the better of the first two: the rest are long shots,
/// which fail for reasons of their own.
Compilation compile(const Recipe& recipe, std::chrono::steady_clock::time_point deadline,
                    const std::stop_token& stop) {
  Compilation best = run_compiler(recipe.compile.front(), deadline, stop);
  for (std::size_t way = 1; way < recipe.compile.size() && !best.worked; ++way) {
    Compilation next = run_compiler(recipe.compile[way], deadline, stop);
    if (next.worked || (way == 1 && is_better(next, best))) best = std::move(next);
  }
  return best;
}

/// If its sources do not make a program, tries those that a student's own command may name.
Compilation compile(HandIn& hand_in, const Recipe& recipe, const fs::path& scratch,
                    const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + time_to_compile;
  Compilation best = compile(recipe, deadline, stop);
  if (best.worked || language_of(hand_in.start) == Language::java) return best;

  FilePaths all = hand_in.helpers;
  all.insert(all.end(), hand_in.spares.begin(), hand_in.spares.end());
  FilePaths beside = hand_in.helpers;
  std::erase_if(beside,
                [&](auto& file) { return file.parent_path() != hand_in.start.parent_path(); });
  std::set<FilePaths> tried{hand_in.helpers};
  for (const FilePaths& helpers : {all, beside, FilePaths()}) {
    if (best.worked || !tried.insert(helpers).second) continue;
    hand_in.helpers = helpers;
    hand_in.spares = all;
    std::erase_if(hand_in.spares,
                  [&](auto& file) { return std::ranges::count(helpers, file) > 0; });
    Compilation next = compile(recipe_for(hand_in, scratch), deadline, stop);
    // With fewer sources, its errors are only of what was left out.
    if (next.worked || (helpers == all && is_better(next, best))) best = std::move(next);
  }
  return best;
}

}  // namespace

std::optional<std::string> prepare_hand_in(Bot& bot, const fs::path& scratch,
                                           const std::stop_token& stop) {
  HandIn& hand_in = *bot.hand_in;
  make_output_folder(scratch);
  const Recipe recipe = recipe_for(hand_in, scratch);
  const auto missing = std::ranges::find_if_not(recipe.tools, is_installed);
  if (missing != recipe.tools.end()) return *missing;
  const std::string folder = shell_word(fs::absolute(hand_in.start).parent_path().string());
  bot.command = hand_in.folder.empty() ? recipe.run : "cd " + folder + " && " + recipe.run;

  if (const auto cause = utf16_among({hand_in.start})) {
    bot.compile_error = Forfeit(fault::utf16, "cannot run: " + *cause, "");
    return std::nullopt;
  }
  // The bot may never use these, so they are only a warning.
  auto unreadable = utf16_among(hand_in.helpers);
  if (!unreadable) unreadable = utf16_among(hand_in.headers);
  if (unreadable) bot.warnings = *unreadable + '\n';
  if (recipe.compile.empty()) return std::nullopt;

  if (const Compilation done = compile(hand_in, recipe, scratch, stop); done.worked) {
    bot.warnings = done.warnings();
  } else {
    bot.compile_error = done.forfeit();
    bot.compile_error->warnings = bot.warnings;
  }
  return std::nullopt;
}

}  // namespace ttt::client
