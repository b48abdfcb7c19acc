// Files that are compiled into a program by embed_files(), in embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace ttt {

struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view bytes;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace ttt
