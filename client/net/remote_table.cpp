#include "client/net/remote_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <span>

#include "client/net/entry.hpp"
#include "client/net/retries.hpp"
#include "client/net/task.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds time_to_say_goodbye = 3s;
constexpr std::chrono::milliseconds wait_for_rivalry = 500ms;

// For a spectator who follows one match after another.
constexpr std::chrono::seconds pause_between_matches = 1s;
constexpr std::chrono::seconds longest_lull = 10s;

bool is_live(const protocol::State& state) {
  return state.status == Status::playing && !state.held &&
         (state.players.x->online || state.players.o->online);
}

class RemoteTable final : public Table {
 public:
  RemoteTable(Loop& loop, RemoteOptions options)
      : options_(std::move(options)),
        entry_(options_, [this](Message message) { post(std::move(message)); }),
        retries_(options_.server, options_.give_up_after),
        task_(loop, run()) {
    if (options_.watch) post(Seated{});
  }

  ~RemoteTable() override {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    // Without a `leave`, the server would hold the seat and let a friend join an empty room.
    if (!in_room_ || options_.watch || (state_->players.o && !state_->held)) return;
    if (!leaving_) leave(protocol::Leave{}, Next::stop);
    task_.join();
  }

  bool is_local() const override { return false; }

  void send(const protocol::Request& request) override {
    if (request == protocol::Request(protocol::Leave{}) ||
        request == protocol::Request(protocol::Again{false})) {
      leave(request, Next::stop);
    } else if (!std::holds_alternative<protocol::Say>(request)) {
      if (!leaving_) submit(request);  // It must not take the place of a `leave` that is waiting.
    } else if (in_room_) {
      connection_->send(request);
    } else {
      post(Message{Message::Kind::warning,
                   "That line was not sent: there is no connection just now."});
    }
  }

  void start_afresh() override { leave(protocol::Leave{}, Next::another_match); }

 private:
  /// What follows when a room has been left.
  enum class Next : std::uint8_t { stop, another_match };

  /// The life of the connection: open, enter, play, back off, again.
  asio::awaitable<void> stay_connected() {
    while (true) {
      try {
        Connection& connection = connection_.emplace(options_.server);
        const protocol::Welcome welcome = co_await connection.open(options_.owner.name);
        const protocol::State first = co_await enter(connection, welcome);
        const Next next = co_await play(connection, first);
        hang_up();
        if (next == Next::stop) co_return co_await sleep_for(options_.last_look);
        if (options_.watch) co_await sleep_for(pause_between_matches);
        continue;
      } catch (const ConnectionLost& loss) {
        hang_up();
        if (leaving_ == Next::stop) throw;
        note_loss(loss);
      }
      co_await sleep_for(retries_.next_pause());
    }
  }

  /// Turns any way in which that can end into the last event.
  asio::awaitable<void> run() {
    Ended ended;
    try {
      co_await stay_connected();
    } catch (const std::exception& error) {
      hang_up();
      if (leaving_ == Next::stop) {
        leave_unheard();
      } else {
        ended.failure = error.what();
      }
    }
    post(std::move(ended));
  }

  // Getting into the room.

  /// Gives the room's first state.
  asio::awaitable<protocol::State> enter(Connection& connection, const protocol::Welcome& welcome) {
    auto joined = co_await entry_.enter(connection, welcome.server_id);
    for (bool said = false; !joined; said = true) {
      note_up();
      if (!said) post(Message{Message::Kind::news, "Waiting for a match to watch..."});
      const auto next_look = Clock::now() + pause_between_matches;
      while (Clock::now() < next_look) co_await connection.receive(next_look);
      joined = co_await entry_.enter(connection, welcome.server_id);
    }
    const protocol::State first = co_await connection.await<protocol::State>();
    note_up();
    if (!state_ || joined != joined_) {
      state_.reset();
      post(Seated{.mine = {.x = joined->mark == Mark::X, .o = joined->mark == Mark::O},
                  .token = joined->token,
                  .grace = welcome.grace,
                  .resumed = entry_.is_from_an_earlier_run(),
                  .was_named = entry_.was_named(),
                  .is_practice = entry_.is_practice(),
                  .in_party = options_.party_seat.has_value()});
    }
    const bool is_back = joined == joined_ || entry_.is_from_an_earlier_run();
    if (joined != joined_) heard_.clear();
    if (is_back && first.status != Status::closed) connection.send(protocol::AskRecap{});
    joined_ = joined;
    co_return first;
  }

  // In the room.

  asio::awaitable<Next> play(Connection& connection, const protocol::State& first) {
    if (first.status == Status::closed) co_return on_closed(first);
    in_room_ = true;
    on_state(first);
    if (unanswered_) submit(*unanswered_);
    if (std::exchange(options_.afresh, false) && entry_.is_from_an_earlier_run()) {
      held_.reset();
      start_afresh();
    }

    for (int unasked_errors = 0;;) {
      const std::size_t bytes_before = connection.bytes_received();
      const auto response = co_await connection.receive(next_deadline());
      weigh(connection.bytes_received() - bytes_before);
      const bool was_holding = release_held_state();
      if (!response && !was_holding) co_return move_on();
      if (!response) continue;

      if (const auto* state = std::get_if<protocol::State>(&*response)) {
        if (state->status == Status::closed) co_return on_closed(*state);
        on_state(*state);
      } else if (const auto* refusal = std::get_if<Refusal>(&*response)) {
        if (!on_refusal(*refusal) && ++unasked_errors == protocol::max_refusals_in_a_row) {
          throw std::runtime_error(connection.broken("sends errors without end").what());
        }
      } else {
        on_news(*response);
      }
    }
  }

  void on_news(const protocol::Response& response) {
    if (const auto* chat = std::get_if<protocol::Chat>(&response)) on_chat(*chat);
    if (const auto* recap = std::get_if<protocol::Recap>(&response)) on_recap(recap->lines);
    if (const auto* rivalry = std::get_if<protocol::Rivalry>(&response)) post(*rivalry);
    if (const auto* hint = std::get_if<protocol::Hint>(&response)) on_hint(*hint);
  }

  /// A hint that a change in the game has overtaken is dropped.
  void on_hint(const protocol::Hint& hint) {
    if (unanswered_ != protocol::Request(protocol::AskHint{}) || !state_->position) return;
    for (const Cell cell : state_->position->legal()) {
      if (state_->variant()->name_of(cell) != hint.square) continue;
      unanswered_.reset();
      connection_->expect_no_answer();
      const int x = std::clamp(hint.chances, 0, 100);
      post(engine::Assessment{
          .chances = {.x = x, .o = 100 - x}, .proved = hint.proved, .best = cell});
    }
  }

  void on_chat(const protocol::Chat& line) {
    if (line.mark) heard_.push_back(line);
    if (heard_.size() > protocol::lines_per_recap) heard_.pop_front();
    post(line);
  }

  /// A recap may begin with the last lines that were heard. The rest were missed.
  void on_recap(std::span<const protocol::Chat> lines) {
    auto known = std::min(std::ssize(lines), std::ssize(heard_));
    while (!std::equal(heard_.end() - known, heard_.end(), lines.begin())) --known;
    if (known < std::ssize(lines)) post(Message{Message::Kind::news, "The last lines of chat:"});
    for (const protocol::Chat& line : lines.subspan(known)) on_chat(line);
  }

  void on_state(const protocol::State& state) {
    const auto before = std::exchange(state_, state);
    if (!before || before->status == Status::waiting || before->held) entry_.remember(state);
    const bool moved_on = before && !before->is_same_turn(state);
    if (moved_on) retries_.note_progress();
    if (moved_on && state.game == before->game && state.ply < before->ply) {
      post(Message{Message::Kind::news, "Took back the move."});
    }
    lull_since_ = is_live(state) ? std::nullopt : std::optional(Clock::now());
    if (!leaving_) {
      connection_->expect_no_answer();
      if (unanswered_ && !(before && still_needed(*unanswered_, *before, state))) {
        unanswered_.reset();
      }
    }

    const bool just_met = !before || before->status == Status::waiting;
    const bool just_ended = moved_on && state.result;
    if (options_.asks_rivalry && state.players.o && (just_met || just_ended)) {
      const Mark me = joined_->mark.value_or(Mark::X);
      connection_->send(protocol::AskRivalry{.name = state.players[me]->name,
                                             .against = state.players[opponent(me)]->name});
      held_ = state;
    } else {
      post(state);
    }
  }

  /// A state waits a moment for the rivalry, so that both are shown before the player is prompted.
  bool release_held_state() {
    if (held_) post(std::move(*held_));
    return std::exchange(held_, std::nullopt).has_value();
  }

  Time next_deadline() const {
    if (held_) return Clock::now() + wait_for_rivalry;
    if (lull_since_ && options_.watch && !options_.join.room) return *lull_since_ + longest_lull;
    return Time::max();
  }

  /// A spectator gives up on a room where nothing happens.
  Next move_on() {
    entry_.pass_over(joined_->room);
    entry_.forget();
    state_.reset();
    return Next::another_match;
  }

  Next on_closed(const protocol::State& state) {
    // A match that closed before this run began is shown, and then makes way for a new one.
    if (entry_.is_from_an_earlier_run() && !state_ && !leaving_) leaving_ = Next::another_match;
    const bool was_chosen = leaving_ == Next::another_match && unanswered_;
    if (was_chosen) {
      post(Message{Message::Kind::news, "You have left that match."});
    } else {
      post(state);
    }
    entry_.forget();
    state_.reset();
    unanswered_.reset();
    if (state.held && state.players.x && !leaving_ && !options_.watch) {
      throw std::runtime_error(
          fmt::format("{} did not come back, so the table has closed.", state.players.x->name));
    }
    const Next usual = entry_.follows_matches() ? Next::another_match : Next::stop;
    return std::exchange(leaving_, std::nullopt).value_or(usual);
  }

  /// False if it is of no request at all.
  bool on_refusal(const Refusal& refusal) {
    if (refusal.code == code::replaced) {
      throw std::runtime_error("Another client has taken over your seat; carry on there.");
    }
    const auto request = connection_->take_refused();
    if (!request) {
      post(Message{Message::Kind::warning, refusal.text});
      return false;
    }
    if (request == unanswered_ && !leaving_) {
      unanswered_.reset();
      connection_->expect_no_answer();
    }
    // Older servers keep no rivalries or recaps, and the player did not ask.
    if (std::holds_alternative<protocol::AskRivalry>(*request) ||
        std::holds_alternative<protocol::AskRecap>(*request)) {
      return true;
    }
    const bool is_unknown = refusal.code == code::unknown_type;
    post(Declined{*request,
                  {refusal.code, is_unknown ? "This server is too old for that." : refusal.text}});
    return true;
  }

  /// Sends a move or an answer now if there is a connection, and again on each new connection until
  /// it has taken effect.
  void submit(const protocol::Request& request) {
    unanswered_ = request;
    if (!in_room_) return;
    connection_->send(request);
    connection_->expect_answer_within(leaving_ ? time_to_say_goodbye : Connection::time_to_answer);
  }

  static bool still_needed(const protocol::Request& request, const protocol::State& asked_at,
                           const protocol::State& now) {
    if (now.game != asked_at.game || now.status != asked_at.status) return false;
    if (std::holds_alternative<protocol::Undo>(request) ||
        std::holds_alternative<protocol::AskHint>(request)) {
      return now.ply == asked_at.ply;
    }
    const auto* move = std::get_if<protocol::Play>(&request);
    return !move || (move->game == now.game && move->ply == now.ply);  // The rest can be repeated.
  }

  // Leaving, and losing the connection.

  void leave(const protocol::Request& request, Next next) {
    if (task_.is_done()) return;
    leaving_ = next;
    // A join that is on its way may take a seat, which must then be given back.
    const bool is_entering = connection_ && !retries_.in_outage() && entry_.has_token();
    if (next == Next::stop && (options_.watch || !(in_room_ || is_entering))) {
      task_.cancel();
    } else {
      submit(request);
    }
  }

  void leave_unheard() {
    if (entry_.has_match_to_lose()) {
      post(Message{
          Message::Kind::warning,
          "The server could not be told that you left; it will close the match by itself."});
    }
    entry_.forget();
  }

  void hang_up() {
    release_held_state();
    if (!connection_) return;
    for (const std::string& line : connection_->unconfirmed_chat()) {
      post(Message{Message::Kind::warning,
                   "The connection dropped, so this line was probably not sent: " + line});
    }
    connection_.reset();
    in_room_ = false;
  }

  void note_up() {
    if (retries_.note_up()) post(ConnectionChanged{.up = true, .text = "Reconnected."});
  }

  /// Throws if trying again would be no use.
  void note_loss(const ConnectionLost& loss) {
    if (const auto gone = options_.server_is_gone ? options_.server_is_gone() : std::nullopt) {
      throw std::runtime_error(*gone);
    }
    if (!retries_.note_loss(loss, entry_.has_token())) return;
    post(ConnectionChanged{.up = false, .text = retries_.notice()});
  }

  RemoteOptions options_;
  Entry entry_;
  Retries retries_;
  std::optional<Connection> connection_;
  bool in_room_ = false;  ///< On the present connection.

  std::optional<protocol::Joined> joined_;
  std::optional<protocol::State> state_;
  std::optional<protocol::State> held_;          ///< Until the rivalry comes.
  std::optional<protocol::Request> unanswered_;  ///< The player's move or answer.
  std::deque<protocol::Chat> heard_;             ///< The players' last lines.
  std::optional<Next> leaving_;
  std::optional<Time> lull_since_;  ///< While no game is being played.

  Task task_;  ///< Last, so that the coroutine has ended before the rest is destroyed.
};

}  // namespace

std::unique_ptr<Table> open_remote_table(Loop& loop, RemoteOptions options) {
  return std::make_unique<RemoteTable>(loop, std::move(options));
}

}  // namespace ttt::client
