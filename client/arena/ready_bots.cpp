// Every path goes through shell_word(), and starts with "/" or "./" so that it is no option.
#include "client/arena/ready_bots.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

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

std::string path_word(const fs::path& path) { return shell_word(fs::absolute(path).string()); }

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
                             path_word(bot.file))};
}

/// Node cannot read a "#!" line after a byte-order mark, so such a file runs from a clean copy.
Recipe node_recipe(const HandIn& bot, const fs::path& scratch) {
  fs::path script = bot.file;
  if (interpreter_line(script) && std::ifstream(script).peek() != '#') {
    script = scratch / script.filename();
    OutputFile(script).write(read_source(bot.file));
  }
  return {.tools = {"node"}, .run = "exec node " + path_word(script)};
}

/// A shell cannot read CRLF or a byte-order mark, so it gets a clean copy, and the real name as $0.
Recipe shell_recipe(const HandIn& bot, const std::string& shell, const fs::path& scratch) {
  const fs::path copy = scratch / bot.file.filename();
  OutputFile(copy).write(read_source(bot.file));
  return {.tools = {shell},
          .run = fmt::format("exec {} -c {} {}", shell, shell_word(". " + path_word(copy)),
                             path_word(bot.file))};
}

/// Compiles in the source's folder, so that the compiler's words give short names.
Recipe c_recipe(const HandIn& bot, const fs::path& scratch) {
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
                                 path_word(folder), compiler, is_c ? "-x c" : "-x c++ -std=gnu++20",
                                 path_word(scratch / "bot"), words),
          .run = "exec " + path_word(scratch / "bot")};
}

/// Java wants each file named after its class, and course sites rename files. So it compiles
/// copies.
Recipe java_recipe(const HandIn& bot, const fs::path& scratch) {
  const auto copy = [&](const fs::path& source) {
    // javac refuses bytes that are not UTF-8, even in a comment.
    std::string code = read_source(source);
    std::ranges::replace(code, '\t', ' ');
    code = printable_lines(code);
    Outline outline = outline_of(code);
    if (outline.file_class.empty() || outline.package.size() + outline.file_class.size() > 200) {
      outline = {.file_class = "Main"};  // No file can have its name; javac will say what is wrong.
    }
    make_output_folder(scratch / outline.package);
    OutputFile(scratch / outline.package / (outline.file_class + ".java")).write(code);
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
              path_word(scratch), shell_word(main.package + main.file_class + ".java")),
          .run = fmt::format("exec java -XX:+UseSerialGC -XX:-UsePerfData -cp {} {}",
                             path_word(scratch), shell_word(main.package + start))};
}

/// Follows a "#!" line here, since the system cannot when it ends in CRLF.
Recipe executable_recipe(const HandIn& bot, const fs::path& scratch) {
  const std::string line = interpreter_line(bot.file).value_or("");
  auto words = split_words(line);
  if (words.size() > 1 && words[0].ends_with("/env") && !words[1].starts_with('-') &&
      words[1].find('=') == std::string_view::npos) {
    words.erase(words.begin());
  }
  if (words.empty()) return {.run = "exec " + path_word(bot.file)};
  std::string interpreter;
  for (const std::string_view word : words) interpreter += shell_word(word) + ' ';
  const fs::path name = fs::path(words.front()).filename();
  if (name == "sh" || name == "bash") {
    Recipe recipe = shell_recipe(bot, interpreter, scratch);
    recipe.tools = {std::string(words.front())};
    return recipe;
  }
  return {.tools = {std::string(words.front())},
          .run = "exec " + interpreter + path_word(bot.file)};
}

/// `scratch` is an empty folder for this bot alone.
Recipe recipe_for(const HandIn& bot, const fs::path& scratch) {
  const auto language = language_of(bot.file);
  if (language == Language::python) return python_recipe(bot);
  if (language == Language::javascript) return node_recipe(bot, scratch);
  if (language == Language::java) return java_recipe(bot, scratch);
  if (language == Language::shell) return shell_recipe(bot, "/bin/bash", scratch);
  return language ? c_recipe(bot, scratch) : executable_recipe(bot, scratch);
}

/// Runs the compiler, and gives the start of what it said if it failed.
std::optional<Forfeit> compile_error_of(const std::string& command, const std::stop_token& stop) {
  Process compiler(fmt::format("exec 2>&1 </dev/null; {}", command));
  const auto deadline = std::chrono::steady_clock::now() + time_to_compile;
  std::string words;
  while (compiler.output.is_open()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() >= deadline) {
      return Forfeit::for_compiler(
          fmt::format("The compiler was stopped after {} s.\n", time_to_compile.count()));
    }
    compiler.await_output(deadline, stop);
    words += Process::read_from(compiler.output);
    words.resize(std::min(words.size(), error_bytes_to_keep));
  }
  return compiler.stop() == 0 ? std::nullopt : std::optional(Forfeit::for_compiler(words));
}

/// Gives a hand-in its command, or else names a tool that this machine lacks for it.
std::optional<std::string> prepare_hand_in(Bot& bot, const fs::path& scratch,
                                           const std::stop_token& stop) {
  make_output_folder(scratch);
  const Recipe recipe = recipe_for(*bot.hand_in, scratch);
  const auto missing = std::ranges::find_if_not(recipe.tools, is_installed);
  if (missing != recipe.tools.end()) return *missing;
  if (!recipe.compile.empty()) bot.compile_error = compile_error_of(recipe.compile, stop);
  bot.command =
      bot.hand_in->has_own_folder
          ? fmt::format("cd {} && {}", path_word(bot.hand_in->file.parent_path()), recipe.run)
          : recipe.run;
  return std::nullopt;
}

/// All by way of the environment, so that it holds for a bot that is given as a command too.
std::string as_on_codingame(const std::string& command, const fs::path& globals) {
  return fmt::format("PYTHONUNBUFFERED=1 NODE_OPTIONS={} exec /usr/bin/stdbuf -oL /bin/sh -c {}",
                     shell_word(fmt::format("--require \"{}\"", globals.string())),
                     shell_word(shell_command(command)));
}

}  // namespace

ReadyBots::~ReadyBots() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

void ReadyBots::prepare(const Roster& roster, bool codingame, unsigned jobs,
                        const std::stop_token& stop) {
  if (codingame || roster.has_hand_ins()) {
    folder_ = fs::absolute(environment("TMPDIR").value_or("/tmp")) / ("ttt-" + random_token());
    make_output_folder(folder_);
    fs::permissions(folder_, fs::perms::owner_all);
  }
  const fs::path globals = folder_ / "codingame.cjs";
  if (codingame) OutputFile(globals).write(codingame_globals);

  in_parallel(roster.bots.size(), jobs, stop, [&](std::size_t index) -> FollowUp {
    Bot bot = roster.bots[index];
    const fs::path scratch = folder_ / std::to_string(index);
    if (const auto missing = bot.hand_in ? prepare_hand_in(bot, scratch, stop) : std::nullopt) {
      return [this, bot, missing] { left_out[*missing].push_back(bot.name); };
    }
    if (codingame && !bot.level) bot.command = as_on_codingame(bot.command, globals);
    return [this, bot] { bots.push_back(bot); };
  });
}

}  // namespace ttt::client
