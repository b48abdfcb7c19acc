#include "server/web/http.hpp"

#include <fmt/format.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <nettle/version.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"

namespace ttt::web {
namespace {

std::optional<std::string>* header_named(std::string_view name, HttpRequest& request) {
  if (name == "host") return &request.host;
  if (name == "origin") return &request.origin;
  if (name == "upgrade") return &request.upgrade;
  if (name == "sec-websocket-key") return &request.websocket_key;
  if (name == "sec-websocket-version") return &request.websocket_version;
  return nullptr;
}

}  // namespace

std::optional<bool> is_http(std::string_view first_bytes) {
  // A browser that was given https:// should fail at once, not wait for an answer to its TLS.
  if (first_bytes.starts_with('\x16')) return true;

  const auto start = std::min(first_bytes.find_first_not_of("\r\n"), first_bytes.size());
  const auto end = first_bytes.find('\n', start);
  const std::string_view line = first_bytes.substr(start, end - start);
  const bool is_whole =
      end != std::string_view::npos || first_bytes.size() > protocol::max_request_bytes;
  if (line.empty()) return is_whole ? std::optional(false) : std::nullopt;

  // A method alone proves nothing: someone who tries the protocol by hand may type MOVE TL.
  const char initial = uppercase(line.substr(0, 1)).front();
  if (initial < 'A' || initial > 'Z') return false;
  const std::string_view after_method = line.substr(std::min(line.find(' '), line.size()));
  if (after_method.starts_with(" /") || contains(after_method, " HTTP/")) return true;
  return is_whole ? std::optional(false) : std::nullopt;
}

std::string HttpResponse::head() const {
  const std::string ending =
      status == HTTP_STATUS_SWITCHING_PROTOCOLS
          ? "Connection: Upgrade\r\n"
          : fmt::format("Content-Length: {}\r\nConnection: close\r\n", body.size());
  return fmt::format("HTTP/1.1 {} {}\r\n{}X-Content-Type-Options: nosniff\r\n{}\r\n",
                     static_cast<int>(status), http_status_str(status), headers, ending);
}

HeadReader::HeadReader() { http_parser_init(&parser_, HTTP_REQUEST); }

std::optional<HttpRequest> HeadReader::read(std::string_view& bytes) {
  static constexpr auto self = [](http_parser* parser) {
    return static_cast<HeadReader*>(parser->data);
  };
  static constexpr http_parser_settings callbacks{
      .on_url =
          [](http_parser* parser, const char* part, std::size_t size) {
            self(parser)->request_.target.append(part, size);
            return 0;
          },
      .on_header_field =
          [](http_parser* parser, const char* part, std::size_t size) {
            self(parser)->add_to_name({part, size});
            return 0;
          },
      .on_header_value =
          [](http_parser* parser, const char* part, std::size_t size) {
            self(parser)->add_to_value({part, size});
            return 0;
          },
      .on_headers_complete =
          [](http_parser* parser) {
            self(parser)->request_.asks_to_upgrade = parser->upgrade != 0;
            self(parser)->complete_ = true;
            return 2;  // Tells the parser to stop here.
          }};

  if (bytes.empty()) return std::nullopt;  // To the parser, no bytes would mean the end of input.
  parser_.data = this;
  const std::string_view allowed = bytes.substr(0, max_head_bytes - size_);
  const std::size_t taken =
      http_parser_execute(&parser_, &callbacks, allowed.data(), allowed.size());
  bytes.remove_prefix(taken);
  size_ += taken;

  request_.method = static_cast<http_method>(parser_.method);
  request_.is_http_1_0 = parser_.http_major == 1 && parser_.http_minor == 0;
  if (parser_.http_errno == HPE_INVALID_METHOD) {
    request_.fault = HTTP_STATUS_METHOD_NOT_ALLOWED;
  } else if (parser_.http_errno != HPE_OK) {
    request_.fault = HTTP_STATUS_BAD_REQUEST;
  } else if (!complete_) {
    if (size_ < max_head_bytes) return std::nullopt;
    request_.fault = HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE;
  }
  return std::move(request_);
}

void HeadReader::add_to_name(std::string_view part) {
  if (std::exchange(in_value_, false)) name_.clear();
  name_ += lowercase(part);
}

void HeadReader::add_to_value(std::string_view part) {
  const bool is_first_part = !std::exchange(in_value_, true);
  std::optional<std::string>* value = header_named(name_, request_);
  if (!value) return;
  if (!*value) {
    value->emplace();
  } else if (is_first_part) {
    **value += ", ";
  }
  **value += part;
}

std::optional<Url> Url::parse(std::string_view text) {
  http_parser_url parts{};
  if (http_parser_parse_url(text.data(), text.size(), 0, &parts) != 0) return std::nullopt;
  const auto has = [&](http_parser_url_fields field) {
    return (parts.field_set >> field & 1) != 0;
  };
  const auto part = [&](http_parser_url_fields field) {
    return text.substr(parts.field_data[field].off, parts.field_data[field].len);
  };
  if (has(UF_USERINFO)) return std::nullopt;
  return Url{.scheme = lowercase(part(UF_SCHEMA)),
             .host = lowercase(part(UF_HOST)),
             .port = has(UF_PORT) ? std::optional(parts.port) : std::nullopt,
             .path = std::string(part(UF_PATH))};
}

std::optional<std::string> websocket_accept(std::string_view key) {
  if (key.size() != BASE64_ENCODE_RAW_LENGTH(16) || !key.ends_with("==")) return std::nullopt;
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";  // RFC 6455
  sha1_ctx sha1{};
  sha1_init(&sha1);
  sha1_update(&sha1, text.size(), reinterpret_cast<const std::uint8_t*>(text.data()));
  std::array<std::uint8_t, SHA1_DIGEST_SIZE> digest{};
#if NETTLE_VERSION_MAJOR >= 4
  sha1_digest(&sha1, digest.data());
#else
  sha1_digest(&sha1, digest.size(), digest.data());
#endif
  std::string accept(BASE64_ENCODE_RAW_LENGTH(digest.size()), '\0');
  base64_encode_raw(accept.data(), digest.size(), digest.data());
  return accept;
}

}  // namespace ttt::web
