#include "server/web/site.hpp"

#include <fmt/format.h>
#include <nettle/memops.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/net/address.hpp"
#include "common/protocol/writer.hpp"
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
  if (file.ends_with(".json")) return "application/json";
  if (file.ends_with(".svg")) return "image/svg+xml";
  if (file.ends_with(".mp4")) return "video/mp4";
  if (file.ends_with(".webm")) return "video/webm";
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
      "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; connect-src 'self'{}; "
      "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
      can_be_named ? fmt::format(" ws://{0}:* wss://{0}:*", host) : "");
}

/// An address that holds the version never changes, so a browser need not ask for it again. Every
/// other is checked each time. A path may be a secret, so none goes in a Referer; `no-referrer`
/// would blank Origin too, which the guards need.
HttpResponse send_file(const HttpRequest& request, const EmbeddedFile& file, std::string_view host,
                       bool has_version, http_status status = HTTP_STATUS_OK) {
  const bool compresses = request.accepts_gzip() && !file.gzipped.empty();
  const std::string tag = fmt::format("\"{}{}\"", file.version, compresses ? "-gzip" : "");
  HttpResponse response{
      .status = status,
      .headers = fmt::format("Cache-Control: {}\r\nETag: {}\r\nVary: Accept-Encoding\r\n",
                             has_version ? "max-age=31536000, immutable" : "no-cache", tag)};
  const std::string held = request.if_none_match.value_or("");
  if (status == HTTP_STATUS_OK && (contains(held, tag) || trim(held) == "*")) {
    response.status = HTTP_STATUS_NOT_MODIFIED;
    return response;
  }
  response.headers += fmt::format("Content-Type: {}\r\n{}", content_type(file.name),
                                  compresses ? "Content-Encoding: gzip\r\n" : "");
  // Only a document loads anything, and on a slow link the bytes of forty heads count.
  response.headers +=
      file.name.ends_with(".html") || file.name.ends_with(".svg")
          ? fmt::format("Content-Security-Policy: {}\r\nReferrer-Policy: strict-origin\r\n",
                        security_policy(host))
          : "Content-Security-Policy: frame-ancestors 'none'\r\n";
  response.file = compresses ? file.gzipped : file.bytes;
  return response;
}

/// It takes as long however much of a guess is right.
bool is_the_secret(const std::string& guess, const std::string& secret) {
  return guess.size() == secret.size() &&
         memeql_sec(guess.data(), secret.data(), secret.size()) != 0;
}

bool only_reads(const HttpRequest& request) {
  return request.method == HTTP_GET || request.method == HTTP_HEAD;
}

bool comes_from_another_site(const HttpRequest& request) {
  return request.origin && !is_same_origin(*request.origin, request.host.value_or(""));
}

HttpResponse refuse_head(http_status fault) {
  if (fault == HTTP_STATUS_METHOD_NOT_ALLOWED) {
    return text_refusal(fault, "This server takes only GET and HEAD.", "Allow: GET, HEAD\r\n");
  }
  if (fault == HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE) {
    return text_refusal(fault,
                        fmt::format("A request's head may be {} bytes long at most. Clearing the "
                                    "browser's cookies for this address may help.",
                                    max_head_bytes));
  }
  return text_refusal(fault, "This is not a valid request in plain HTTP.");
}

HttpResponse refuse_other_site() {
  return text_refusal(HTTP_STATUS_FORBIDDEN,
                      "Only this server's own page may play on it: Origin must have the host and "
                      "port of Host. A proxy must pass Host on unchanged.");
}

HttpResponse open_websocket(const HttpRequest& request) {
  if (comes_from_another_site(request)) return refuse_other_site();
  if (request.method != HTTP_GET || !request.asks_to_upgrade ||
      lowercase(trim(request.upgrade.value_or(""))) != "websocket" ||
      trim(request.websocket_version.value_or("")) != "13") {
    return text_refusal(HTTP_STATUS_UPGRADE_REQUIRED,
                        "This address is for a WebSocket of version 13. A proxy must pass on the "
                        "headers Upgrade and Connection.",
                        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n");
  }
  const auto accept = websocket_accept(trim(request.websocket_key.value_or("")));
  if (!accept) {
    return text_refusal(HTTP_STATUS_BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64.");
  }
  return {.status = HTTP_STATUS_SWITCHING_PROTOCOLS,
          .headers = fmt::format("Upgrade: websocket\r\nSec-WebSocket-Accept: {}\r\n", *accept)};
}

}  // namespace

HttpResponse json_response(std::string_view json, http_status status) {
  return {.status = status,
          .headers = "Content-Type: application/json\r\nCache-Control: no-store\r\n",
          .body = std::string(json)};
}

HttpResponse json_refusal(http_status status, std::string_view code, std::string_view message,
                          std::string_view headers) {
  protocol::Writer json;
  json.write_object([&](protocol::Writer& field) {
    field("error", code);
    field("message", message);
  });
  HttpResponse response = json_response(json.end_line(), status);
  response.headers += headers;
  return response;
}

std::optional<std::string> host_name(std::string_view typed) {
  const bool has_scheme = contains(typed, "://");
  auto url = has_scheme ? Url::parse(trim(typed)) : parse_host(typed);
  if (!url || url->host.empty() || url->path.size() > 1) return std::nullopt;
  if (url->host.ends_with('.')) url->host.pop_back();  // DNS allows a last full stop.
  return url->host;
}

KnownHosts::KnownHosts(std::string_view machine_name, const std::vector<std::string>& allowed)
    : machine_name_(lowercase(machine_name)) {
  const std::string full_name = machine_name_;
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
    if (*name == machine_name_) machine_name_.clear();
  }
}

bool KnownHosts::contains(const std::string& host) const {
  return net::is_ip_address(host) || names_.contains(host);
}

bool KnownHosts::is_local(const std::string& host) const {
  return net::Address{host}.is_loopback() || (!host.empty() && host == machine_name_);
}

Site::Site(const Options& options, EmbeddedFiles files)
    : enabled_(options.enabled),
      known_hosts_(machine_name(), options.allowed_hosts),
      files_(files),
      lan_address_(options.lan_address) {}

Answer Site::answer(const HttpRequest& request, const Visitor& visitor) const {
  if (!enabled_) {
    return text_refusal(HTTP_STATUS_FORBIDDEN,
                        "This ttt server runs with --no-web, so it has no page. Use \"ttt join\".");
  }
  if (request.fault != HTTP_STATUS_OK) return refuse_head(request.fault);

  // Every browser sends Host, so a request without one is a program's and needs no guard.
  const auto host = request.host ? host_name(*request.host) : "";
  if (request.host && !(host && known_hosts_.contains(*host))) {
    return text_refusal(
        HTTP_STATUS_FORBIDDEN,
        fmt::format("This ttt server does not answer to that name. Use its IP address, "
                    "or start it with --allow-host {}",
                    host.value_or("NAME")));
  }
  const auto url = Url::parse(request.target);
  const bool is_for_class = url && url->path.starts_with("/c/");
  const bool is_poll = url && visitor.poll && (url->path + '/').starts_with("/poll/");
  if (!is_for_class && !is_poll && !only_reads(request)) {
    return refuse_head(HTTP_STATUS_METHOD_NOT_ALLOWED);
  }
  if (!request.host && !request.is_http_1_0) {
    return text_refusal(HTTP_STATUS_BAD_REQUEST, "A request in HTTP/1.1 needs a Host header.");
  }
  if (!url) return refuse_head(HTTP_STATUS_BAD_REQUEST);
  if (is_for_class) return answer_for_class(request, *url, *host, visitor);
  if (is_poll) {
    return comes_from_another_site(request) ? refuse_other_site() : visitor.poll(request, *url);
  }
  if (url->path.starts_with("/qr/")) return send_qr_code(request, url->path.substr(3), visitor);
  return url->path == "/ws" ? open_websocket(request) : send_path(request, url->path, *host);
}

Answer Site::answer_for_class(const HttpRequest& request, Url url, std::string_view host,
                              const Visitor& visitor) const {
  if (url.path.ends_with('/')) url.path.pop_back();
  const std::string start = url.path.substr(0, url.path.find('/', 3));
  url.path.erase(0, start.size());
  const bool is_page = only_reads(request) && (url.path.empty() || url.path == "/screen");
  if (!class_ || !is_the_secret(lowercase(start), "/c/" + class_->id)) {
    constexpr std::string_view unknown =
        "There is no class at this link. Compare it with the teacher's, letter by letter.";
    return is_page ? text_refusal(HTTP_STATUS_NOT_FOUND, unknown)
                   : json_refusal(HTTP_STATUS_NOT_FOUND, "not_found", unknown);
  }
  if (is_page) {
    return send_path(
        request, url.path.empty() ? "/class/page/student.html" : "/class/page/screen.html", host);
  }
  if (comes_from_another_site(request)) {
    return json_refusal(HTTP_STATUS_FORBIDDEN, "other_site",
                        "Only the class's own pages may ask that: Origin must have the host and "
                        "port of Host.");
  }
  return class_->answer(
      {request, url, [&] { return link_to(request, "/c/" + class_->id, visitor); }});
}

/// The link by which others reach `path`. Only a browser on this machine is told the LAN address: a
/// proxy's requests come from here too, and anyone can write any Host.
std::string Site::link_to(const HttpRequest& request, std::string_view path,
                          const Visitor& visitor) const {
  const std::string asked(trim(request.host.value_or("localhost")));
  const bool asks_locally = known_hosts_.is_local(host_name(asked).value_or(""));
  std::string lan = asks_locally && !request.forwarded ? lan_address_() : "";
  if (!net::Address{visitor.address}.is_loopback() && host_name(lan) != visitor.address) {
    lan.clear();
  }
  const bool is_secure = lan.empty() && request.target.ends_with("?https");
  return fmt::format("{}://{}{}", is_secure ? "https" : "http", lan.empty() ? asked : lan, path);
}

/// That link, and on the following lines its QR code.
HttpResponse Site::send_qr_code(const HttpRequest& request, std::string_view path,
                                const Visitor& visitor) const {
  std::string text = link_to(request, path, visitor);
  if (request.link_fragment) text += fmt::format("#{}", trim(*request.link_fragment));
  if (text.size() > max_link_bytes) {
    return text_refusal(HTTP_STATUS_URI_TOO_LONG, "That link is too long for a QR code.");
  }
  for (const std::string& row : qr_squares(text)) text += '\n' + row;
  return {.headers = "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n",
          .body = text + '\n'};
}

/// The page's files are at the root. A class's follow the source tree, so that its pages' imports
/// work in both.
const EmbeddedFile* Site::find_file(std::string_view path) const {
  const auto named = [this](std::string_view name) {
    const auto found = std::ranges::find(files_, name, &EmbeddedFile::name);
    return found == files_.end() ? nullptr : &*found;
  };
  const EmbeddedFile* file = named(fmt::format("page{}", path));
  return file || !class_ || path.empty() ? file : named(path.substr(1));
}

HttpResponse Site::send_path(const HttpRequest& request, std::string_view path,
                             std::string_view host) const {
  const EmbeddedFile& page = *find_file("/index.html");
  // A page from before an upgrade gets none of the new files, and so never mixes the two.
  if (path.starts_with("/v/")) {
    const std::string current = fmt::format("/v/{}/", page.version);
    const auto* file =
        path.starts_with(current) ? find_file(path.substr(current.size() - 1)) : nullptr;
    if (file) return send_file(request, *file, host, true);
    return text_refusal(HTTP_STATUS_NOT_FOUND, "This server has no such file; load the page again.",
                        "Cache-Control: no-store\r\n");
  }
  if (const EmbeddedFile* file = find_file(path)) return send_file(request, *file, host, false);
  // A person at an unknown address gets the page too, which says so and leads on.
  return send_file(request, page, host, false,
                   is_screen(path) ? HTTP_STATUS_OK : HTTP_STATUS_NOT_FOUND);
}

}  // namespace ttt::web
