// Whose name is whose: what a player is told about it, and the requests that a host is shown.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/play/view.hpp"
#include "client/system/loop.hpp"
#include "common/protocol/hosted.hpp"

namespace ttt::client {

inline constexpr std::string_view names_are_kept =
    "A name belongs to the device that plays under it.";
inline constexpr std::string_view guests_are_unrated = "You are Guest, whose games are not rated.";

bool is_guest(std::string_view name);

/// Why a name that was typed will not do, or nothing if it will.
std::optional<std::string> name_fault(const std::string& typed);

/// Why somebody has a numbered name, in one sentence. The welcome must have a `wanted`.
std::string why_numbered(const protocol::Welcome& welcome);

/// The same for a script or a bot, with the options that lead on.
std::string why_numbered_with_options(const protocol::Welcome& welcome);

/// How to get a name that another device has.
std::string how_to_get_name(const protocol::Welcome& welcome);

/// Why the games at this table are not rated. Its state must have an `unrated`.
std::string why_unrated(const View& view);

/// "Lin 2 asked to be Lin."
std::string claim_text(const protocol::hosted::Claim& claim);

/// The same, with what to type.
std::string claim_question(const protocol::hosted::Claim& claim);

/// The people on a host's own server who asked for a name that another device has. It offers one
/// at a time, and keeps to that one until it is settled, so a key never answers a later request.
class NameClaims {
 public:
  using Claim = protocol::hosted::Claim;

  /// `list` gives the newest first, and must not wait.
  NameClaims(Loop& loop, std::function<std::vector<Claim>()> list,
             std::function<void(const Claim&)> give);
  NameClaims(const NameClaims&) = delete;
  NameClaims& operator=(const NameClaims&) = delete;

  const std::optional<Claim>& current() const { return current_; }

  /// Each settles the current claim, and says what was done.
  std::string give();
  std::string ignore();

 private:
  void refresh();
  Claim settle();

  std::function<std::vector<Claim>()> list_;
  std::function<void(const Claim&)> give_;
  std::optional<Claim> current_;
  std::set<std::pair<std::int64_t, std::string>> settled_;  ///< Each id, and the name it wanted.
  Timer timer_;
};

}  // namespace ttt::client
