#include "client/net/attendance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/net/retries.hpp"
#include "client/play/narration.hpp"

namespace ttt::client {

using protocol::Doing;
using protocol::PartyStatus;

/// Each wish has a connection of its own, so no answer to an earlier one can be mistaken for news.
/// Losing a connection is also how a player comes to rest.
struct Attendance::Line {
  static asio::awaitable<void> stay_connected(Attendance& self) {
    Retries retries(self.server_, RemoteOptions().give_up_after);
    if (self.heard_at_) retries.note_up();  // An earlier wish got through.
    while (!self.seat_) {
      try {
        Connection connection(self.server_);
        const protocol::Welcome welcome = co_await connection.open(self.name_);
        retries.note_up();
        self.find_token(welcome.server_id, self.enter_at_.has_value());
        co_await listen(self, connection);
        continue;
      } catch (const ConnectionLost& loss) {
        if (self.latest_.answer && self.latest_.answer->status == PartyStatus::over) break;
        if (!self.heard_at_) throw;
        retries.note_loss(loss, false);
        self.latest_.failure = retries.notice();
      }
      co_await sleep_for(retries.next_pause());
    }
  }

  /// Returns when there is something else to ask for, or the table has taken the seat over.
  static asio::awaitable<void> listen(Attendance& self, Connection& connection) {
    const bool enters = self.enter_at_ && self.enter_at_ <= Clock::now();
    connection.send(enters ? protocol::Request(protocol::Enter{self.party_, *self.token_})
                           : protocol::Follow{self.party_});
    connection.expect_answer_within(Connection::time_to_answer);
    for (bool goes_on = true; goes_on;) {
      const Time until = enters ? Time::max() : self.enter_at_.value_or(Time::max());
      const auto response = co_await connection.receive(until);
      connection.expect_no_answer();
      goes_on = response && take(self, *response, enters);
    }
  }

  /// False if there is no more to hear on this connection.
  static bool take(Attendance& self, const protocol::Response& response, bool has_entered) {
    if (const auto* joined = std::get_if<protocol::Joined>(&response)) self.seat_ = joined->token;
    if (const auto* party = std::get_if<protocol::PartyState>(&response)) {
      self.latest_ = {.answer = *party};
      self.heard_at_ = Clock::now();
      self.name_ = party->you.value_or(self.name_);
      // A game may have begun just as they chose to rest, or in an earlier run.
      if (!has_entered && self.me() && self.me()->doing == Doing::playing) {
        self.enter_at_ = Clock::now();
      }
    }
    const auto* refusal = std::get_if<Refusal>(&response);
    if (!refusal || self.seat_) return !refusal;
    if (refusal->code == code::unknown_type) throw too_old(self.server_);
    if (!has_entered || refusal->code == code::no_such_party) throw RefusalError(*refusal);
    self.refusal_ = *refusal;
    self.enter_at_.reset();
    if (refusal->code == code::name_taken) forget_token(self);
    return false;
  }

  static void forget_token(Attendance& self) {
    if (self.token_file_) self.token_file_->remove();
    self.token_file_.reset();
    self.token_.reset();
  }
};

Attendance::Attendance(Loop& loop, net::Address server, std::string party, std::string name)
    : loop_(loop), server_(std::move(server)), party_(std::move(party)), name_(std::move(name)) {
  rest();
}

void Attendance::enter_as(std::string name) {
  name_ = std::move(name);
  enter();
}

void Attendance::ask_anew(std::optional<Time> enter_at) {
  task_.reset();
  enter_at_ = enter_at;
  seat_.reset();
  latest_ = {};
  task_ = std::make_shared<Task>(loop_, Line::stay_connected(*this));
}

/// A file has a line each for the server's id, the party, the name and the token.
void Attendance::find_token(const std::string& server_id, bool makes_one) try {
  constexpr std::string_view heading = "ttt party player 1";
  std::vector<std::string> lines{server_id, name_key(party_), name_key(name_)};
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

const Latest<protocol::PartyState>& Attendance::latest() const {
  task_->is_done();  // For what it throws.
  return latest_;
}

Attendance::Milliseconds Attendance::time_left() const {
  const Milliseconds left(latest_.answer->left_ms);
  if (latest_.answer->status != PartyStatus::running || !latest_.failure.empty()) return left;
  return std::max(Milliseconds(0),
                  left - std::chrono::floor<Milliseconds>(Clock::now() - *heard_at_));
}

const protocol::PartyPlayer* Attendance::me() const {
  if (!token_ || !latest_.answer) return nullptr;
  const auto& players = latest_.answer->players;
  const auto found = std::ranges::find(players, name_key(name_),
                                       [](const auto& player) { return name_key(player.name); });
  return found == players.end() ? nullptr : &*found;
}

std::string Attendance::situation() const {
  if (!latest_.answer) return "";
  const auto& players = latest_.answer->players;
  std::string text;
  if (me() && latest_.answer->status != PartyStatus::gathering) {
    text = fmt::format("You have {}, in place {} of {}. ", count_of(me()->points, "point"),
                       me() - players.data() + 1, players.size());
  }
  text += reason_to_wait();
  if (token_ && !token_file_) {
    text += fmt::format(" Cannot write in {}, so you could not come back as this player.",
                        party_folder().string());
  }
  return text;
}

std::string Attendance::reason_to_wait() const {
  const protocol::PartyState& party = *latest_.answer;
  if (party.status != PartyStatus::running || !me()) return party_progress(party);
  if (is_resting()) return "You are resting, and get no game until you choose to play.";
  if (!party.you) return "Your next game is in a few seconds, unless you rest.";
  const auto others_are = [&](Doing doing) {
    return std::ranges::any_of(party.players, [&](const protocol::PartyPlayer& player) {
      return &player != me() && player.doing == doing;
    });
  };
  if (others_are(Doing::ready)) return "Waiting a moment, for an opponent you have not just met.";
  return others_are(Doing::playing) ? "Waiting: everyone else is playing or resting."
                                    : "Waiting: nobody else is ready.";
}

std::unique_ptr<Table> Attendance::open_table(Milliseconds last_look) const {
  return open_remote_table(loop_, {.server = server_,
                                   .owner = {.name = name_},
                                   .asks_rivalry = false,
                                   .party_seat = seat_,
                                   .last_look = last_look});
}

void Attendance::carry_on(const View& last, Milliseconds pause) {
  const auto& state = last.state;
  const auto result = state ? state->result : std::nullopt;
  const bool has_lost = result && result->winner && !last.mine[*result->winner];
  const bool has_gone = has_lost && (result->reason == reason::left ||
                                     (result->reason == reason::timeout && state->ply < 2));
  has_gone ? rest() : enter(pause);
}

}  // namespace ttt::client
