#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/protocol/hosted.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

/// `again` and `confirm` take a yes or a no.
enum class Question : std::uint8_t { none, move, again, confirm };

/// All that an interface shows of a match.
struct View {
  Style style = Style::letters;
  std::optional<protocol::State> state;  ///< Nothing until the first one comes.
  ByMark<bool> mine;
  bool is_local = false;
  bool is_practice = false;   ///< No person would mind a hint, or a move taken back.
  bool in_party = false;      ///< The match is one game, with no chat.
  bool is_spectator = false;  ///< Unlike `is_watching`, not while a seat is yet to come.
  bool connected = true;
  bool muted = false;
  std::optional<protocol::Request> sent;  ///< The person's answer, until the table has replied.
  std::optional<std::string> row;         ///< The first half of a move, in the grid style.
  std::string prompt;                     ///< What is to be confirmed, if anything is.
  std::vector<std::string> invitation;    ///< Commands that bring a friend here, the best first.
  std::string link;                       ///< This room on the server's page, for a friend.
  std::string watch_link;                 ///< The same, for a spectator.
  std::string rivalry;                    ///< "Ada leads Lin 12-9, 4 draws", if they have met.
  std::optional<Mark> leaver;             ///< Who closed the match.
  protocol::Welcome welcome;              ///< What the server calls this person.
  std::optional<protocol::hosted::Claim> claim;  ///< For a host: who asks for a name.

  bool is_watching() const { return !mine.x && !mine.o; }
  Mark me() const { return mine.x ? Mark::X : Mark::O; }

  /// Whether both players have come. A friend who waits for the table's maker has no match yet.
  bool has_match() const { return state && state->players.o && !state->held; }

  /// Whether a player has a game to resign, and whether leaving it would lose it.
  bool is_playing() const { return has_match() && state->turn && !is_watching(); }
  bool would_lose_by_leaving() const { return is_playing() && !state->starting; }

  /// What the person at this keyboard is being asked.
  Question question() const {
    if (!prompt.empty()) return Question::confirm;
    if (!state || state->held || sent) return Question::none;
    if (state->status == Status::playing && mine[*state->turn]) return Question::move;
    for (const Mark mark : both_marks) {
      if (state->status == Status::over && mine[mark] && !state->again[mark]) {
        return Question::again;
      }
    }
    return Question::none;
  }

  /// Where the move goes that is on its way to a server, if it looks legal.
  std::optional<Cell> cell_being_sent() const {
    const auto* play = sent ? std::get_if<protocol::Play>(&*sent) : nullptr;
    if (!play || !state || !state->turn || !state->position) return std::nullopt;
    const auto* typed = std::get_if<std::string>(&play->move);
    const std::variant<Cell, Refusal> read =
        typed ? state->position->game().read(*typed) : std::get<Cell>(play->move);
    const auto* cell = std::get_if<Cell>(&read);
    const bool is_legal = cell && std::ranges::count(state->position->legal(), *cell) > 0;
    return is_legal ? std::optional(*cell) : std::nullopt;
  }

  /// Whether moves are typed as numbers. A variant that only the server knows has no grid.
  bool uses_grid() const { return style == Style::grid && state && state->variant(); }
};

/// A line for the person to read.
struct Message {
  enum class Kind : std::uint8_t {
    news,
    waiting,  ///< For an opponent.
    chat,
    hint,
    help,
    invitation,
    link,
    other_link,
    watch_link,
    rivalry,
    claim,
    bad_move,
    refusal,
    warning
  };

  Kind kind = Kind::news;
  std::string text;

  bool is_trouble() const {
    return kind == Kind::bad_move || kind == Kind::refusal || kind == Kind::warning ||
           kind == Kind::claim;
  }
  bool operator==(const Message&) const = default;
};

using Messages = std::vector<Message>;

}  // namespace ttt::client
