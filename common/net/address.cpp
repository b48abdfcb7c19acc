#include "common/net/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::net {
namespace {

constexpr std::string_view code_mark = "#code=";

/// Full stops are encoded too, since chat programs leave a last one out of the link.
std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = is_letter_or_digit(c) || c == '-' || c == '_';
    encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

/// Whether a program made the name up, so that nobody could mean to open a room by it.
bool is_generated(std::string_view room) {
  const std::string key = name_key(room);
  return key.starts_with("private-") || key.starts_with("table-") || key.starts_with("quick-");
}

/// The text without the punctuation that a sentence puts after a link, or a last slash.
std::string_view without_last_marks(std::string_view text) {
  constexpr std::array wide_marks{"…", "’", "”", "»", "。"};
  for (const std::string_view mark : wide_marks) {
    if (text.ends_with(mark)) return without_last_marks(text.substr(0, text.size() - mark.size()));
  }
  const std::string_view kept = text.substr(0, text.find_last_not_of(".,;:!?)]}>\"'*/") + 1);
  return kept == text ? text : without_last_marks(kept);
}

/// Whether a query such as "?from=chat&join" has that word, even if it was cut short.
bool says(std::string_view query, std::string_view word) {
  if (query.empty()) return false;
  const std::string_view first = query.substr(1, query.find('&', 1) - 1);
  return (!first.empty() && word.starts_with(first)) || says(query.substr(first.size() + 1), word);
}

std::string name_in_link(std::string_view encoded) {
  std::string name(trim_spaces(percent_decoded(encoded)));
  const auto fault = name.empty() ? "is empty" : text_fault(name, protocol::max_name_characters);
  if (fault) throw std::invalid_argument(fmt::format("The name in that link {}.", *fault));
  return name;
}

}  // namespace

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

bool Address::is_loopback() const {
  return lowercase(host) == "localhost" || host.starts_with("127.") || host == "::1" ||
         host == "0.0.0.0" || host == "::";
}

std::string Address::with_port() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string Address::shortest() const {
  return port == protocol::default_port ? host : with_port();
}

std::string Address::link(std::string_view room) const {
  std::string page = fmt::format("http://{}/", with_port());
  if (room.empty()) return page;
  return fmt::format("{}r/{}{}", page, percent_encoded(room), is_generated(room) ? "" : "?join");
}

std::string Address::watch_link(std::string_view room) const {
  return fmt::format("{}r/{}?watch", link(), percent_encoded(room));
}

std::string Address::party_link(std::string_view party) const {
  return fmt::format("{}p/{}", link(), percent_encoded(party));
}

std::string with_code(std::string_view link, std::string_view code) {
  return fmt::format("{}{}{}", link, code_mark, percent_encoded(code));
}

std::string code_in(std::string_view typed) {
  constexpr std::size_t longer_than_any = 64;
  const auto mark = lowercase(typed).find(code_mark);
  if (mark != std::string::npos) typed.remove_prefix(mark + code_mark.size());
  const std::string code = printable(percent_decoded(without_last_marks(trim(typed))));
  return std::string(first_characters(code, longer_than_any));
}

bool is_ip_address(const std::string& host) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

std::optional<std::string> port_warning(std::uint16_t port) {
  // The Fetch standard's "bad ports", which belong to other protocols.
  constexpr std::array refused{
      1,    7,    9,    11,   13,   15,   17,   19,   20,   21,   22,   23,   25,   37,
      42,   43,   53,   69,   77,   79,   87,   95,   101,  102,  103,  104,  109,  110,
      111,  113,  115,  117,  119,  123,  135,  137,  139,  143,  161,  179,  389,  427,
      465,  512,  513,  514,  515,  526,  530,  531,  532,  540,  548,  554,  556,  563,
      587,  601,  636,  989,  990,  993,  995,  1719, 1720, 1723, 2049, 3659, 4045, 4190,
      5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080};
  if (!std::ranges::binary_search(refused, port)) return std::nullopt;
  return fmt::format(
      "Browsers refuse to open port {}, so only terminals can play. Choose another with --port.",
      port);
}

Link Link::parse(std::string_view typed) {
  typed = trim(typed);
  typed.remove_prefix(std::min(typed.find_first_not_of("(<\"'"), typed.size()));
  if (lowercase(typed).starts_with("https://")) {
    throw std::invalid_argument(
        "An https link works only in a browser. For a terminal, ask for the server's address.");
  }
  constexpr std::string_view scheme = "http://";
  if (lowercase(typed).starts_with(scheme)) typed.remove_prefix(scheme.size());
  const auto code =
      contains(lowercase(typed), code_mark) ? std::optional(code_in(typed)) : std::nullopt;
  typed = typed.substr(0, typed.find('#'));

  const std::string_view server = typed.substr(0, typed.find_first_of("/?"));
  const std::string_view rest = without_last_marks(typed.substr(server.size()));
  const std::string_view path = without_last_marks(rest.substr(0, rest.find('?')));
  const std::string query = lowercase(rest.substr(std::min(rest.find('?'), rest.size())));

  Link link{.address = Address::parse(server), .code = code};
  if (path.starts_with("/r/")) {
    link.room = name_in_link(path.substr(3));
    if (says(query, "join") || is_generated(*link.room)) link.purpose = Purpose::join;
    if (says(query, "watch")) link.purpose = Purpose::watch;
  } else if (path.starts_with("/p/")) {
    link.party = name_in_link(path.substr(3, path.find('/', 3) - 3));
  } else if (!path.empty()) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is no link to a room or a party. Give one such as "
                    "http://192.168.1.5:7753/r/den, or an address.",
                    printable(typed)));
  }
  return link;
}

}  // namespace ttt::net
