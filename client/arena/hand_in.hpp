// Finding the bots among the files that a class handed in.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ttt::client {

/// A bot as it lies on disk: a source file or an executable, and perhaps a folder around it.
struct HandIn {
  std::string name;  ///< The file's stem or the folder's name, however long or odd.
  std::filesystem::path file;
  std::vector<std::filesystem::path> helpers;  ///< Sources in its folder that are no bots.
  bool has_own_folder = false;
  bool is_among_others = false;  ///< It lies loose in the class's folder.
};

struct HandIns {
  std::vector<HandIn> bots;
  std::vector<std::filesystem::path> strays;  ///< Files that are no bots, and folders with none.
  std::vector<std::string> doubts;            ///< A sentence for each folder that is left out.
};

/// The bot that a file is, or those that a folder holds, in order of name. Changes nothing.
HandIns find_hand_ins(const std::filesystem::path& path);

}  // namespace ttt::client
