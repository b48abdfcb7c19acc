#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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
  bool connected = true;
  bool muted = false;
  bool awaiting_answer = false;    ///< The question has been answered, and the table must reply.
  std::optional<std::string> row;  ///< The first half of a move, in the grid style.
  std::string prompt;              ///< What is to be confirmed, if anything is.
  std::vector<std::string> invitation;  ///< Commands that bring a friend here, the best first.
  std::string link;                     ///< This room on the server's page, for a host.
  std::string rivalry;                  ///< "Ada leads Lin 12-9, 4 draws", if they have met.
  std::optional<Mark> leaver;           ///< Who closed the match.

  bool is_watching() const { return !mine.x && !mine.o; }

  /// What the person at this keyboard is being asked.
  Question question() const;

  /// Whether moves are typed as numbers. A variant that only the server knows has no grid.
  bool uses_grid() const { return style == Style::grid && state && state->variant(); }
};

/// How far a match has come. It is all that needs keeping of a state to tell what the next changes.
struct Moment {
  explicit Moment(const protocol::State& state)
      : game(state.game),
        ply(state.ply),
        status(state.status),
        has_result(state.result.has_value()),
        again(state.again) {}

  /// Whether both are at the same point of the same game, whoever wants another.
  bool is_same_turn(const Moment& other) const {
    return game == other.game && ply == other.ply && status == other.status;
  }

  std::int64_t game;
  std::int64_t ply;
  Status status;
  bool has_result;
  ByMark<bool> again;
};

inline bool same_moment(const protocol::State& a, const protocol::State& b) {
  return Moment(a).is_same_turn(Moment(b));
}

/// A line for the person to read.
struct Message {
  enum class Kind : std::uint8_t {
    news,
    chat,
    hint,
    help,
    invitation,
    link,
    rivalry,
    bad_move,
    refusal,
    warning
  };

  Kind kind = Kind::news;
  std::string text;

  bool is_trouble() const {
    return kind == Kind::bad_move || kind == Kind::refusal || kind == Kind::warning;
  }
  bool operator==(const Message&) const = default;
};

using Messages = std::vector<Message>;

}  // namespace ttt::client
