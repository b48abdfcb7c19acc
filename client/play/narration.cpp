#include "client/play/narration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/play/replay.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::State;
using Lines = std::vector<std::string>;

void tell_arrival(Lines& news, const View& view) {
  const State& state = *view.state;
  if (view.mine.x && view.mine.o) return;
  if (!state.players.o) {
    if (state.status == Status::waiting) news.emplace_back("Waiting for an opponent...");
  } else if (view.is_watching()) {
    news.push_back(
        fmt::format("Watching {} against {}.", who(state, Mark::X), who(state, Mark::O)));
  } else {
    const Mark me = view.mine.x ? Mark::X : Mark::O;
    news.push_back(
        fmt::format("You are {}, playing against {}.", name_of(me), who(state, opponent(me))));
  }
  if (state.players.o && state.settings.clock) {
    news.push_back(fmt::format("Each move must be made within {} s.", *state.settings.clock));
  }
}

void tell_presence(Lines& news, const std::optional<State>& before, const View& view, Mark mark) {
  const State& state = *view.state;
  const auto& now = state.players[mark];
  if (!now) return;
  const bool was_online = !before || !before->players[mark] || before->players[mark]->online;
  const std::string name = who(state, mark);
  if (state.status == Status::closed) {
    const bool ending_says_so = state.result && state.result->reason == reason::left;
    if (view.leaver == mark && !ending_says_so) news.push_back(name + " left the match.");
  } else if (now->online && !was_online) {
    news.push_back(name + " is back.");
  } else if (!now->online && was_online) {
    news.push_back(now->forfeit_ms ? fmt::format("{} is away, and has {} s to return.", name,
                                                 (*now->forfeit_ms + 999) / 1000)
                                   : name + " is away.");
  }
}

void tell_move(Lines& news, const State& before, const View& view) {
  const State& state = *view.state;
  const auto last = last_move_label(state, view.style);
  if (!before.turn || !last || state.game != before.game || state.ply <= before.ply) return;
  const Mark mover = (state.ply - before.ply) % 2 == 1 ? *before.turn : opponent(*before.turn);
  if (view.mine[mover]) return;
  news.push_back(fmt::format("{} played {}.", who(state, mover), *last));
}

}  // namespace

Lines news_since(const std::optional<State>& before, const View& view) {
  const State& state = *view.state;
  Lines news;
  if (!before || before->players.o.has_value() != state.players.o.has_value()) {
    tell_arrival(news, view);
  }
  if (before) tell_move(news, *before, view);
  if (!before || !before->result || before->game != state.game) {
    if (auto ending = explain_ending(state)) news.push_back(std::move(*ending));
  }
  for (const Mark mark : both_marks) {
    if (view.mine[mark]) continue;
    tell_presence(news, before, view, mark);
    if (state.status == Status::over && state.again[mark] && !(before && before->again[mark])) {
      news.push_back(who(state, mark) + " wants another game.");
    }
  }
  return news;
}

std::string who(const State& state, Mark mark) {
  const auto& player = state.players[mark];
  std::string nameless = fmt::format("Player {}", name_of(mark));
  if (!player || player->name == nameless) return nameless;
  return fmt::format("{} ({})", player->name, name_of(mark));
}

std::string move_label(const Variant& variant, Cell cell, Style style) {
  return style == Style::grid ? fmt::format("{} {}", cell.row, cell.col) : variant.name_of(cell);
}

std::optional<std::string> last_move_label(const State& state, Style style) {
  if (!state.position || !state.position->last()) return state.last;
  return move_label(state.position->variant(), *state.position->last(), style);
}

std::optional<std::string> where_to_play(const State& state, Style style) {
  if (!state.position || !state.turn || state.variant()->has_one_board()) return std::nullopt;
  const auto board = state.position->game().forced_board();
  if (!board) return "in any open board";
  if (style == Style::letters) return fmt::format("in board {}", board->name());
  const auto [row, col] = Cell::of(*board, Square(0));
  return fmt::format("in rows {}-{}, columns {}-{}", row, row + 2, col, col + 2);
}

std::optional<std::string> explain_ending(const State& state) {
  if (!state.result || !state.result->winner) return std::nullopt;
  const std::string& why = state.result->reason;
  const std::string loser = who(state, opponent(*state.result->winner));
  if (why == reason::line) return std::nullopt;
  if (why == reason::resign) return loser + " resigned.";
  if (why == reason::left) return loser + " left the match.";
  if (why == reason::timeout) return loser + " ran out of time.";
  if (why == reason::majority) return who(state, *state.result->winner) + " won more boards.";
  return fmt::format("{} lost by {}.", loser, why);
}

std::string board_text(const State& state, Style style) {
  return state.position ? render(*state.position, style) : state.rendering;
}

std::optional<Mark> leaver_of(const std::optional<State>& before, const View& view) {
  const State& state = *view.state;
  if (state.status != Status::closed || !state.players.o) return std::nullopt;
  if (state.result && state.result->reason == reason::left && state.result->winner) {
    return opponent(*state.result->winner);
  }
  // Whoever has only just gone offline left. Failing that, an absent player's time ran out.
  std::optional<Mark> absent;
  for (const Mark mark : both_marks) {
    if (state.players[mark]->online) continue;
    if (before && before->players[mark] && before->players[mark]->online) return mark;
    if (!view.mine[mark]) absent = mark;
  }
  return absent;
}

std::optional<std::string> explain_board(const View& view) {
  const State& state = *view.state;
  const auto where = where_to_play(state, view.style);
  if (!where || !state.position->last() || !view.mine[*state.turn]) return std::nullopt;
  const auto square = state.position->last()->square().name();
  if (!state.position->game().forced_board()) {
    return fmt::format("That move points to board {}, which is won or full, so you may play {}.",
                       square, *where);
  }
  return fmt::format(
      "Each move picks the next board: that one took square {} of its board, so you play {}.",
      square, *where);
}

std::string result_in_words(const State& state) {
  const auto winner = state.result->winner;
  return winner ? who(state, *winner) + " wins!" : result_text(*state.result);
}

std::string score_in_words(const State& state) {
  return fmt::format("{} {}, {} {}, {}", state.players.x->name, state.score.wins.x,
                     state.players.o->name, state.score.wins.o,
                     count_of(state.score.draws, "draw"));
}

std::string summary_of(const View& view) {
  if (!view.state || !view.state->players.o) return "";
  const State& state = *view.state;
  const bool by_leaving = state.result && state.result->reason == reason::left;
  std::string text;
  if (view.leaver && by_leaving) text += who(state, *view.leaver) + " left the match. ";
  if (state.result) text += result_in_words(state) + " ";
  text += score_in_words(state) + ".";
  if (view.leaver && !by_leaving && !view.mine[*view.leaver] && !view.is_local) {
    text += fmt::format(" {} left after that game.", who(state, *view.leaver));
  }
  return text;
}

std::string rivalry_text(const protocol::Rivalry& rivalry) {
  if (rivalry.wins == 0 && rivalry.losses == 0 && rivalry.draws == 0) return "";
  std::string text;
  if (rivalry.wins == rivalry.losses) {
    text = fmt::format("{} and {} are level at {}-{}", rivalry.name, rivalry.against, rivalry.wins,
                       rivalry.losses);
  } else if (rivalry.wins > rivalry.losses) {
    text = fmt::format("{} leads {} {}-{}", rivalry.name, rivalry.against, rivalry.wins,
                       rivalry.losses);
  } else {
    text = fmt::format("{} leads {} {}-{}", rivalry.against, rivalry.name, rivalry.losses,
                       rivalry.wins);
  }
  return rivalry.draws == 0 ? text : text + ", " + count_of(rivalry.draws, "draw");
}

std::string hint_text(const engine::Assessment& hint, const View& view) {
  const State& state = *view.state;
  std::string move =
      fmt::format("Hint: try {}.", move_label(*state.variant(), *hint.best, view.style));
  if (!engine::can_assess(*state.variant())) return move;
  if (!hint.proved) return move + " " + chances_text(hint, state);
  if (!hint.forced_winner()) return move + " It draws, with best play.";
  if (hint.forced_winner() == state.turn) return move + " It wins, with best play.";
  return move + " Every move loses against best play, and this one holds out longest.";
}

}  // namespace ttt::client
