#include "client/net/seat.hpp"

#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "common/system/os.hpp"

namespace ttt::client {
namespace {

/// A server words its refusal for someone who typed the join. These are for a link, and for a line
/// of a list, which states every setting.
std::string explain(const Refusal& refusal, const protocol::Join& join) {
  const bool was_listed = join.existing && join.variant && join.first && join.clock;
  if (join.existing && refusal.code == code::no_such_room) {
    return was_listed ? "That table has gone."
                      : "There is no such table. It has closed, or its link was cut short.";
  }
  if (was_listed && refusal.code == code::room_mismatch) {
    return "That table's rules have changed, so you were not seated.";
  }
  if (was_listed && refusal.code == code::room_full) {
    return "Somebody else has just sat down at that table.";
  }
  return refusal.text;
}

}  // namespace

protocol::Request Seat::request(const std::string& server) {
  wanted_.owner.server = server;
  if (!token_ && looks_on_disk_ && folder_) {
    file_ = SeatFile::claim(*folder_, wanted_.owner, wanted_.join);
    if (file_) {
      token_ = file_->seat().token;
      wanted_.owner.name = file_->seat().owner.name;
      wanted_.new_name = file_->seat().new_name;
    }
    is_from_an_earlier_run_ = file_.has_value();
  }
  if (token_) return protocol::Resume{*token_};

  // The token is saved first, so the seat can be resumed even if the answer is lost.
  protocol::Join join = waiting_room_.value_or(wanted_.join);
  looks_on_disk_ = false;
  join.token = token_ = random_token();
  save(join);
  return join;
}

std::optional<std::string> Seat::refused(const protocol::Request& request, const Refusal& refusal) {
  if (const auto* join = std::get_if<protocol::Join>(&request)) {
    forget();
    return explain(refusal, *join);
  }
  // A minimal server has no `resume`, and so keeps no seat for anyone.
  const bool cannot_resume = refusal.code == code::unknown_type;
  if (refusal.code != code::bad_token && !cannot_resume) return refusal.text;
  const bool had_match = has_match_;
  auto room = waiting_room_;
  forget();
  waiting_room_ = std::move(room);
  if (!had_match) return std::nullopt;
  if (cannot_resume) {
    return R"(The connection was lost, and this server has no "resume". Join again for a new match.)";
  }
  return "The match is over, and the server no longer has it. Join again for a new one.";
}

void Seat::remember(const std::string& token, const protocol::State& state,
                    std::optional<int> grace) {
  const bool is_same_grace = std::exchange(wanted_.grace, grace) == grace;
  if (has_match_) {
    if (file_ && !is_same_grace) save(protocol::Join(file_->seat().join));
    return;
  }
  token_ = token;
  has_match_ = state.players.o && !state.held;
  looks_on_disk_ = false;
  protocol::Join match = state.settings.as_join(state.room);
  // A quick match is asked for anew. Any other room keeps the name that a friend was told.
  const bool is_named = wanted_.join.room || state.settings.is_private;
  waiting_room_ = is_named && !state.players.o ? std::optional(match) : std::nullopt;

  const protocol::Join& asked = file_ ? file_->seat().join : wanted_.join;
  match.computer = asked.computer;
  match.mark = asked.mark;
  save(match);
}

void Seat::add_name(const std::string& name) {
  wanted_.new_name = name;
  if (file_) save(protocol::Join(file_->seat().join));
}

void Seat::forget() {
  if (file_) file_->remove();
  file_.reset();
  wanted_.grace.reset();
  token_.reset();
  waiting_room_.reset();
  has_match_ = false;
  is_from_an_earlier_run_ = false;
}

void Seat::save(const protocol::Join& match) try {
  if (!folder_) return;
  SavedSeat seat = wanted_;
  seat.token = *token_;
  seat.join = match;
  seat.join.token.reset();
  if (file_) {
    file_->update(seat);
  } else {
    file_.emplace(*folder_, seat);
  }
} catch (const std::system_error& error) {
  warn_(fmt::format("Cannot save your seat in {} ({}); if this program ends, it is lost.",
                    folder_->string(), error.code().message()));
  folder_.reset();
}

}  // namespace ttt::client
