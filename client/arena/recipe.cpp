// A recipe is words, a folder and limits: no shell reads a student's file name. Every path in the
// words starts with "/" or "./", so that it is no option.
#include "client/arena/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

#include "client/arena/compiler.hpp"
#include "client/arena/source.hpp"
#include "client/arena/tools.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments words, const Arguments& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// A name in the workspace, as a program in that folder of it would give it.
std::string path_from(const fs::path& folder, const fs::path& name) {
  return "./" + ("/" / name).lexically_relative("/" / folder).string();
}

/// A compiler, as some student's machine runs it when it is given no flags.
struct Dialect {
  std::string compiler;
  Arguments flags;
  bool mixes_languages = false;  ///< Beside C++, a .c file is still C.
};

/// GCC 14 refuses C that earlier ones only warned of, such as a function with no header.
const Arguments old_c{"-std=gnu17", "-fpermissive", "-fcommon"};
const std::vector<Dialect> cpp_dialects{{"c++", {"-std=gnu++20"}, true}, {"c++"},
                                        {"c++", {"-std=gnu++11"}},       {"c++", {"-std=gnu++98"}},
                                        {"c++", {"-std=gnu++2b"}},       {"cc", old_c}};
const std::vector<Dialect> c_dialects{{"cc"}, {"cc", old_c}, {"c++"}};

/// Builds one start. All its paths are names in the workspace, where the hand-in is `top_`.
class Builder {
 public:
  Builder(const fs::path& start, const NamedFiles& sources, Command base, std::stop_token stop)
      : base_(std::move(base)),
        top_(base_.folder),
        start_(top_ / start),
        folder_(start_.parent_path()),
        stop_(std::move(stop)) {
    for (const auto& [name, file] : sources) files_[top_ / name] = file;
    base_.folder = folder_;
  }

  Recipe follow() {
    const auto language = language_of(start_);
    if (const auto cause = utf16_among({files_.at(start_)})) {
      return {.compile_error = Forfeit(fault::utf16, "cannot run: " + *cause, "")};
    }
    // The bot may never use these, so they are only a warning.
    for (const fs::path& module : modules()) {
      if (const auto cause = utf16_among({files_.at(module)})) recipe_.warnings = *cause + '\n';
    }
    if (language == Language::python) python();
    if (language == Language::javascript) node();
    if (language == Language::shell) script({"/bin/bash"});
    if (language == Language::java) java();
    if (is_c_or_cpp(start_)) c_or_cpp();
    if (!language) is_a_makefile(start_) ? make() : executable();
    if (recipe_.missing_tool) return {.missing_tool = recipe_.missing_tool};
    return std::move(recipe_);
  }

 private:
  std::string text_of(const fs::path& name) const { return read_source(files_.at(name)); }

  std::string tool(const std::string& name) {
    const auto program = provide_tool(name, base_);
    if (!program && !recipe_.missing_tool) recipe_.missing_tool = name;
    return program.value_or(name);
  }

  /// The other files of the start's language: the nearest first, then those that have a header,
  /// and then the shortest name. So a source comes before its copies.
  FilePaths modules() const {
    FilePaths names;
    std::set<fs::path> headers;
    for (const auto& [name, file] : files_) {
      if (name != start_ && is_a_file(file) && is_module_for(start_, name)) names.push_back(name);
      if (is_a_header(name)) headers.insert(name.stem());
    }
    std::ranges::sort(names, {}, [&](const fs::path& name) {
      return std::tuple(std::ranges::distance(name.lexically_relative(folder_)),
                        !headers.contains(name.stem()), name.filename().native().size(), name);
    });
    return names;
  }

  /// The folders that a student may run it from: the start's own, and each above it.
  FilePaths folders_upward() const {
    FilePaths folders{folder_};
    while (!folders.back().empty()) folders.push_back(folders.back().parent_path());
    return folders;
  }

  /// Adds a way for each of those folders. The last word is `file`, as it is seen from there.
  void start_with(const Arguments& words, const fs::path& file = {}) {
    for (const fs::path& folder : folders_upward()) {
      Command& way = recipe_.ways.emplace_back(base_);
      way.folder = folder;
      way.words = file.empty() ? words : words + Arguments{path_from(folder, file)};
    }
  }

  /// As a script, and then as a module of each folder above it.
  void python() {
    const Arguments python{tool("python3"), "-B"};
    base_.environment["PYTHONHASHSEED"] = "0";  // Or the order of a set differs from run to run.
    start_with(python, start_);
    for (const fs::path& root : folders_upward()) {
      std::string module = path_from(root, folder_ / start_.stem()).substr(2);
      if (root == folder_ || contains(module, ".")) continue;
      std::ranges::replace(module, '/', '.');
      base_.environment["PYTHONPATH"] = "$WORKSPACE" / root;
      start_with(python + Arguments{"-m", module});
    }
  }

  /// As it is, and then as an ES module, which Node 18 does not try by itself.
  void node() {
    const std::string node = tool("node");
    const std::string code = text_of(start_);
    // Node cannot read a "#!" line after a byte-order mark.
    if (code.starts_with("#!")) base_.files.add_text(start_, code);
    start_with({node}, start_);
    if (!has_whole_word(code, "import") && !has_whole_word(code, "export")) return;
    for (const fs::path& folder : {top_, folder_}) {
      base_.files.add_text(folder / "package.json", R"({"type": "module"})");
    }
    start_with({node}, start_);
  }

  /// An interpreter may not read CRLF or a byte-order mark, so it gets a clean copy.
  void script(Arguments interpreter) {
    interpreter.front() = tool(interpreter.front());
    for (const auto& [name, file] : files_) {
      if (name == start_ || language_of(name) == Language::shell || is_a_program(file)) {
        provide_tools_named_in(text_of(name), base_);
      }
    }
    const bool is_text = contents_of(files_.at(start_).c_str()).find('\0') == std::string::npos;
    if (is_text) base_.files.add_text(start_, text_of(start_));
    start_with(interpreter, start_);
  }

  /// Follows a "#!" line here, since the system cannot when it ends in CRLF.
  void executable() {
    const std::string line = first_line_of(files_.at(start_));
    const auto views = split_words(line.starts_with("#!") ? std::string_view(line).substr(2) : "");
    Arguments words(views.begin(), views.end());
    if (words.size() > 1 && words[0].ends_with("/env") && !words[1].starts_with('-') &&
        !contains(words[1], "=")) {
      words.erase(words.begin());
    }
    // A student may name an installed interpreter by its path, but no other file of the user's.
    const fs::path named = words.empty() ? "" : fs::path(words[0]).lexically_normal();
    const bool is_installed =
        named.is_absolute() && is_in_an_installation(named) && is_a_binary(named);
    if (named.has_parent_path() && !is_system_path(named) && !is_installed) {
      words[0] = named.filename();
    }
    words.empty() ? start_with({}, start_) : script(words);
  }

  /// Takes what a build made, or else why it failed.
  bool accept(const Compilation& done, const Build& build) {
    if (!done.worked) recipe_.compile_error = done.forfeit();
    if (done.worked) recipe_.warnings = done.warnings();
    base_.files = build.command.files;
    return done.worked;
  }

  /// Each program that make builds is a way. The compilers optimise unless the Makefile says not.
  void make() {
    const Arguments words{tool("make"), "-B", "-f", path_from(folder_, start_)};
    provide_tools_named_in(text_of(start_), base_);
    for (const std::string name : {"cc", "gcc", "c++", "g++"}) {
      const auto compiler = provide_tool(name, base_);
      if (!compiler) continue;
      base_.files.add_text(built_ / "bin" / name,
                           fmt::format("#!/bin/sh\nexec {} -O2 {} \"$@\"\n", shell_word(*compiler),
                                       name.ends_with("cc") ? "$OLD_C" : ""));
    }
    if (recipe_.missing_tool) return;
    Build build(base_, stop_);
    build.command.environment["PATH"] =
        "$WORKSPACE/.build/bin:" + environment("PATH").value_or("/usr/bin");
    build.command.environment["LC_ALL"] = "C";
    Compilation done = build.run(words);
    if (!done.worked) {
      build.command.environment["OLD_C"] = join_with(old_c, " ");
      if (const Compilation next = build.run(words); next.worked) done = next;
    }
    if (!accept(done, build)) return;
    std::ranges::sort(done.written, {}, order_of_trial);
    for (const fs::path& name : done.written) {
      const bool is_binary = base_.files.copies.at(name).text->starts_with("\177ELF");
      if (is_binary && name.extension() != ".o" && name.extension() != ".so") start_with({}, name);
    }
  }

  /// Each folder on the way to a header, the shallowest first.
  Arguments include_flags() const {
    std::set<std::pair<std::ptrdiff_t, fs::path>> folders;
    for (const auto& [name, file] : files_) {
      for (fs::path folder = name; is_a_header(name) && folder != top_;) {
        folder = folder.parent_path();
        folders.emplace(std::ranges::distance(folder), folder);
      }
    }
    Arguments flags;
    for (const auto& [depth, folder] : folders) {
      // Only in a folder that was meant for it may a student's time.h hide <time.h>.
      flags.emplace_back(folder.filename() == "include" ? "-I" : "-idirafter");
      flags.push_back(path_from(folder_, folder));
    }
    return flags;
  }

  /// The sources that have no main, and that no other file includes.
  FilePaths helpers() const {
    FilePaths names = modules();
    std::erase_if(names, [&](auto& name) { return outline_of(text_of(name)).has_main; });
    std::string code = text_of(start_);
    for (const fs::path& name : names) code += text_of(name);
    std::erase_if(names, [&](const fs::path& name) {
      const std::string end = name.filename().string() + '"';
      return is_a_header(name) || contains(code, '"' + end) || contains(code, '/' + end);
    });
    return names;
  }

  /// Builds all the sources. If they clash, or one is broken, the linker takes those that it needs
  /// from an archive. It runs in the start's folder, so that the compiler's words give short names.
  Compilation compile(const Dialect& dialect, const FilePaths& helpers, Build& build) {
    const Arguments compiler =
        Arguments{provide_tool(dialect.compiler, build.command).value_or(dialect.compiler)} +
        dialect.flags + include_flags() +
        Arguments{"-O2", "-Wreturn-type", "-Wuninitialized", "-Wno-unused-result", "-pthread"};
    const auto unit = [&](const fs::path& name) -> Arguments {
      const bool is_c =
          dialect.compiler == "cc" || (dialect.mixes_languages && language_of(name) == Language::c);
      return {"-x", is_c ? "c" : "c++", path_from(folder_, name)};
    };
    const auto built = [&](const std::string& name) { return path_from(folder_, built_ / name); };
    const auto compiles = [&](const fs::path& name, const std::string& object) {
      return build.run(compiler + unit(name) + Arguments{"-c", "-o", object}).worked;
    };
    const Arguments link{"-o", built("bot"), "-lm"};
    Arguments all = unit(start_);
    for (const fs::path& helper : helpers) all = all + unit(helper);
    build.command.files.add_text(built_ / "helpers.a", "!<arch>\n");  // An empty archive.
    Compilation whole = build.run(compiler + all + link);
    if (whole.worked || helpers.empty() || !compiles(start_, built("start.o"))) return whole;

    Arguments archiver{"ar", "rs", built("helpers.a")};
    for (std::size_t at = 0; at < helpers.size(); ++at) {
      const std::string object = built(fmt::format("{}.o", at));
      if (compiles(helpers[at], object)) archiver.push_back(object);
    }
    build.run(archiver);
    const Compilation part =
        build.run(compiler + Arguments{built("start.o"), built("helpers.a"), "-Wl,-t,-t"} + link);
    for (std::size_t at = 0; part.worked && at < helpers.size(); ++at) {
      if (contains(join_with(part.lines, "\n"), fmt::format("helpers.a){}.o", at))) continue;
      recipe_.unused.push_back(helpers[at].lexically_relative(top_));
    }
    return part.worked ? part : whole;
  }

  /// If no dialect works, the better of the first two says why: the rest are long shots, which fail
  /// for reasons of their own.
  void c_or_cpp() {
    const auto& dialects = language_of(start_) == Language::c ? c_dialects : cpp_dialects;
    tool(dialects.front().compiler);
    if (recipe_.missing_tool) return;
    Build build(base_, stop_);
    build.command.environment["LC_ALL"] = "C";  // Its words are read.
    const FilePaths units = helpers();
    Compilation best = compile(dialects.front(), units, build);
    for (std::size_t way = 1; way < dialects.size() && !best.worked; ++way) {
      const Compilation next = compile(dialects[way], units, build);
      if (next.worked || (way == 1 && next.is_better_than(best))) best = next;
    }
    if (!accept(best, build)) return;
    std::erase_if(base_.files.copies, [&](const auto& copy) {
      return copy.first.parent_path() == built_ && copy.first.filename() != "bot";
    });
    start_with({}, built_ / "bot");
  }

  /// Java wants a file named after its class, and course sites rename files. Gives the copy's name.
  std::string copy_for_javac(const fs::path& name) {
    // javac refuses bytes that are not UTF-8, even in a comment.
    const std::string code = printable_output(text_of(name));
    const SourceOutline outline = outline_of(code);
    std::string copy = outline.package + outline.file_class + ".java";
    // If no file can have its name, javac will say what is wrong.
    if (outline.file_class.empty() || copy.size() > 200) {
      copy = name == start_ ? "Main.java" : "Other.java";
    }
    base_.files.add_text(built_ / copy, code);
    return copy;
  }

  void java() {
    const std::string java = tool("java");
    const Arguments javac{tool("javac"),
                          "-J-XX:TieredStopAtLevel=1",
                          "-J-XX:+UseSerialGC",
                          "-encoding",
                          "UTF-8",
                          "-nowarn",
                          "-cp",
                          "."};
    if (recipe_.missing_tool) return;
    // Of two files with one class, the later copy stands: the nearer, or one named after it.
    FilePaths sources = modules();
    std::erase_if(sources, [&](auto& name) { return contains(text_of(name), "org.junit"); });
    std::ranges::reverse(sources);
    Arguments all;
    for (const fs::path& source : sources) all.push_back(copy_for_javac(source));
    for (const fs::path& source : sources) {
      if (source.stem() == outline_of(text_of(source)).file_class) copy_for_javac(source);
    }
    const Arguments main{copy_for_javac(start_)};
    Build build(base_, stop_);
    build.command.folder = built_;
    Compilation done = build.run(javac + main);
    // By itself javac finds only the classes that files are named after.
    if (!done.worked && !all.empty()) {
      if (const Compilation next = build.run(javac + main + all); next.is_better_than(done)) {
        done = next;
      }
    }
    if (!accept(done, build)) return;

    // Resources lie beside the sources, or where Maven keeps them.
    std::string& class_path = base_.environment["CLASSPATH"] = "$WORKSPACE/.build";
    for (const fs::path& folder : folders_upward()) {
      class_path += fmt::format(":$WORKSPACE/{0}:$WORKSPACE/{0}/resources", folder.string());
    }
    const SourceOutline outline = outline_of(printable_output(text_of(start_)));
    std::string start =
        outline.package + (outline.main_class.empty() ? outline.file_class : outline.main_class);
    std::ranges::replace(start, '/', '.');
    // Java sizes its heap by the machine's memory, unless it is told the limit.
    start_with({java, "-XX:+UseSerialGC", "-XX:-UsePerfData",
                fmt::format("-XX:MaxRAM={}m", base_.limits.memory_mb), "-XX:MaxRAMPercentage=75",
                start});
  }

  fs::path built_ = ".build";
  Command base_;
  fs::path top_;
  fs::path start_;
  fs::path folder_;  ///< The start's.
  std::stop_token stop_;
  NamedFiles files_;
  Recipe recipe_;
};

}  // namespace

Recipe follow_recipe(const fs::path& start, const NamedFiles& sources, const Command& base,
                     const std::stop_token& stop) {
  return Builder(start, sources, base, stop).follow();
}

}  // namespace ttt::client
