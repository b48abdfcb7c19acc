#include "client/net/remote_table.hpp"

#include <asio/post.hpp>
#include <fmt/core.h>

#include <random>
#include <thread>

#include "client/net/link.hpp"
#include "client/play/view.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds first_retry = 100ms;
constexpr std::chrono::milliseconds slowest_retry = 2s;
constexpr std::chrono::seconds time_to_say_goodbye = 3s;

class RemoteTable final : public Table {
 public:
  explicit RemoteTable(RemoteOptions options) : options_(std::move(options)) {
    dial();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~RemoteTable() override {
    asio::post(io_, [this] {
      // The server holds no seat for someone who stops waiting.
      if (phase_ == Phase::seated && !has_match_to_lose()) forget_seat();
      hang_up();
    });
  }

  void send(const protocol::Request& request) override {
    asio::post(io_, [this, request] { submit(request); });
  }

  void ask_for_hint() override { post(Refusal("no_hints", "Hints are for local games only.")); }

 private:
  /// Only `seated` has a link that is known to be in the room.
  enum class Phase : std::uint8_t { dialling, entering, seated, ended };

  // Getting into the room.

  void dial() {
    link_ = std::make_shared<Link>(
        io_, options_.server,
        Link::Handlers{.on_response =
                           [this](const auto& response) {
                             std::visit([this](const auto& what) { this->on(what); }, response);
                           },
                       .on_lost = [this](const std::string& why) { on_lost(why); }});
    link_->open(options_.owner.name);
  }

  void on(const protocol::Welcome& welcome) {
    const bool same_server =
        std::exchange(options_.owner.server_id, welcome.server_id) == welcome.server_id;
    if (!same_server && has_match_to_lose()) {
      end(
          fmt::format("The server at {} has another database now, without your match. Start it "
                      "with the old one, and run this command again.",
                      options_.server.with_port()));
      return;
    }
    enter();
  }

  void enter() {
    phase_ = Phase::entering;
    if (!state_ && !token_ && options_.seat_folder) {
      seat_file_ = SeatFile::claim(*options_.seat_folder, options_.owner, options_.join);
      if (seat_file_) token_ = seat_file_->token();
    }
    if (options_.watch) {
      link_->send(protocol::Watch{*options_.join.room});
    } else if (token_) {
      link_->send(protocol::Resume{*token_});
    } else {
      link_->send(options_.join);
    }
  }

  void on(const protocol::Joined& joined) {
    if (!state_ || joined.token != token_) {
      post(Seated{.mine = {.x = joined.mark == Mark::X, .o = joined.mark == Mark::O}});
    }
    token_ = joined.token;
  }

  void refused_entry(const Refusal& refusal) {
    if (refusal.code != code::bad_token) {
      end(refusal.text);
      return;
    }
    const bool lost = has_match_to_lose();
    forget_seat();
    if (lost) {
      end("The match is over, and the server no longer has it. Join again for a new one.");
    } else {
      enter();  // A waiting seat is not held, and one from an earlier run may have lapsed.
    }
  }

  // In the room.

  void on(const protocol::State& state) {
    const bool just_entered = std::exchange(phase_, Phase::seated) == Phase::entering;
    if (just_entered && std::exchange(lost_at_, std::nullopt)) {
      post(LinkChanged{.up = true, .text = "Reconnected."});
    }
    if (state.status == Status::closed) {
      on_closed(state);
      return;
    }
    if (just_entered) remember_seat(state);
    if (unanswered_ && !still_needed(*unanswered_, state)) unanswered_.reset();
    if (unanswered_ && just_entered) link_->send(*unanswered_);
    state_ = state;
    post(state);
  }

  void on_closed(const protocol::State& state) {
    const bool from_an_earlier_run = !state_ && seat_file_ && !leaving_;
    forget_seat();
    post(state);
    if (from_an_earlier_run) {
      enter();
    } else {
      end(std::nullopt);
    }
  }

  void on(const Refusal& refusal) {
    if (refusal.code == code::replaced) {
      end("Another client has taken over your seat; carry on there.");
    } else if (phase_ == Phase::entering) {
      refused_entry(refusal);
    } else {
      if (refuses_latest_answer(refusal)) unanswered_.reset();
      post(refusal);
    }
  }

  void on(const protocol::Chat& chat) { post(chat); }
  void on(const auto& /*not_asked_for*/) {}

  void submit(const protocol::Request& request) {
    if (phase_ == Phase::ended) return;
    if (request == protocol::Request(protocol::Leave{}) ||
        request == protocol::Request(protocol::Again{false})) {
      leave(request);
      return;
    }
    const bool is_chat = std::holds_alternative<protocol::Say>(request);
    if (!is_chat) unanswered_ = request;
    if (phase_ == Phase::seated) {
      link_->send(request);
    } else if (is_chat) {
      post(Warning{"That line was not sent: there is no connection just now."});
    }
  }

  /// Whether a request made at `state_` has yet to take effect in this newer state.
  bool still_needed(const protocol::Request& request, const protocol::State& state) const {
    if (!state_ || state.game != state_->game || state.status != state_->status) return false;
    const auto* play = std::get_if<protocol::Play>(&request);
    return !play ||
           (play->game == state.game && play->ply == state.ply);  // The rest can be repeated.
  }

  // Losing the link, and leaving.

  void on_lost(const std::string& why) {
    phase_ = Phase::dialling;
    if (leaving_) {
      leave_unheard();
    } else if (const auto gone =
                   options_.server_is_gone ? options_.server_is_gone() : std::nullopt) {
      end(gone);
    } else if (!state_ && !token_) {
      end(why);
    } else if (lost_at_ && Clock::now() - *lost_at_ >= options_.give_up_after) {
      end(fmt::format(
          "Gave up on {}, which has not come back. When it does, run this command again "
          "to carry on.",
          options_.server.with_port()));
    } else {
      retry_later();
    }
  }

  void retry_later() {
    if (!lost_at_) {
      lost_at_ = Clock::now();
      backoff_ = first_retry;
      post(LinkChanged{.up = false,
                       .text = fmt::format("Lost the connection to {}; reconnecting...",
                                           options_.server.with_port())});
    }
    // Jitter keeps the clients of a restarted server from all returning in the same instant.
    timer_.expires_after(std::chrono::milliseconds(
        std::uniform_int_distribution(backoff_.count() / 2, backoff_.count())(jitter_)));
    backoff_ = std::min(2 * backoff_, slowest_retry);
    timer_.async_wait([this](asio::error_code cancelled) {
      if (!cancelled && phase_ == Phase::dialling) dial();
    });
  }

  void leave(const protocol::Request& request) {
    leaving_ = true;
    if (phase_ == Phase::dialling || options_.watch) {
      leave_unheard();
      return;
    }
    link_->send(request);
    timer_.expires_after(time_to_say_goodbye);
    timer_.async_wait([this](asio::error_code cancelled) {
      if (!cancelled && phase_ != Phase::ended) leave_unheard();
    });
  }

  void leave_unheard() {
    if (has_match_to_lose()) {
      post(Warning{
          "The server could not be told that you left; it will close the match by itself."});
    }
    forget_seat();
    end(std::nullopt);
  }

  void end(std::optional<std::string> failure) {
    hang_up();
    post(Ended{std::move(failure)});
  }

  void hang_up() {
    phase_ = Phase::ended;
    timer_.cancel();
    link_->close();
  }

  // The seat.

  bool has_match_to_lose() const { return token_ && state_ && state_->status != Status::waiting; }

  void remember_seat(const protocol::State& state) try {
    if (state.settings.is_private && !options_.join.room) {
      // If the wait is interrupted, the friend must still find the room that they were told of.
      options_.join = state.settings.as_join(state.room);
    }
    if (seat_file_ || !token_ || !options_.seat_folder) return;
    seat_file_ = SeatFile::create(*options_.seat_folder, options_.owner, *token_, state);
  } catch (const std::system_error& error) {
    post(Warning{fmt::format("Cannot save your seat in {} ({}); if this program ends, it is lost.",
                             options_.seat_folder->string(), error.code().message())});
    options_.seat_folder.reset();
  }

  void forget_seat() {
    if (seat_file_) seat_file_->remove();
    seat_file_.reset();
    token_.reset();
  }

  RemoteOptions options_;
  asio::io_context io_;
  asio::steady_timer timer_{io_};
  std::shared_ptr<Link> link_;
  Phase phase_ = Phase::dialling;
  bool leaving_ = false;

  std::optional<std::string> token_;
  std::optional<SeatFile> seat_file_;
  std::optional<protocol::State> state_;
  std::optional<protocol::Request> unanswered_;

  std::optional<Clock::time_point> lost_at_;
  std::chrono::milliseconds backoff_ = first_retry;
  std::minstd_rand jitter_{std::random_device()()};

  std::jthread thread_;  ///< Last, so that it has ended before the rest is destroyed.
};

}  // namespace

std::unique_ptr<Table> open_remote_table(RemoteOptions options) {
  return std::make_unique<RemoteTable>(std::move(options));
}

}  // namespace ttt::client
