// The sentences that both interfaces, and the commands, say about matches.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "client/play/view.hpp"
#include "common/engine/review.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// What has happened since the state before this view's, if there was one.
Messages news_since(const std::optional<protocol::State>& before, const View& view);

/// For a friend who has sat down while the table's maker is away.
std::string waiting_for_maker(const protocol::State& state);

/// "Ada (X)", or "Player X" for a player with no name of their own.
std::string who(const protocol::State& state, Mark mark);

/// A move as it is typed in this style: "TR" or "0 2".
std::string move_label(const Variant& variant, Cell cell, Style style);
std::optional<std::string> last_move_label(const protocol::State& state, Style style);

/// "Sending your move, CC...", while a server has yet to reply to what the person entered.
std::optional<std::string> sending_text(const View& view);

/// Where the next move must go, in a game that has several boards.
std::optional<std::string> where_to_play(const protocol::State& state, Style style);

/// Why a game ended, when the board does not show it.
std::optional<std::string> explain_ending(const protocol::State& state);

/// The board in this style, or as the server drew it if its variant is unknown here.
std::string board_text(const protocol::State& state, Style style);

/// Who closed the match, if this view's state is the one that closes it.
std::optional<Mark> leaver_of(const std::optional<protocol::State>& before, const View& view);

/// For a newcomer to Ultimate whose turn it is: why the last move leaves them this board, or any.
std::optional<std::string> explain_board(const View& view);

/// "Ada (X) wins!" or "It's a draw!"
std::string result_in_words(const protocol::State& state);

/// "Ada 2, Lin 1, 1 draw"
std::string score_in_words(const protocol::State& state);

/// Who left, the last result and the score, on one line. Nothing if the match never began.
std::string summary_of(const View& view);

/// "Ada leads Lin 12-9, 4 draws", or nothing for two who have never played.
std::string rivalry_text(const protocol::Rivalry& rivalry);

/// The move to try, and how the game stands.
std::string hint_text(const engine::Assessment& hint, const View& view);

// Tables, finished games and standings.

/// "30 s a move" or "no clock"
std::string clock_text(std::optional<int> seconds);

/// "1:05", rounded up so that 0:00 means that time has run out.
std::string minutes_and_seconds(std::chrono::milliseconds left);

/// How long until that shows another number.
std::chrono::milliseconds time_to_next_second(std::chrono::milliseconds left);

/// "classic, 30 s a move, opening by turns"
std::string rules_text(const protocol::Settings& settings);

/// "Ada and Lin are waiting, 2 games in play"
std::string who_is_there(const std::vector<protocol::RoomSummary>& rooms);

/// The time as a record has it.
std::string utc_now();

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

}  // namespace ttt::client
