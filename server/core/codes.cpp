#include "server/core/codes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"
#include "server/core/names.hpp"

namespace ttt::server {
namespace {

/// Crockford's base 32, which leaves out the letters that pass for digits.
constexpr std::string_view alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr int code_length = 9;

/// Such as "K7Q-M2X-PDA".
std::string code_from(const std::string& token) {
  std::uint64_t bits = std::stoull(hash_of(token).substr(0, 16), nullptr, 16);
  std::string code;
  for (int place = 0; place < code_length; ++place, bits /= alphabet.size()) {
    if (place > 0 && place % 3 == 0) code += '-';
    code += alphabet[bits % alphabet.size()];
  }
  return code;
}

KeyHash hash_of_code(std::string_view typed) {
  std::string code = uppercase(typed);
  std::erase_if(code, [](char c) { return !is_letter_or_digit(c); });
  std::ranges::replace(code, 'O', '0');
  std::ranges::replace(code, 'I', '1');
  std::ranges::replace(code, 'L', '1');
  return hash_of(code);
}

}  // namespace

void Codes::restore(const std::vector<SavedGrant>& grants) {
  for (const auto& [grant, age] : grants) {
    grants_.emplace(grant.code, grant);
    expiries_.set(grant.code, effects_.now + protocol::time_to_redeem - age);
  }
  tick();
}

Refused Codes::issue_to(ConnectionId id, const Grant& grant) {
  const auto own = std::ranges::count(
      grants_, grant.address, [](const auto& entry) -> auto& { return entry.second.address; });
  if (grants_.size() >= protocol::max_codes ||
      (std::cmp_greater_equal(own, protocol::max_codes_per_address) &&
       !is_loopback(grant.address))) {
    return Refusal(code::rate_limited,
                   "Too many codes are waiting to be used; try again in ten minutes.");
  }
  effects_.charges.push_back(id);
  effects_.send(id, protocol::Code{issue(grant)});
  return std::nullopt;
}

std::string Codes::issue(Grant grant) {
  std::string code = code_from(new_token_());
  grant.code = hash_of_code(code);
  fresh_.push_back(grant.code);
  grants_[grant.code] = grant;
  effects_.changes.emplace_back(std::move(grant));
  return code;
}

std::optional<Grant> Codes::find(std::string_view typed, std::string_view party) const {
  const auto found = grants_.find(hash_of_code(typed));
  if (found == grants_.end() || found->second.party != party) return std::nullopt;
  if (expiries_.of(found->first).value_or(Time::max()) <= effects_.now) return std::nullopt;
  return found->second;
}

void Codes::use_up(const KeyHash& code) {
  effects_.changes.emplace_back(DeleteGrant{code});
  expiries_.set(code, std::nullopt);
  std::erase(fresh_, code);
  grants_.erase(code);
}

Refusal Codes::refuse_guess(ConnectionId id) {
  effects_.charges.push_back(id);
  return {code::bad_token,
          "That code is mistyped, has been used, or is over ten minutes old; ask for a new one."};
}

void Codes::forget(const std::string& name) {
  std::vector<KeyHash> found;
  for (const auto& [code, grant] : grants_) {
    if (grant.party.empty() && key_of(grant.subject) == name) found.push_back(code);
  }
  for (const KeyHash& code : found) use_up(code);
}

void Codes::tick() {
  for (const KeyHash& code : std::exchange(fresh_, {})) {
    expiries_.set(code, effects_.now + protocol::time_to_redeem);
  }
  while (const auto code = expiries_.take_due(effects_.now)) use_up(*code);
}

std::optional<Time> Codes::next_deadline() const {
  return fresh_.empty() ? expiries_.next() : effects_.now;
}

}  // namespace ttt::server
