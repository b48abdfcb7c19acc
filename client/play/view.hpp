#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/protocol/state.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

enum class Question : std::uint8_t { none, move, again };

/// All that an interface shows of a match.
struct View {
  Style style = Style::letters;
  std::optional<protocol::State> state;  ///< Nothing until the first one comes.
  ByMark<bool> mine;
  bool link_up = true;
  bool awaiting_answer = false;    ///< The question has been answered, and the table must reply.
  std::optional<std::string> row;  ///< The first half of a move, in the grid style.
  std::vector<std::string> invitation;  ///< Commands that bring a friend here, the best first.

  bool is_watching() const { return !mine.x && !mine.o; }

  /// What the person at this keyboard is being asked.
  Question question() const;

  /// Whether moves are typed as numbers. A variant that only the server knows has no grid.
  bool uses_grid() const { return style == Style::grid && state && state->variant(); }
};

/// Whether two states are at the same point of the same game, whoever is online.
bool same_moment(const protocol::State& a, const protocol::State& b);

/// A line for the person to read.
struct Message {
  enum class Kind : std::uint8_t { news, chat, hint, help, invitation, bad_move, refusal, warning };

  Kind kind = Kind::news;
  std::string text;

  bool is_trouble() const {
    return kind == Kind::bad_move || kind == Kind::refusal || kind == Kind::warning;
  }
  bool operator==(const Message&) const = default;
};

using Messages = std::vector<Message>;

}  // namespace ttt::client
