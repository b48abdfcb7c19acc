// Feeds bytes through the transports, the codec and the hub, as several clients would send them.
//
// The input is what the current client sends, but for these two-character commands:
//   @0 to @3    another client becomes the current one, and connects if need be
//   @u          the current client sends a WebSocket's handshake, so what follows is raw frames
//   @w          the same, but each line that follows is put in a frame for it
//   @x          the current client disconnects
//   @s @m @h    a second, a minute or an hour passes, before which the computer makes its moves
//   @r          the server restarts from what it has stored
// The site has a class at /c/fuzz, which reads uploads and keeps none.
// In a message, PARTY stands for the name of the latest party.
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "common/protocol/codec.hpp"
#include "common/text/unicode.hpp"
#include "server/class/class_api.hpp"
#include "server/core/hub.hpp"
#include "server/net/transport.hpp"
#include "tests/server/web/scripted_stream.hpp"
#include "tests/support/websocket.hpp"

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

void check_part_of_a_path(const std::string& part) {
  require(!part.empty() && part.size() < 256 && !part.starts_with('.') && !contains(part, "/") &&
              printable(part) == part,
          "a student's words name one visible file or folder");
}

web::Answer answer_for_class(const web::ClassRequest& request) {
  const auto read = uploader_in(request);
  if (const auto* refusal = std::get_if<web::HttpResponse>(&read)) return *refusal;
  check_part_of_a_path(folder_name_for(std::get<Uploader>(read).name));
  if (const auto file = file_name_in(request.url.value_of("file").value_or(""))) {
    check_part_of_a_path(*file);
  }
  const auto size = std::make_shared<std::uint64_t>();
  const auto take_body = [size](std::string_view piece) {
    *size += piece.size();
    return std::optional<web::HttpResponse>();
  };
  const auto respond = [size, length = request.http.content_length](const web::Reply& reply) {
    require(length == 0 || length == *size, "a body is as long as its head said");
    reply(web::json_response("{}"));
  };
  return web::Deferred{take_body, respond};
}

/// One connection, which checks that what the hub sends reaches it whole in whatever it speaks.
class Client {
 public:
  Client() : transport_(stream_, site(), [] { return web::Visitor{.may_keep_alive = true}; }) {}

  void type(std::string_view bytes) {
    if (!frames_lines_) stream_->input += bytes;
    while (frames_lines_ && !bytes.empty()) {
      const std::string_view line =
          bytes.substr(0, std::min(bytes.find('\n'), std::size_t{9999}) + 1);
      stream_->input += test::Frame{.payload = std::string(line)}.masked();
      bytes.remove_prefix(line.size());
    }
  }

  void frame_lines() { frames_lines_ = true; }
  void stop_typing() { stream_->finished = true; }
  bool has_ended() const { return transport_.has_ended(); }
  void close() { transport_.close(); }

  std::optional<Transport::Message> receive() {
    auto message = transport_.receive();
    std::string& output = stream_->output;
    if (speaks_ != Speaks::websocket && !output.empty()) {
      require(output.starts_with("HTTP/1.1 "), "only HTTP is answered without the hub");
      const std::size_t upgrade = output.find("HTTP/1.1 101 Switching Protocols\r\n");
      speaks_ = upgrade == std::string::npos ? Speaks::http : Speaks::websocket;
      output.erase(0,
                   speaks_ == Speaks::http ? output.size() : output.find("\r\n\r\n", upgrade) + 4);
    }
    while (const auto frame = test::Frame::take(output)) {
      is_closing_ = frame->opcode == test::Opcode::close;
      require(is_closing_ || frame->opcode == test::Opcode::pong,
              "only pongs and a close are unasked");
    }
    require(output.empty(), "frames are whole");
    require(!message || speaks_ != Speaks::http, "nothing in an HTTP request is obeyed");
    return message;
  }

  void deliver(const std::string& line) {
    transport_.send(line);
    std::string output = std::exchange(stream_->output, {});
    if (speaks_ == Speaks::websocket && !is_closing_) {
      require(test::Frame::take(output) == test::Frame{.payload = line.substr(0, line.size() - 1)},
              "a line is sent as one frame");
    }
    require(output.empty() || output == line, "nothing else is sent");
  }

 private:
  enum class Speaks : std::uint8_t { lines, http, websocket };

  static const web::Site& site() {
    static const web::Site site = [] {
      web::Site made({.allowed_hosts = {"games.example"}});
      made.open_class({"fuzz", answer_for_class});
      return made;
    }();
    return site;
  }

  std::shared_ptr<test::ScriptedStream> stream_ = std::make_shared<test::ScriptedStream>();
  Transport transport_;
  Speaks speaks_ = Speaks::lines;
  bool frames_lines_ = false;
  bool is_closing_ = false;
};

class World {
 public:
  World() { restart(); }

  void run(std::string_view input) {
    while (!input.empty()) {
      const bool is_command = input.size() >= 2 && input[0] == '@' && obey(input[1]);
      const std::size_t size = is_command ? 2 : std::min(input.find('@', 1), input.size());
      if (!is_command) current().type(input.substr(0, size));
      serve();
      input.remove_prefix(size);
    }
    while (!clients_.empty()) carry_out(hub_->disconnect(clients_.begin()->first, now_));
    wait(1h);
    require(std::ranges::all_of(
                saved_, [](const auto& match) { return match.second.setup.party.has_value(); }),
            "only a party's matches are left an hour after everyone has gone");
    wait(4h);
    wait(protocol::time_to_keep_finished);
    require(hub_->room_count() == 0 && saved_.empty() && parties_.empty() && !hub_->next_deadline(),
            "nothing is left in the end");
  }

 private:
  bool obey(char command) {
    if (command >= '0' && command <= '3') {
      current_ = static_cast<std::size_t>(command - '0');
    } else if (command == 'u' || command == 'w') {
      current().type(test::websocket_request());
      if (command == 'w') current().frame_lines();
    } else if (command == 'x') {
      current().stop_typing();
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

  Client& current() {
    ConnectionId& id = ids_.at(current_);
    if (!clients_.contains(id)) {
      id = ++last_id_;
      hub_->connect(id, fmt::format("192.0.2.{}", current_ / 2), now_);
    }
    return clients_[id];
  }

  /// Handles all that the current client has sent.
  void serve() {
    const ConnectionId id = ids_.at(current_);
    while (clients_.contains(id)) {
      Client& client = clients_.at(id);
      const auto message = client.receive();
      if (message && !message->too_long) {
        handle(id, message->text);
      } else if (message || client.has_ended()) {
        carry_out(hub_->disconnect(id, now_));
      } else {
        return;
      }
    }
  }

  void handle(ConnectionId id, std::string message) {
    require(message.size() <= protocol::max_request_bytes, "a message is within the limit");
    if (const auto at = message.find("PARTY"); at != std::string::npos) {
      message.replace(at, 5, party_);
    }
    const auto decoded = protocol::decode_request(message);
    const auto* request = std::get_if<protocol::Request>(&decoded);
    require(!request || protocol::decode_request(protocol::encode_request(*request)) == decoded,
            "a request survives a round trip");
    const Effects effects = request ? hub_->receive(id, *request, now_)
                                    : hub_->reject(id, std::get<Refusal>(decoded), now_);
    const bool is_for_computer = request && (std::holds_alternative<protocol::AskHint>(*request) ||
                                             std::holds_alternative<protocol::AskReview>(*request));
    require(effects.asks_store || is_for_computer || !effects.sends.empty(),
            "every request is answered");
    carry_out(effects);
    if (is_for_computer) work_off_jobs();
  }

  static JobResult work_on(const MoveJob& job) {
    return ComputerMove{job.room, job.position, job.position.legal().at(0)};
  }
  static JobResult work_on(const HintJob& job) {
    return Advice{job.asker, protocol::hint_for(job.position, {.depth = 1})};
  }
  static JobResult work_on(const ReviewJob& job) {
    return Advice{job.asker, protocol::review_of(job.positions, {.depth = 1})};
  }

  void work_off_jobs() {
    while (const auto job = hub_->take_job()) {
      const JobResult result = std::visit([](const auto& one) { return work_on(one); }, *job);
      const Effects effects = hub_->finish_job(result, now_);
      require(!effects.sends.empty(), "the computer is asked only for what somebody awaits");
      carry_out(effects);
    }
  }

  void wait(Time::duration time) {
    work_off_jobs();
    hub_->start_clocks(now_);
    now_ += time;
    carry_out(hub_->tick(now_));
    hub_->start_clocks(now_);
    require(hub_->next_deadline().value_or(Time::max()) > now_, "a tick leaves nothing due");
  }

  /// Tokens can be guessed here, so that the fuzzer can resume.
  void restart() {
    clients_.clear();
    hub_.emplace(Policy{.max_empty_rooms = 2}, "server",
                 [this] { return fmt::format("{:06}-token-abc", ++last_token_); });
    std::vector<SavedMatch> matches;
    matches.reserve(saved_.size());
    for (const auto& [id, match] : saved_) matches.push_back(match);
    std::vector<SavedParty> parties;
    parties.reserve(parties_.size());
    for (const auto& [name, party] : parties_) parties.push_back(party);
    carry_out(hub_->restore({matches, parties}, now_));
  }

  void carry_out(const Effects& effects) {
    for (const Change& change : effects.changes) store(change);
    for (const Send& send : effects.sends) {
      const std::string line = protocol::encode_response(send.response);
      check_sent_line(line);
      for (const ConnectionId id : send.to) clients_.at(id).deliver(line);
    }
    for (const ConnectionId id : effects.closes) {
      clients_.at(id).close();
      clients_.erase(id);
    }
  }

  void store(const Change& change) {
    if (const auto* setup = std::get_if<MatchSetup>(&change)) {
      const MatchSetup& old = saved_[setup->id].setup;
      require(old.tokens.o.empty() || old.settings == setup->settings, "a match keeps its rules");
      saved_[setup->id].setup = *setup;
      saved_[setup->id].latest.id = setup->id;
    } else if (const auto* progress = std::get_if<MatchProgress>(&change)) {
      saved_.at(progress->id).latest = *progress;
    } else if (const auto* deleted = std::get_if<DeleteMatch>(&change)) {
      require(saved_.erase(deleted->id) == 1, "a match is deleted once");
    } else if (const auto* party = std::get_if<PartySetup>(&change)) {
      if (!parties_.contains(party->name)) party_ = party->name;
      parties_[party->name].setup = *party;
      parties_[party->name].age = 0s;
    } else if (const auto* entrant = std::get_if<Entrant>(&change)) {
      std::vector<Entrant>& entrants = parties_.at(entrant->party).entrants;
      const auto known = std::ranges::find(entrants, entrant->id, &Entrant::id);
      (known == entrants.end() ? entrants.emplace_back() : *known) = *entrant;
    } else if (const auto* gone = std::get_if<DeleteEntrant>(&change)) {
      std::erase_if(parties_.at(gone->party).entrants,
                    [&](const Entrant& each) { return each.id == gone->id; });
    } else if (const auto* dropped = std::get_if<DeleteParty>(&change)) {
      require(parties_.erase(dropped->name) == 1, "a party is deleted once");
    }
  }

  std::optional<Hub> hub_;
  std::map<RoomId, SavedMatch> saved_;
  std::map<std::string, SavedParty> parties_;
  std::string party_;                       ///< The latest.
  std::map<ConnectionId, Client> clients_;  ///< The open ones.
  std::array<ConnectionId, 4> ids_{};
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
