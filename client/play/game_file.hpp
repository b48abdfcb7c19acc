#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "common/protocol/framing.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client {

/// Reads what `ttt arena --record` wrote, a game at a time. A line that is no game is passed over,
/// so that it hides no other.
class GameFile {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{64} * 1024;

  explicit GameFile(std::filesystem::path path);

  /// The next game that can be replayed. Throws std::runtime_error if the file cannot be read.
  std::optional<protocol::GameRecord> next();

  /// What was wrong with the lines passed over so far: the first few, and a count of the rest.
  std::vector<std::string> faults() const;

 private:
  std::optional<protocol::LineFramer::Line> next_line();
  void pass_over(const std::string& why);

  std::filesystem::path path_;
  std::ifstream file_;
  protocol::LineFramer lines_{max_line_bytes, protocol::LineFramer::Ending::lf_or_cr};
  std::size_t line_number_ = 0;
  std::vector<std::string> faults_;
  std::size_t unnamed_faults_ = 0;
};

}  // namespace ttt::client
