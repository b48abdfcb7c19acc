// A student's files: what kind each is, and just enough of a source to know how to run it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "client/sandbox/files.hpp"

namespace ttt::client {

bool is_a_binary(const std::filesystem::path& file);

/// Whether the file is executable, and a Linux binary or has a "#!" line. Its permissions alone
/// cannot tell: every file that has been on a memory stick is executable.
bool is_a_program(const std::filesystem::path& file);

enum class Language : std::uint8_t { python, javascript, java, shell, c, cpp };

// These go by the file's extension, in any letter case.
std::optional<Language> language_of(const std::filesystem::path& file);
bool is_a_source(const std::filesystem::path& file);
bool is_a_header(const std::filesystem::path& file);
bool is_c_or_cpp(const std::filesystem::path& file);
bool needs_compiling(const std::filesystem::path& file);

/// A sentence on the first of the files that is saved as UTF-16, with a byte-order mark or without.
/// Interpreters and compilers puzzle over such a file, and none of them names the cause.
std::optional<std::string> utf16_among(const FilePaths& files);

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

bool has_whole_word(std::string_view text, std::string_view word);

/// Whether a file or package is of a kind that the source could import.
bool is_module_for(const std::filesystem::path& source, const std::filesystem::path& module);

/// Whether a source imports, requires or includes a file or package of this name.
bool imports(const std::filesystem::path& source, const std::filesystem::path& module);

/// The sources, headers and Python packages in its folder that a source needs, directly or not.
FilePaths imported_beside(const std::filesystem::path& source);

}  // namespace ttt::client
