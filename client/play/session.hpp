#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/play/table.hpp"
#include "client/play/view.hpp"

namespace ttt::client {

/// How a friend can reach this match.
struct Invitation {
  std::vector<std::string> commands;  ///< "ttt join ADDRESS"
  bool names_room = false;
  bool from_host = false;  ///< A host shows it even with both seats taken: it is the way back in.
};

/// One person's part in a match: it turns what they type into requests, and the table's events
/// into a view and messages. Both interfaces are built on it.
class Session {
 public:
  Session(Table& table, Style style, Invitation invitation = {});

  /// Takes one event from the table, if there is one.
  std::optional<Messages> poll();

  /// Takes a line as it was typed: a command, an answer, or a move.
  Messages enter(std::string_view line);

  /// Takes a move that was pointed at.
  Messages choose(Cell cell);

  /// Takes back the first half of a move.
  void forget_row() { view_.row.reset(); }

  void quit();

  const View& view() const { return view_; }
  Clock::time_point state_received() const { return state_received_; }
  bool is_leaving() const { return leaving_; }
  const std::optional<Ended>& ended() const { return ended_; }
  int descriptor() const { return table_.descriptor(); }

 private:
  Messages on(const Seated& seated);
  Messages on(const protocol::State& state);
  Messages on(const Refusal& refusal);
  static Messages on(const protocol::Chat& chat);
  Messages on(const Hint& hint);
  Messages on(const LinkChanged& link);
  static Messages on(const Warning& warning);
  Messages on(const Ended& ended);

  Messages say(std::string_view text);
  Messages resign();
  Messages hint();
  Messages answer_again(std::string_view word);
  Messages enter_numbers(std::string_view line);
  Messages play(Move move);
  Messages refuse_out_of_turn() const;
  void answer_with(const protocol::Request& request);
  std::vector<std::string> invitation_to(const protocol::State& state) const;

  Table& table_;
  Invitation invitation_;
  View view_;
  Clock::time_point state_received_;
  bool leaving_ = false;
  std::optional<Ended> ended_;
};

}  // namespace ttt::client
