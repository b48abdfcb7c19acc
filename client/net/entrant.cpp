#include "client/net/entrant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>

#include "client/play/narration.hpp"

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

void Entrant::carry_on(const View& last, Milliseconds pause) {
  game_.reset();
  const auto& player = last.state ? last.state->players[last.me()] : std::nullopt;
  is_resting_ || !player || player->rests ? rest() : enter(pause);
}

/// Enters if they are ready, and otherwise makes sure that they rest and still hear of the party.
void Entrant::tell_server() {
  const bool is_ready = !is_resting_ && !pause_.is_set();
  if (!connection_.is_online() || game_ || is_over()) return;
  if (!is_ready && entry_ == Entry::resting) return;
  latest_.answer.reset();
  find_token(is_ready);
  if (is_ready) {
    entry_ = Entry::ready;
    connection_.send<PartyState>(protocol::Enter{party_, *token_}, [this](const auto& reply) {
      const auto* refusal = std::get_if<Refusal>(&reply);
      if (refusal && refusal->code != code::offline && !game_) on_turned_away(*refusal);
    });
    return;
  }
  connection_.send<PartyState>(protocol::Follow{party_}, [this](const auto& reply) {
    const auto* refusal = std::get_if<Refusal>(&reply);
    if (refusal && refusal->code != code::offline) failure_ = refusal->text;
  });
  if (entry_ != Entry::ready) return;
  // Unlike `leave`, this cannot lose a game that is on its way. It comes after the `follow` because
  // somebody who has just been removed would get a pong for it, which would upset the queue.
  connection_.send<PartyState>(protocol::Presence{.here = false});
  entry_ = Entry::resting;
}

void Entrant::on_status(Connection::Status status) {
  entry_ = Entry::none;
  if (is_over()) return;  // Nothing can change.
  latest_.failure = connection_.trouble();
  if (status == Connection::Status::online) tell_server();
  if (status == Connection::Status::closed) failure_ = connection_.trouble();
}

void Entrant::on_message(const protocol::Response& message) {
  if (const auto* party = std::get_if<PartyState>(&message)) {
    latest_ = {.answer = *party};
    heard_at_ = Clock::now();
    connection_.reconnect_for(time_to_reconnect);
    // A game from an earlier run, or from before a loss, is still theirs to play.
    if (entry_ == Entry::none && !game_ && me() && me()->doing == Doing::playing) enter();
  }
  const auto* error = std::get_if<Refusal>(&message);
  if (error && error->unasked) on_turned_away(*error);
  const auto* joined = std::get_if<protocol::Joined>(&message);
  if (joined && joined->token && !game_) {
    entry_ =
        Entry::resting;  // As the server has it once the game is over. It then sends the party.
    latest_.answer.reset();
    const SeatOwner owner{.server_id = connection_.welcome().server_id};
    game_ = open_remote_table(connection_, {.seat = {.owner = owner, .token = *joined->token},
                                            .asks_rivalry = false,
                                            .last_look = last_look_});
  }
}

/// They go on following the party, if it is still there.
void Entrant::on_turned_away(const Refusal& refusal) {
  entry_ = Entry::none;
  if (refusal.code == code::no_such_party) {
    failure_ = refusal.text;
    return;
  }
  if (refusal.code == code::name_taken) {
    if (token_file_) token_file_->remove();
    token_file_.reset();
    token_.reset();
  }
  refusal_ = refusal;
  rest();
}

/// A file has a line each for the server's id, the party, the name and the token.
void Entrant::find_token(bool makes_one) try {
  constexpr std::string_view heading = "ttt party player 1";
  std::vector<std::string> lines{connection_.welcome().server_id, name_key(party_),
                                 name_key(connection_.name())};
  if (token_) return;
  for (const SavedText& saved : read_saved(party_folder(), heading)) {
    if (saved.lines.size() != 4 || !std::equal(lines.begin(), lines.end(), saved.lines.begin())) {
      remove_if_forgotten(saved);
    } else if (auto file = SavedFile::claim(saved.path)) {
      token_file_ = std::move(file);
      token_ = saved.lines.back();
      return;
    }
  }
  if (!makes_one) return;
  token_ = lines.emplace_back(random_token());
  token_file_.emplace(party_folder()).write(heading, lines);
} catch (const std::system_error&) {
  token_file_.reset();  // The token serves this run, and `situation` says so.
}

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
  if (!token_ || !latest_.answer) return nullptr;
  const auto& players = latest_.answer->players;
  const auto found =
      std::ranges::find(players, name_key(latest_.answer->you.value_or(connection_.name())),
                        [](const auto& player) { return name_key(player.name); });
  return found == players.end() ? nullptr : &*found;
}

std::string Entrant::situation() const {
  if (!latest_.answer) return "";
  std::string text;
  if (me() && me()->place) {
    text = fmt::format("You have {}, in place {} of {}. ", count_of(me()->points, "point"),
                       *me()->place, latest_.answer->players.size());
  }
  text += reason_to_wait();
  if (token_ && !token_file_) {
    text += fmt::format(" Cannot write in {}, so you could not come back as this player.",
                        party_folder().string());
  }
  return text;
}

std::string Entrant::reason_to_wait() const {
  const protocol::PartyState& party = *latest_.answer;
  if (party.status != PartyStatus::running || !me()) return party_progress(party);
  if (is_resting()) return "You are resting, and get no game until you choose to play.";
  if (pause_.is_set()) return "Your next game is in a few seconds, unless you rest.";
  const auto others_are = [&](Doing doing) {
    return std::ranges::any_of(party.players, [&](const protocol::PartyPlayer& player) {
      return &player != me() && player.doing == doing;
    });
  };
  if (others_are(Doing::ready)) return "Waiting a moment, for an opponent you have not just met.";
  return others_are(Doing::playing) ? "Waiting: everyone else is playing or resting."
                                    : "Waiting: nobody else is ready.";
}

}  // namespace ttt::client
