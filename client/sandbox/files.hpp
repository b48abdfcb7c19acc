// Looking at files that may be missing, unreadable or broken links. None of these throws.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ttt::client {

using FilePaths = std::vector<std::filesystem::path>;

bool is_a_file(const std::filesystem::path& path);
bool is_a_folder(const std::filesystem::path& path);
bool is_executable(const std::filesystem::path& file);
bool is_hidden(const std::filesystem::path& path);

/// Whether the path is that folder or lies in it, by their names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// In order of name.
FilePaths entries_of(const std::filesystem::path& folder);
std::string contents_of(const char* file);

}  // namespace ttt::client
