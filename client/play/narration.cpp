#include "client/play/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <tuple>

#include "client/play/replay.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::State;

constexpr const char* record_time = "%Y-%m-%dT%H:%M:%SZ";

std::string time_text(std::time_t time, auto in_zone, const char* form) {
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), form, in_zone(&time, &parts))};
}

void tell(Messages& news, std::string text) { news.push_back({.text = std::move(text)}); }

void tell_arrival(Messages& news, const View& view) {
  const State& state = *view.state;
  if (view.mine.x && view.mine.o) return;
  if (!state.players.o) {
    if (state.status != Status::waiting) return;
    news.push_back({Message::Kind::waiting, "Waiting for an opponent..."});
  } else if (view.is_watching()) {
    tell(news, fmt::format("Watching {} against {}.", who(state, Mark::X), who(state, Mark::O)));
  } else {
    tell(news, fmt::format("You are {}, playing against {}.", name_of(view.me()),
                           who(state, opponent(view.me()))));
  }
  if (state.players.o && state.settings.clock) {
    tell(news, fmt::format("Each move must be made within {} s.", *state.settings.clock));
  }
}

void tell_presence(Messages& news, const std::optional<State>& before, const View& view,
                   Mark mark) {
  const State& state = *view.state;
  const auto& now = state.players[mark];
  if (!now) return;
  const bool was_online = !before || !before->players[mark] || before->players[mark]->online;
  const std::string name = who(state, mark);
  if (state.held) {
    if (!now->online && was_online && state.status != Status::closed) {
      tell(news, waiting_for_maker(state) + " Nothing runs until then.");
    }
  } else if (state.status == Status::closed) {
    const bool ending_says_so = state.result && state.result->reason == reason::left;
    if (view.leaver == mark && !ending_says_so) tell(news, name + " left the match.");
  } else if (now->online && !was_online) {
    tell(news, name + " is back.");
  } else if (!now->online && was_online) {
    tell(news, now->forfeit_ms ? fmt::format("{} is away, and has {} s to return.", name,
                                             (*now->forfeit_ms + 999) / 1000)
                               : name + " is away.");
    if (state.starting) tell(news, "The game has not begun, so nobody loses it by leaving.");
  }
}

void tell_new_name(Messages& news, const State& before, const State& state, Mark mark) {
  const auto& [was, now] = std::tie(before.players[mark], state.players[mark]);
  if (was && now && was->name != now->name) {
    tell(news, fmt::format("{} is now {}.", was->name, now->name));
  }
}

void tell_move(Messages& news, const State& before, const View& view) {
  const State& state = *view.state;
  const auto last = last_move_label(state, view.style);
  if (!before.turn || !last || state.game != before.game || state.ply <= before.ply) return;
  const Mark mover = (state.ply - before.ply) % 2 == 1 ? *before.turn : opponent(*before.turn);
  if (view.mine[mover]) return;
  tell(news, fmt::format("{} played {}.", who(state, mover), *last));
}

void tell_clock(Messages& news, const std::optional<State>& before, const State& state) {
  const bool was_starting = before && before->starting && before->game == state.game;
  if (!state.settings.clock || state.status != Status::playing) return;
  if (state.starting && !was_starting) {
    tell(news, "The clock has not begun: it starts when both have moved.");
  } else if (was_starting && !state.starting) {
    tell(news, "Both have moved, so the clock is running.");
  }
}

/// Whether a match on a server has closed in a game that never began, or that a party's host
/// stopped.
bool has_no_result(const View& view) {
  const State& state = *view.state;
  return state.status == Status::closed && !state.result && view.has_match() && !view.is_local;
}

std::string no_result_in_words(const State& state) {
  if (state.game == 1) return "The match ended with no result.";
  return fmt::format("Game {} ended with no result, so the score stands: {}.", state.game,
                     score_in_words(state));
}

}  // namespace

Messages news_since(const std::optional<State>& before, const View& view) {
  const State& state = *view.state;
  Messages news;
  if (!before || before->players.o.has_value() != state.players.o.has_value()) {
    tell_arrival(news, view);
  }
  if (before) tell_move(news, *before, view);
  tell_clock(news, before, state);
  if (!before || !before->result || before->game != state.game) {
    if (auto ending = explain_ending(state)) tell(news, std::move(*ending));
  }
  for (const Mark mark : both_marks) {
    if (view.mine[mark]) continue;
    if (before) tell_new_name(news, *before, state, mark);
    tell_presence(news, before, view, mark);
    if (state.status == Status::over && state.again[mark] && !(before && before->again[mark])) {
      tell(news, who(state, mark) + " wants another game.");
    }
  }
  if (has_no_result(view)) tell(news, no_result_in_words(state));
  return news;
}

std::string waiting_for_maker(const State& state) {
  return fmt::format("Waiting for {} to come back.", state.players.x->name);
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

std::optional<std::string> sending_text(const View& view) {
  if (!view.sent || view.is_local) return std::nullopt;
  if (const auto cell = view.cell_being_sent()) {
    return fmt::format("Sending your move, {}...",
                       move_label(*view.state->variant(), *cell, view.style));
  }
  if (std::holds_alternative<protocol::Play>(*view.sent)) return "Sending your move...";
  if (std::holds_alternative<protocol::Resign>(*view.sent)) return "Sending your resignation...";
  if (std::holds_alternative<protocol::AskHint>(*view.sent)) return "Asking for a hint...";
  if (std::holds_alternative<protocol::Undo>(*view.sent)) return "Taking back your move...";
  if (std::holds_alternative<protocol::Leave>(*view.sent)) return "Leaving the match...";
  return "Sending your answer...";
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
  if (view.in_party) return std::nullopt;  // Its room closes by itself.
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
  if (!view.has_match()) return "";
  const State& state = *view.state;
  const bool by_leaving = state.result && state.result->reason == reason::left;
  std::string text;
  if (view.leaver && (by_leaving || has_no_result(view))) {
    text += who(state, *view.leaver) + " left the match. ";
  }
  if (has_no_result(view)) return text + no_result_in_words(state);
  if (state.result) text += result_in_words(state) + " ";
  text += score_in_words(state) + ".";
  if (view.leaver && !by_leaving && !view.mine[*view.leaver] && !view.is_local) {
    text += fmt::format(" {} left after that game.", who(state, *view.leaver));
  }
  return text;
}

std::string rivalry_text(const protocol::Rivalry& rivalry) {
  const auto& [name, against, wins, draws, losses] = rivalry;
  if (wins == 0 && losses == 0 && draws == 0) return "";
  if (wins < losses) return rivalry_text({against, name, losses, draws, wins});
  const std::string text =
      wins == losses ? fmt::format("{} and {} are level at {}-{}", name, against, wins, losses)
                     : fmt::format("{} leads {} {}-{}", name, against, wins, losses);
  return draws == 0 ? text : text + ", " + count_of(draws, "draw");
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

// Tables, finished games and standings.

std::string clock_text(std::optional<int> seconds) {
  return seconds ? fmt::format("{} s a move", *seconds) : "no clock";
}

std::string minutes_and_seconds(std::chrono::milliseconds left) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(left).count();
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

std::chrono::milliseconds time_to_next_second(std::chrono::milliseconds left) {
  return left - std::chrono::ceil<std::chrono::seconds>(left) + std::chrono::seconds(1);
}

std::string rules_text(const protocol::Settings& settings) {
  return fmt::format("{}, {}{}{}", settings.variant, clock_text(settings.clock),
                     settings.first == First::alternate ? ", opening by turns" : "",
                     settings.is_private ? ", private" : "");
}

std::string who_is_there(const std::vector<protocol::RoomSummary>& rooms) {
  constexpr std::size_t max_named = 3;
  std::vector<std::string> names;
  std::int64_t in_play = 0;
  for (const protocol::RoomSummary& room : rooms) {
    if (room.status == Status::waiting) names.push_back(room.players.x.value_or("someone"));
    if (room.status != Status::waiting && !room.away) ++in_play;
  }
  std::string text = names.empty() ? "Nobody is waiting" : names.front() + " is waiting";
  if (names.size() > 1) {
    const std::size_t named = std::min(names.size() - 1, max_named - 1);
    const std::size_t rest = names.size() - named;
    const std::string last = rest == 1 ? names.back() : fmt::format("{} others", rest);
    names.resize(named);
    text = fmt::format("{} and {} are waiting", join_with(names, ", "), last);
  }
  return in_play == 0 ? text : fmt::format("{}, {} in play", text, count_of(in_play, "game"));
}

std::string utc_now() { return time_text(std::time(nullptr), ::gmtime_r, record_time); }

std::string local_time(const std::string& utc) {
  std::tm parts{};
  if (!::strptime(utc.c_str(), record_time, &parts)) return utc;
  return time_text(::timegm(&parts), ::localtime_r, "%F %R");
}

std::string outcome_text(const protocol::GameRecord& game) {
  protocol::State state;
  state.players = {.x = protocol::Occupant{game.players.x},
                   .o = protocol::Occupant{game.players.o}};
  state.result = game.result;
  const std::string on_the_board = game.result.winner ? "Three in a row." : "No move was left.";
  const std::string why = fault_text(game).value_or(explain_ending(state).value_or(on_the_board));
  return fmt::format("{} {}", result_text(game.result), why);
}

std::string record_text(const protocol::Rivalry& rivalry) {
  const std::string text = rivalry_text(rivalry);
  return text.empty() ? fmt::format("No game between {} and {} has counted yet.", rivalry.name,
                                    rivalry.against)
                      : text + '.';
}

Row history_row(const protocol::GameRecord& game) {
  return {std::to_string(game.id), local_time(game.ended), game.variant,
          game.players.x,          game.players.o,         outcome_text(game)};
}

Row standings_row(std::size_t rank, const protocol::Standing& player) {
  Row row{std::to_string(rank), player.name};
  for (const std::int64_t figure :
       {player.rating, player.games, player.wins, player.draws, player.losses}) {
    row.push_back(std::to_string(figure));
  }
  return row;
}

}  // namespace ttt::client
