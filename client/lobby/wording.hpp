// How tables, games and standings are put into words, for menus and for commands that print them.
#pragma once

#include <string>
#include <vector>

#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {

/// "30 s a move" or "no clock"
std::string clock_text(std::optional<int> seconds);

/// "classic, 30 s a move, opening by turns"
std::string rules_text(const protocol::Settings& settings);

/// "Ada and Lin are waiting, 2 games in play"
std::string who_is_there(const std::vector<protocol::RoomSummary>& rooms);

/// A record's time in this machine's zone, to the minute. Text that is no time comes back as it is.
std::string local_time(const std::string& utc);

/// "X wins! Lin (O) resigned."
std::string outcome_text(const protocol::GameRecord& game);

/// "Ada leads Lin 12-9, 4 draws.", or that they have not played.
std::string record_text(const protocol::Rivalry& rivalry);

inline const Row history_columns{"id", "ended", "variant", "X", "O", "result"};
Row history_row(const protocol::GameRecord& game);

inline const Row standings_columns{"rank", "name", "rating", "games", "wins", "draws", "losses"};
Row standings_row(std::size_t rank, const protocol::Standing& player);

inline constexpr std::string_view names_are_open =
    "Names are not protected: anyone may play under any name.";

}  // namespace ttt::client::lobby
