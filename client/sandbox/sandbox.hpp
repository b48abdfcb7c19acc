// What a program is allowed, and the words that have bubblewrap hold it to that.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/sandbox/workspace.hpp"
#include "common/system/os.hpp"

namespace ttt::client {

struct Limits {
  static constexpr int tasks = 128;  ///< Processes and threads.
  static constexpr int disk_mb = 64;
  int memory_mb = 1024;
  bool has_sandbox = true;
};

/// Names and values. In a value, "$WORKSPACE" stands for the workspace's home.
using Environment = std::map<std::string, std::string>;

/// A program to run, and all that it gets.
struct Command {
  std::vector<std::string> words;
  std::filesystem::path folder;  ///< Where it starts: a name in the workspace.
  Environment environment;       ///< Besides PATH and the locale.
  Workspace files;
  Limits limits;
};

/// The first program of this name in the folders of PATH, or in those given.
std::optional<std::filesystem::path> find_program(
    const std::string& name, const std::string& folders = environment("PATH").value_or("/usr/bin"));

/// The words that go before a program's own. They read `system_call_filter` from descriptor 3.
std::vector<std::string> sandbox_words(const Workspace& files);

/// A seccomp filter against the system calls that namespaces and limits do not cover.
const std::string& system_call_filter();

}  // namespace ttt::client
