#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/entrant.hpp"
#include "client/arena/roster.hpp"

namespace ttt::client {

/// Makes a roster's bots ready to play: finds each one's interpreter, or compiles it. What it makes
/// lies in a temporary folder, so its entrants can play only while it lasts.
class Workshop {
 public:
  struct Lineup {
    std::vector<Entrant> entrants;
    /// For each interpreter or compiler that this machine lacks, the bots left out for want of it.
    std::map<std::string, std::vector<std::string>> left_out;
  };

  /// With `codingame`, programs get what they have there: no need to flush, and `readline`.
  explicit Workshop(bool codingame) : codingame_(codingame) {}
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  /// Once `stop` is requested, the rest of the roster is skipped.
  Lineup prepare(const Roster& roster, unsigned jobs, const std::stop_token& stop);

 private:
  std::string as_on_codingame(const std::string& command) const;

  bool codingame_;
  std::filesystem::path folder_;  ///< Empty until it is needed.
};

}  // namespace ttt::client
