#include "server/web/http.hpp"

#include <fmt/format.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <nettle/version.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "common/game/typing.hpp"
#include "common/net/address.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"

namespace ttt::web {
namespace {

std::optional<std::string>* header_named(std::string_view name, HttpRequest& request) {
  if (name == "accept-encoding") return &request.accept_encoding;
  if (name == "if-none-match") return &request.if_none_match;
  if (name == "forwarded" || name == "via" || name == "x-real-ip" ||
      name.starts_with("x-forwarded-")) {
    return &request.forwarded;
  }
  if (name == "authorization") return &request.authorization;
  if (name == "expect") return &request.expect;
  if (name == "link-fragment") return &request.link_fragment;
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

bool HttpRequest::accepts_gzip() const {
  return std::ranges::any_of(split_at(accept_encoding.value_or(""), ','), [](std::string item) {
    std::erase(item, ' ');
    item = lowercase(item);
    return item == "gzip" ||
           (item.starts_with("gzip;") && item.find_first_of("123456789") != std::string::npos);
  });
}

std::string HttpResponse::head(bool keeps_alive) const {
  std::string ending = keeps_alive ? "" : "Connection: close\r\n";
  if (status == HTTP_STATUS_SWITCHING_PROTOCOLS) {
    ending = "Connection: Upgrade\r\n";
  } else if (status != HTTP_STATUS_NOT_MODIFIED) {
    ending.insert(0, fmt::format("Content-Length: {}\r\n", content().size()));
  }
  return fmt::format("HTTP/1.1 {} {}\r\n{}X-Content-Type-Options: nosniff\r\n{}\r\n",
                     static_cast<int>(status), http_status_str(status), headers, ending);
}

HttpResponse text_refusal(http_status status, std::string_view reason, std::string_view headers) {
  return {.status = status,
          .headers = fmt::format("Content-Type: text/plain; charset=utf-8\r\n{}", headers),
          .body = fmt::format("{}\n", reason)};
}

RequestReader::RequestReader() { http_parser_init(&parser_, HTTP_REQUEST); }

std::optional<HttpRequest> RequestReader::read_head(std::string_view& bytes) {
  const bool is_valid = parse(bytes, max_head_bytes);
  request_.method = static_cast<http_method>(parser_.method);
  request_.is_http_1_0 = parser_.http_major == 1 && parser_.http_minor == 0;
  if (parser_.http_errno == HPE_INVALID_METHOD) {
    request_.fault = HTTP_STATUS_METHOD_NOT_ALLOWED;
  } else if (!is_valid) {
    request_.fault = HTTP_STATUS_BAD_REQUEST;
  } else if (part_ == Part::head) {
    if (size_ < max_head_bytes) return std::nullopt;
    request_.fault = HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE;
  }
  return std::move(request_);
}

RequestReader::BodyPiece RequestReader::read_body(std::string_view& bytes) {
  http_parser_pause(&parser_, 0);
  if (!parse(bytes, max_framed_body_bytes)) return {.fault = HTTP_STATUS_BAD_REQUEST};
  if (part_ != Part::end && size_ == max_framed_body_bytes) {
    return {.fault = HTTP_STATUS_PAYLOAD_TOO_LARGE};
  }
  return {.bytes = std::exchange(body_, {}), .is_last = part_ == Part::end};
}

bool RequestReader::parse(std::string_view& bytes, std::size_t most) {
  static constexpr auto self = [](http_parser* parser) {
    return static_cast<RequestReader*>(parser->data);
  };
  // Fields that follow a chunked body are no part of the head, and are dropped.
  static constexpr http_parser_settings callbacks{
      .on_url =
          [](http_parser* parser, const char* part, std::size_t size) {
            self(parser)->request_.target.append(part, size);
            return 0;
          },
      .on_header_field =
          [](http_parser* parser, const char* part, std::size_t size) {
            if (self(parser)->part_ == Part::head) self(parser)->add_to_name({part, size});
            return 0;
          },
      .on_header_value =
          [](http_parser* parser, const char* part, std::size_t size) {
            if (self(parser)->part_ == Part::head) self(parser)->add_to_value({part, size});
            return 0;
          },
      .on_headers_complete = [](http_parser* parser) { return self(parser)->end_head(); },
      .on_body =
          [](http_parser* parser, const char* part, std::size_t size) {
            self(parser)->body_.append(part, size);
            return 0;
          },
      .on_message_complete =
          [](http_parser* parser) {
            self(parser)->part_ = Part::end;
            http_parser_pause(parser, 1);
            return 0;
          }};

  const std::string_view allowed = bytes.substr(0, most - size_);
  if (allowed.empty()) return true;  // To the parser, no bytes would mean the end of input.
  parser_.data = this;
  const std::size_t taken =
      http_parser_execute(&parser_, &callbacks, allowed.data(), allowed.size());
  bytes.remove_prefix(taken);
  size_ += taken;
  return parser_.http_errno == HPE_OK || parser_.http_errno == HPE_PAUSED;
}

/// Stops the parser before any body, which may yet be refused.
int RequestReader::end_head() {
  constexpr int has_no_body = 2;
  part_ = Part::body;
  request_.asks_to_upgrade = parser_.upgrade != 0;
  request_.allows_keep_alive = parser_.http_minor > 0 && http_should_keep_alive(&parser_) != 0;
  if (parser_.content_length != ULLONG_MAX) request_.content_length = parser_.content_length;
  request_.has_body = request_.content_length > 0 || (parser_.flags & F_CHUNKED) != 0;
  if (!request_.has_body) return has_no_body;
  http_parser_pause(&parser_, 1);
  return 0;
}

void RequestReader::add_to_name(std::string_view part) {
  if (std::exchange(in_value_, false)) name_.clear();
  name_ += lowercase(part);
}

void RequestReader::add_to_value(std::string_view part) {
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
             .path = std::string(part(UF_PATH)),
             .query = std::string(part(UF_QUERY))};
}

std::optional<std::string> Url::value_of(std::string_view key) const {
  for (std::string pair : split_at(query, '&')) {
    if (!pair.starts_with(std::string(key) + '=')) continue;
    std::ranges::replace(pair, '+', ' ');
    return net::percent_decoded(pair.substr(key.size() + 1));
  }
  return std::nullopt;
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
