#include "client/arena/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <regex>

#include "client/arena/source.hpp"
#include "client/sandbox/process.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// For each interpreter, the arguments that have it print its real path. Python then adds its
/// user's base and its folders of packages, and imports nothing from the current folder.
const std::map<std::string, std::vector<std::string>> questions{
    {"(python|pypy)[0-9.]*",
     {"-Ec",
      "import sys; del sys.path[0]; import site; "
      "print('\\n'.join([sys.executable, site.getuserbase()] + sys.path))"}},
    {"node", {"-p", "process.execPath"}},
    {"ruby", {"-e", "puts RbConfig.ruby"}}};

/// The lines of a program's answer to its question, or else just its path. It is asked outside the
/// sandbox, so it must be one that the user chose.
std::vector<std::string> self_description(const fs::path& program) {
  static std::mutex mutex;
  static std::map<fs::path, std::vector<std::string>> answers;
  const std::scoped_lock lock(mutex);
  const auto [answer, is_new] = answers.try_emplace(program, 1, program);
  for (const auto& [names, arguments] : questions) {
    if (!is_new || !std::regex_match(program.filename().string(), std::regex(names))) continue;
    Command command{arguments, fs::current_path(), {}, {}, {.has_sandbox = false}};
    command.words.insert(command.words.begin(), program);
    Process::Clock::duration time = std::chrono::seconds(20);
    const auto lines = split_at(run_to_end(command, time, {}).output, '\n');
    if (!lines.empty() && is_executable(lines.front())) answer->second = lines;
  }
  return answer->second;
}

fs::path users_home() { return environment("HOME").value_or("/"); }

/// Shows a program, each link on the way to it, and the libraries that are installed with each.
void show_installation(fs::path program, Workspace& files) {
  static const std::regex parts("bin|lib(64|exec)?|include|conf|pyvenv.cfg|.*-linux-gnu");
  for (;; program = (program.parent_path() / read_symlink(program)).lexically_normal()) {
    const fs::path prefix = program.parent_path().parent_path();
    if (!is_system_path(program) && is_in_an_installation(program)) {
      const bool is_personal = prefix == users_home() || prefix == users_home() / ".local";
      for (const fs::path& part : entries_of(prefix)) {
        const std::string name = part.filename();
        if (is_personal ? name == "lib" : std::regex_match(name, parts)) files.mounts[part] = part;
      }
    }
    if (!is_symlink(program)) break;
    files.add(program, program);
  }
  files.mounts[program] = program;
}

/// The words of a shell command without their quotes, also split at "=" and ":".
std::vector<std::string> words_of_command(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'' && at + 1 < line.size()) {
      words.back() += line[++at];
    } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && contains(" \t\n;&|<>()=:", {&c, 1})) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

/// Shows a file or folder that a command names, at its real path.
void show_named(const fs::path& path, Command& command) {
  static const std::regex not_meant("/|/tmp|/(dev|proc|sys)(/.*)?");
  if (std::regex_match(path.string(), not_meant) || path == users_home()) return;
  if (is_executable(path)) {
    const std::string start = first_line_of(path);
    if (start.starts_with("#!")) provide_tools_named_in(read_source(path), command);
    if (start.starts_with("#!") || is_a_binary(path)) provide_tool(path, command);
    const auto interpreter = words_of_command(start.starts_with("#!") ? start.substr(2) : "");
    if (!interpreter.empty()) provide_tool(interpreter.front(), command);
  }
  if (is_system_path(path)) return;
  if (language_of(path) == Language::shell) provide_tools_named_in(read_source(path), command);
  command.files.add(canonical(path), path);
  for (const fs::path& module : imported_beside(path)) command.files.add(module, module);
}

}  // namespace

std::optional<std::string> provide_tool(const std::string& name, Command& command) {
  const bool is_a_path = name.starts_with('/');
  const auto found = is_a_path ? fs::path(name).lexically_normal() : find_program(name);
  if (!found || !is_executable(*found)) return std::nullopt;
  const bool is_trusted = is_system_path(*found) || found == find_program(found->filename());
  const auto answer = is_trusted ? self_description(*found) : std::vector{found->string()};
  const std::string& program = answer.front();
  show_installation(program, command.files);
  if (program != *found) {  // A shim needs its manager, so a script takes its place.
    command.files.add_text(*found, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_word(program)));
  }
  for (std::size_t line = 2; line < answer.size(); ++line) {
    const fs::path packages = answer[line];
    if (!is_a_folder(packages) || is_within(users_home(), packages)) continue;
    command.files.mounts[packages] = packages;
    if (is_within(packages, answer[1])) command.environment["PYTHONUSERBASE"] = answer[1];
  }
  return program;
}

bool is_in_an_installation(const fs::path& program) {
  const fs::path folder = program.parent_path();
  return folder.filename() == "bin" && is_a_folder(folder.parent_path() / "lib");
}

void provide_tools_named_in(const std::string& text, Command& command) {
  for (const char* name : {"python3", "python", "pypy3", "node", "ruby", "perl", "java", "javac",
                           "cc", "c++", "gcc", "g++", "clang", "clang++"}) {
    if (has_whole_word(text, name)) provide_tool(name, command);
  }
}

bool is_installed_in_python(const std::string& module) {
  const auto python = find_program("python3");
  if (!python) return false;
  const std::vector<std::string> answer = self_description(*python);
  for (std::size_t line = 2; line < answer.size(); ++line) {
    for (const fs::path& entry : entries_of(answer[line])) {
      if ((entry.filename().string() + '.').starts_with(module + '.')) return true;
    }
  }
  return false;
}

Command typed_command(const std::string& line, const Limits& limits) {
  // A line that is only a file's path needs quotes, and "./".
  const std::string script =
      is_a_file(line) ? shell_word(line.starts_with('/') ? line : "./" + line) : line;
  Command command{
      .words = {"/bin/sh", "-c", script}, .folder = fs::current_path(), .limits = limits};
  if (!limits.has_sandbox) return command;
  command.files.shows_hidden_files = false;
  provide_tools_named_in(script, command);
  for (std::string& word : words_of_command(script)) {
    for (const std::string_view home : {"~/", "$HOME/"}) {
      if (!word.starts_with(home)) continue;
      word = users_home() / word.substr(home.size());
      command.environment["HOME"] = users_home();
    }
    if (!contains(word, "/")) provide_tool(word, command);
    const fs::path path = (command.folder / word / "").lexically_normal().parent_path();
    if (is_a_file(path) || is_a_folder(path)) show_named(path, command);
  }
  if (command.folder != "/" && !is_system_path(command.folder)) {
    command.files.add(command.folder, command.folder);
  }
  return command;
}

}  // namespace ttt::client
