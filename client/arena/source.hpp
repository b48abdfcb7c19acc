// Reading just enough of a student's source file to know how to run it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::client {

enum class Language : std::uint8_t { python, javascript, java, shell, c, cpp };

constexpr bool is_compiled(std::optional<Language> language) {
  return language == Language::c || language == Language::cpp || language == Language::java;
}

/// By the file's extension, in any letter case.
std::optional<Language> language_of(const std::filesystem::path& file);

/// The file's text without a byte-order mark, and with LF for CRLF or CR. Empty if it cannot be
/// read.
std::string read_source(const std::filesystem::path& file);

/// What follows "#!" on the first line, if the file starts so.
std::optional<std::string> interpreter_line(const std::filesystem::path& file);

/// Whether the file is a Linux binary or has a "#!" line. Its permissions cannot tell: every file
/// that has been on a memory stick is executable.
bool looks_like_a_program(const std::filesystem::path& file);

/// Whether Python, JavaScript or shell code loads the file that has this stem.
bool imports(std::string_view code, std::string_view stem);

/// The top level of a file of C, C++ or Java.
struct Outline {
  bool has_main = false;
  std::string package;     ///< Java's, with "/" after each part.
  std::string file_class;  ///< The class that Java wants the file to be named after.
  std::string main_class;
};

Outline outline_of(std::string_view code);

}  // namespace ttt::client
