// The files that a class handed in: which of them are bots, and how each is run.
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
HandIns find_hand_ins(const std::filesystem::path& path, const std::vector<std::string>& mains);

/// The bot that a file is, or that one student's folder holds.
HandIns find_one_hand_in(const std::filesystem::path& path);

// These go by the file's extension, in any letter case.
bool is_a_source(const std::filesystem::path& file);
bool needs_compiling(const std::filesystem::path& file);

/// How to run a hand-in, as shell commands.
struct Recipe {
  std::vector<std::string> tools;
  std::string compile;  ///< Empty if there is nothing to compile.
  std::string run;      ///< In the folder of its main file, if it has a folder of its own.
};

/// `scratch` is an empty folder for this bot alone, which may get copies of its sources.
Recipe recipe_for(const HandIn& bot, const std::filesystem::path& scratch);

}  // namespace ttt::client
