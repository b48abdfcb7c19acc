#include "client/play/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

bool is_guest(std::string_view name) {
  return name_key(name_or_guest(name)) == name_key(guest_name);
}

std::optional<std::string> name_fault(const std::string& typed) {
  if (typed.empty()) return "Type a name.";
  const auto fault = text_fault(typed, protocol::max_name_characters);
  return fault ? std::optional("That name " + *fault + ".") : std::nullopt;
}

std::string why_numbered(const protocol::Welcome& welcome) {
  return fmt::format("Another device has the name {} here, so you are {}.", *welcome.wanted,
                     welcome.name);
}

std::string why_numbered_with_options(const protocol::Welcome& welcome) {
  return fmt::format("{} Choose another with --name; or if that is you, see \"{} help name\".",
                     why_numbered(welcome), client_command());
}

std::string how_to_get_name(const protocol::Welcome& welcome) {
  std::string by_code = fmt::format(
      "The device that has your name can give you a code: on the page, or by \"{} name\". So can "
      "whoever runs the server.",
      client_command());
  if (!welcome.wanted) return by_code;
  return fmt::format("If a friend is hosting, ask them: they see that you asked to be {}. {}",
                     *welcome.wanted, by_code);
}

std::string why_unrated(const View& view) {
  using enum protocol::Unrated;
  const protocol::State& state = *view.state;
  const auto& me = state.players[view.me()];
  switch (*state.unrated) {
    case is_private:
      return view.is_practice ? "Games against the computer are not rated."
                              : "This table is private, so its games are not rated.";
    case guest:
      if (view.is_watching() || !me || !is_guest(me->name)) {
        return "This game is not rated, because one player is Guest.";
      }
      return fmt::format("{} {}", guests_are_unrated,
                         view.in_party ? "Next time, give a name." : "To have a name, type name.");
    case same_name: return "This game is not rated, because both players have the same name.";
    case no_key: break;
  }
  return "This game is not rated, because a player sits under a name that another device has.";
}

std::string claim_text(const protocol::hosted::Claim& claim) {
  return fmt::format("{} asked to be {}.", claim.name, claim.wanted);
}

std::string claim_question(const protocol::hosted::Claim& claim) {
  return claim_text(claim) + " If that is who they are, type give; if not, ignore.";
}

NameClaims::NameClaims(Loop& loop, std::function<std::vector<Claim>()> list,
                       std::function<void(const Claim&)> give)
    : list_(std::move(list)), give_(std::move(give)), timer_(loop) {
  refresh();
}

std::string NameClaims::give() {
  if (!current_) return "Nobody is asking for a name now.";
  const Claim claim = settle();
  give_(claim);
  return fmt::format("You gave {} the name {}.", claim.name, claim.wanted);
}

std::string NameClaims::ignore() {
  if (!current_) return "Nobody is asking for a name now.";
  return fmt::format("{} keeps that name.", settle().name);
}

void NameClaims::refresh() {
  std::vector<Claim> claims = list_();
  std::erase_if(claims, [&](const Claim& one) { return settled_.contains({one.id, one.wanted}); });
  if (current_ && std::ranges::count(claims, *current_) == 0) {
    current_.reset();  // The next one does not take its place at once.
  } else if (!current_ && !claims.empty()) {
    current_ = claims.back();
  }
  timer_.set(std::chrono::milliseconds(500), [this] { refresh(); });
}

/// The next claim comes after a pause, so that a key which is pressed twice does not settle it too.
NameClaims::Claim NameClaims::settle() {
  Claim claim = *std::exchange(current_, std::nullopt);
  settled_.emplace(claim.id, claim.wanted);
  timer_.set(std::chrono::seconds(1), [this] { refresh(); });
  return claim;
}

}  // namespace ttt::client
