// The simulation's referee. It reads every line that the server lets out, keeps its own account of
// each match, and throws at the first broken promise.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "server/core/room.hpp"

namespace ttt::server {

inline void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("Broken promise: " + promise);
}

/// It knows a match by the name of its room, so no two may be spelled alike.
class Auditor {
 public:
  void begin_turn(Time now) {
    now_ = now;
    for (const auto& [connection, token] : holders_) {
      if (Account* account = account_of(token)) account->last_attended = now;
    }
  }

  void sent(ConnectionId to, const protocol::Response& response) {
    if (const auto* joined = std::get_if<protocol::Joined>(&response)) {
      holders_[to] = joined->token.value();
    } else if (const auto* state = std::get_if<protocol::State>(&response)) {
      if (state->held) {
        require(state->ply == 0 && !state->result, "nothing happens in a match that is held");
        ++counts_["states of held matches"];
      } else {
        match_of_token_[holders_.at(to)] = state->room;
        if (state->players.o) turn_.push_back(without_presence(*state));
      }
      if (state->status == Status::closed) holders_.erase(to);
    }
  }

  /// Until the end of the next turn, this room may take back an offer, or a move and its reply.
  void allow_taking_back(const std::string& room) { takes_back_ = room; }

  /// The operator has had this name forgotten.
  void forgot(const std::string& name) {
    for (auto& [room, account] : accounts_) {
      for (const Mark mark : both_marks) {
        if (account.last.players[mark]->name == name) account.last.players[mark]->name = "Guest";
      }
    }
    for (std::vector<Game>& games : public_games_) {
      for (Game& game : games) {
        for (const Mark mark : both_marks) {
          if (game.names[mark] == name) game.names[mark] = "Guest";
        }
      }
    }
  }

  void closed(ConnectionId connection) { holders_.erase(connection); }

  void refused_token(const std::string& token) {
    const Account* account = account_of(token);
    require(account == nullptr || account->last.status == Status::closed || has_expired(*account),
            "a kept seat can be resumed");
  }

  /// A turn's lines go out one connection at a time, so its states are first put back in order.
  void end_turn() {
    std::ranges::sort(turn_, {}, [](const protocol::State& state) {
      return std::tuple(state.game, state.ply, state.result.has_value(),
                        state.status == Status::closed, state.again.x || state.again.o);
    });
    public_games_.emplace_back();
    for (const protocol::State& state : std::exchange(turn_, {})) enter(state);
    if (public_games_.back().empty()) public_games_.pop_back();
    takes_back_.clear();

    std::set<std::string_view> tokens;
    for (const auto& [connection, token] : holders_) {
      require(tokens.insert(token).second, "no seat has two holders");
    }
  }

  /// After a crash, every match must stand exactly as it was last told.
  void recovered(const std::vector<SavedMatch>& matches) {
    holders_.clear();
    std::map<std::string, Account> kept;
    for (const SavedMatch& saved : matches) {
      const Room room(saved);
      if (!room.is_underway() || saved.setup.party) continue;
      auto account = accounts_.extract(saved.setup.room);
      require(account && without_presence(room.state(now_)) == account.mapped().last,
              "no state that was sent is lost in a crash");
      kept.insert(std::move(account));
    }
    for (const auto& [name, account] : std::exchange(accounts_, std::move(kept))) {
      require(has_expired(account), "no match is lost in a crash, or dropped within an hour");
      ++counts_["matches expired"];
    }
  }

  /// `history` is all of it, newest first.
  void check_history(std::vector<protocol::GameRecord> history) const {
    const std::string promise = "every result is in the history once, in order";
    for (std::vector<Game> games : public_games_) {
      for (; !games.empty(); history.pop_back()) {
        require(!history.empty(), promise);
        const auto& game = history.back();
        const auto told =
            std::ranges::find(games, Game{game.players, std::ssize(game.moves), game.result});
        require(told != games.end(), promise);
        games.erase(told);
      }
    }
    require(history.empty(), promise);
  }

  const std::map<std::string, std::int64_t>& counts() const { return counts_; }

 private:
  struct Game {
    ByMark<std::string> names;
    std::int64_t ply = 0;
    Result result;
    bool operator==(const Game&) const = default;
  };

  struct Account {
    protocol::State last;
    Score score;  ///< Counted here, from the results that were sent.
    Time last_attended;
  };

  static protocol::State without_presence(protocol::State state) {
    for (const Mark mark : both_marks) state.players[mark] = {.name = state.players[mark]->name};
    state.clock_ms.reset();
    state.unrated.reset();
    return state;
  }

  /// Whether one change at most leads from `before` to `after`, and takes nothing back.
  static bool follows(const protocol::State& before, const protocol::State& after) {
    if (before.status == Status::closed) return before == after;
    if (after.game != before.game) {
      return after.game == before.game + 1 && before.result && after.ply == 0;
    }
    const auto stays = [](char was, char is) { return was == no_mark || was == is; };
    const auto offer_stays = [&](Mark mark) { return !before.again[mark] || after.again[mark]; };
    return (after.ply == before.ply || after.ply == before.ply + 1) &&
           std::ranges::equal(before.position->game().cells(), after.position->game().cells(),
                              stays) &&
           (!before.result || before.result == after.result) &&
           (after.status == Status::closed || std::ranges::all_of(both_marks, offer_stays));
  }

  void enter(const protocol::State& state) {
    const ByMark<std::string> names{.x = state.players.x->name, .o = state.players.o->name};
    Account& account =
        accounts_.try_emplace(state.room, Account{.last = state, .last_attended = now_})
            .first->second;
    require(follows(account.last, state) || state.room == takes_back_,
            "no state that was sent is undone");
    if (state.game == account.last.game && state.ply < account.last.ply) ++counts_["moves undone"];
    if (state.status == Status::over && account.last.again != state.again &&
        state.room == takes_back_) {
      ++counts_["offers withdrawn"];
    }
    if (state.status == Status::closed && account.last.starting && !state.result) {
      ++counts_["closed before both had moved"];
    }
    if (state.status != Status::closed) account.last_attended = now_;
    if (state.result && !account.last.result) {
      require(state.ply >= 2 || state.result->reason == reason::resign,
              "nobody loses a game that they never began");
      ++(state.result->winner ? account.score.wins[*state.result->winner] : account.score.draws);
      ++counts_["ended by " + state.result->reason];
      if (!state.settings.is_private) {
        public_games_.back().push_back({names, state.ply, *state.result});
      }
    }
    require(state.score == account.score, "every result is scored once");
    account.last = state;
  }

  bool has_expired(const Account& account) const {
    return now_ - account.last_attended >= std::chrono::hours(1);
  }

  /// Null while the room still waits for its second player, and once it is forgotten.
  Account* account_of(const std::string& token) {
    const auto found = accounts_.find(match_of_token_[token]);
    return found == accounts_.end() ? nullptr : &found->second;
  }

  Time now_;
  std::string takes_back_;
  std::vector<protocol::State> turn_;
  std::map<std::string, Account> accounts_;
  std::map<std::string, std::string> match_of_token_;
  std::map<ConnectionId, std::string> holders_;  ///< The token of the seat that each one is in.
  std::vector<std::vector<Game>> public_games_;  ///< Those that ended in each turn.
  std::map<std::string, std::int64_t> counts_;
};

}  // namespace ttt::server
