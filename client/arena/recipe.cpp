// Every path is quoted, and starts with "/" or "./" so that it is no option.
#include "client/arena/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "client/arena/output_file.hpp"
#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

std::string path_word(const fs::path& path) { return shell_word(fs::absolute(path).string()); }

Recipe python_recipe(const HandIn& bot) {
  // A safe path keeps a classmate's random.py from being imported in place of Python's own.
  return {.tools = {"python3"},
          .run = fmt::format("{}exec python3 -B {}", bot.is_among_others ? "PYTHONSAFEPATH=1 " : "",
                             path_word(bot.start))};
}

/// Node cannot read a "#!" line after a byte-order mark, so such a file runs from a clean copy.
Recipe node_recipe(const HandIn& bot, const fs::path& scratch) {
  fs::path script = bot.start;
  if (first_line_of(script).starts_with("#!") && std::ifstream(script).peek() != '#') {
    script = scratch / script.filename();
    OutputFile(script).write(read_source(bot.start));
  }
  return {.tools = {"node"}, .run = "exec node " + path_word(script)};
}

/// A shell cannot read CRLF or a byte-order mark, so it gets a clean copy, and the real name as $0.
std::string shell_script_command(const HandIn& bot, const std::string& shell,
                                 const fs::path& scratch) {
  const fs::path copy = scratch / bot.start.filename();
  OutputFile(copy).write(read_source(bot.start));
  return fmt::format("exec {} -c {} {}", shell, shell_word(". " + path_word(copy)),
                     path_word(bot.start));
}

/// A compiler, as some student's machine runs it when it is given no flags.
struct Dialect {
  std::string_view compiler;
  std::string_view flags;
  bool mixes_languages = false;  ///< Beside C++, a .c file is still C.
};

const std::vector<Dialect> cpp_dialects{{"c++", "-std=gnu++20", true}, {"c++", ""},
                                        {"c++", "-std=gnu++11"},       {"c++", "-std=gnu++98"},
                                        {"c++", "-std=gnu++2b"},       {"cc", ""}};
const std::vector<Dialect> c_dialects{{"cc", ""}, {"cc", "-std=gnu99 -fcommon"}, {"c++", ""}};

/// The start and its helpers, less those that another file includes.
FilePaths units_of(const HandIn& bot) {
  std::string code = read_source(bot.start);
  for (const FilePaths& files : {bot.helpers, bot.headers}) {
    for (const fs::path& file : files) code += read_source(file);
  }
  FilePaths units{bot.start};
  for (const fs::path& helper : bot.helpers) {
    const std::string end = helper.filename().string() + '"';
    const bool is_included = contains(code, '"' + end) || contains(code, '/' + end);
    if (!is_included && language_of(helper) != Language::java) units.push_back(helper);
  }
  return units;
}

/// Each folder on the way to a header, the shallowest first.
FilePaths include_folders(const HandIn& bot) {
  std::set<fs::path> found;
  for (const fs::path& header : bot.headers) {
    fs::path folder = bot.folder;
    for (const fs::path& part : header.lexically_relative(bot.folder)) {
      found.insert(folder);
      folder /= part;
    }
  }
  FilePaths folders(found.begin(), found.end());
  std::ranges::sort(folders, {},
                    [](const auto& path) { return std::pair(std::ranges::distance(path), path); });
  return folders;
}

/// Compiles in the source's folder, so that the compiler's words give short names.
Recipe c_recipe(const HandIn& bot, const fs::path& scratch) {
  const fs::path folder = fs::absolute(bot.start).parent_path();
  const auto word = [&](const fs::path& path) {
    return shell_word("./" + fs::absolute(path).lexically_relative(folder).string());
  };
  std::string includes;
  for (const fs::path& headers : include_folders(bot)) {
    // Only in a folder that was meant for it may a student's time.h hide <time.h>.
    includes += (headers.filename() == "include" ? " -I " : " -idirafter ") + word(headers);
  }
  const auto& dialects = language_of(bot.start) == Language::c ? c_dialects : cpp_dialects;
  const FilePaths units = units_of(bot);
  Recipe recipe{.tools = {std::string(dialects.front().compiler)},
                .run = "exec " + path_word(scratch / "bot")};
  for (const Dialect& dialect : dialects) {
    std::string sources;
    for (const fs::path& unit : units) {
      const bool is_c =
          dialect.compiler == "cc" || (dialect.mixes_languages && language_of(unit) == Language::c);
      sources += fmt::format(" -x {} {}", is_c ? "c" : "c++", word(unit));
    }
    recipe.compile.push_back(fmt::format(
        "cd {} && LC_ALL=C exec {} {} -O2 -Wreturn-type -Wuninitialized -Wno-unused-result "
        "-pthread{} -o {}{} -lm",
        path_word(folder), dialect.compiler, dialect.flags, includes, path_word(scratch / "bot"),
        sources));
  }
  return recipe;
}

/// Compiles copies, since Java wants a file named after its class, and course sites rename files.
Recipe java_recipe(const HandIn& bot, const fs::path& scratch) {
  const auto copy = [&](const fs::path& source) {
    // javac refuses bytes that are not UTF-8, even in a comment.
    const std::string code = printable_output(read_source(source));
    SourceOutline outline = outline_of(code);
    if (outline.file_class.empty() || outline.package.size() + outline.file_class.size() > 200) {
      outline = {.file_class = "Main"};  // No file can have its name; javac will say what is wrong.
    }
    make_output_folder(scratch / outline.package);
    OutputFile(scratch / outline.package / (outline.file_class + ".java")).write(code);
    return outline;
  };
  const auto file_of = [](const SourceOutline& outline) {
    return ' ' + shell_word(outline.package + outline.file_class + ".java");
  };
  // Of two files with one class, the later copy stands: so last comes the one named after it.
  for (const fs::path& spare : bot.spares) {
    if (language_of(spare) == Language::java) copy(spare);
  }
  std::string helpers;
  for (const fs::path& helper : bot.helpers) helpers += file_of(copy(helper));
  for (const fs::path& helper : bot.helpers) {
    if (helper.stem() == outline_of(read_source(helper)).file_class) copy(helper);
  }
  const SourceOutline main = copy(bot.start);
  const std::string start = main.main_class.empty() ? main.file_class : main.main_class;
  const std::string javac =
      fmt::format("cd {} && exec javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -nowarn -cp .{}",
                  path_word(scratch), file_of(main));
  Recipe recipe{.tools = {"java", "javac"},
                .compile = {javac},
                .run = fmt::format("exec java -XX:+UseSerialGC -XX:-UsePerfData -cp {} {}",
                                   path_word(scratch), shell_word(main.package + start))};
  // By itself javac finds only the classes that files are named after.
  if (!helpers.empty()) recipe.compile.push_back(javac + helpers);
  return recipe;
}

/// Follows a "#!" line here, since the system cannot when it ends in CRLF.
Recipe executable_recipe(const HandIn& bot, const fs::path& scratch) {
  const std::string line = first_line_of(bot.start);
  auto words = split_words(line.starts_with("#!") ? trim(std::string_view(line).substr(2)) : "");
  if (words.size() > 1 && words[0].ends_with("/env") && !words[1].starts_with('-') &&
      words[1].find('=') == std::string_view::npos) {
    words.erase(words.begin());
  }
  if (words.empty()) return {.run = "exec " + path_word(bot.start)};
  std::string interpreter;
  for (const std::string_view word : words) interpreter += shell_word(word) + ' ';
  const fs::path name = fs::path(words.front()).filename();
  return {.tools = {std::string(words.front())},
          .run = name == "sh" || name == "bash" ? shell_script_command(bot, interpreter, scratch)
                                                : "exec " + interpreter + path_word(bot.start)};
}

}  // namespace

Recipe recipe_for(const HandIn& bot, const fs::path& scratch) {
  const auto language = language_of(bot.start);
  if (language == Language::python) return python_recipe(bot);
  if (language == Language::javascript) return node_recipe(bot, scratch);
  if (language == Language::java) return java_recipe(bot, scratch);
  if (language == Language::shell) {
    return {.tools = {"/bin/bash"}, .run = shell_script_command(bot, "/bin/bash", scratch)};
  }
  return language ? c_recipe(bot, scratch) : executable_recipe(bot, scratch);
}

}  // namespace ttt::client
