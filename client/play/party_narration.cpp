#include "client/play/party_narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::Doing;
using protocol::PartyPlayer;
using protocol::PartyState;

bool is_in_rounds(const PartyState& party) { return party.format == protocol::Format::rounds; }

std::string winner_text(const PartyState& party) {
  const auto firsts = std::ranges::count(party.players, 1, &PartyPlayer::place);
  if (firsts == 0 || party.players.front().points == 0) return "The party is over.";
  const PartyPlayer& first = party.players.front();
  return fmt::format("The party is over. {}, with {}.",
                     firsts > 1 ? "First place is shared" : first.name + " wins it",
                     count_of(first.points, "point"));
}

std::string time_ago(std::chrono::seconds age) {
  using std::chrono::floor;
  if (age < std::chrono::minutes(1)) return "just now";
  if (age < std::chrono::hours(1)) {
    return count_of(floor<std::chrono::minutes>(age).count(), "minute") + " ago";
  }
  if (age < std::chrono::days(2)) {
    return count_of(floor<std::chrono::hours>(age).count(), "hour") + " ago";
  }
  return count_of(floor<std::chrono::days>(age).count(), "day") + " ago";
}

}  // namespace

std::int64_t players_here(const PartyState& party) {
  return std::ranges::count(party.players, false, &PartyPlayer::away);
}

std::string party_progress(const PartyState& party) {
  using enum protocol::PartyStatus;
  if (party.status == gathering) {
    return count_of(players_here(party), "player") + " so far. Waiting for the host to start.";
  }
  if (party.status == ending) return "The last games are being finished.";
  if (party.status == over) return winner_text(party);
  return party.round > 0 ? fmt::format("The party is on, in round {}.", *party.round)
                         : "The party is on.";
}

std::string scoring_text(const PartyState& party) {
  if (party.status == protocol::PartyStatus::gathering) {
    return "A win is 2 points and a draw 1. In rounds, ties go by the games between those players; "
           "in an arena, to whoever played fewer.";
  }
  return is_in_rounds(party)
             ? "A win or a bye is 2 points and a draw 1. Ties go by the games between those "
               "players."
             : "A win is 2 points and a draw 1. Ties go to whoever played fewer games.";
}

std::string last_game_text(const protocol::LastGame& game) {
  using enum protocol::Outcome;
  const std::string& rival = game.opponent;
  const char* how = game.result && game.result->reason == reason::timeout ? " on time" : "";
  switch (game.outcome) {
    case win: return fmt::format("You beat {}.", rival);
    case draw: return fmt::format("You drew with {}.", rival);
    case loss: return fmt::format("You lost to {}{}.", rival, how);
    case bye: return fmt::format("{} never moved, so you have a bye, for 2 points.", rival);
    case unplayed: break;
  }
  if (!game.result) return fmt::format("Your game with {} was stopped, and does not count.", rival);
  return game.result->winner == game.mark
             ? fmt::format("{} never moved, so that game gives no points.", rival)
             : fmt::format("You lost to {}{} without a move, so that game is not counted.", rival,
                           how);
}

std::string reason_to_wait(const PartyState& party, const PartyPlayer& me) {
  const auto others = [&](auto is_so) {
    return std::ranges::any_of(party.players, [&](const PartyPlayer& player) {
      return player.name != me.name && is_so(player);
    });
  };
  const bool some_play = others([](const auto& one) { return one.doing == Doing::playing; });
  const bool some_are_ready =
      others([](const auto& one) { return one.doing == Doing::ready && !one.away; });
  const bool some_are_expected = others([](const auto& one) { return one.expected; });
  if (me.sits_out) return "You sit out this round, which gives you 2 points.";
  if (!some_play && !some_are_ready && !some_are_expected) return "Waiting: nobody else is ready.";
  if (is_in_rounds(party)) {
    return some_play ? "Waiting for this round's games to end."
                     : "The next round begins in a few seconds.";
  }
  if (some_are_ready) return "Waiting a moment, for an opponent you have not just met.";
  return some_are_expected ? "Waiting a moment: others have just finished a game."
                           : "Waiting: everyone else is playing or resting.";
}

std::string_view doing_text(const PartyPlayer& player) {
  if (player.away) return "away";
  if (player.sits_out) return "sits out";
  return player.expected && player.doing == Doing::resting ? "just played" : name_of(player.doing);
}

std::vector<Row> party_rows(const PartyState& party) {
  std::vector<Row> rows{{"place", "name", "points", "games", "wins", "draws", "losses"}};
  if (is_in_rounds(party)) rows.front().emplace_back("byes");
  for (const PartyPlayer& player : party.players) {
    Row& row =
        rows.emplace_back(Row{player.place ? std::to_string(*player.place) : "", player.name});
    for (const std::int64_t figure :
         {player.points, player.games, player.wins, player.draws, player.losses}) {
      row.push_back(std::to_string(figure));
    }
    if (is_in_rounds(party)) row.push_back(std::to_string(player.byes));
  }
  return rows;
}

std::string party_standings(const PartyState& party) {
  if (party.players.empty()) return party_progress(party) + '\n';
  return fmt::format("{}{}\n{}\n", in_columns(party_rows(party), "rl", 'r'), scoring_text(party),
                     party_progress(party));
}

/// The place follows the losses in either format, so that one formula reads every party's sheet.
std::vector<Row> party_sheet(const PartyState& party) {
  constexpr std::ptrdiff_t common_columns = 7;
  std::vector<Row> rows = party_rows(party);
  for (Row& row : rows) std::rotate(row.begin(), row.begin() + 1, row.begin() + common_columns);
  return rows;
}

Row party_row(const protocol::PartySummary& party) {
  return {party.party, party.variant, clock_text(party.clock), std::to_string(party.players),
          std::string(name_of(party.status))};
}

Row finished_party_row(const protocol::PartySummary& party) {
  return {party.party, time_ago(std::chrono::seconds(party.age.value_or(0))), party.variant,
          std::to_string(party.players), join_with(party.winners, ", ")};
}

}  // namespace ttt::client
