#include "common/net/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt::net {
namespace {

/// Full stops are encoded too, since chat programs leave a last one out of the link.
std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '-' || c == '_';
    encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

/// A percent sign without two hex digits after it stands for itself, as in a browser.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape =
        text.size() >= 3 && text[0] == '%' &&
        std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

Address Address::parse(std::string_view typed) {
  typed = trim(typed);
  const auto invalid = [&](std::string_view fault) {
    return std::invalid_argument(
        fmt::format("\"{}\" {}. Give a name or an address, such as 192.168.1.5, myhost:7753 or "
                    "[fd00::5]:7753.",
                    printable(typed), fault));
  };

  std::string_view host = typed;
  std::string_view rest;
  if (typed.starts_with('[')) {
    const auto bracket = typed.find(']');
    if (bracket == std::string_view::npos) throw invalid("has no closing bracket");
    host = typed.substr(1, bracket - 1);
    rest = typed.substr(bracket + 1);
  } else if (std::ranges::count(typed, ':') == 1) {
    host = typed.substr(0, typed.find(':'));
    rest = typed.substr(host.size());
  }
  if (host.empty() || host.find_first_of(" /") != std::string_view::npos ||
      printable(host) != host) {
    throw invalid("is not a host");
  }
  if (rest.empty()) return {.host = std::string(host)};

  const auto port = rest.starts_with(':') ? parse_int(rest.substr(1)) : std::nullopt;
  if (!port || *port < 1 || *port > UINT16_MAX) throw invalid("needs a port from 1 to 65535");
  return {.host = std::string(host), .port = static_cast<std::uint16_t>(*port)};
}

std::string Address::with_port() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string Address::shortest() const {
  return port == protocol::default_port ? host : with_port();
}

std::string Address::link(std::string_view room) const {
  return fmt::format("http://{}/{}{}", with_port(), room.empty() ? "" : "r/",
                     percent_encoded(room));
}

Link Link::parse(std::string_view typed) {
  typed = trim(typed);
  if (lowercase(typed).starts_with("https://")) {
    throw std::invalid_argument(
        "An https link works only in a browser. For a terminal, ask for the server's address.");
  }
  constexpr std::string_view scheme = "http://";
  if (lowercase(typed).starts_with(scheme)) typed.remove_prefix(scheme.size());
  typed = typed.substr(0, typed.find_first_of("?#"));

  const std::string_view server = typed.substr(0, typed.find('/'));
  const std::string_view path = typed.substr(server.size());
  Link link{.address = Address::parse(server)};
  if (path.size() > 3 && path.starts_with("/r/")) {
    link.room = percent_decoded(path.substr(3));
  } else if (path.size() > 1) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is no link to a room. Give one such as http://192.168.1.5:7753/r/den, "
                    "or an address.",
                    printable(typed)));
  }
  return link;
}

}  // namespace ttt::net
