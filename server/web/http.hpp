// The little of HTTP that the page needs. http-parser does the parsing.
#pragma once

#include <http_parser.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::web {

inline constexpr std::size_t max_head_bytes = std::size_t{16} * 1024;
inline constexpr std::chrono::seconds time_to_send_head{10};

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
  std::optional<std::string> host;
  std::optional<std::string> origin;
  std::optional<std::string> upgrade;
  std::optional<std::string> websocket_key;
  std::optional<std::string> websocket_version;
};

/// Every response but the one that opens a WebSocket ends its connection, so a visitor holds at
/// most one file's worth of the server's memory, and a body that follows a request is never read.
struct HttpResponse {
  http_status status = HTTP_STATUS_OK;
  std::string headers;  ///< Each with its CRLF.
  std::string body;

  std::string head() const;
};

/// Reads the head of one request, however its bytes are split.
class HeadReader {
 public:
  HeadReader();

  /// Takes the head's part from the front of `bytes`. Gives the request once the head is complete
  /// or cannot be; do not call it again after that.
  std::optional<HttpRequest> read(std::string_view& bytes);

 private:
  void add_to_name(std::string_view part);
  void add_to_value(std::string_view part);

  http_parser parser_{};
  HttpRequest request_;
  std::size_t size_ = 0;
  std::string name_;  ///< Of the header that is being read.
  bool in_value_ = false;
  bool complete_ = false;
};

/// The parts of a URL. The scheme and host are in lower case, and a missing part is empty.
struct Url {
  std::string scheme;
  std::string host;  ///< An IPv6 address has no brackets here.
  std::optional<std::uint16_t> port;
  std::string path;

  static std::optional<Url> parse(std::string_view text);
};

/// The value of Sec-WebSocket-Accept that answers this key, if the key is 16 bytes in base64.
std::optional<std::string> websocket_accept(std::string_view key);

}  // namespace ttt::web
