// The sentences that both interfaces say about a match.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/play/view.hpp"

namespace ttt::client {

/// What has happened since the state before this view's, if there was one.
std::vector<std::string> news_since(const std::optional<protocol::State>& before, const View& view);

/// "Ada (X)", or "Player X" for a player with no name of their own.
std::string who(const protocol::State& state, Mark mark);

/// A move as it is typed in this style: "TR" or "0 2".
std::string move_label(const Variant& variant, Cell cell, Style style);
std::optional<std::string> last_move_label(const protocol::State& state, Style style);

/// Where the next move must go, in a game that has several boards.
std::optional<std::string> where_to_play(const protocol::State& state, Style style);

/// Why a game ended, when the board does not show it.
std::optional<std::string> explain_ending(const protocol::State& state);

/// The board in this style, or as the server drew it if its variant is unknown here.
std::string board_text(const protocol::State& state, Style style);

/// The rules, and what may be typed.
std::string help_text(const View& view);

}  // namespace ttt::client
