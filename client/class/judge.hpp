#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "client/arena/trial.hpp"
#include "common/protocol/class_work.hpp"

namespace ttt::client {

/// Carries out a class's tasks with the arena's code, on any number of threads at once. A task that
/// is stopped gives nothing.
class Judge {
 public:
  /// Clears away what an earlier judge unpacked in the class's folder.
  Judge(std::filesystem::path class_folder, Provisions provisions);

  std::optional<protocol::work::Verdict> carry_out(const protocol::work::Check& task,
                                                   const std::stop_token& stop);
  std::optional<protocol::work::Game> carry_out(const protocol::work::Play& task,
                                                const std::stop_token& stop);

 private:
  struct Built;

  /// Throws NoBot if the upload holds none that can be tried.
  std::shared_ptr<const Built> build(const protocol::work::Entry& entry,
                                     const Conditions& conditions,
                                     const std::stop_token& stop) const;
  std::shared_ptr<const Built> player_for(const protocol::work::Entry& entry,
                                          const Conditions& conditions,
                                          const std::stop_token& stop);
  void keep(protocol::work::BotId id, const std::shared_ptr<const Built>& built);
  std::filesystem::path scratch_folder() const;

  std::filesystem::path folder_;
  Provisions provisions_;

  /// The bots that have been built, so that a game needs no compiler.
  std::mutex mutex_;
  std::map<protocol::work::BotId, std::shared_ptr<const Built>> kept_;
  std::uintmax_t kept_bytes_ = 0;
};

}  // namespace ttt::client
