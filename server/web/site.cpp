#include "server/web/site.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/net/address.hpp"
#include "common/text/render.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::web {
namespace {

constexpr std::size_t max_link_bytes = 200;

std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Whether a host's name may mean something only on this machine.
bool names_this_machine(const std::string& host) {
  return net::Address{host}.is_loopback() || host == lowercase(machine_name());
}

std::optional<Url> parse_host(std::string_view host) {
  return Url::parse(fmt::format("http://{}", trim(host)));
}

/// Whether an Origin header names the host and port of this Host header.
bool is_same_origin(std::string_view origin, std::string_view host) {
  const auto page = Url::parse(trim(origin));
  const auto server = parse_host(host);
  if (!page || !server || (page->scheme != "http" && page->scheme != "https")) return false;
  // Host gives no scheme. Behind a proxy for TLS, a Host without a port means 443.
  const std::uint16_t usual_port = page->scheme == "https" ? 443 : 80;
  return page->host == server->host &&
         page->port.value_or(usual_port) == server->port.value_or(usual_port);
}

std::string_view content_type(std::string_view file) {
  if (file.ends_with(".html")) return "text/html; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (file.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

/// Whether the page has a screen at this path: the lobby, a room, a party or its big screen.
bool is_screen(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  const bool is_party = path.starts_with("/p/");
  if (!is_party && !path.starts_with("/r/")) return path.empty();
  path.remove_prefix(3);
  const std::size_t slash = path.find('/');
  if (slash == std::string_view::npos) return !path.empty();
  return is_party && slash > 0 && path.substr(slash) == "/screen";
}

/// Allows nothing inline, nothing from another host, and no frame around the page.
std::string security_policy(std::string_view host) {
  // Safari before 15.4 leaves WebSockets out of 'self'. A policy cannot name an IPv6 address.
  const bool can_be_named = !host.empty() && host.find(':') == std::string_view::npos;
  return fmt::format(
      "default-src 'self'; img-src 'self' data:; connect-src 'self'{}; object-src 'none'; "
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
      can_be_named ? fmt::format(" ws://{0}:* wss://{0}:*", host) : "");
}

HttpResponse refusal(http_status status, std::string_view reason, std::string_view headers = "") {
  return {.status = status,
          .headers = fmt::format("Content-Type: text/plain; charset=utf-8\r\n{}", headers),
          .body = fmt::format("{}\n", reason)};
}

HttpResponse refuse_head(http_status fault) {
  if (fault == HTTP_STATUS_METHOD_NOT_ALLOWED) {
    return refusal(fault, "This server takes only GET and HEAD.", "Allow: GET, HEAD\r\n");
  }
  if (fault == HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE) {
    return refusal(fault, fmt::format("A request's head may be {} bytes long at most. Clearing the "
                                      "browser's cookies for this address may help.",
                                      max_head_bytes));
  }
  return refusal(fault, "This is not a valid request in plain HTTP.");
}

HttpResponse open_websocket(const HttpRequest& request) {
  if (request.origin && !is_same_origin(*request.origin, request.host.value_or(""))) {
    return refusal(HTTP_STATUS_FORBIDDEN,
                   "Only this server's own page may open the WebSocket: Origin must have the host "
                   "and port of Host. A proxy must pass Host on unchanged.");
  }
  if (request.method != HTTP_GET || !request.asks_to_upgrade ||
      lowercase(trim(request.upgrade.value_or(""))) != "websocket" ||
      trim(request.websocket_version.value_or("")) != "13") {
    return refusal(HTTP_STATUS_UPGRADE_REQUIRED,
                   "This address is for a WebSocket of version 13. A proxy must pass on the "
                   "headers Upgrade and Connection.",
                   "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n");
  }
  const auto accept = websocket_accept(trim(request.websocket_key.value_or("")));
  if (!accept) {
    return refusal(HTTP_STATUS_BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64.");
  }
  return {.status = HTTP_STATUS_SWITCHING_PROTOCOLS,
          .headers = fmt::format("Upgrade: websocket\r\nSec-WebSocket-Accept: {}\r\n", *accept)};
}

}  // namespace

std::optional<std::string> host_name(std::string_view typed) {
  const bool has_scheme = contains(typed, "://");
  auto url = has_scheme ? Url::parse(trim(typed)) : parse_host(typed);
  if (!url || url->host.empty() || url->path.size() > 1) return std::nullopt;
  if (url->host.ends_with('.')) url->host.pop_back();  // DNS allows a last full stop.
  return url->host;
}

KnownHosts::KnownHosts(std::string_view machine_name, const std::vector<std::string>& allowed) {
  const std::string full_name = lowercase(machine_name);
  for (const std::string& name : {full_name, full_name.substr(0, full_name.find('.'))}) {
    names_.insert({name, name + ".local"});
  }
  for (const std::string& typed : allowed) {
    const auto name = host_name(typed);
    if (!name) {
      throw std::invalid_argument(fmt::format(
          "--allow-host takes a name such as games.example, not \"{}\".", printable(typed)));
    }
    names_.insert(*name);
  }
}

bool KnownHosts::contains(const std::string& host) const {
  return net::is_ip_address(host) || names_.contains(host);
}

Site::Site(const Options& options, EmbeddedFiles files)
    : enabled_(options.enabled),
      known_hosts_(machine_name(), options.allowed_hosts),
      files_(files),
      lan_address_(options.lan_address) {}

HttpResponse Site::answer(const HttpRequest& request) const {
  if (!enabled_) {
    return refusal(HTTP_STATUS_FORBIDDEN,
                   "This ttt server runs with --no-web, so it has no page. Use \"ttt join\".");
  }
  if (request.fault != HTTP_STATUS_OK) return refuse_head(request.fault);

  // Every browser sends Host, so a request without one is a program's and needs no guard.
  const auto host = request.host ? host_name(*request.host) : "";
  if (request.host && !(host && known_hosts_.contains(*host))) {
    return refusal(HTTP_STATUS_FORBIDDEN,
                   fmt::format("This ttt server does not answer to that name. Use its IP address, "
                               "or start it with --allow-host {}",
                               host.value_or("NAME")));
  }
  if (request.method != HTTP_GET && request.method != HTTP_HEAD) {
    return refuse_head(HTTP_STATUS_METHOD_NOT_ALLOWED);
  }
  if (!request.host && !request.is_http_1_0) {
    return refusal(HTTP_STATUS_BAD_REQUEST, "A request in HTTP/1.1 needs a Host header.");
  }
  const auto url = Url::parse(request.target);
  if (!url) return refuse_head(HTTP_STATUS_BAD_REQUEST);
  if (url->path.starts_with("/qr/")) return send_qr_code(request, url->path.substr(3));
  return url->path == "/ws" ? open_websocket(request) : send_file(url->path, *host);
}

/// The link by which others reach `path`, and on the following lines its QR code.
HttpResponse Site::send_qr_code(const HttpRequest& request, std::string_view path) const {
  const std::string asked(trim(request.host.value_or("localhost")));
  const std::string lan = names_this_machine(host_name(asked).value_or("")) ? lan_address_() : "";
  const bool is_secure = lan.empty() && request.target.ends_with("?https");
  std::string text =
      fmt::format("{}://{}{}", is_secure ? "https" : "http", lan.empty() ? asked : lan, path);
  if (text.size() > max_link_bytes) {
    return refusal(HTTP_STATUS_URI_TOO_LONG, "That link is too long for a QR code.");
  }
  for (const std::string& row : qr_squares(text)) text += '\n' + row;
  return {.headers = "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-cache\r\n",
          .body = text + '\n'};
}

HttpResponse Site::send_file(std::string_view path, std::string_view host) const {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(files_, name, &EmbeddedFile::name);
  };
  // A person at an unknown address gets the page too, which says so and leads on.
  const auto named = path.empty() ? files_.end() : find(path.substr(1));
  const bool is_known = named != files_.end() || is_screen(path);
  const EmbeddedFile& file = *(named != files_.end() ? named : find("index.html"));
  // With no-cache, a browser never mixes the files of two versions after an upgrade.
  return {.status = is_known ? HTTP_STATUS_OK : HTTP_STATUS_NOT_FOUND,
          .headers = fmt::format(
              "Content-Type: {}\r\nContent-Security-Policy: {}\r\nCache-Control: no-cache\r\n",
              content_type(file.name), security_policy(host)),
          .body = std::string(file.bytes)};
}

}  // namespace ttt::web
