#include "client/net/remote_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "client/net/queries.hpp"
#include "client/net/seat.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using protocol::Request;
using protocol::Response;
using protocol::State;

/// What players and spectators have in common: it turns a room's messages into events.
class RemoteTable : public Table, protected Connection::Listener {
 public:
  RemoteTable(Connection& connection, bool asks_rivalry, std::chrono::seconds give_up_after)
      : Listener(connection),
        timer_(connection.loop()),
        asks_rivalry_(asks_rivalry),
        give_up_after_(give_up_after),
        rivalry_timeout_(connection.loop()) {}

  bool is_local() const override { return false; }

  /// Events wait a moment for the rivalry, so that it is shown before the player is prompted.
  std::optional<Event> next_event() override {
    return rivalry_timeout_.is_set() ? std::nullopt : Table::next_event();
  }

 protected:
  /// Asks to be let into a room.
  virtual void enter() = 0;

  /// The room's first state on this socket, and then each later one.
  virtual void on_entered(const State& state) = 0;
  virtual void on_state(const State& state) = 0;

  void on_status(Connection::Status status) override {
    if (has_ended_) return;
    in_room_ = false;
    arrival_.reset();
    if (status == Connection::Status::online) {
      if (connection_.holds_name()) post(connection_.welcome());
      enter();
    } else if (status == Connection::Status::closed) {
      end(connection_.trouble());
    } else if (!std::exchange(is_down_, true)) {
      post(ConnectionChanged{.up = false, .text = connection_.trouble()});
    }
  }

  void on_message(const Response& message) override {
    if (has_ended_) return;
    const std::size_t received = connection_.bytes_received();
    weigh(received - std::exchange(weighed_, received));
    if (const auto* joined = std::get_if<protocol::Joined>(&message)) arrival_ = *joined;
    if (const auto* error = std::get_if<Refusal>(&message)) warn(error->text);
    if (const auto* welcome = std::get_if<protocol::Welcome>(&message)) post(*welcome);
    if (const auto* state = std::get_if<State>(&message); state && arrival_) {
      if (arrival_ != joined_) state_.reset();
      joined_ = std::exchange(arrival_, std::nullopt);
      if (!state_) heard_.clear();
      in_room_ = true;
      note_up();
      on_entered(*state);
    } else if (in_room_) {
      if (state) on_state(*state);
      if (const auto* chat = std::get_if<protocol::Chat>(&message)) on_chat(*chat);
      if (const auto* recap = std::get_if<protocol::Recap>(&message)) on_recap(recap->lines);
      if (const auto* rivalry = std::get_if<protocol::Rivalry>(&message)) post(*rivalry);
    }
  }

  /// The server has let this client in, so from now on it is worth reconnecting to.
  void note_up() {
    connection_.reconnect_for(give_up_after_);
    if (std::exchange(is_down_, false)) post(ConnectionChanged{.up = true, .text = "Reconnected."});
  }

  /// Passes on the state of a room that is open.
  void show(const State& state) {
    const auto before = std::exchange(state_, state);
    const bool moved_on = before && !before->is_same_turn(state);
    if (moved_on) connection_.note_progress();
    if (moved_on && state.game == before->game && state.ply < before->ply) {
      tell("Took back the move.");
    }
    post(state);
    const auto is_new = [&](Mark mark) {
      const auto& now = state.players[mark];
      return now && (!before || !before->players[mark] || before->players[mark]->name != now->name);
    };
    const bool just_met =
        std::ranges::any_of(both_marks, is_new) || (before && before->status == Status::waiting);
    if (asks_rivalry_ && state.players.o && (just_met || (moved_on && state.result))) {
      const Mark me = joined_->mark.value_or(Mark::X);
      rivalry_timeout_.set(500ms, [] {});
      connection_.send<protocol::Rivalry>(
          protocol::AskRivalry{state.players[me]->name, state.players[opponent(me)]->name},
          [this](const Response& /*reply*/) { rivalry_timeout_.cancel(); });
    }
  }

  static bool is_about_name(const Request& request) {
    return std::holds_alternative<protocol::Rename>(request) ||
           std::holds_alternative<protocol::Redeem>(request);
  }

  void change_name(const Request& request) {
    if (!connection_.is_online()) {
      warn("Your name was not changed: there is no connection just now.");
      return;
    }
    connection_.send<protocol::Welcome>(request, [this, request](const Response& reply) {
      const auto* refusal = std::get_if<Refusal>(&reply);
      const auto* rename = std::get_if<protocol::Rename>(&request);
      if (has_ended_) return;
      if (!refusal) {
        next_name_.reset();
        on_name_chosen(connection_.name());
      } else if (rename && refusal->code == code::in_match) {
        next_name_ = rename->name;
        on_name_chosen(rename->name);
        tell(
            fmt::format("A name cannot change during a match. You are {} from your next one, which "
                        "you can start by typing new.",
                        rename->name));
      } else {
        post(Declined{request, *refusal});
      }
    });
  }

  virtual void on_name_chosen(const std::string& name) { post(NameChosen{name}); }

  void say(const protocol::Say& line) {
    if (!in_room_) {
      warn("That line was not sent: there is no connection just now.");
      return;
    }
    send_or<protocol::Chat>(line, [this, line](const Refusal& refusal) {
      if (refusal.code == code::offline) {
        warn("The connection dropped, so this line was probably not sent: " + line.text);
      } else {
        post(Declined{line, refusal});
      }
    });
  }

  /// Its answer comes among the room's messages, so only a refusal needs a callback.
  template <typename Answer>
  void send_or(const Request& request, std::function<void(const Refusal&)> on_refusal) {
    connection_.send<Answer>(request, [this, refused = std::move(on_refusal)](const auto& reply) {
      const auto* refusal = std::get_if<Refusal>(&reply);
      if (refusal && !has_ended_) refused(*refusal);
    });
  }

  void tell(std::string text) { post(Message{Message::Kind::news, std::move(text)}); }
  void warn(std::string text) { post(Message{Message::Kind::warning, std::move(text)}); }

  void end(std::optional<std::string> failure = {}, Clock::duration delay = {}) {
    has_ended_ = true;
    timer_.set(delay, [this, last = Ended{std::move(failure)}] { post(last); });
  }

  Timer timer_;  ///< For whatever this table does next by itself.
  std::optional<protocol::Joined> joined_;
  std::optional<State> state_;  ///< Nothing between matches.
  bool in_room_ = false;        ///< On the present socket.
  bool has_ended_ = false;
  std::optional<std::string> next_name_;  ///< Chosen during a match.

 private:
  void on_chat(const protocol::Chat& line) {
    if (line.mark) heard_.push_back(line);
    if (heard_.size() > protocol::lines_per_recap) heard_.pop_front();
    post(line);
  }

  /// A recap may begin with the last lines that were heard. The rest were missed.
  void on_recap(std::span<const protocol::Chat> lines) {
    auto known = std::min(std::ssize(lines), std::ssize(heard_));
    while (!std::equal(heard_.end() - known, heard_.end(), lines.begin())) --known;
    if (known < std::ssize(lines)) tell("The last lines of chat:");
    for (const protocol::Chat& line : lines.subspan(known)) on_chat(line);
  }

  bool asks_rivalry_;
  std::chrono::seconds give_up_after_;
  Timer rivalry_timeout_;
  std::optional<protocol::Joined> arrival_;  ///< Until the state that follows it.
  bool is_down_ = false;                     ///< As the person was last told.
  std::deque<protocol::Chat> heard_;         ///< The players' last lines.
  std::size_t weighed_ = connection_.bytes_received();
};

class PlayerTable final : public RemoteTable {
 public:
  PlayerTable(Connection& connection, RemoteOptions options)
      : RemoteTable(connection, options.asks_rivalry, options.give_up_after),
        options_(std::move(options)),
        seat_(options_.seat, options_.seat_folder, [this](const auto& text) { warn(text); }) {
    // A party's game needs no request: its seat is already on its way.
    if (connection.is_online() && !seat_.has_match()) {
      PlayerTable::on_status(Connection::Status::online);
    }
  }

  /// Without a `leave`, the server would keep the seat and let a friend join an empty room.
  ~PlayerTable() override {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    if (!in_room_ || seat_.has_match()) return;
    if (!leaving_) leave(protocol::Leave{}, Next::stop);
    while (!has_ended_) connection_.loop().wait();
  }

  void send(const Request& request) override {
    if (request == Request(protocol::Leave{}) || request == Request(protocol::Again{false})) {
      leave(request, Next::stop);
    } else if (const auto* line = std::get_if<protocol::Say>(&request)) {
      say(*line);
    } else if (is_about_name(request)) {
      change_name(request);
    } else if (!leaving_) {  // It must not take the place of a `leave` that is waiting.
      submit(request);
    }
  }

  void start_afresh() override { leave(protocol::Leave{}, Next::another_match); }

 protected:
  /// What follows when the room has been left.
  enum class Next : std::uint8_t { stop, another_match };

  // Getting into the room.

  void on_status(Connection::Status status) override {
    if (has_ended_) return;
    if (leaving_ == Next::stop) {
      leave_unheard();
    } else if (auto gone = options_.server_is_gone ? options_.server_is_gone() : std::nullopt) {
      end(std::move(gone));
    } else {
      RemoteTable::on_status(status);
    }
  }

  void enter() override {
    if (seat_.has_match_elsewhere(connection_.identity())) {
      end(
          fmt::format("The server at {} has another database now, without your match. Start it "
                      "with the old one, and run this command again.",
                      connection_.server().with_port()));
      return;
    }
    if (next_name_ && !seat_.has_match()) change_name(protocol::Rename{*next_name_});
    if (!joined_) connection_.reconnect_for(5s);  // For a seat whose answer is lost.
    const Request request = seat_.request(connection_.identity());
    connection_.send<State>(request, [this, request](const Response& reply) {
      const auto* refusal = std::get_if<Refusal>(&reply);
      if (has_ended_ || (refusal && refusal->code == code::offline)) return;
      if (!refusal) {
        if (!joined_) end(connection_.broken(R"(sent a "state" with no "joined" before it)").text);
      } else if (in_room_) {
        warn(refusal->text);
      } else if (auto failure = seat_.refused(request, *refusal)) {
        end(std::move(failure));
      } else {
        enter();
      }
    });
  }

  void on_entered(const State& state) override {
    if (!joined_->mark || !joined_->token) {
      end(connection_.broken(R"(sent a "joined" with no "mark" or no "token")").text);
      return;
    }
    const bool is_resumed = seat_.is_from_an_earlier_run();
    const bool is_back = state_ || is_resumed;
    if (!state_) {
      post(Seated{.mine = {.x = joined_->mark == Mark::X, .o = joined_->mark == Mark::O},
                  .token = joined_->token,
                  .grace = connection_.welcome().grace,
                  .resumed = is_resumed,
                  .was_named = seat_.was_named(),
                  .in_party = joined_->party.has_value()});
    }
    if (state.status == Status::closed) {
      on_closed(state);
    } else if (std::exchange(options_.afresh, false) && is_resumed) {
      start_afresh();
    } else {
      if (is_back) connection_.send<protocol::Recap>(protocol::AskRecap{});
      on_state(state);
      if (pending_) submit(*pending_);
    }
  }

  // In the room.

  void on_name_chosen(const std::string& name) override {
    seat_.add_name(name);
    RemoteTable::on_name_chosen(name);
  }

  void on_state(const State& state) override {
    if (state.status == Status::closed) {
      on_closed(state);
      return;
    }
    seat_.remember(*joined_->token, state, grace_in(state));
    keep_seat_fresh();
    if (pending_ && !leaving_ && !(state_ && is_still_needed(*pending_, *state_, state))) {
      pending_.reset();
    }
    show(state);
  }

  /// The server counts down only while another person waits, and a host's stops with its host.
  std::optional<int> grace_in(const State& state) const {
    const auto& rival = state.players[opponent(*joined_->mark)];
    const bool is_awaited = rival && rival->online && !rival->computer;
    const bool is_host = options_.seat.owner.command == "host";
    return is_awaited && !is_host ? connection_.welcome().grace : std::nullopt;
  }

  /// However this program ends, the next run can then tell how much of the grace is left.
  void keep_seat_fresh() {
    if (!in_room_ || has_ended_) return;
    seat_.touch();
    freshener_.set(1s, [this] { keep_seat_fresh(); });
  }

  /// Sends a move or an answer now if it can, and again on each new socket until it takes effect.
  void submit(const Request& request) {
    pending_ = request;
    if (!in_room_) return;
    const auto on_reply = [this, request](const Response& reply) {
      const auto* refusal = std::get_if<Refusal>(&reply);
      if (has_ended_ || !in_room_) return;
      refusal ? on_refused(request, *refusal) : check_effect_of(request);
    };
    std::holds_alternative<protocol::AskHint>(request)
        ? connection_.send<protocol::Hint>(request, on_reply)
        : connection_.send<State>(request, on_reply);
  }

  void on_refused(const Request& request, const Refusal& refusal) {
    if (refusal.code == code::offline) return;
    if (pending_ == request && !leaving_) pending_.reset();
    refusal.code == code::broken_server ? end(refusal.text) : post(Declined{request, refusal});
  }

  /// After a state that takes no notice of what was sent, the player would wait for ever.
  void check_effect_of(const Request& request) {
    if (pending_ != request || !state_) return;
    if (std::holds_alternative<protocol::Play>(request)) {
      const auto how =
          fmt::format(R"(answered a "move" with a "state" whose "ply" is still {})", state_->ply);
      end(connection_.broken(how).text);
    } else if (request == Request(protocol::Again{true}) && state_->status == Status::over &&
               !state_->again[*joined_->mark]) {
      const auto* how = R"(answered "again" with a "state" that has no new game, and that does )"
                        R"(not list the player in "again")";
      end(connection_.broken(how).text);
    }
  }

  static bool is_still_needed(const Request& request, const State& asked_at, const State& now) {
    if (now.game != asked_at.game || now.status != asked_at.status) return false;
    if (std::holds_alternative<protocol::Undo>(request) ||
        std::holds_alternative<protocol::AskHint>(request)) {
      return now.ply == asked_at.ply;
    }
    const auto* move = std::get_if<protocol::Play>(&request);
    return !move || (move->game == now.game && move->ply == now.ply);  // The rest can be repeated.
  }

  /// A hint that a change in the game has overtaken is dropped.
  void on_message(const Response& message) override {
    RemoteTable::on_message(message);
    const auto* hint = std::get_if<protocol::Hint>(&message);
    if (!hint || pending_ != Request(protocol::AskHint{}) || !state_ || !state_->position) return;
    for (const Cell cell : state_->position->legal()) {
      if (state_->variant()->name_of(cell) != hint->square) continue;
      pending_.reset();
      const int x = std::clamp(hint->chances, 0, 100);
      post(engine::Assessment{
          .chances = {.x = x, .o = 100 - x}, .proved = hint->proved, .best = cell});
    }
  }

  // Leaving it.

  /// While online it waits for the answer, even to a join, whose seat must then be given back.
  void leave(const Request& request, Next next) {
    if (has_ended_) return;
    leaving_ = next;
    submit(request);
    if (next != Next::stop) return;
    timer_.set(connection_.is_online() ? 3s : 0s, [this] { leave_unheard(); });
  }

  void leave_unheard() {
    if (seat_.has_match()) {
      warn("The server could not be told that you left; it will close the match by itself.");
    }
    seat_.forget();
    end();
  }

  void on_closed(const State& state) {
    // A match that closed before this run began is shown, and then makes way for a new one.
    const bool is_old = seat_.is_from_an_earlier_run() && !state_;
    const auto leaving = std::exchange(leaving_, std::nullopt);
    seat_.forget();
    pending_.reset();
    leaving == Next::another_match ? tell("You have left that match.") : post(state);
    in_room_ = false;
    state_.reset();
    if (leaving ? leaving == Next::another_match : is_old) {
      enter();
    } else if (state.held && state.players.x && !leaving) {
      end(fmt::format("{} did not come back, so the table has closed.", state.players.x->name));
    } else {
      end(std::nullopt, options_.last_look);
    }
  }

 private:
  RemoteOptions options_;
  Seat seat_;
  Timer freshener_{connection_.loop()};
  std::optional<Request> pending_;  ///< The player's move or answer.
  std::optional<Next> leaving_;
};

class SpectatorTable final : public RemoteTable {
 public:
  SpectatorTable(Connection& connection, std::optional<std::string> room, bool follows_room)
      : RemoteTable(connection, true, time_to_reconnect),
        room_(std::move(room)),
        follows_matches_(!room_ || follows_room) {
    post(Seated{});
  }

  void send(const Request& request) override {
    const auto* line = std::get_if<protocol::Say>(&request);
    if (!line && !is_about_name(request)) {
      end();  // All else that a spectator can do is to leave.
      return;
    }
    connection_.hold_name();
    line ? say(*line) : change_name(request);
  }

 protected:
  static constexpr std::chrono::seconds pause_between_matches = 1s;
  static constexpr std::chrono::seconds longest_lull = 10s;

  void on_status(Connection::Status status) override {
    if (!has_ended_) timer_.cancel();
    RemoteTable::on_status(status);
  }

  void enter() override {
    if (room_ || state_) {
      watch(room_ ? *room_ : state_->room);
      return;
    }
    send_for_all_pages(connection_, protocol::ListRooms{}, [this](const Response& reply) {
      const auto* list = std::get_if<protocol::RoomList>(&reply);
      if (has_ended_) return;
      list ? watch_liveliest(list->rooms) : on_refusal(std::get<Refusal>(reply));
    });
  }

  /// A game in play if there is one, or else two players between games.
  void watch_liveliest(const std::vector<protocol::RoomSummary>& rooms) {
    for (const Status status : {Status::playing, Status::over}) {
      const auto found = std::ranges::find_if(rooms, [&](const protocol::RoomSummary& room) {
        const bool is_dull = room.away || (status == Status::over && room.room == passed_over_);
        return room.status == status && !is_dull;
      });
      if (found == rooms.end()) continue;
      watch(found->room);
      return;
    }
    wait_for_match();
  }

  void watch(const std::string& room) {
    send_or<State>(protocol::Watch{room}, [this](const Refusal& refusal) { on_refusal(refusal); });
  }

  void on_refusal(const Refusal& refusal) {
    if (refusal.code == code::offline) return;
    refusal.code == code::no_such_room&& follows_matches_ ? wait_for_match() : end(refusal.text);
  }

  void wait_for_match() {
    note_up();
    if (!std::exchange(is_waiting_, true)) tell("Waiting for a match to watch...");
    look_for_next_match();
  }

  void look_for_next_match() {
    in_room_ = false;
    state_.reset();
    timer_.set(pause_between_matches, [this] { enter(); });
  }

  void on_entered(const State& state) override {
    is_waiting_ = false;
    if (state_) connection_.send<protocol::Recap>(protocol::AskRecap{});
    if (!state_) post(Seated{.in_party = joined_->party.has_value()});
    on_state(state);
  }

  void on_state(const State& state) override {
    timer_.cancel();
    if (state.status == Status::closed) {
      post(state);
      follows_matches_ ? look_for_next_match() : end();
      return;
    }
    show(state);
    const bool is_live = state.status == Status::playing && !state.held &&
                         (state.players.x->online || state.players.o->online);
    if (is_live || room_) return;
    timer_.set(longest_lull, [this] {
      passed_over_ = joined_->room;
      connection_.send<State>(protocol::Leave{});
      look_for_next_match();
    });
  }

 private:
  std::optional<std::string> room_;
  bool follows_matches_;
  bool is_waiting_ = false;
  std::optional<std::string> passed_over_;  ///< It is watched again only for a game in play.
};

}  // namespace

std::unique_ptr<Table> open_remote_table(Connection& connection, RemoteOptions options) {
  return std::make_unique<PlayerTable>(connection, std::move(options));
}

std::unique_ptr<Table> open_spectator_table(Connection& connection, std::optional<std::string> room,
                                            bool follows_room) {
  return std::make_unique<SpectatorTable>(connection, std::move(room), follows_room);
}

}  // namespace ttt::client
