#include "client/net/entrant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "client/play/party_narration.hpp"

namespace ttt::client {

using protocol::Doing;
using protocol::PartyState;
using protocol::PartyStatus;

Entrant::Entrant(Connection& connection, std::string party, Milliseconds last_look)
    : Listener(connection),
      party_(std::move(party)),
      last_look_(last_look),
      pause_(connection.loop()) {
  tell_server();
}

void Entrant::enter(Milliseconds pause) {
  is_resting_ = false;
  pause > Milliseconds(0) ? pause_.set(pause, [this] { tell_server(); }) : pause_.cancel();
  tell_server();
}

void Entrant::rest() {
  is_resting_ = true;
  pause_.cancel();
  tell_server();
}

void Entrant::take_place(std::string code) {
  code_ = std::move(code);
  tell_server();
}

void Entrant::go_on_to(std::string next) {
  const bool plays = me() != nullptr;
  // The room knows them by the name that the host mended, or whose place they took over.
  if (plays && !has_newer_name_ && me()->name != connection_.welcome().name) {
    connection_.send<protocol::Welcome>(protocol::Rename{me()->name});
  }
  party_ = std::move(next);
  token_.reset();
  you_.reset();
  latest_ = {};
  entry_ = Entry::none;
  plays ? enter() : rest();
}

void Entrant::carry_on(const View& last, Milliseconds pause) {
  game_.reset();
  if (last.state && last.state->status == Status::closed) seen_out_ = last.state->room;
  const auto& player = last.state ? last.state->players[last.me()] : std::nullopt;
  is_resting_ || !player || player->rests ? rest() : enter(pause);
}

// Telling the server.

/// Enters if they are ready, and otherwise makes sure that they rest and still hear of the party.
void Entrant::tell_server() {
  const bool is_ready = !is_resting_ && !pause_.is_set();
  if (!connection_.is_online() || game_ || is_over()) return;
  if (!is_ready && !code_ && entry_ == Entry::resting) return;
  latest_.answer.reset();
  if (!token_) token_ = PartyToken::claim(token_owner());
  if (code_) {
    send_code();
  } else if (is_ready) {
    send_enter();
  } else {
    send_follow();
    if (entry_ != Entry::ready) return;
    // Unlike `leave`, this cannot lose a game that is on its way. It comes after the `follow`, as
    // somebody who has just been removed would get a pong for it, which would upset the queue.
    connection_.send<PartyState>(protocol::Presence{.here = false});
    entry_ = Entry::resting;
  }
}

void Entrant::send_enter() {
  if (!token_) token_.emplace(token_owner());
  entry_ = Entry::ready;
  is_turned_away_ = false;
  const protocol::Enter request{party_, token_->value()};
  connection_.send<PartyState>(request, [this, only_asks = is_resting_](const auto& reply) {
    const auto* refusal = std::get_if<Refusal>(&reply);
    if (refusal && refusal->code != code::offline && !game_) on_turned_away(*refusal);
    if (!refusal && only_asks) tell_server();
  });
}

/// The new token is saved first, so the place is theirs even if the answer is lost.
void Entrant::send_code() {
  former_token_ = std::exchange(token_, PartyToken(token_owner()));
  const protocol::Enter request{party_, token_->value(), std::exchange(code_, std::nullopt)};
  const bool was_resting = std::exchange(is_resting_, false);
  entry_ = Entry::ready;
  pause_.cancel();
  connection_.send<PartyState>(request, [this, was_resting](const auto& reply) {
    auto former = std::exchange(former_token_, std::nullopt);
    const auto* refusal = std::get_if<Refusal>(&reply);
    if (refusal && refusal->code == code::offline) return;
    if (!refusal || game_) {
      is_turned_away_ = false;
      if (former) former->discard();
      return;
    }
    std::exchange(token_, std::move(former))->discard();
    refusal_ = *refusal;
    entry_ = Entry::none;
    was_resting ? rest() : enter();
  });
}

void Entrant::send_follow() {
  connection_.send<PartyState>(protocol::Follow{party_}, [this](const auto& reply) {
    const auto* refusal = std::get_if<Refusal>(&reply);
    if (refusal && refusal->code != code::offline && !is_over()) failure_ = refusal->text;
  });
}

PartyToken::Owner Entrant::token_owner() const {
  return {connection_.identity(), party_, connection_.name()};
}

// Hearing from it.

void Entrant::on_status(Connection::Status status) {
  entry_ = Entry::none;
  if (is_over()) {  // The result needs no server. Only the next party does.
    if (status == Connection::Status::online) send_follow();
    return;
  }
  latest_.failure = connection_.trouble();
  if (status == Connection::Status::online) tell_server();
  if (status == Connection::Status::closed) failure_ = connection_.trouble();
}

void Entrant::on_message(const protocol::Response& message) {
  const auto* party = std::get_if<PartyState>(&message);
  if (party && name_key(party->party) == name_key(party_)) on_party(*party);
  if (std::holds_alternative<protocol::Welcome>(message)) {
    has_newer_name_ = true;
    if (token_) token_->add_name(connection_.name());
  }
  const auto* error = std::get_if<Refusal>(&message);
  if (error && error->unasked) on_turned_away(*error);
  const auto* joined = std::get_if<protocol::Joined>(&message);
  if (joined && joined->token && !game_) {
    entry_ = Entry::resting;  // As the server has it after the game. It then sends the party.
    latest_.answer.reset();
    const SeatOwner owner{.server = connection_.identity()};
    game_ = open_remote_table(connection_, {.seat = {.owner = owner, .token = *joined->token},
                                            .asks_rivalry = false,
                                            .last_look = last_look_});
  }
}

void Entrant::on_party(const PartyState& party) {
  latest_ = {.answer = party};
  heard_at_ = Clock::now();
  connection_.reconnect_for(time_to_reconnect);
  if (party.you && std::exchange(you_, party.you) != party.you) has_newer_name_ = false;
  if (entry_ != Entry::none || game_ || is_over()) return;
  if (me() && me()->doing == Doing::playing) {
    enter();  // A game from an earlier run, or from before a loss, is still theirs to play.
  } else if (!me() && you_ && token_ && !is_turned_away_) {
    // A socket that only follows is not told whether its player was removed, or renamed.
    you_.reset();
    send_enter();
  }
}

/// They go on following the party, if it is still there.
void Entrant::on_turned_away(const Refusal& refusal) {
  entry_ = Entry::none;
  if (refusal.code == code::no_such_party) {
    failure_ = refusal.text;
    return;
  }
  if (refusal.code == code::name_taken && token_) std::exchange(token_, std::nullopt)->discard();
  is_turned_away_ = true;
  refusal_ = refusal;
  rest();
}

// How things stand.

const Latest<protocol::PartyState>& Entrant::latest() const {
  if (failure_) throw std::runtime_error(*failure_);
  return latest_;
}

Entrant::Milliseconds Entrant::time_left() const {
  const Milliseconds left(latest_.answer->left_ms);
  if (latest_.answer->status != PartyStatus::running || !latest_.failure.empty()) return left;
  return std::max(Milliseconds(0),
                  left - std::chrono::floor<Milliseconds>(Clock::now() - heard_at_));
}

const protocol::PartyPlayer* Entrant::me() const {
  if (!token_ || !latest_.answer || is_turned_away_) return nullptr;
  const auto& players = latest_.answer->players;
  const auto found = std::ranges::find(players, name_key(you_.value_or(connection_.welcome().name)),
                                       [](const auto& player) { return name_key(player.name); });
  return found == players.end() ? nullptr : &*found;
}

std::string Entrant::situation() const {
  if (!latest_.answer) return "";
  std::string text;
  if (const auto& game = latest_.answer->last_game) {
    if (game->room != seen_out_) text = "Your last game is over. ";
    text += last_game_text(*game) + ' ';
  }
  if (me() && me()->place) {
    text += fmt::format("You have {}, in place {} of {}. ", count_of(me()->points, "point"),
                        *me()->place, latest_.answer->players.size());
  }
  text += what_comes_next();
  if (token_ && !token_->is_saved()) {
    text += fmt::format(" Cannot write in {}, so you could not come back as this player.",
                        party_folder().string());
  }
  return text;
}

std::string Entrant::what_comes_next() const {
  const protocol::PartyState& party = *latest_.answer;
  if (party.status != PartyStatus::running || !me()) return party_progress(party);
  if (is_resting()) return "You are resting, and get no game until you choose to play.";
  if (!pause_.is_set()) return reason_to_wait(party, *me());
  return party.format == protocol::Format::rounds
             ? "You play in the next round, unless you rest."
             : "Your next game is in a few seconds, unless you rest.";
}

}  // namespace ttt::client
