#include "server/net/polling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace ttt::server {
namespace {

using web::HttpResponse;
using web::text_refusal;

/// Of lines that the switchboard has not read yet.
constexpr std::size_t max_unread_bytes = std::size_t{32} * 1024;

/// A closed stream no longer counts as a connection, so these need a limit of their own.
constexpr std::size_t max_closed_streams = 256;

HttpResponse plain_text(std::string text) {
  return {.headers = "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n",
          .body = std::move(text)};
}

HttpResponse connection_is_gone() {
  return text_refusal(HTTP_STATUS_GONE, "That connection has ended; open another.",
                      "Cache-Control: no-store\r\n");
}

HttpResponse out_of_step() {
  return text_refusal(HTTP_STATUS_CONFLICT,
                      "\"at\" must count the lines that you have received, or in a POST those "
                      "that you have sent.");
}

std::optional<std::size_t> number_in(const std::string& digits) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

std::size_t count_lines(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

/// The text without its first lines, of which it must have that many.
std::string after_lines(std::string_view text, std::size_t count) {
  for (; count > 0; --count) text.remove_prefix(text.find('\n') + 1);
  return std::string(text);
}

}  // namespace

class Polling::PolledStream final : public Stream {
 public:
  PolledStream(Polling& polling, std::string id) : polling_(polling), id_(std::move(id)) {}

  // The switchboard's side.

  std::string_view read() override { return last_read_ = std::exchange(unread_, {}); }
  bool has_ended() const override { return is_broken_ && unread_.empty(); }
  bool is_stalled() const override { return unseen_.size() >= protocol::unsent_bytes_to_pause; }
  void set_time_limit(std::optional<std::chrono::seconds> /*limit*/) override {}

  void write(std::string_view lines) override {
    if (unseen_.size() + lines.size() > protocol::unsent_bytes_to_close) {
      polling_.drop(id_);
    } else if (!is_broken_) {
      unseen_ += lines;
      answer_waiting();
    }
  }

  void close() override {
    is_closed_ = true;
    if (is_broken_) return;
    answer_waiting();
    polling_.note_closed(id_);
  }

  // The client's side.

  /// `sent` is how many lines came before these. Those that are here already are passed over.
  HttpResponse take(std::size_t sent, std::string_view lines) {
    if (is_closed_ || is_broken_) return connection_is_gone();
    if (sent > taken_) return out_of_step();
    const std::string fresh = after_lines(lines, std::min(taken_ - sent, count_lines(lines)));
    if (unread_.size() + fresh.size() > max_unread_bytes) {
      return text_refusal(HTTP_STATUS_TOO_MANY_REQUESTS, "Wait for the answers, and send again.");
    }
    taken_ += count_lines(fresh);
    unread_ += fresh;
    wake();
    return plain_text("");
  }

  /// Replies with the lines after the first `received`, once there are some.
  void fetch(std::size_t received, const web::Reply& reply) {
    if (received < seen_ || received - seen_ > count_lines(unseen_)) {
      reply(out_of_step());
      return;
    }
    const bool was_stalled = is_stalled();
    unseen_ = after_lines(unseen_, received - std::exchange(seen_, received));
    if (const web::Reply older = std::exchange(waiting_, reply)) older(plain_text(""));
    polling_.deadlines_.set(id_, polling_.now_ + time_to_hold);
    if (!unseen_.empty() || is_closed_) answer_waiting();
    if (was_stalled && !is_closed_) wake();
  }

  /// False if no GET was waiting.
  bool answer_waiting() {
    if (!waiting_) return false;
    const bool is_over = is_closed_ && unseen_.empty();
    std::exchange(waiting_, {})(is_over ? connection_is_gone() : plain_text(unseen_));
    polling_.deadlines_.set(id_, polling_.now_ + time_to_ask_again);
    return true;
  }

  void break_off() {
    is_broken_ = true;
    unseen_.clear();
    if (waiting_) std::exchange(waiting_, {})(connection_is_gone());
    if (!is_closed_) wake();
  }

 private:
  Polling& polling_;
  std::string id_;
  std::string unread_;
  std::string last_read_;
  std::size_t taken_ = 0;  ///< How many lines have come from the client.
  std::string unseen_;     ///< Kept until the client says that it has them.
  std::size_t seen_ = 0;   ///< How many lines came before those.
  web::Reply waiting_;
  bool is_closed_ = false;  ///< By the switchboard.
  bool is_broken_ = false;  ///< The client has gone.
};

web::Answer Polling::answer(const web::HttpRequest& request, const web::Url& url,
                            const std::string& address) {
  const http_method method = request.method;
  if (url.path == "/poll") {
    if (method == HTTP_POST) return open(address);
    return text_refusal(HTTP_STATUS_METHOD_NOT_ALLOWED, "Open with a POST.", "Allow: POST\r\n");
  }
  const auto found = streams_.find(url.path.substr(std::string_view("/poll/").size()));
  if (found == streams_.end()) return connection_is_gone();
  const std::shared_ptr<PolledStream> stream = found->second;
  if (method == HTTP_DELETE) {
    drop(std::string(found->first));
    return plain_text("");
  }
  if (method != HTTP_GET && method != HTTP_POST) {
    return text_refusal(HTTP_STATUS_METHOD_NOT_ALLOWED, "A connection takes GET, POST and DELETE.",
                        "Allow: GET, POST, DELETE\r\n");
  }
  const std::optional<std::size_t> at = number_in(url.value_of("at").value_or(""));
  if (!at) return out_of_step();
  if (method == HTTP_GET) {
    if (request.has_body) return text_refusal(HTTP_STATUS_BAD_REQUEST, "A GET has no body.");
    return web::Deferred{.respond = [=](const web::Reply& reply) { stream->fetch(*at, reply); }};
  }

  const auto body = std::make_shared<std::string>();
  const auto take_body = [body](std::string_view piece) -> std::optional<HttpResponse> {
    if (body->append(piece).size() < max_unread_bytes) return std::nullopt;
    return text_refusal(HTTP_STATUS_PAYLOAD_TOO_LARGE,
                        fmt::format("Send under {} bytes at a time.", max_unread_bytes));
  };
  const auto respond = [stream, body, at](const web::Reply& reply) {
    if (!body->empty() && !body->ends_with('\n')) *body += '\n';
    reply(stream->take(*at, *body));
  };
  return web::Deferred{take_body, respond};
}

HttpResponse Polling::open(const std::string& address) {
  const std::string id = new_token_();
  const auto stream = streams_[id] = std::make_shared<PolledStream>(*this, id);
  deadlines_.set(id, now_ + time_to_ask_again);
  attach_(stream, address);
  return plain_text(id);
}

void Polling::tick(Time now) {
  now_ = now;
  while (const std::optional<std::string> id = deadlines_.take_due(now)) {
    if (!streams_.at(*id)->answer_waiting()) drop(*id);
  }
}

void Polling::note_closed(const std::string& id) {
  closed_.push_back(id);
  if (closed_.size() <= max_closed_streams) return;
  drop(closed_.front());
  closed_.pop_front();
}

void Polling::drop(const std::string& id) {
  deadlines_.set(id, std::nullopt);
  if (const auto entry = streams_.extract(id)) entry.mapped()->break_off();
}

}  // namespace ttt::server
