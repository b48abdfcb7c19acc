#include "client/arena/referee.hpp"

#include <fmt/chrono.h>

#include "client/arena/bot_program.hpp"

namespace ttt::client {

std::optional<Bout> referee(const Variant& variant, const ByMark<engine::Strategy*>& players,
                            const ByMark<std::string>& names, const std::stop_token& stop) {
  Bout bout;
  Match match(variant);
  while (match.status() == Status::playing) {
    const Mark mover = match.turn();
    const Position position(match);
    try {
      const Cell cell = players[mover]->choose(position, stop);
      match.play(mover, cell);
      const auto mistake =
          variant.is_classic()
              ? engine::find_mistake(Board(position.game().cells()), mover, cell.square())
              : std::nullopt;
      if (mistake)
        bout.slips.push_back({mover, Board(position.game().cells()), cell.square(), *mistake});
    } catch (const Forfeit& forfeit) {
      match.concede(mover, reason::forfeit);
      bout.forfeit_report = forfeit.report(names[mover], position);
    }
    if (stop.stop_requested()) return std::nullopt;
  }
  bout.record = protocol::record_of(match, names);
  bout.record.ended = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  return bout;
}

}  // namespace ttt::client
