// Reading just enough of a student's source to know what it is for, and how to run it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::client {

// These say no to a broken link, or to words that can be no path, rather than throwing.
bool is_a_file(const std::filesystem::path& path);
bool is_a_folder(const std::filesystem::path& path);

enum class Language : std::uint8_t { python, javascript, java, shell, c, cpp };

// These go by the file's extension, in any letter case.
std::optional<Language> language_of(const std::filesystem::path& file);
bool is_a_source(const std::filesystem::path& file);
bool is_a_header(const std::filesystem::path& file);
bool needs_compiling(const std::filesystem::path& file);

/// A sentence on the first of the files that is saved as UTF-16, with a byte-order mark or without.
/// Interpreters and compilers puzzle over such a file, and none of them names the cause.
std::optional<std::string> utf16_among(const std::vector<std::filesystem::path>& files);

/// The file's text without a byte-order mark, and with LF for CRLF or CR. Of UTF-16 only the ASCII
/// is right. Empty if unreadable.
std::string read_source(const std::filesystem::path& file);

std::string first_line_of(const std::filesystem::path& file);

/// The top level of a file of C, C++ or Java.
struct SourceOutline {
  bool has_main = false;
  std::string package;     ///< Java's, with "/" after each part.
  std::string file_class;  ///< The class that Java wants the file to be named after.
  std::string main_class;
};

SourceOutline outline_of(std::string_view code);

/// What a source does, as far as its words tell.
struct SourceHabits {
  bool has_main = false;  ///< In a script, a part that runs only when it is not imported.
  bool reads_input = false;
  bool asserts = false;
  bool uses_test_library = false;
  bool starts_programs = false;
  std::set<std::string> loads;  ///< Words among which are the stems of the sources that it needs.
};

SourceHabits habits_of(const std::filesystem::path& source);

}  // namespace ttt::client
