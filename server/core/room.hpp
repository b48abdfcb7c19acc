#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/effects.hpp"

namespace ttt::server {

/// The times of the last few lines from one connection, or one seat.
class ChatLimit {
 public:
  bool is_reached(Time now) const {
    return times_.size() == protocol::chat_lines_per_window &&
           now < times_.front() + protocol::chat_window;
  }

  /// Whether none of its lines counts any longer.
  bool is_clear(Time now) const {
    return times_.empty() || now >= times_.back() + protocol::chat_window;
  }

  void count_line(Time now) {
    if (times_.size() == protocol::chat_lines_per_window) times_.erase(times_.begin());
    times_.push_back(now);
  }

 private:
  std::vector<Time> times_;
};

/// A match and the people around it: two seats, spectators, and the countdowns that they start.
class Room {
 public:
  /// A room with nobody connected.
  explicit Room(MatchSetup setup);

  /// A saved match. Throws std::invalid_argument if it cannot be played.
  explicit Room(const SavedMatch& saved);

  // Coming and going. These move the room from one Phase to another.

  void seat_second(std::string name, KeyHash key, std::string token);
  void unseat_second();

  /// Puts a connection in a seat, and gives the one that it replaces.
  std::optional<ConnectionId> connect(Mark mark, ConnectionId connection);
  void disconnect(Mark mark);

  /// Whether a player is looking. It matters only for X, before the match is underway.
  void set_presence(Mark mark, bool is_here);

  void rename(Mark mark, std::string name, KeyHash key);
  void set_token(Mark mark, std::string token) { setup_.tokens[mark] = std::move(token); }
  void set_unrated(std::optional<protocol::Unrated> why) { unrated_ = why; }

  /// Calls each player Guest whose name has this `name_key`, and says how many they were. What was
  /// said under that name is dropped.
  int forget(const std::string& key);

  /// A spectator takes over the chat limit of the last one who left from the same address, so that
  /// connecting again does not renew it.
  void add_spectator(ConnectionId connection, const std::string& address, ChatLimit& chat,
                     Time now);
  void remove_spectator(ConnectionId connection, const std::string& address, const ChatLimit& chat,
                        Time now);

  // What a player can do.
  Refused play(Mark mark, const protocol::Play& request);
  Refused undo(Mark mark);
  Refused resign(Mark mark);
  Refused answer(Mark mark, bool again);
  Refused withdraw(Mark mark);
  void leave(Mark mark);
  void add_to_recap(const protocol::Chat& line);
  ChatLimit& chat_limit(Mark mark) { return chat_of_seats_[mark]; }

  /// The computer agrees to every rematch, and a party's room has none. Call it after every change
  /// to the match.
  void settle_rematch();

  /// Closes the room with no result.
  void close() { match_.close(); }

  /// The record of a game that has ended since the last call, unless the room is private.
  std::optional<protocol::GameRecord> take_finished_game();

  // Time.

  /// Starts and stops the countdowns to suit the room as it now is. Call it after every change.
  /// Says whether the move clock has just started.
  bool run_countdowns(Time now, std::chrono::seconds grace);

  /// Has the move clock, if it runs, start over from where it last started.
  void restart_clock(Time now);

  /// When the first countdown runs out.
  std::optional<Time> deadline() const { return earliest({forfeit_at_, timeout_at_}); }

  /// Ends the game, or the match, for that countdown.
  void pass_deadline();

  // How it stands.

  const MatchSetup& setup() const { return setup_; }
  RoomId id() const { return setup_.id; }
  const std::string& name() const { return setup_.room; }
  Phase phase() const { return setup_.phase; }
  const Match& match() const { return match_; }
  const std::vector<ConnectionId>& spectators() const { return spectators_; }
  bool is_computer(Mark mark) const { return setup_.computer && setup_.computer->mark == mark; }
  bool is_stored() const { return phase() != Phase::waiting; }
  bool is_full() const { return phase() == Phase::held || is_underway(); }
  bool is_underway() const { return phase() == Phase::underway; }
  bool has_had_moves() const { return has_had_moves_; }
  Status status() const;

  /// Whether somebody has taken that seat, and has not given it up.
  bool has_player(Mark mark) const { return (mark == Mark::X || is_full()) && mark != quitter_; }

  /// Whether no player is here. Spectators and the computer do not count: they must not start
  /// anyone's countdown.
  bool is_empty() const {
    return status() == Status::closed || (!connections_.x && !connections_.o);
  }

  /// Whether its time is running out. Until the match is underway, only X can stop that. A party's
  /// game is never left waiting: its clock ends it.
  bool is_abandoned() const {
    return is_underway() ? is_empty() && !setup_.party : !connections_.x;
  }

  /// The seat that this token opens.
  std::optional<Mark> mark_of(std::string_view token) const;

  /// The players who are here, and then the spectators.
  std::vector<ConnectionId> audience() const;

  protocol::State state(Time now) const;
  protocol::RoomSummary summary() const;
  MatchProgress progress() const;
  const protocol::Recap& recap() const { return recap_; }

  /// How the log names it. A private room's name is its key, so that stays out.
  std::string log_name() const;

 private:
  bool is_online(Mark mark) const;
  bool is_starting() const;
  bool has_lost_by_absence(Mark mark) const;
  Refused check_underway(std::string_view code) const;
  void abandon(Mark mark);
  void reset_clock();

  MatchSetup setup_;
  Match match_;
  ByMark<std::optional<ConnectionId>> connections_;
  std::optional<Mark> quitter_;
  bool has_had_moves_ = false;
  std::optional<protocol::Unrated> unrated_;
  std::int64_t last_recorded_game_ = 0;
  std::vector<ConnectionId> spectators_;
  ByMark<ChatLimit> chat_of_seats_;
  std::map<std::string, ChatLimit> chat_of_departed_;  ///< By address.
  protocol::Recap recap_;

  std::optional<Time> forfeit_at_;  ///< Set while exactly one player is away.
  std::optional<Time> timeout_at_;  ///< Set while the clock runs.
  Time::duration clock_left_{};     ///< What the clock showed when it last started or stopped.
};

}  // namespace ttt::server
