#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/play/names.hpp"
#include "client/play/table.hpp"
#include "client/play/view.hpp"
#include "client/play/words.hpp"
#include "client/system/loop.hpp"
#include "common/net/address.hpp"

namespace ttt::client {

/// How a friend can reach this match.
struct Invitation {
  std::vector<std::string> commands;         ///< "ttt join ADDRESS"
  std::optional<net::Address> page;          ///< Where browsers reach the server.
  std::optional<net::Address> page_by_name;  ///< The same by its .local name, if it has one.
  std::vector<std::string> warnings;         ///< What may keep a friend out.
  bool names_room = false;
  bool from_host = false;  ///< A host shows it even with both seats taken: it is the way back in.
};

/// Who is at the keyboard.
struct Audience {
  bool is_person = false;  ///< A script cannot answer questions that it does not expect.
  bool is_new_to_ultimate = false;
};

/// One person's part in a match: it turns what they type into requests, and the table's events
/// into a view and messages. It owns the last state. Both interfaces are built on it.
class Session {
 public:
  /// Only the host of the server has claims.
  Session(Table& table, Style style, Invitation invitation = {}, Audience audience = {},
          NameClaims* claims = nullptr);

  /// Takes one event from the table, if there is one.
  std::optional<Messages> poll();

  /// Takes a line as it was typed: a command, an answer, or a move.
  Messages enter(std::string_view line);

  /// Takes a move that was pointed at.
  Messages choose(Cell cell);

  /// Gives the name that the view's claim asks for, whatever is being asked or typed.
  Messages give_name() { return obey(Word::give, ""); }

  /// Takes back the first half of a move.
  void forget_row() { view_.row.reset(); }

  /// Leaves the match. If waiting would win the game, the first call asks instead.
  void quit();

  /// Leaves the match, with no question asked.
  void leave();

  /// The game that the person has asked to review, once.
  std::optional<protocol::GameRecord> take_review() { return std::exchange(review_, std::nullopt); }
  bool has_review() const { return review_.has_value(); }

  const View& view() const { return view_; }
  const Seated& seat() const { return seat_; }
  Time state_received() const { return state_received_; }
  bool is_leaving() const { return leaving_; }
  const std::optional<Ended>& ended() const { return ended_; }

  /// The name that the person has chosen at this table, if any.
  const std::optional<std::string>& chosen_name() const { return chosen_name_; }

  /// The games that the person has finished at this table, oldest first.
  const std::vector<protocol::GameRecord>& games() const { return games_; }

  /// Whether the forced board of Ultimate has been explained.
  bool has_explained_boards() const { return explained_forced_; }

 private:
  Messages on(const Seated& seated);
  Messages on(const protocol::State& state);
  Messages on(const Declined& declined);
  Messages on(const protocol::Chat& chat) const;
  Messages on(const protocol::Rivalry& rivalry);
  Messages on(const engine::Assessment& hint);
  Messages on(const ConnectionChanged& connection);
  static Messages on(const Message& message);
  Messages on(const protocol::Welcome& welcome);
  Messages on(const NameChosen& chosen);
  Messages on(const Ended& ended);
  Messages show_claim();

  Messages invite();
  void tell_of_resuming(Messages& messages);
  void explain_boards(Messages& messages);
  void tell_of_rating(const std::optional<protocol::State>& before, Messages& messages) const;
  bool waiting_would_win() const;
  Mark me() const { return view_.me(); }

  bool confirm(std::string_view line);
  Messages obey(Word word, std::string_view line);
  Messages review();
  Messages say(std::string_view text);
  Messages rename(const std::string& name);
  Messages redeem(std::string_view code);
  Messages answer_again(std::string_view line);
  Messages enter_move(std::string_view line);
  Messages enter_numbers(std::string_view line);
  Messages play(Move move);
  std::string why_not_now() const;
  void answer_with(const protocol::Request& request);

  Table& table_;
  Invitation invitation_;
  Audience audience_;
  NameClaims* claims_;
  Seated seat_;
  View view_;
  Time state_received_;
  bool confirming_quit_ = false;  ///< Otherwise a prompt is about carrying on.
  bool explained_forced_ = false;
  bool explained_free_ = false;
  bool leaving_ = false;
  bool awaits_name_ = false;  ///< The next welcome is told of even if nothing has changed.
  std::optional<std::string> chosen_name_;
  std::optional<protocol::GameRecord> review_;
  std::vector<protocol::GameRecord> games_;
  std::optional<Ended> ended_;
};

}  // namespace ttt::client
