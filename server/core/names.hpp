// Whose each name is. A client proves that a name is its own with a key, a secret that it chose.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// All that the server keeps of a key or a code.
KeyHash hash_of(std::string_view secret);

/// The form in which a name is compared and stored. It has nothing to do with a client's key.
std::string key_of(std::string_view name);

inline bool is_guest(std::string_view name) { return key_of(name) == "guest"; }

/// A game counts if two different players, each with a name of their own, both moved in it. The
/// names are as `key_of` gives them.
inline bool counts(const ByMark<std::string>& names, std::size_t moves) {
  return moves >= 2 && names.x != names.o && names.x != "guest" && names.o != "guest";
}

/// The owner of a name that has been revoked, so that only a code can give it out. It is no key's
/// hash.
inline constexpr const char* revoked_key = "revoked";

/// Who has a name, from one key's point of view.
enum class Owner : std::uint8_t { nobody, this_key, another_key };

/// Looks in the store, so that names which are not in use take no memory and no time to load.
/// Names are as `key_of` gives them.
struct StoredNames {
  std::function<Owner(const std::string& name, const KeyHash& key)> owner_of =
      [](const std::string&, const KeyHash&) { return Owner::nobody; };
  /// Some of the key's names that end in a digit.
  std::function<std::vector<std::string>(const KeyHash& key)> numbered_names_of =
      [](const KeyHash&) { return std::vector<std::string>(); };
};

/// A name belongs to each key that is connected under it, or that has it for good. Guest is
/// nobody's. A client with no key has an empty KeyHash, and may use any name that is nobody's.
class Names {
 public:
  Names(Effects& effects, StoredNames stored) : effects_(effects), stored_(std::move(stored)) {}

  bool belongs_to(std::string_view name, const KeyHash& key) const;
  bool is_free_for(std::string_view name, const KeyHash& key) const;

  /// The name that was asked for if it is free for the key, or else one such as "Sam 2".
  std::string choose(std::string_view wanted, const KeyHash& key) const;

  /// A connection has begun to use the name, or has stopped.
  void hold(std::string_view name, const KeyHash& key);
  void release(std::string_view name, const KeyHash& key);

  /// The key has the name for good, beside any other key that has it.
  void keep(std::string_view name, const KeyHash& key);

  /// Takes the name from every key, once the store has that. No connection may be using it.
  void revoke(std::string_view name) {
    effects_.changes.emplace_back(KeptName{key_of(name), revoked_key, true});
  }

  /// Why a game of this match would change no scores, if it ended now.
  std::optional<protocol::Unrated> why_unrated(const MatchSetup& match) const;

  /// For a finished game, before it is stored. If it counts, both names are their players' for
  /// good. A name that has become another key's gets neither the game nor its points.
  void credit(protocol::GameRecord& game, const ByMark<KeyHash>& keys);

  /// The store now has all that was kept.
  void note_commit() { uncommitted_.clear(); }

 private:
  using NameAndKey = std::pair<std::string, KeyHash>;

  struct Hold {
    int connections = 0;
    Owner for_good = Owner::nobody;  ///< As the store has it, so that play need not ask.
  };

  Owner owner_of(const NameAndKey& asked) const;
  Owner owner_for_good(const NameAndKey& asked) const;

  Effects& effects_;
  StoredNames stored_;
  std::map<NameAndKey, Hold> holds_;
  std::set<NameAndKey> uncommitted_;
};

}  // namespace ttt::server
