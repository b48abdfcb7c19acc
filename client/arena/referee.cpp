#include "client/arena/referee.hpp"

#include <fmt/chrono.h>

namespace ttt::client {

std::optional<Bout> referee(const Variant& variant, const ByMark<engine::Strategy*>& players,
                            const ByMark<std::string>& names, const std::stop_token& stop) {
  Bout bout{.variant = &variant};
  Match match(variant);
  while (match.status() == Status::playing) {
    const Mark mover = match.turn();
    try {
      match.play(mover, players[mover]->choose(Position(match), stop));
    } catch (const Forfeit& forfeit) {
      match.concede(mover, reason::forfeit);
      bout.forfeit = forfeit;
    }
    if (stop.stop_requested()) return std::nullopt;
  }
  bout.moves = match.moves();
  if (variant.is_classic()) bout.mistakes = engine::review(bout.positions())->mistakes;
  bout.record = protocol::record_of(match, names);
  bout.record.ended = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  if (bout.forfeit) bout.record.fault = bout.forfeit->what();
  return bout;
}

}  // namespace ttt::client
