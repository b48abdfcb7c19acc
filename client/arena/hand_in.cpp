#include "client/arena/hand_in.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "client/arena/output_file.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/framing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;
using FilePaths = std::vector<fs::path>;

// Reading just enough of a source to know how to run it.

enum class Language : std::uint8_t { python, javascript, java, shell, c, cpp };

std::optional<Language> language_of(const fs::path& file) {
  using enum Language;
  static const std::map<std::string, Language> extensions{
      {".py", python}, {".js", javascript}, {".java", java}, {".sh", shell},
      {".c", c},       {".cc", cpp},        {".cpp", cpp}};
  const auto found = extensions.find(lowercase(file.extension().string()));
  return found == extensions.end() ? std::nullopt : std::optional(found->second);
}

/// The file's text without a byte-order mark, and with LF for CRLF or CR. Empty if unreadable.
std::string read_source(const fs::path& file) {
  std::string text;
  protocol::LineFramer framer(SIZE_MAX, protocol::LineFramer::Ending::lf_or_cr);
  std::ifstream stream(file);
  for (std::string piece; std::getline(stream, piece);) {
    framer.feed(piece + '\n');
    while (const auto line = framer.next()) text += line->text + '\n';
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string first_line_of(const fs::path& file) {
  std::array<char, 256> line{};
  std::ifstream(file).get(line.data(), line.size());
  return std::string(trim(line.data()));
}

/// Whether the file is a Linux binary or has a "#!" line. Its permissions cannot tell: every file
/// that has been on a memory stick is executable.
bool looks_like_a_program(const fs::path& file) {
  const std::string line = first_line_of(file);
  return line.starts_with("#!") || line.starts_with("\177ELF");
}

bool is_in_a_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

/// The size of the comment or quoted text that the code starts with, or 0.
std::size_t size_to_skip(std::string_view code) {
  const auto through = [code](std::string_view end, std::size_t from) {
    const auto found = code.find(end, from);
    return found == std::string_view::npos ? code.size() : found + end.size();
  };
  if (code.starts_with("//")) return through("\n", 2);
  if (code.starts_with("/*")) return through("*/", 2);
  if (code.starts_with(R"(""")")) return through(R"(""")", 3);
  if (code.front() != '"' && code.front() != '\'') return 0;
  std::size_t size = 1;
  while (size < code.size() && code[size] != code.front() && code[size] != '\n') {
    size += code[size] == '\\' ? 2 : 1;
  }
  return std::min(size + 1, code.size());
}

/// The words and punctuation of C, C++ or Java, without its comments and quoted text.
std::vector<std::string_view> source_tokens(std::string_view code) {
  std::vector<std::string_view> tokens;
  while (!code.empty()) {
    std::size_t size = size_to_skip(code);
    if (size == 0) {
      size = std::max<std::size_t>(1, std::ranges::find_if_not(code, is_in_a_word) - code.begin());
      if (!trim(code.substr(0, size)).empty()) tokens.push_back(code.substr(0, size));
    }
    code.remove_prefix(size);
  }
  return tokens;
}

/// The top level of a file of C, C++ or Java.
struct SourceOutline {
  bool has_main = false;
  std::string package;     ///< Java's, with "/" after each part.
  std::string file_class;  ///< The class that Java wants the file to be named after.
  std::string main_class;
};

SourceOutline outline_of(std::string_view code) {
  constexpr std::array<std::string_view, 4> kinds_of_class{"class", "interface", "enum", "record"};
  const std::vector<std::string_view> tokens = source_tokens(code);
  SourceOutline outline;
  std::string_view current_class;
  int depth = 0;
  bool is_public = false;
  bool in_package_line = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    const std::string_view next = tokens[at + 1];
    depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (next == "main" && is_in_a_word(token.front()) && at + 2 < tokens.size() &&
        tokens[at + 2] == "(" && !std::exchange(outline.has_main, true)) {
      outline.main_class = current_class;
    }
    if (depth > 0) continue;

    in_package_line = token == "package" || (in_package_line && token != ";");
    if (in_package_line && is_in_a_word(next.front())) outline.package += std::string(next) + '/';
    is_public = is_public || token == "public";
    if (std::ranges::count(kinds_of_class, token) > 0 && is_in_a_word(next.front())) {
      current_class = next;
      if (std::exchange(is_public, false) || outline.file_class.empty()) outline.file_class = next;
    }
  }
  return outline;
}

bool has_whole_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_in_a_word(text[at - 1])) &&
        (end == text.size() || !is_in_a_word(text[end]))) {
      return true;
    }
  }
  return false;
}

/// Whether Python, JavaScript or shell code loads the file that has this stem.
bool imports(std::string_view code, std::string_view stem) {
  std::istringstream lines{std::string(code)};
  for (std::string line; std::getline(lines, line);) {
    const std::string_view start = trim(line);
    const bool loads = start.starts_with("import ") || start.starts_with("from ") ||
                       start.starts_with("source ") || start.starts_with(". ") ||
                       has_whole_word(line, "require");
    if (loads && has_whole_word(line, stem)) return true;
  }
  return false;
}

// Finding the bots.

/// A folder that a tool filled with code which is not the student's.
bool is_generated(const fs::path& folder) {
  const fs::path name = folder.filename();
  std::error_code unreadable;
  return name == "node_modules" || name == "CMakeFiles" ||
         fs::exists(folder / "pyvenv.cfg", unreadable);
}

bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

/// Throws fs::filesystem_error if the folder cannot be read.
FilePaths visible_in(const fs::path& folder) {
  FilePaths paths(fs::directory_iterator(folder), {});
  std::erase_if(paths, [](const fs::path& path) {
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
  });
  std::ranges::sort(paths);
  return paths;
}

void collect_files(const fs::path& folder, int depth, FilePaths& files) {
  for (const fs::path& path : visible_in(folder)) {
    std::error_code broken_link;
    if (fs::is_regular_file(path, broken_link)) {
      files.push_back(path);
    } else if (fs::is_directory(fs::symlink_status(path)) && depth > 0 && !is_generated(path)) {
      collect_files(path, depth - 1, files);
    }
  }
}

FilePaths those_that(const std::function<bool(const fs::path&)>& test, FilePaths paths) {
  std::erase_if(paths, [&](const fs::path& path) { return !test(path); });
  return paths;
}

/// Those nearest to the top, since deeper ones are old copies and tests.
FilePaths shallowest(const FilePaths& paths) {
  if (paths.empty()) return {};
  const auto depth = [](const fs::path& path) { return std::ranges::distance(path); };
  const auto least = depth(std::ranges::min(paths, {}, depth));
  return those_that([&](const fs::path& path) { return depth(path) == least; }, paths);
}

/// The sources that only serve another: those without `main`, and scripts that another loads.
FilePaths helpers_among(const FilePaths& sources) {
  std::map<fs::path, std::string> code;
  for (const fs::path& source : sources) code[source] = read_source(source);
  const auto is_helper = [&](const fs::path& source) {
    const auto language = language_of(source);
    if (needs_compiling(source)) return !outline_of(code[source]).has_main;
    const std::string stem = source.stem().string();
    return stem == "__init__" || std::ranges::any_of(sources, [&](const fs::path& other) {
             return other != source && language_of(other) == language && imports(code[other], stem);
           });
  };
  const FilePaths helpers = those_that(is_helper, sources);
  // Something was handed in, so let the compiler say what it lacks.
  return helpers == sources ? FilePaths{} : helpers;
}

/// One student's folder: its `run`, or else its one source with a start, or else its one program.
void find_in_folder(const fs::path& folder, const std::vector<std::string>& mains, HandIns& found) {
  constexpr int max_folder_depth = 10;
  FilePaths files;
  collect_files(folder, max_folder_depth, files);
  const FilePaths executables = those_that(is_executable, files);
  FilePaths starts =
      those_that([](const auto& file) { return file.filename() == "run"; }, executables);
  FilePaths helpers;
  if (starts.empty()) {
    starts = those_that(is_a_source, files);
    helpers = helpers_among(starts);
    std::erase_if(starts, [&](const auto& file) { return std::ranges::count(helpers, file) > 0; });
  }
  const FilePaths named = those_that(
      [&](const auto& file) { return std::ranges::count(mains, file.filename().string()) > 0; },
      files);
  if (!named.empty()) starts = named;
  if (starts.empty()) starts = those_that(looks_like_a_program, executables);
  starts = shallowest(starts);

  if (starts.empty()) {
    found.strays.push_back(folder / "");
  } else if (starts.size() == 1) {
    found.bots.push_back({.name = folder.filename(),
                          .file = starts.front(),
                          .helpers = helpers,
                          .has_own_folder = true});
  } else {
    found.doubts.push_back(fmt::format(
        "Left out {}, which holds {} bots, such as {} and {}. Keep one, add an executable \"run\" "
        "that starts one, or name the folder itself to enter them all.",
        folder.string(), starts.size(), starts[0].lexically_relative(folder).string(),
        starts[1].lexically_relative(folder).string()));
  }
}

void find_in_file(const fs::path& file, bool is_among_others, HandIns& found) {
  std::error_code broken_link;
  const auto is_a_program = [&] {
    const bool is_named_as_one = !is_among_others && !file.has_extension();
    return is_executable(file) && (is_named_as_one || looks_like_a_program(file));
  };
  if (fs::is_regular_file(file, broken_link) && (is_a_source(file) || is_a_program())) {
    found.bots.push_back({.name = file.stem(), .file = file, .is_among_others = is_among_others});
  } else {
    found.strays.push_back(file);
  }
}

void find_in_path(const fs::path& path, bool is_among_others, const std::vector<std::string>& mains,
                  HandIns& found) try {
  std::error_code broken_link;
  if (!fs::is_directory(path, broken_link)) {
    find_in_file(path, is_among_others, found);
  } else if (is_among_others) {
    find_in_folder(path, mains, found);
  } else {
    for (const fs::path& inner : visible_in(path)) find_in_path(inner, true, mains, found);
  }
} catch (const fs::filesystem_error& error) {
  found.doubts.push_back(fmt::format("Left out {}, which cannot be read ({}).", path.string(),
                                     error.code().message()));
}

// Running them. Every path is quoted, and starts with "/" or "./" so that it is no option.

std::string path_word(const fs::path& path) { return shell_word(fs::absolute(path).string()); }

Recipe python_recipe(const HandIn& bot) {
  // A safe path keeps a classmate's random.py from being imported in place of Python's own.
  return {.tools = {"python3"},
          .run = fmt::format("{}exec python3 -B {}", bot.is_among_others ? "PYTHONSAFEPATH=1 " : "",
                             path_word(bot.file))};
}

/// Node cannot read a "#!" line after a byte-order mark, so such a file runs from a clean copy.
Recipe node_recipe(const HandIn& bot, const fs::path& scratch) {
  fs::path script = bot.file;
  if (first_line_of(script).starts_with("#!") && std::ifstream(script).peek() != '#') {
    script = scratch / script.filename();
    OutputFile(script).write(read_source(bot.file));
  }
  return {.tools = {"node"}, .run = "exec node " + path_word(script)};
}

/// A shell cannot read CRLF or a byte-order mark, so it gets a clean copy, and the real name as $0.
std::string shell_script_command(const HandIn& bot, const std::string& shell,
                                 const fs::path& scratch) {
  const fs::path copy = scratch / bot.file.filename();
  OutputFile(copy).write(read_source(bot.file));
  return fmt::format("exec {} -c {} {}", shell, shell_word(". " + path_word(copy)),
                     path_word(bot.file));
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

/// Compiles copies, since Java wants a file named after its class, and course sites rename files.
Recipe java_recipe(const HandIn& bot, const fs::path& scratch) {
  const auto copy = [&](const fs::path& source) {
    // javac refuses bytes that are not UTF-8, even in a comment.
    std::string code = read_source(source);
    std::ranges::replace(code, '\t', ' ');
    code = printable_lines(code);
    SourceOutline outline = outline_of(code);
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
  const SourceOutline main = copy(bot.file);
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
  const std::string line = first_line_of(bot.file);
  auto words = split_words(line.starts_with("#!") ? trim(std::string_view(line).substr(2)) : "");
  if (words.size() > 1 && words[0].ends_with("/env") && !words[1].starts_with('-') &&
      words[1].find('=') == std::string_view::npos) {
    words.erase(words.begin());
  }
  if (words.empty()) return {.run = "exec " + path_word(bot.file)};
  std::string interpreter;
  for (const std::string_view word : words) interpreter += shell_word(word) + ' ';
  const fs::path name = fs::path(words.front()).filename();
  return {.tools = {std::string(words.front())},
          .run = name == "sh" || name == "bash" ? shell_script_command(bot, interpreter, scratch)
                                                : "exec " + interpreter + path_word(bot.file)};
}

}  // namespace

bool is_a_source(const fs::path& file) { return language_of(file).has_value(); }

bool needs_compiling(const fs::path& file) {
  const auto language = language_of(file);
  return language == Language::c || language == Language::cpp || language == Language::java;
}

HandIns find_hand_ins(const fs::path& path, const std::vector<std::string>& mains) {
  HandIns found;
  find_in_path(path, false, mains, found);
  return found;
}

HandIns find_one_hand_in(const fs::path& path) {
  HandIns found;
  const bool is_a_folder = fs::is_directory(path);
  find_in_path(is_a_folder ? fs::canonical(path) : path, is_a_folder, {}, found);
  return found;
}

Recipe recipe_for(const HandIn& bot, const fs::path& scratch) {
  const auto language = language_of(bot.file);
  if (language == Language::python) return python_recipe(bot);
  if (language == Language::javascript) return node_recipe(bot, scratch);
  if (language == Language::java) return java_recipe(bot, scratch);
  if (language == Language::shell) {
    return {.tools = {"/bin/bash"}, .run = shell_script_command(bot, "/bin/bash", scratch)};
  }
  return language ? c_recipe(bot, scratch) : executable_recipe(bot, scratch);
}

}  // namespace ttt::client
