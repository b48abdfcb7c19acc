// Files that are compiled into a program by embed_files(), in embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace ttt {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;

  // Only FOR_WEB.
  std::string_view gzipped;
  std::string_view version;  ///< Of all the files together.
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace ttt
