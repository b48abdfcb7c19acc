// Feeds bytes through the framing, the codec and the core, as several clients would send them.
//
// The input is what the current client sends, but for these two-character commands:
//   @0 to @3    another client becomes the current one, and connects if need be
//   @x          the current client disconnects
//   @s @m @h    a second, a minute or an hour passes
//   @r          the server restarts from what it has stored
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <array>
#include <cstdlib>
#include <map>

#include "common/game/typing.hpp"
#include "common/overloaded.hpp"
#include "common/protocol/codec.hpp"
#include "server/core/hub.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "Broken promise: {}\n", promise);
  std::abort();
}

/// An exception that escapes, such as Malformed, is a finding too.
void check_sent_line(const std::string& line) {
  require(line.find('\n') == line.size() - 1, "a response is one line");
  const auto response = protocol::decode_response(line);
  require(response.has_value(), "a response has a known type");
  // Decoding replaces control characters, so this also shows that none were sent.
  require(protocol::encode_response(*response) == line, "a response survives a round trip");
}

void check_received_line(const std::string& line) {
  const auto decoded = protocol::decode_request(line);
  if (const auto* request = std::get_if<protocol::Request>(&decoded)) {
    require(protocol::decode_request(protocol::encode_request(*request)) == decoded,
            "a request survives a round trip");
  }
}

class World {
 public:
  World() { restart(); }

  void run(std::string_view input) {
    while (!input.empty()) {
      const bool is_command = input.size() >= 2 && input[0] == '@' && obey(input[1]);
      const std::size_t size = is_command ? 2 : std::min(input.find('@', 1), input.size());
      if (!is_command) send(input.substr(0, size));
      input.remove_prefix(size);
    }
    while (!framers_.empty()) carry_out(hub_->disconnect(framers_.begin()->first, now_));
    wait(1h);
    require(hub_->lobby().size() == 0 && saved_.empty() && !hub_->next_deadline(),
            "nothing is left an hour after everyone has gone");
  }

 private:
  bool obey(char command) {
    if (command >= '0' && command <= '3') {
      current_ = static_cast<std::size_t>(command - '0');
    } else if (command == 'x') {
      hang_up();
    } else if (command == 's') {
      wait(1s);
    } else if (command == 'm') {
      wait(1min);
    } else if (command == 'h') {
      wait(1h);
    } else if (command == 'r') {
      restart();
    } else {
      return false;
    }
    return true;
  }

  void send(std::string_view bytes) {
    ConnectionId& id = clients_.at(current_);
    if (!framers_.contains(id)) {
      id = ++last_id_;
      framers_.emplace(id, protocol::max_request_bytes);
      carry_out(hub_->connect(id, "192.0.2.1", now_));
    }
    framers_.at(id).feed(bytes);
    take_lines(id);
  }

  void hang_up() {
    const ConnectionId id = clients_.at(current_);
    if (!framers_.contains(id)) return;
    framers_.at(id).finish();
    take_lines(id);
    if (framers_.contains(id)) carry_out(hub_->disconnect(id, now_));
  }

  void take_lines(ConnectionId id) {
    while (framers_.contains(id)) {
      const auto line = framers_.at(id).next();
      if (!line) return;
      require(line->text.size() <= protocol::max_request_bytes, "a line is within the limit");
      if (!line->too_long && trim(line->text).empty()) continue;
      check_received_line(line->text);
      const Effects effects = hub_->receive(id, *line, now_);
      require(!effects.empty(), "every request is answered");
      carry_out(effects);
    }
  }

  void wait(Time::duration time) {
    now_ += time;
    carry_out(hub_->tick(now_));
    require(hub_->next_deadline().value_or(Time::max()) > now_, "a tick leaves nothing due");
  }

  /// Tokens can be guessed here, so that the fuzzer can resume.
  void restart() {
    framers_.clear();
    hub_.emplace(Policy{.max_empty_rooms = 2}, "server",
                 [this] { return fmt::format("{:06}-token-abc", ++last_token_); });
    std::vector<SavedMatch> matches;
    matches.reserve(saved_.size());
    for (const auto& [id, match] : saved_) matches.push_back(match);
    hub_->restore(matches, now_);
  }

  void carry_out(const Effects& effects) {
    const auto require_open = [&](ConnectionId id) {
      require(framers_.contains(id), "effects are for open connections");
    };
    for (const Effect& effect : effects) {
      std::visit(Overloaded{[&](const Send& sent) {
                              require_open(sent.to);
                              check_sent_line(*sent.line);
                            },
                            [&](const SendHistory& history) { require_open(history.to); },
                            [&](const Close& close) {
                              require_open(close.connection);
                              framers_.erase(close.connection);
                            },
                            [&](const Change& change) { store(change); }},
                 effect);
    }
  }

  void store(const Change& change) {
    if (const auto* setup = std::get_if<MatchSetup>(&change)) {
      require(saved_.emplace(setup->id, SavedMatch{.setup = *setup}).second, "a match id is new");
    } else if (const auto* progress = std::get_if<MatchProgress>(&change)) {
      saved_.at(progress->id).latest = *progress;
    } else if (const auto* forget = std::get_if<ForgetMatch>(&change)) {
      require(saved_.erase(forget->id) == 1, "a match is forgotten once");
    }
  }

  std::optional<Hub> hub_;
  std::map<RoomId, SavedMatch> saved_;
  std::map<ConnectionId, protocol::LineFramer> framers_;  ///< One for each open connection.
  std::array<ConnectionId, 4> clients_{};
  std::size_t current_ = 0;
  ConnectionId last_id_ = 0;
  int last_token_ = 0;
  Time now_;
};

}  // namespace
}  // namespace ttt::server

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spdlog::set_level(spdlog::level::off);
  ttt::server::World().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
