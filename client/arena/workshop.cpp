// Every path goes through shell_word(), and starts with "/" or "./" so that it is no option.
#include "client/arena/workshop.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "client/arena/bot_program.hpp"
#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/arena/process.hpp"
#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds time_to_compile{60};

constexpr std::string_view codingame_globals = R"(
globalThis.print = console.log;
globalThis.printErr = console.error;
globalThis.readline = () => {
  const line = [];
  const byte = Buffer.alloc(1);
  while (require("fs").readSync(0, byte) === 1 && byte[0] !== 10) line.push(byte[0]);
  return Buffer.from(line).toString();
};
)";

/// How to run a hand-in, as shell commands.
struct Recipe {
  std::vector<std::string> tools;
  std::string compile;  ///< Empty if there is nothing to compile.
  std::string run;
};

std::string word_for(const fs::path& path) { return shell_word(fs::absolute(path).string()); }

bool is_installed(const std::string& tool) {
  if (tool.find('/') != std::string::npos) return ::access(tool.c_str(), X_OK) == 0;
  std::istringstream folders(environment("PATH").value_or("/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (::access((fs::path(folder) / tool).c_str(), X_OK) == 0) return true;
  }
  return false;
}

Recipe python_recipe(const HandIn& bot) {
  // A safe path keeps a classmate's random.py from being imported in place of Python's own.
  return {.tools = {"python3"},
          .run = fmt::format("{}exec python3 -B {}", bot.is_among_others ? "PYTHONSAFEPATH=1 " : "",
                             word_for(bot.file))};
}

/// Node cannot read a "#!" line after a byte-order mark, so such a file runs from a clean copy.
Recipe node_recipe(const HandIn& bot, const fs::path& bench) {
  fs::path script = bot.file;
  if (interpreter_line(script) && std::ifstream(script).peek() != '#') {
    script = bench / script.filename();
    OutputFile(script).write(read_source(bot.file));
  }
  return {.tools = {"node"}, .run = "exec node " + word_for(script)};
}

/// A shell cannot read CRLF or a byte-order mark, so it gets a clean copy, and the real name as $0.
Recipe shell_recipe(const HandIn& bot, const std::string& shell, const fs::path& bench) {
  const fs::path copy = bench / bot.file.filename();
  OutputFile(copy).write(read_source(bot.file));
  return {.tools = {shell},
          .run = fmt::format("exec {} -c {} {}", shell, shell_word(". " + word_for(copy)),
                             word_for(bot.file))};
}

/// Compiles in the source's folder, so that the compiler's words give short names.
Recipe c_recipe(const HandIn& bot, const fs::path& bench) {
  const fs::path folder = fs::absolute(bot.file).parent_path();
  const std::string code = read_source(bot.file);
  std::vector<fs::path> sources{bot.file};
  for (const fs::path& helper : bot.helpers) {
    const bool is_included = code.find(helper.filename().string() + '"') != std::string::npos;
    if (!is_included && language_of(helper) == language_of(bot.file)) sources.push_back(helper);
  }
  std::string words;
  for (const fs::path& source : sources) {
    words += ' ' + shell_word("./" + fs::absolute(source).lexically_relative(folder).string());
  }
  const bool is_c = language_of(bot.file) == Language::c;
  const std::string compiler = is_c ? "cc" : "c++";
  return {.tools = {compiler},
          .compile = fmt::format("cd {} && exec {} {} -O2 -w -pthread -o {}{} -lm",
                                 word_for(folder), compiler, is_c ? "-x c" : "-x c++ -std=gnu++20",
                                 word_for(bench / "bot"), words),
          .run = "exec " + word_for(bench / "bot")};
}

/// Java wants each file named after its class, and course sites rename files. So it compiles
/// copies.
Recipe java_recipe(const HandIn& bot, const fs::path& bench) {
  const auto copy = [&](const fs::path& source) {
    // javac refuses bytes that are not UTF-8, even in a comment.
    std::string code = read_source(source);
    std::ranges::replace(code, '\t', ' ');
    code = printable_lines(code);
    Outline outline = outline_of(code);
    if (outline.file_class.empty() || outline.package.size() + outline.file_class.size() > 200) {
      outline = {.file_class = "Main"};  // No file can have its name; javac will say what is wrong.
    }
    make_output_folder(bench / outline.package);
    OutputFile(bench / outline.package / (outline.file_class + ".java")).write(code);
    return outline;
  };
  for (const fs::path& helper : bot.helpers) {
    if (language_of(helper) == Language::java) copy(helper);
  }
  const Outline main = copy(bot.file);
  const std::string start = main.main_class.empty() ? main.file_class : main.main_class;
  return {.tools = {"java", "javac"},
          .compile = fmt::format(
              "cd {} && exec javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -nowarn -cp . {}",
              word_for(bench), shell_word(main.package + main.file_class + ".java")),
          .run = fmt::format("exec java -XX:+UseSerialGC -XX:-UsePerfData -cp {} {}",
                             word_for(bench), shell_word(main.package + start))};
}

/// Follows a "#!" line here, since the system cannot when it ends in CRLF.
Recipe executable_recipe(const HandIn& bot, const fs::path& bench) {
  const std::string line = interpreter_line(bot.file).value_or("");
  auto words = split_words(line);
  if (words.size() > 1 && words[0].ends_with("/env") && !words[1].starts_with('-') &&
      words[1].find('=') == std::string_view::npos) {
    words.erase(words.begin());
  }
  if (words.empty()) return {.run = "exec " + word_for(bot.file)};
  std::string interpreter;
  for (const std::string_view word : words) interpreter += shell_word(word) + ' ';
  const fs::path name = fs::path(words.front()).filename();
  if (name == "sh" || name == "bash") {
    Recipe recipe = shell_recipe(bot, interpreter, bench);
    recipe.tools = {std::string(words.front())};
    return recipe;
  }
  return {.tools = {std::string(words.front())}, .run = "exec " + interpreter + word_for(bot.file)};
}

/// `bench` is an empty folder for this bot alone.
Recipe recipe_for(const HandIn& bot, const fs::path& bench) {
  const auto language = language_of(bot.file);
  if (language == Language::python) return python_recipe(bot);
  if (language == Language::javascript) return node_recipe(bot, bench);
  if (language == Language::java) return java_recipe(bot, bench);
  if (language == Language::shell) return shell_recipe(bot, "/bin/bash", bench);
  return language ? c_recipe(bot, bench) : executable_recipe(bot, bench);
}

/// Runs the compiler, and gives the start of what it said if it failed.
std::optional<CompileError> compile(const std::string& command, const std::stop_token& stop) {
  Process compiler(fmt::format("exec 2>&1 </dev/null; {}", command));
  const auto deadline = std::chrono::steady_clock::now() + time_to_compile;
  std::string words;
  while (compiler.output.is_open()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() >= deadline) {
      return CompileError{
          fmt::format("The compiler was stopped after {} s.\n", time_to_compile.count())};
    }
    compiler.await_output(deadline, stop);
    words += Process::read_from(compiler.output);
    words.resize(std::min(words.size(), error_bytes_to_keep));
  }
  return compiler.stop() == 0 ? std::nullopt : std::optional(CompileError{words});
}

struct Prepared {
  Entrant entrant;
  std::optional<std::string> missing_tool;
};

Prepared prepare_hand_in(const std::string& name, const HandIn& bot, const fs::path& bench,
                         const std::stop_token& stop) {
  make_output_folder(bench);
  const Recipe recipe = recipe_for(bot, bench);
  Entrant entrant{.name = name, .brain = recipe.run, .source = bot.file};
  const auto missing = std::ranges::find_if_not(recipe.tools, is_installed);
  if (missing != recipe.tools.end()) return {.entrant = entrant, .missing_tool = *missing};
  if (bot.has_own_folder) {
    entrant.brain = fmt::format("cd {} && {}", word_for(bot.file.parent_path()), recipe.run);
  }
  if (const auto error = recipe.compile.empty() ? std::nullopt : compile(recipe.compile, stop)) {
    entrant.brain = *error;
  }
  return {.entrant = entrant};
}

}  // namespace

Workshop::~Workshop() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

Workshop::Lineup Workshop::prepare(const Roster& roster, unsigned jobs,
                                   const std::stop_token& stop) {
  if (codingame_ || roster.has_hand_ins()) {
    folder_ = fs::absolute(environment("TMPDIR").value_or("/tmp")) / ("ttt-" + random_token());
    make_output_folder(folder_);
    fs::permissions(folder_, fs::perms::owner_all);
  }
  if (codingame_) OutputFile(folder_ / "codingame.cjs").write(codingame_globals);

  const auto prepare_entry = [&](std::size_t place) -> std::optional<Prepared> {
    if (stop.stop_requested()) return std::nullopt;
    const auto& [name, bot] = roster.entries[place];
    if (const auto* level = std::get_if<engine::Level>(&bot)) return Prepared{{name, *level}};
    if (const auto* command = std::get_if<std::string>(&bot)) return Prepared{{name, *command}};
    return prepare_hand_in(name, std::get<HandIn>(bot), folder_ / std::to_string(place), stop);
  };
  Lineup lineup;
  in_parallel(roster.entries.size(), jobs, prepare_entry, [&](std::size_t, Prepared prepared) {
    auto* command = std::get_if<std::string>(&prepared.entrant.brain);
    if (command && codingame_) *command = as_on_codingame(*command);
    if (prepared.missing_tool) {
      lineup.left_out[*prepared.missing_tool].push_back(prepared.entrant.name);
    } else {
      lineup.entrants.push_back(std::move(prepared.entrant));
    }
  });
  return lineup;
}

/// All by way of the environment, so that it holds for a bot that is given as a command too.
std::string Workshop::as_on_codingame(const std::string& command) const {
  const std::string globals = fmt::format("--require \"{}\"", (folder_ / "codingame.cjs").string());
  return fmt::format("PYTHONUNBUFFERED=1 NODE_OPTIONS={} exec /usr/bin/stdbuf -oL /bin/sh -c {}",
                     shell_word(globals), shell_word(shell_command(command)));
}

}  // namespace ttt::client
