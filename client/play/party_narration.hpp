// The sentences and tables that the terminal and the commands show about a party.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// How many of its players have not gone away.
std::int64_t players_here(const protocol::PartyState& party);

/// "The party is over. Ada wins it, with 8 points."
std::string party_progress(const protocol::PartyState& party);

/// How points are won, and how ties are broken.
std::string scoring_text(const protocol::PartyState& party);

/// "You beat Lin."
std::string last_game_text(const protocol::LastGame& game);

/// Why a player who is ready has no game yet.
std::string reason_to_wait(const protocol::PartyState& party, const protocol::PartyPlayer& me);

/// "ready", "away" or "sits out"
std::string_view doing_text(const protocol::PartyPlayer& player);

/// The standings, under a row of headings. The place comes first, and is empty for whoever has
/// none.
std::vector<Row> party_rows(const protocol::PartyState& party);

/// The same as lines, with the scoring and the party's progress.
std::string party_standings(const protocol::PartyState& party);

/// The same for a spreadsheet, whose rows begin with the name.
std::vector<Row> party_sheet(const protocol::PartyState& party);

inline const Row party_columns{"party", "game", "clock", "players", "status"};
Row party_row(const protocol::PartySummary& party);

inline const Row finished_party_columns{"party", "ended", "game", "players", "won by"};
Row finished_party_row(const protocol::PartySummary& party);

}  // namespace ttt::client
