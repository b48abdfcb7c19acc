// The simulation's referee. It reads every line that the server lets out, keeps its own account of
// each match, and throws at the first broken promise.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "common/protocol/codec.hpp"
#include "server/core/room.hpp"

namespace ttt::server {

class Auditor {
 public:
  /// Call it before the effects of each turn.
  void set_time(Time now) {
    now_ = now;
    for (const auto& [connection, token] : holders_) {
      if (Account* account = account_of(token)) account->last_held = now;
    }
  }

  void stored(const Change& change) {
    if (const auto* setup = std::get_if<MatchSetup>(&change)) {
      require(accounts_.emplace(setup->id, Account{.setup = *setup}).second, "a match id is new");
      for (const Mark mark : both_marks) match_of_token_[setup->tokens[mark]] = setup->id;
    } else if (const auto* forget = std::get_if<ForgetMatch>(&change)) {
      const Account& account = accounts_.at(forget->id);
      require(now_ - account.last_held >= std::chrono::hours(1), "a match is kept for an hour");
      for (const Mark mark : both_marks) match_of_token_.erase(account.setup.tokens[mark]);
      accounts_.erase(forget->id);
    }
  }

  void sent(ConnectionId to, const protocol::Response& response) {
    if (const auto* joined = std::get_if<protocol::Joined>(&response)) {
      holders_[to] = joined->token.value();
    } else if (const auto* state = std::get_if<protocol::State>(&response)) {
      if (Account* account = account_of(holders_.at(to))) enter(*account, *state);
      if (state->status == Status::closed) holders_.erase(to);
    }
  }

  void closed(ConnectionId connection) { holders_.erase(connection); }

  /// A token may be refused only if there is no open match for it.
  void refused_token(const std::string& token) {
    const Account* account = account_of(token);
    require(account == nullptr || account->last->status == Status::closed,
            "a held seat can be resumed");
  }

  void check_seats() const {
    std::set<std::string_view> tokens;
    for (const auto& [connection, token] : holders_) {
      require(tokens.insert(token).second, "no seat has two holders");
    }
  }

  /// After a crash, every match must stand exactly as it was last told.
  void recovered(const std::vector<SavedMatch>& matches) {
    holders_.clear();
    require(matches.size() == accounts_.size(), "no match is lost in a crash");
    for (const SavedMatch& saved : matches) {
      const Account& account = accounts_.at(saved.setup.id);
      require(saved.setup == account.setup &&
                  without_presence(Room(saved).state(now_)) == without_presence(*account.last),
              "no state that was sent is lost in a crash");
    }
  }

  /// `history` is all of it, newest first.
  void check_history(const std::vector<protocol::GameRecord>& history) const {
    std::vector<std::string> games;
    games.reserve(history.size());
    for (const auto& game : history) {
      games.push_back(describe(game.players, std::ssize(game.moves), game.result));
    }
    std::ranges::reverse(games);
    require(games == public_games_, "every result is in the history once, in order");
  }

  /// How many games have ended for each reason.
  const std::map<std::string, std::int64_t>& endings() const { return endings_; }

 private:
  struct Account {
    MatchSetup setup;
    std::optional<protocol::State> last;
    Score score;  ///< Counted here, from the results that were sent.
    Time last_held;
  };

  static void require(bool holds, const std::string& promise) {
    if (!holds) throw std::logic_error("Broken promise: " + promise);
  }

  static protocol::State without_presence(protocol::State state) {
    for (const Mark mark : both_marks) state.players[mark] = {.name = state.players[mark]->name};
    state.clock_ms.reset();
    return state;
  }

  static std::string describe(const ByMark<std::string>& names, std::int64_t ply,
                              const Result& result) {
    return fmt::format("{} {} {} {} {}", names.x, names.o, ply, result.reason,
                       result.winner ? name_of(*result.winner) : "draw");
  }

  /// Whether one change at most leads from `before` to `after`, and takes nothing back.
  static bool follows(const protocol::State& before, const protocol::State& after) {
    if (before.status == Status::closed) return without_presence(before) == without_presence(after);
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

  void enter(Account& account, const protocol::State& state) {
    require(!account.last || follows(*account.last, state), "no state that was sent is undone");
    if (state.result && !account.last.value().result) {
      ++(state.result->winner ? account.score.wins[*state.result->winner] : account.score.draws);
      ++endings_[state.result->reason];
      if (!state.settings.is_private) {
        public_games_.push_back(describe(account.setup.names, state.ply, *state.result));
      }
    }
    require(state.score == account.score, "every result is scored once");
    account.last = state;
  }

  /// Null while the room still waits for its second player, and once it is forgotten.
  Account* account_of(const std::string& token) {
    const auto found = match_of_token_.find(token);
    return found == match_of_token_.end() ? nullptr : &accounts_.at(found->second);
  }

  Time now_;
  std::map<RoomId, Account> accounts_;
  std::map<std::string, RoomId> match_of_token_;
  std::map<ConnectionId, std::string> holders_;  ///< The token of the seat that each one is in.
  std::vector<std::string> public_games_;
  std::map<std::string, std::int64_t> endings_;
};

}  // namespace ttt::server
