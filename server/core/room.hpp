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
  /// A room with its players away. It waits for a second if the setup has no token for O.
  explicit Room(MatchSetup setup);

  /// A saved match. Throws std::invalid_argument if it cannot be played.
  explicit Room(const SavedMatch& saved);

  // Coming and going.

  /// The match begins, unless the room's maker is away: then it is held for them.
  void seat_second(std::string name, std::string token);

  /// Makes a held room wait for a second player again.
  void unseat_second();

  /// Notes whether a player who is connected is also looking, and says if that changed anything.
  /// It counts only for a maker whose seat is kept, before the match begins.
  bool set_presence(Mark mark, bool is_here);

  void rename_maker(std::string name) { setup_.names.x = std::move(name); }

  /// Calls that player Guest, and says if that changed anything.
  bool forget_name(Mark mark);

  /// Nothing while that seat's player is away.
  std::optional<ConnectionId>& connection(Mark mark) { return connections_[mark]; }

  /// A spectator takes over the chat limit of the last one who left from the same address, so that
  /// connecting again does not renew it.
  void add_spectator(ConnectionId connection, const std::string& address, ChatLimit& chat,
                     Time now);
  void remove_spectator(ConnectionId connection, const std::string& address, const ChatLimit& chat,
                        Time now);

  /// Keeps a waiting room, and stores it, even if its player's connection drops.
  void keep_seat() { keeps_seat_ = true; }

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

  /// Closes the room with no result, when nobody is coming back.
  void close() { match_.close(); }

  /// The record of a game that has ended since the last call, unless the room is private.
  std::optional<protocol::GameRecord> take_finished_game();

  /// Starts and stops the countdowns to suit the room as it now is. Call it after every change.
  void run_countdowns(Time now, std::chrono::seconds grace);

  /// When the first countdown runs out.
  std::optional<Time> deadline() const;

  /// Ends the game, or the match, for that countdown.
  void pass_deadline();

  const MatchSetup& setup() const { return setup_; }
  RoomId id() const { return setup_.id; }
  const std::string& name() const { return setup_.room; }
  const Match& match() const { return match_; }
  const std::vector<ConnectionId>& spectators() const { return spectators_; }
  bool is_computer(Mark mark) const { return setup_.computer && setup_.computer->mark == mark; }
  std::optional<Mark> quitter() const { return quitter_; }
  bool is_full() const { return is_taken(Mark::O); }
  bool is_held() const { return setup_.held; }
  bool has_begun() const { return is_full() && !is_held(); }
  bool is_starting() const {
    return status() == Status::playing && !setup_.party && match_.moves().size() < 2;
  }
  bool is_taken(Mark mark) const { return !setup_.tokens[mark].empty(); }
  bool is_stored() const { return has_begun() || keeps_seat_; }
  bool has_had_moves() const { return has_had_moves_; }
  std::int64_t undos() const { return undos_; }
  Status status() const;

  /// Whether no player is here. Spectators and the computer do not count: they must not start
  /// anyone's countdown.
  bool is_empty() const {
    return status() == Status::closed || (!connections_.x && !connections_.o);
  }

  /// Whether its time is running out. Before the match begins, only its maker can stop that. A
  /// party's game is never left waiting: its clock ends it.
  bool is_abandoned() const { return has_begun() ? is_empty() && !setup_.party : !connections_.x; }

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
  bool is_online(Mark mark) const {
    return (connections_[mark] && !looks_away_[mark]) || is_computer(mark);
  }

  Refused check_begun(std::string_view code) const;
  void run_clock(Time now);
  void reset_clock();

  MatchSetup setup_;
  bool keeps_seat_ = false;
  ByMark<bool> looks_away_;
  bool has_had_moves_ = false;
  Match match_;
  ByMark<std::optional<ConnectionId>> connections_;
  std::optional<Mark> quitter_;
  std::int64_t last_recorded_game_ = 0;
  std::int64_t undos_ = 0;
  std::vector<ConnectionId> spectators_;
  ByMark<ChatLimit> chat_of_seats_;
  std::map<std::string, ChatLimit> chat_of_departed_;  ///< By address.
  protocol::Recap recap_;

  std::optional<Time> forfeit_at_;  ///< Set while exactly one player is away.
  std::optional<Time> timeout_at_;  ///< Set while the clock runs.
  Time::duration clock_left_{};     ///< What the clock shows while it does not.
};

}  // namespace ttt::server
