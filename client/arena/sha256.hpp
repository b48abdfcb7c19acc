#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ttt::client {

// In hexadecimal, as sha256sum prints them.
std::string sha256_of(std::string_view text);
std::string sha256_of_file(const std::filesystem::path& file);

}  // namespace ttt::client
