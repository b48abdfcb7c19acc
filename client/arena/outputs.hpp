#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/arena/output_file.hpp"
#include "client/arena/report.hpp"

namespace ttt::client {

/// The files that a tournament writes. One that fails stops neither the games nor the others.
class Outputs {
 public:
  struct Paths {
    std::optional<std::filesystem::path> report;
    std::optional<std::filesystem::path> csv;
    std::optional<std::filesystem::path> record;
  };

  /// Empties nothing yet. Throws std::runtime_error for a path that will not do.
  explicit Outputs(const Paths& paths);

  /// The files that hold something which this run will replace.
  std::vector<std::filesystem::path> replaced() const;

  void add(const Bout& bout);

  /// Writes the rest, and then throws std::runtime_error if anything could not be written.
  void finish(const Results& results);

 private:
  bool attempt(const std::function<void()>& write);

  std::vector<Bout> games_;
  std::optional<OutputFile>
      report_;  // First, since the others may lie in the folder that it makes.
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> record_;
  std::vector<std::string> failures_;
};

/// Whether two paths lead to one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace ttt::client
