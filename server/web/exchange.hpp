#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "server/web/site.hpp"

namespace ttt::web {

/// One HTTP request and its response, as bytes in and bytes out. A reply that comes after its owner
/// has let go of it is dropped.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  /// `wake` is called when a response that took time is ready.
  Exchange(const Site& site, Visitor visitor, std::function<void()> wake)
      : site_(site), visitor_(std::move(visitor)), wake_(std::move(wake)) {}

  /// Takes the request's part from the front of `bytes`.
  void feed(std::string_view& bytes);

  /// The next piece to send, which is empty if there is none for now.
  std::string take_output();

  bool has_head() const { return stage_ != Stage::head; }
  bool wants_input() const { return stage_ <= Stage::body; }
  bool is_over() const { return stage_ == Stage::responding && output_.empty() && unsent_.empty(); }
  bool keeps_alive() const { return keeps_alive_; }
  bool opens_websocket() const { return response_.status == HTTP_STATUS_SWITCHING_PROTOCOLS; }

  /// Whether a body follows that may be an upload, even if it has been refused.
  bool brings_upload() const { return has_body_ && site_.has_class(); }

 private:
  enum class Stage : std::uint8_t { head, body, waiting, responding };

  void take_head(const HttpRequest& request);
  void take_body(const RequestReader::BodyPiece& piece);
  void await_reply();
  void respond(HttpResponse response);

  const Site& site_;
  Visitor visitor_;
  std::function<void()> wake_;
  Stage stage_ = Stage::head;
  RequestReader reader_;
  bool has_body_ = false;
  bool keeps_alive_ = false;
  bool wants_head_alone_ = false;
  Deferred deferred_;
  HttpResponse response_;
  std::string output_;       ///< What goes before the response's content.
  std::string_view unsent_;  ///< Of that content.
};

}  // namespace ttt::web
