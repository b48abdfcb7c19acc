#include "client/arena/source.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "common/game/typing.hpp"
#include "common/protocol/framing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

bool is_utf16(const fs::path& file) {
  std::string start(2, ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return starts_as_utf16(start);
}

bool is_in_a_word(char c) { return is_letter_or_digit(c) || !is_ascii(c) || c == '_' || c == '$'; }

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

/// The words on those lines that load another file. Java needs no such line, so there all count.
std::set<std::string> imported_words(const fs::path& source) {
  const auto language = language_of(source);
  static const std::regex loads(
      R"x((^|[:;])\s*(import\s|from\s|source\s|\.\s)|include\s*"|["']\./)x");
  std::set<std::string> words;
  for (std::string& line : split_at(read_source(source), '\n')) {
    const bool is_python = language == Language::python;
    if (is_python && trim(line).starts_with("from ") && !contains(line, ". ")) {
      line.resize(std::min(line.size(), line.find(" import ")));
    }
    if (language == Language::java || std::regex_search(line.substr(0, 500), loads)) {
      std::ranges::replace_if(line, [](char c) { return !is_in_a_word(c) && c != '-'; }, ' ');
      for (const std::string_view word : split_words(line)) words.emplace(word);
    }
  }
  return words;
}

}  // namespace

bool is_a_binary(const fs::path& file) { return first_line_of(file).starts_with("\177ELF"); }

bool is_a_program(const fs::path& file) {
  return is_executable(file) && (first_line_of(file).starts_with("#!") || is_a_binary(file));
}

std::optional<Language> language_of(const fs::path& file) {
  using enum Language;
  static const std::map<std::string, Language> extensions{{".py", python},
                                                          {".js", javascript},
                                                          {".mjs", javascript},
                                                          {".cjs", javascript},
                                                          {".java", java},
                                                          {".sh", shell},
                                                          {".c", c},
                                                          {".cc", cpp},
                                                          {".cpp", cpp},
                                                          {".cxx", cpp},
                                                          {".c++", cpp}};
  const auto found = extensions.find(lowercase(file.extension().string()));
  return found == extensions.end() ? std::nullopt : std::optional(found->second);
}

bool is_a_source(const fs::path& file) { return language_of(file).has_value(); }

bool is_a_header(const fs::path& file) {
  const std::string extension = lowercase(file.extension().string());
  return extension == ".h" || extension == ".hh" || extension == ".hpp" || extension == ".hxx";
}

bool is_c_or_cpp(const fs::path& file) {
  return language_of(file) == Language::c || language_of(file) == Language::cpp;
}

bool needs_compiling(const fs::path& file) {
  return is_c_or_cpp(file) || language_of(file) == Language::java;
}

std::optional<std::string> utf16_among(const FilePaths& files) {
  const auto found = std::ranges::find_if(files, is_utf16);
  if (found == files.end()) return std::nullopt;
  return printable(found->filename().string()) + " is saved as UTF-16, not as UTF-8";
}

std::string read_source(const fs::path& file) {
  std::string text;
  protocol::LineFramer framer(SIZE_MAX, protocol::LineFramer::Ending::lf_or_cr);
  std::ifstream stream(file);
  const bool is_wide = is_utf16(file);
  for (std::string piece; std::getline(stream, piece);) {
    if (is_wide) std::erase_if(piece, [](char c) { return c == '\0' || !is_ascii(c); });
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

bool is_module_for(const fs::path& source, const fs::path& module) {
  if (!module.has_extension()) {
    return language_of(source) == Language::python && is_a_file(module / "__init__.py");
  }
  if (is_c_or_cpp(source) || is_a_header(source)) return is_c_or_cpp(module) || is_a_header(module);
  return is_a_source(source) && language_of(module) == language_of(source);
}

bool imports(const fs::path& source, const fs::path& module) {
  return source.stem() != module.stem() && is_a_source(source) &&
         imported_words(source).contains(module.stem());
}

FilePaths imported_beside(const fs::path& source) {
  if (!is_a_source(source)) return {};
  const FilePaths neighbours = entries_of(source.parent_path());
  FilePaths found{source};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const std::set<std::string> words = imported_words(found[next]);
    for (const fs::path& other : neighbours) {
      if (!words.contains(other.stem()) || !is_module_for(found[next], other) ||
          is_symlink(other) || is_other(other) || std::ranges::count(found, other) > 0) {
        continue;
      }
      // What has a main is a program of its own, even if it does not compile.
      if (!needs_compiling(other) || !outline_of(read_source(other)).has_main) {
        found.push_back(other);
      }
    }
  }
  return {found.begin() + 1, found.end()};
}

}  // namespace ttt::client
