// The little of HTTP that the page needs. http-parser does the parsing.
#pragma once

#include <http_parser.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace ttt::web {

inline constexpr std::size_t max_head_bytes = std::size_t{16} * 1024;
inline constexpr std::chrono::seconds time_to_send_head{10};

/// For all that follows a head: the request's body, and the response.
inline constexpr std::chrono::seconds time_to_finish{60};

/// A body as it is sent, with the framing of its chunks. Whoever takes one has a lower limit.
inline constexpr std::size_t max_framed_body_bytes = std::size_t{8} * 1024 * 1024;

/// Whether a connection that starts with these bytes is a browser's, or nothing if it is too early
/// to tell. Once they are longer than a protocol line may be, there is always an answer.
std::optional<bool> is_http(std::string_view first_bytes);

/// A request's head, with only the headers that matter here. A repeated one is joined by commas.
struct HttpRequest {
  /// Why the head could not be read: HTTP_STATUS_OK if it could.
  http_status fault = HTTP_STATUS_OK;
  http_method method = HTTP_GET;
  std::string target;
  bool is_http_1_0 = false;
  bool asks_to_upgrade = false;
  bool has_body = false;
  std::uint64_t content_length = 0;  ///< 0 for a chunked body, whose length is not yet known.
  bool allows_keep_alive = false;
  std::optional<std::string> accept_encoding;
  std::optional<std::string> authorization;
  std::optional<std::string> expect;
  std::optional<std::string> forwarded;  ///< Any of the headers by which a proxy shows itself.
  std::optional<std::string> if_none_match;
  std::optional<std::string> link_fragment;  ///< For /qr/. It is a secret, so it is in no URL.
  std::optional<std::string> host;
  std::optional<std::string> origin;
  std::optional<std::string> upgrade;
  std::optional<std::string> websocket_key;
  std::optional<std::string> websocket_version;

  bool accepts_gzip() const;
};

/// A connection's next request is read only once this is sent, so a visitor holds at most one
/// response's worth of the server's memory.
struct HttpResponse {
  http_status status = HTTP_STATUS_OK;
  std::string headers;  ///< Each with its CRLF.
  std::string body;
  std::string_view file;  ///< In place of `body`: compiled-in bytes, which need no copy.

  std::string head(bool keeps_alive) const;
  std::string_view content() const { return file.empty() ? body : file; }
};

HttpResponse text_refusal(http_status status, std::string_view reason,
                          std::string_view headers = "");

/// Sends a response, unless the client has gone. Call it once, on the event loop.
using Reply = std::function<void(HttpResponse)>;

/// An answer that needs the request's body, or that takes time.
struct Deferred {
  /// Takes each piece of the body, and may refuse it. Without this, no body is read.
  std::function<std::optional<HttpResponse>(std::string_view piece)> take_body;

  /// Is called once the request is complete, and replies then or later.
  std::function<void(const Reply&)> respond;
};

using Answer = std::variant<HttpResponse, Deferred>;

/// Reads one request, however its bytes are split.
class RequestReader {
 public:
  struct BodyPiece {
    std::string bytes;
    bool is_last = false;
    http_status fault = HTTP_STATUS_OK;
  };

  RequestReader();

  /// Takes the head's part from the front of `bytes`. Gives the request once the head is complete
  /// or cannot be; do not call it again after that.
  std::optional<HttpRequest> read_head(std::string_view& bytes);

  bool has_read_all() const { return part_ == Part::end; }

  /// The same for the body of a request that has one, until its last piece or a fault.
  BodyPiece read_body(std::string_view& bytes);

 private:
  enum class Part : std::uint8_t { head, body, end };

  /// False if the bytes are not HTTP. It takes no more than makes `most` in all.
  bool parse(std::string_view& bytes, std::size_t most);
  void add_to_name(std::string_view part);
  void add_to_value(std::string_view part);
  int end_head();

  http_parser parser_{};
  Part part_ = Part::head;
  std::size_t size_ = 0;
  HttpRequest request_;
  std::string name_;  ///< Of the header that is being read.
  bool in_value_ = false;
  std::string body_;  ///< What `read_body` has yet to give.
};

/// The parts of a URL. The scheme and host are in lower case, and a missing part is empty.
struct Url {
  std::string scheme;
  std::string host;  ///< An IPv6 address has no brackets here.
  std::optional<std::uint16_t> port;
  std::string path;
  std::string query;

  static std::optional<Url> parse(std::string_view text);

  /// The query's first value for this key, decoded as a form's is. It may hold any bytes.
  std::optional<std::string> value_of(std::string_view key) const;
};

/// The value of Sec-WebSocket-Accept that answers this key, if the key is 16 bytes in base64.
std::optional<std::string> websocket_accept(std::string_view key);

}  // namespace ttt::web
