// The codes that hand a name, or a place in a party, to another device.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// A code has 45 bits, works once, and lasts ten minutes. Each that is made or guessed wrong counts
/// towards its address's rate limit. No number of wrong guesses locks anybody else out.
class Codes {
 public:
  Codes(Effects& effects, TokenSource new_token)
      : effects_(effects), new_token_(std::move(new_token)) {}

  void restore(const std::vector<SavedGrant>& grants);

  /// Makes a code for a client, unless too many are waiting to be used, and sends it.
  Refused issue_to(ConnectionId id, const Grant& grant);

  /// Makes one whatever the limits. The grant lacks only its `code`.
  std::string issue(Grant grant);

  /// What the code grants, however it is typed. `party` is empty for a name.
  std::optional<Grant> find(std::string_view typed, std::string_view party) const;
  void use_up(const KeyHash& code);

  /// The answer to a code that grants nothing.
  Refusal refuse_guess(ConnectionId id);

  /// Drops the codes for the name that has this `key_of`.
  void forget(const std::string& name);

  void tick();
  std::optional<Time> next_deadline() const;

 private:
  Effects& effects_;
  TokenSource new_token_;
  std::map<KeyHash, Grant> grants_;  ///< By their `code`.
  Deadlines<KeyHash> expiries_;
  /// Their time starts at the next tick, since an operator's command comes between turns, when the
  /// hub does not know the time.
  std::vector<KeyHash> fresh_;
};

}  // namespace ttt::server
