#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "client/arena/roster.hpp"

namespace ttt::client {

/// A roster's bots, once each hand-in has its interpreter or is compiled. What that makes lies in a
/// temporary folder, so they can play only while this lasts.
class ReadyBots {
 public:
  ReadyBots() = default;
  ~ReadyBots();
  ReadyBots(const ReadyBots&) = delete;
  ReadyBots& operator=(const ReadyBots&) = delete;

  /// With `codingame`, programs get what they have there: no need to flush, and `readline`.
  /// Once `stop` is requested, the rest of the roster is skipped.
  void prepare(const Roster& roster, bool codingame, unsigned jobs, const std::stop_token& stop);

  std::vector<Bot> bots;

  /// For each interpreter or compiler that this machine lacks, the bots left out for want of it.
  std::map<std::string, std::vector<std::string>> left_out;

 private:
  std::filesystem::path folder_;  ///< Empty until it is needed.
};

}  // namespace ttt::client
