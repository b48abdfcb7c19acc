#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"

namespace ttt::test {

/// A temporary folder for hand-ins. Their names may have subfolders in them.
class ClassFolder : public TempFolder {
 public:
  void add(const std::string& name, const std::string& text) const {
    create_directories((path() / name).parent_path());
    write_file(path() / name, text);
  }

  void add_executable(const std::string& name, const std::string& text) const {
    add(name, text);
    permissions(path() / name, std::filesystem::perms::owner_all);
  }

  void add_empty(const std::vector<std::string>& names) const {
    for (const std::string& name : names) add(name, "");
  }
};

}  // namespace ttt::test
