// The simulation's referee for parties. It reads every line that their players are sent, and
// compares that with the store after each crash.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/server/auditor.hpp"

namespace ttt::server {

/// Each name may enter only one party.
class PartyAuditor {
 public:
  using HistoryOf = std::function<std::vector<protocol::GameRecord>(const std::string& name)>;

  void sent(const protocol::Response& response, Time now) {
    if (const auto* state = std::get_if<protocol::State>(&response)) {
      protocol::State& latest = rooms_.try_emplace(state->room, *state).first->second;
      if (state->ply > latest.ply || state->status == Status::closed) latest = *state;
    } else if (const auto* party = std::get_if<protocol::PartyState>(&response)) {
      Told& told = parties_[party->party];
      told.status = std::max(told.status, party->status);
      told.time = now;
      for (const protocol::PartyPlayer& player : party->players) {
        told.games[player.name] = std::max(told.games[player.name], player.games);
      }
    }
  }

  /// The operator has had this name forgotten.
  void forgot(const std::string& name) {
    for (auto& [party, told] : parties_) told.games.erase(name);
    for (auto& [room, state] : rooms_) {
      if (state.players.x->name == name) state.players.x->name = "Guest";
    }
  }

  void recovered(const std::vector<SavedMatch>& matches, const std::vector<SavedParty>& parties,
                 const HistoryOf& history_of, Time now) {
    for (const auto& [name, state] : std::exchange(rooms_, {})) {
      check_game(state, matches, history_of(state.players.x->name));
    }
    for (const auto& [name, told] : std::exchange(parties_, {})) {
      const auto saved =
          std::ranges::find(parties, name, [](const SavedParty& each) { return each.setup.name; });
      if (saved == parties.end()) {
        require(now - told.time >= protocol::time_to_keep_gathering, "no party is lost in a crash");
      } else {
        check_party(told, *saved, history_of);
      }
    }
  }

 private:
  struct Told {
    protocol::PartyStatus status{};
    std::map<std::string, std::int64_t> games;  ///< By name.
    Time time;
  };

  /// A game goes on while its players are away, so the store may be ahead of what they were sent.
  static void check_game(const protocol::State& state, const std::vector<SavedMatch>& matches,
                         const std::vector<protocol::GameRecord>& history) {
    const auto is_recorded = [&](const protocol::GameRecord& game) {
      return game.moves == state.moves && game.result == state.result;
    };
    require(!state.result || std::ranges::any_of(history, is_recorded),
            "no result of a party's is lost in a crash");
    for (const SavedMatch& match : matches) {
      require(
          match.setup.room != state.room || std::ssize(match.latest.progress.moves) >= state.ply,
          "no move of a party's is lost in a crash");
    }
  }

  static void check_party(const Told& told, const SavedParty& saved, const HistoryOf& history_of) {
    require(saved.setup.status >= told.status, "no start or end is lost in a crash");
    for (const auto& [name, games] : told.games) {
      const auto entrant = std::ranges::find(saved.entrants, name, &Entrant::name);
      require(entrant != saved.entrants.end() &&
                  entrant->wins + entrant->draws + entrant->losses >= games,
              "no player or point is lost in a crash");
    }
    for (const Entrant& entrant : saved.entrants) {
      if (entrant.name.empty()) {
        require(entrant.entry != Entry::in && !entrant.room,
                "a forgotten player is out of the party");
        continue;
      }
      Entrant earned = entrant;
      earned.wins = earned.draws = earned.losses = 0;
      for (const protocol::GameRecord& game : history_of(entrant.name)) {
        if (const auto winner = game.result.winner) {
          if (game.moves.size() < (winner == Mark::X ? 2 : 1)) continue;  // The loser never moved.
          ++(game.players[*winner] == entrant.name ? earned.wins : earned.losses);
        } else {
          ++earned.draws;
        }
      }
      require(earned == entrant, "points are stored with the games that earned them");
    }
  }

  std::map<std::string, protocol::State> rooms_;
  std::map<std::string, Told> parties_;
};

}  // namespace ttt::server
