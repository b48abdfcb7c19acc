#include "server/web/guards.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <stdexcept>

#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"
#include "server/web/http.hpp"

namespace ttt::web {
namespace {

std::optional<Url> parse_host(std::string_view host) {
  return Url::parse(fmt::format("http://{}", trim(host)));
}

bool is_ip_address(const std::string& host) {
  in6_addr address{};
  return ::inet_pton(AF_INET, host.c_str(), &address) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

}  // namespace

std::optional<std::string> host_name(std::string_view typed) {
  const bool has_scheme = typed.find("://") != std::string_view::npos;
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
  return is_ip_address(host) || names_.contains(host);
}

bool is_same_origin(std::string_view origin, std::string_view host) {
  const auto page = Url::parse(trim(origin));
  const auto server = parse_host(host);
  if (!page || !server || (page->scheme != "http" && page->scheme != "https")) return false;
  // Host gives no scheme. Behind a proxy for TLS, a Host without a port means 443.
  const std::uint16_t usual_port = page->scheme == "https" ? 443 : 80;
  return page->host == server->host &&
         page->port.value_or(usual_port) == server->port.value_or(usual_port);
}

}  // namespace ttt::web
