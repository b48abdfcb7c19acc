#include "server/core/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/sha2.h>

#include <array>
#include <random>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

/// Past so many namesakes, numbers are tried at random, so that greeting one more stays quick.
constexpr unsigned last_number_in_order = 1000;

std::string numbered(std::string_view name, std::string_view number) {
  const std::size_t room = protocol::max_name_characters - 1 - number.size();
  return fmt::format("{} {}", trim_spaces(first_characters(name, room)), number);
}

}  // namespace

KeyHash hash_of(std::string_view secret) {
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, secret.size(), reinterpret_cast<const std::uint8_t*>(secret.data()));
  std::array<std::uint8_t, SHA256_DIGEST_SIZE / 2> digest{};  // As long as a key.
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string key_of(std::string_view name) {
  std::string key = name_key(name);
  if (key.empty()) key = "guest";
  return key;
}

bool Names::belongs_to(std::string_view name, const KeyHash& key) const {
  return owner_of({key_of(name), key}) == Owner::this_key;
}

bool Names::is_free_for(std::string_view name, const KeyHash& key) const {
  return owner_of({key_of(name), key}) != Owner::another_key;
}

std::string Names::choose(std::string_view wanted, const KeyHash& key) const {
  if (is_free_for(wanted, key)) return std::string(wanted);

  // Whoever has played as Sam 3 stays Sam 3, even when Sam 2 has gone.
  for (const std::string& own : stored_.numbered_names_of(key)) {
    const std::size_t space = own.find_last_not_of("0123456789");
    if (space == std::string::npos || own[space] != ' ') continue;
    const std::string name = numbered(wanted, own.substr(space + 1));
    if (key_of(name) == own) return name;
  }
  for (unsigned tried = 2;; ++tried) {
    const unsigned number = tried <= last_number_in_order ? tried : std::random_device()();
    const std::string name = numbered(wanted, std::to_string(number));
    if (is_free_for(name, key)) return name;
  }
}

void Names::hold(std::string_view name, const KeyHash& key) {
  if (is_guest(name)) return;
  const NameAndKey held{key_of(name), key};
  const Owner for_good = owner_for_good(held);
  ++holds_.try_emplace(held, Hold{.for_good = for_good}).first->second.connections;
}

void Names::release(std::string_view name, const KeyHash& key) {
  const auto found = holds_.find({key_of(name), key});
  if (found != holds_.end() && --found->second.connections == 0) holds_.erase(found);
}

void Names::keep(std::string_view name, const KeyHash& key) {
  if (key.empty() || is_guest(name)) return;
  const NameAndKey kept{key_of(name), key};
  if (owner_for_good(kept) == Owner::this_key) return;
  uncommitted_.insert(kept);
  effects_.changes.emplace_back(KeptName{.name = kept.first, .key = key});
  for (auto at = holds_.lower_bound({kept.first, ""});
       at != holds_.end() && at->first.first == kept.first; ++at) {
    Owner& for_good = at->second.for_good;
    if (at->first == kept) for_good = Owner::this_key;
    if (for_good == Owner::nobody) for_good = Owner::another_key;
  }
}

std::optional<protocol::Unrated> Names::why_unrated(const MatchSetup& match) const {
  using protocol::Unrated;
  if (match.settings.is_private) return Unrated::is_private;
  const NameAndKey x{key_of(match.names.x), match.keys.x};
  if (x.first == "guest") return Unrated::guest;
  if (owner_of(x) == Owner::another_key) return Unrated::no_key;
  if (match.names.o.empty()) return std::nullopt;
  const NameAndKey o{key_of(match.names.o), match.keys.o};
  if (o.first == "guest") return Unrated::guest;
  if (owner_of(o) == Owner::another_key) return Unrated::no_key;
  return x.first == o.first ? std::optional(Unrated::same_name) : std::nullopt;
}

void Names::credit(protocol::GameRecord& game, const ByMark<KeyHash>& keys) {
  ByMark<std::string>& names = game.players;
  for (const Mark mark : both_marks) {
    if (!is_free_for(names[mark], keys[mark])) names[mark] = guest_name;
  }
  if (!counts({.x = key_of(names.x), .o = key_of(names.o)}, game.moves.size())) return;
  for (const Mark mark : both_marks) keep(names[mark], keys[mark]);
}

Owner Names::owner_of(const NameAndKey& asked) const {
  const auto& [name, key] = asked;
  if (!key.empty() && holds_.contains(asked)) return Owner::this_key;
  if (const Owner owner = owner_for_good(asked); owner != Owner::nobody) return owner;
  // Those who use the name with no key sort first, and do not own it.
  const auto holder = holds_.upper_bound({name, ""});
  return holder != holds_.end() && holder->first.first == name ? Owner::another_key : Owner::nobody;
}

Owner Names::owner_for_good(const NameAndKey& asked) const {
  if (const auto held = holds_.find(asked); held != holds_.end()) return held->second.for_good;
  if (uncommitted_.contains(asked)) return Owner::this_key;
  const Owner stored = stored_.owner_of(asked.first, asked.second);
  const auto other = uncommitted_.lower_bound({asked.first, ""});
  const bool is_just_kept = other != uncommitted_.end() && other->first == asked.first;
  return stored == Owner::nobody && is_just_kept ? Owner::another_key : stored;
}

}  // namespace ttt::server
