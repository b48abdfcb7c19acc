#include "client/play/session.hpp"

#include <fmt/core.h>

#include "client/play/narration.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using Kind = Message::Kind;

/// Longer than any move, and short enough that a typo never nears the server's limit on a line.
constexpr std::size_t max_move_characters = 64;

Messages just(Kind kind, std::string text) { return {{.kind = kind, .text = std::move(text)}}; }

/// Reads "1 2" or "1,2". Not "12", which may be a slip for a row, and must not cost a turn.
std::optional<Cell> read_row_and_column(std::string_view text) {
  const auto words = split_words(text);
  const auto row = words.size() == 2 ? parse_int(words[0]) : std::nullopt;
  const auto col = words.size() == 2 ? parse_int(words[1]) : std::nullopt;
  return row && col ? std::optional(Cell{.row = *row, .col = *col}) : std::nullopt;
}

}  // namespace

Session::Session(Table& table, Style style, Invitation invitation)
    : table_(table), invitation_(std::move(invitation)), view_{.style = style} {}

std::optional<Messages> Session::poll() {
  const auto event = table_.next_event();
  if (!event) return std::nullopt;
  return std::visit([&](const auto& what) { return this->on(what); }, *event);
}

Messages Session::on(const Seated& seated) {
  view_ = {.style = view_.style, .mine = seated.mine};
  return {};
}

Messages Session::on(const protocol::State& state) {
  const auto before = std::exchange(view_.state, state);
  state_received_ = Clock::now();
  const Mark me = view_.mine.x ? Mark::X : Mark::O;
  if (!before || !same_moment(*before, state) || before->again[me] != state.again[me]) {
    view_.awaiting_answer = false;
    view_.row.reset();
  }

  Messages messages;
  const bool invites =
      invitation_.from_host ? state.status != Status::closed : state.status == Status::waiting;
  if (!before && invites) {
    view_.invitation = invitation_to(state);
    for (const std::string& command : view_.invitation) {
      messages.push_back({Kind::invitation, command});
    }
  }
  for (std::string& line : news_since(before, view_)) {
    messages.push_back({Kind::news, std::move(line)});
  }
  return messages;
}

Messages Session::on(const Refusal& refusal) {
  if (refuses_latest_answer(refusal)) view_.awaiting_answer = false;
  if (view_.uses_grid() && refusal.code == code::square_taken) {
    return just(Kind::bad_move, "That square is taken.");
  }
  if (view_.uses_grid() && refusal.code == code::wrong_board) {
    const auto where = where_to_play(*view_.state, view_.style);
    return just(Kind::bad_move, where ? fmt::format("You must play {}.", *where) : refusal.text);
  }
  return just(refusal.code == code::bad_square ? Kind::bad_move : Kind::refusal, refusal.text);
}

Messages Session::on(const protocol::Chat& chat) {
  return just(Kind::chat, fmt::format("<{} {}> {}", chat.mark ? name_of(*chat.mark) : "watching",
                                      chat.name, chat.text));
}

Messages Session::on(const Hint& hint) {
  view_.awaiting_answer = false;
  const protocol::State& state = *view_.state;
  const std::string move = move_label(*state.variant(), hint.cell, view_.style);
  return just(Kind::hint, std::string(trim(fmt::format("Hint: try {}. {}", move, hint.verdict))));
}

Messages Session::on(const LinkChanged& link) {
  view_.link_up = link.up;
  return just(link.up ? Kind::news : Kind::warning, link.text);
}

Messages Session::on(const Warning& warning) { return just(Kind::warning, warning.text); }

Messages Session::on(const Ended& ended) {
  ended_ = ended;
  return {};
}

Messages Session::enter(std::string_view line) {
  line = trim_spaces(trim(line));
  const std::string word = lowercase(line);
  if (word == "help" || word == "?") return just(Kind::help, help_text(view_));
  if (word == "resign") return resign();
  if (word == "hint") return hint();
  if (word == "say" || word.starts_with("say ")) return say(trim_spaces(line.substr(3)));
  if (word == "quit" || word == "exit") {
    quit();
    return {};
  }
  if (view_.question() == Question::again) return answer_again(word);
  if (view_.question() != Question::move) return line.empty() ? Messages() : refuse_out_of_turn();
  if (view_.uses_grid()) return enter_numbers(line);
  return play(std::string(first_characters(line, max_move_characters)));
}

Messages Session::choose(Cell cell) {
  return view_.question() == Question::move ? play(cell) : refuse_out_of_turn();
}

void Session::quit() {
  if (!std::exchange(leaving_, true)) answer_with(protocol::Leave{});
}

Messages Session::say(std::string_view text) {
  if (text.empty()) return just(Kind::refusal, "Say what? For example: say good game");
  if (const auto fault = text_fault(text, protocol::max_chat_characters)) {
    return just(Kind::refusal, fmt::format("That line {}.", *fault));
  }
  table_.send(protocol::Say{std::string(text)});
  return {};
}

Messages Session::resign() {
  if (view_.is_watching() || !view_.state || view_.state->status != Status::playing) {
    return just(Kind::refusal, "You have no game in play to resign. To leave, type quit.");
  }
  answer_with(protocol::Resign{});
  return {};
}

Messages Session::hint() {
  if (view_.question() != Question::move) {
    return just(Kind::refusal, "Ask for a hint on your turn.");
  }
  view_.awaiting_answer = true;
  table_.ask_for_hint();
  return {};
}

Messages Session::answer_again(std::string_view word) {
  const bool yes = word == "y" || word == "yes";
  if (!yes && word != "n" && word != "no") {
    return just(Kind::refusal, "Type Y for another game, or N to stop.");
  }
  answer_with(protocol::Again{yes});
  return {};
}

/// A row and a column come on one line, or on a line each.
Messages Session::enter_numbers(std::string_view line) {
  const std::string rule = fmt::format("A row and a column are each a number from 0 to {}.",
                                       view_.state->variant()->side - 1);
  if (line.empty()) return just(Kind::refusal, rule);
  if (!view_.row) {
    if (const auto cell = read_row_and_column(line)) return play(*cell);
    view_.row = line;
    return {};
  }
  const auto row = parse_int(*std::exchange(view_.row, std::nullopt));
  const auto col = parse_int(line);
  return row && col ? play(Cell{.row = *row, .col = *col}) : just(Kind::bad_move, rule);
}

Messages Session::play(Move move) {
  view_.row.reset();
  // With its game and ply, a move that is sent twice can only be played once.
  answer_with(
      protocol::Play{.move = std::move(move), .game = view_.state->game, .ply = view_.state->ply});
  return {};
}

Messages Session::refuse_out_of_turn() const {
  const auto& state = view_.state;
  if (!state || state->status == Status::waiting) {
    return just(Kind::refusal, "It is not your turn: the game has not begun.");
  }
  if (view_.is_watching()) {
    return just(Kind::refusal, "You are watching. You can type say TEXT, or quit.");
  }
  if (!state->turn) return just(Kind::refusal, "It is not your turn: the game is over.");
  if (view_.mine[*state->turn]) return just(Kind::refusal, "It is not your turn yet: one moment.");
  return just(Kind::refusal,
              fmt::format("It is not your turn: wait for {}.", who(*state, *state->turn)));
}

void Session::answer_with(const protocol::Request& request) {
  view_.awaiting_answer = true;
  table_.send(request);
}

std::vector<std::string> Session::invitation_to(const protocol::State& state) const {
  std::vector<std::string> commands = invitation_.commands;
  if (!invitation_.names_room && !state.settings.is_private) return commands;
  // After a space, a name that starts with a dash would be taken for another option.
  const std::string_view option = state.room.starts_with('-') ? " --room=" : " --room ";
  for (std::string& command : commands) command.append(option).append(shell_word(state.room));
  return commands;
}

}  // namespace ttt::client
