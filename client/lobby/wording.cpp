#include "client/lobby/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "client/play/narration.hpp"
#include "client/play/replay.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client::lobby {

std::string clock_text(std::optional<int> seconds) {
  return seconds ? fmt::format("{} s a move", *seconds) : "no clock";
}

std::string rules_text(const protocol::Settings& settings) {
  return fmt::format("{}, {}{}{}", settings.variant, clock_text(settings.clock),
                     settings.first == First::alternate ? ", opening by turns" : "",
                     settings.is_private ? ", private" : "");
}

std::string who_is_there(const std::vector<protocol::RoomSummary>& rooms) {
  constexpr std::size_t max_named = 3;
  std::vector<std::string> names;
  std::int64_t in_play = 0;
  for (const protocol::RoomSummary& room : rooms) {
    if (room.status == Status::waiting) names.push_back(room.players.x.value_or("someone"));
    if (room.status != Status::waiting && !room.away) ++in_play;
  }
  std::string text = names.empty() ? "Nobody is waiting" : names.front() + " is waiting";
  if (names.size() > 1) {
    const std::size_t named = std::min(names.size() - 1, max_named - 1);
    const std::size_t rest = names.size() - named;
    const std::string last = rest == 1 ? names.back() : fmt::format("{} others", rest);
    names.resize(named);
    text = fmt::format("{} and {} are waiting", fmt::join(names, ", "), last);
  }
  return in_play == 0 ? text : fmt::format("{}, {} in play", text, count_of(in_play, "game"));
}

std::string local_time(const std::string& utc) {
  std::tm parts{};
  if (!::strptime(utc.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts)) return utc;
  const std::time_t time = ::timegm(&parts);
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%F %R", ::localtime_r(&time, &parts))};
}

std::string outcome_text(const protocol::GameRecord& game) {
  protocol::State state;
  state.players = {.x = protocol::Occupant{game.players.x},
                   .o = protocol::Occupant{game.players.o}};
  state.result = game.result;
  const std::string on_the_board = game.result.winner ? "Three in a row." : "No move was left.";
  const std::string why = fault_text(game).value_or(explain_ending(state).value_or(on_the_board));
  return fmt::format("{} {}", result_text(game.result), why);
}

std::string record_text(const protocol::Rivalry& rivalry) {
  const std::string text = rivalry_text(rivalry);
  return text.empty() ? fmt::format("No game between {} and {} has counted yet.", rivalry.name,
                                    rivalry.against)
                      : text + '.';
}

Row history_row(const protocol::GameRecord& game) {
  return {std::to_string(game.id), local_time(game.ended), game.variant,
          game.players.x,          game.players.o,         outcome_text(game)};
}

Row standings_row(std::size_t rank, const protocol::Standing& player) {
  Row row{std::to_string(rank), player.name};
  for (const std::int64_t figure :
       {player.rating, player.games, player.wins, player.draws, player.losses}) {
    row.push_back(std::to_string(figure));
  }
  return row;
}

}  // namespace ttt::client::lobby
