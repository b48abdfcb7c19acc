#include "common/protocol/hosted.hpp"

#include <nlohmann/json.hpp>

#include <stdexcept>

#include "common/overloaded.hpp"

namespace ttt::protocol::hosted {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, own_address, port, addresses, serves_page, warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Others, playing, waiting)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failed, reason)

std::string encode(const Report& report) {
  nlohmann::json line;
  std::visit(Overloaded{[&](const Started& started) { line["started"] = started; },
                        [&](const Others& others) { line["others"] = others; },
                        [&](const Failed& failed) { line["failed"] = failed; }},
             report);
  // A reason may quote a path, which need not be UTF-8.
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Report decode(std::string_view line) try {
  const auto report = nlohmann::json::parse(line);
  if (report.contains("started")) return report["started"].get<Started>();
  if (report.contains("others")) return report["others"].get<Others>();
  return report.at("failed").get<Failed>();
} catch (const nlohmann::json::exception&) {
  throw std::runtime_error("ttt-server is not of the same version as ttt; install them together.");
}

}  // namespace ttt::protocol::hosted
