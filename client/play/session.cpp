#include "client/play/session.hpp"

#include <fmt/format.h>

#include "client/play/narration.hpp"
#include "client/play/replay.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

using Kind = Message::Kind;

/// Longer than any move, and short enough that a typo never nears the server's limit on a line.
constexpr std::size_t max_move_characters = 64;

Messages refuse(std::string text) { return {{Kind::refusal, std::move(text)}}; }

}  // namespace

Session::Session(Table& table, Style style, Invitation invitation, Audience audience,
                 NameClaims* claims)
    : table_(table),
      invitation_(std::move(invitation)),
      audience_(audience),
      claims_(claims),
      view_{.style = style, .is_local = table.is_local(), .is_practice = table.is_local()} {}

// What a session makes of the table's events.

std::optional<Messages> Session::poll() {
  const auto event = table_.next_event();
  if (!event && claims_ && claims_->current() != view_.claim) return show_claim();
  if (!event) return std::nullopt;
  return std::visit([&](const auto& what) { return this->on(what); }, *event);
}

Messages Session::on(const Seated& seated) {
  seat_ = seated;
  view_ = {.style = view_.style,
           .mine = seated.mine,
           .is_local = view_.is_local,
           .muted = view_.muted,
           .welcome = view_.welcome,
           .claim = view_.claim};
  view_.is_practice = view_.is_local;
  view_.in_party = seated.in_party;
  view_.is_spectator = view_.is_watching();
  return {};
}

Messages Session::on(const protocol::State& state) {
  const auto before = std::exchange(view_.state, state);
  state_received_ = Clock::now();
  const auto& rival = state.players[opponent(me())];
  if (rival && rival->computer && !view_.is_watching()) view_.is_practice = true;
  view_.leaver = leaver_of(before, view_);
  const bool moved_on = !before || !before->is_same_turn(state);
  if (moved_on || before->again[me()] != state.again[me()]) {
    view_.sent.reset();
    view_.row.reset();
  }
  if (confirming_quit_ ? !waiting_would_win() : state.status == Status::closed) {
    view_.prompt.clear();
  }

  if (before && !before->result && !view_.is_watching() && state.position) {
    if (auto game = game_in(state)) games_.push_back(std::move(*game));
  }

  Messages messages = before ? Messages() : invite();
  for (Message& news : news_since(before, view_)) messages.push_back(std::move(news));
  if (!before) tell_of_resuming(messages);
  tell_of_rating(before, messages);
  if (moved_on) explain_boards(messages);
  return messages;
}

Messages Session::on(const Declined& declined) {
  const Refusal& refusal = declined.refusal;
  if (declined.request == view_.sent) view_.sent.reset();
  if (view_.uses_grid() && refusal.code == code::square_taken) {
    return {{Kind::bad_move, "That square is taken."}};
  }
  if (view_.uses_grid() && refusal.code == code::wrong_board) {
    const auto where = where_to_play(*view_.state, view_.style);
    return {{Kind::bad_move, where ? fmt::format("You must play {}.", *where) : refusal.text}};
  }
  return {{refusal.code == code::bad_square ? Kind::bad_move : Kind::refusal, refusal.text}};
}

Messages Session::on(const protocol::Chat& chat) const {
  const bool is_mine = view_.state && chat.mark && view_.mine[*chat.mark];
  if (view_.muted && !is_mine) return {};
  Messages messages{
      {Kind::chat, fmt::format("<{} {}> {}", chat.mark ? name_of(*chat.mark) : "watching",
                               chat.name, chat.text)}};
  const Mark rival = opponent(me());
  if (is_mine && view_.state->players[rival] && !view_.state->players[rival]->online) {
    messages.push_back(
        {Kind::news, who(*view_.state, rival) + " is away, and has not seen that yet."});
  }
  return messages;
}

Messages Session::on(const protocol::Rivalry& rivalry) {
  if (!view_.state) return {};
  view_.rivalry = rivalry_text(rivalry);
  if (view_.rivalry.empty()) return {};
  return {{Kind::rivalry, view_.rivalry + "."}};
}

Messages Session::on(const engine::Assessment& hint) {
  view_.sent.reset();
  return {{Kind::hint, hint_text(hint, view_)}};
}

Messages Session::on(const ConnectionChanged& connection) {
  view_.connected = connection.up;
  for (const Mark mark : both_marks) {
    // With the server out of reach, nobody knows whether a countdown still runs.
    if (view_.state && view_.state->players[mark]) view_.state->players[mark]->forfeit_ms.reset();
  }
  return {{connection.up ? Kind::news : Kind::warning, connection.text}};
}

Messages Session::on(const Message& message) { return {message}; }

/// A party's own screen tells of names, so its games do not.
Messages Session::on(const protocol::Welcome& welcome) {
  const std::string before = std::exchange(view_.welcome, welcome).name;
  const bool was_asked = std::exchange(awaits_name_, false);
  if (view_.in_party || (welcome.name == before && !was_asked)) return {};
  if (!welcome.wanted) {
    return before.empty() ? Messages() : Messages{{.text = "You are now " + welcome.name + "."}};
  }
  if (!audience_.is_person) return {{Kind::warning, why_numbered_with_options(welcome)}};
  return {
      {Kind::hint, why_numbered(welcome) + " Type name to choose another, or me if that is you."}};
}

Messages Session::on(const NameChosen& chosen) {
  chosen_name_ = chosen.name;
  awaits_name_ = false;
  return {};
}

Messages Session::show_claim() {
  view_.claim = claims_->current();
  if (!view_.claim) return {};
  return {{Kind::claim, claim_question(*view_.claim)}};
}

Messages Session::on(const Ended& ended) {
  ended_ = ended;
  return {};
}

Messages Session::invite() {
  const protocol::State& state = *view_.state;
  if (invitation_.from_host ? state.status == Status::closed : state.status != Status::waiting) {
    return {};
  }
  // After a space, a name that starts with a dash would be taken for another option.
  const std::string room =
      (state.room.starts_with('-') ? " --room=" : " --room ") + shell_word(state.room);
  const bool waits_in_old_room = seat_.was_named && state.status == Status::waiting;
  const bool names_room = invitation_.names_room || state.settings.is_private || waits_in_old_room;

  Messages messages;
  for (const std::string& command : invitation_.commands) {
    view_.invitation.push_back(names_room ? command + room : command);
    messages.push_back({Kind::invitation, view_.invitation.back()});
  }
  if (!invitation_.from_host && !view_.welcome.serves_page) invitation_.page.reset();
  if (invitation_.page && (invitation_.from_host || !invitation_.page->is_loopback())) {
    view_.link = invitation_.page->link(state.room);
    messages.push_back({Kind::link, view_.link});
  }
  if (const auto& page = invitation_.page_by_name) {
    messages.push_back({Kind::other_link, "The same link by name: " + page->link(state.room)});
  }
  if (invitation_.page) {
    view_.watch_link = invitation_.page->watch_link(state.room);
    messages.push_back({Kind::watch_link, view_.watch_link});
  }
  for (std::string& warning : std::exchange(invitation_.warnings, {})) {
    messages.push_back({Kind::warning, std::move(warning)});
  }
  return messages;
}

/// A host who comes back is asked, since they may be expecting another friend than last time.
void Session::tell_of_resuming(Messages& messages) {
  const protocol::State& state = *view_.state;
  if (!seat_.resumed || !state.players.o || state.status == Status::closed) return;
  const std::string rival = who(state, opponent(me()));
  if (view_.is_local) {
    messages.push_back({Kind::news, "Carrying on your interrupted game."});
  } else if (invitation_.from_host && audience_.is_person) {
    confirming_quit_ = false;
    view_.prompt = fmt::format("Carry on against {}? N {}starts afresh.", rival,
                               view_.would_lose_by_leaving() ? "gives up this game, and " : "");
  } else {
    messages.push_back({Kind::news, "This is your earlier match. To start afresh, type new."});
  }
}

void Session::explain_boards(Messages& messages) {
  auto explanation = audience_.is_new_to_ultimate ? explain_board(view_) : std::nullopt;
  if (!explanation) return;
  bool& explained =
      view_.state->position->game().forced_board() ? explained_forced_ : explained_free_;
  if (!std::exchange(explained, true)) messages.push_back({Kind::hint, std::move(*explanation)});
}

void Session::tell_of_rating(const std::optional<protocol::State>& before,
                             Messages& messages) const {
  const protocol::State& state = *view_.state;
  const bool is_news = before ? state.unrated != before->unrated : state.unrated.has_value();
  if (!audience_.is_person || state.status == Status::closed || !is_news) return;
  messages.push_back(
      {Kind::news, state.unrated ? why_unrated(view_) : "Games here are rated now."});
}

bool Session::waiting_would_win() const {
  return view_.would_lose_by_leaving() && view_.state->players[opponent(me())]->forfeit_ms;
}

// What it makes of typing.

Messages Session::enter(std::string_view line) {
  line = trim_spaces(trim(line));
  if (view_.question() == Question::confirm && confirm(line)) return {};
  if (view_.is_spectator && lowercase(line) == "q") return obey(Word::quit, line);
  if (const auto word = word_in(line)) return obey(*word, line);
  if (view_.question() == Question::again) return answer_again(line);
  if (view_.question() == Question::move) return enter_move(line);
  if (line.empty()) return {};
  return refuse(is_prose(line) ? "That is not a command. " + advice_on(line, view_)
                               : why_not_now());
}

Messages Session::choose(Cell cell) {
  view_.prompt.clear();
  return view_.question() == Question::move ? play(cell) : refuse(why_not_now());
}

void Session::quit() {
  const bool was_warned = confirming_quit_ && view_.question() == Question::confirm;
  if (was_warned || leaving_ || !waiting_would_win()) {
    leave();
    return;
  }
  const Mark rival = opponent(me());
  const auto left = std::chrono::ceil<std::chrono::seconds>(
      std::chrono::milliseconds(*view_.state->players[rival]->forfeit_ms) -
      (Clock::now() - state_received_));
  confirming_quit_ = true;
  view_.prompt =
      fmt::format("{} is away. Wait {} s and you win, unless they return. Quit and lose?",
                  who(*view_.state, rival), std::max(left.count(), std::int64_t{1}));
}

void Session::leave() {
  view_.prompt.clear();
  if (!std::exchange(leaving_, true)) answer_with(protocol::Leave{});
}

/// False if the line is no answer to the prompt. Play then simply goes on with that line.
bool Session::confirm(std::string_view line) {
  view_.prompt.clear();
  const auto answer = answer_in(line);
  if (confirming_quit_ && (answer == true || word_in(line) == Word::quit)) {
    leave();
    return true;
  }
  if (!confirming_quit_ && answer == false) obey(Word::new_match, line);
  return answer || line.empty();
}

Messages Session::obey(Word word, std::string_view line) {
  if (auto why = why_unavailable(word, view_)) return refuse(std::move(*why));
  const bool is_seated = !view_.is_watching() && view_.state;
  switch (word) {
    case Word::help: return {{Kind::help, help_text(view_)}};
    case Word::say: return say(text_after_word(line));
    case Word::name: return rename(std::string(text_after_word(line)));
    case Word::me:
    case Word::code: return redeem(text_after_word(line));
    case Word::give:
    case Word::ignore:
      if (std::exchange(view_.claim, std::nullopt) != claims_->current()) {
        return refuse("They are no longer asking for that name.");
      }
      return {{Kind::news, word == Word::give ? claims_->give() : claims_->ignore()}};
    case Word::mute:
    case Word::unmute:
      view_.muted = word == Word::mute;
      return {{Kind::news,
               view_.muted ? "Chat is hidden, until you type unmute." : "Chat is shown again."}};
    case Word::hint:
      if (view_.question() != Question::move) return refuse("Ask for a hint on your turn.");
      answer_with(protocol::AskHint{});
      break;
    case Word::undo:
      if (!is_seated) return refuse(why_not_now());
      view_.row.reset();
      answer_with(protocol::Undo{});
      break;
    case Word::review: return review();
    case Word::new_match:
      if (!is_seated) return refuse("You have no match to leave.");
      view_.sent = protocol::Leave{};
      table_.start_afresh();
      break;
    case Word::resign:
      if (!view_.is_playing()) {
        return refuse("You have no game in play to resign. To leave, type quit.");
      }
      answer_with(protocol::Resign{});
      break;
    case Word::quit: quit(); break;
  }
  return {};
}

Messages Session::review() {
  const auto& state = view_.state;
  if (!state || !state->result) return refuse("A game can be reviewed when it is over.");
  if (!state->opener) return refuse("This server cannot do that: it does not send a game's moves.");
  if (!state->position) return refuse("Reviewing this variant needs a newer ttt.");
  review_ = game_in(*state);
  // The next game, and its clock, must not start behind the review.
  if (view_.mine[me()] && state->again[me()]) table_.send(protocol::Withdraw{});
  return {};
}

Messages Session::say(std::string_view text) {
  if (text.empty()) return refuse("Say what? For example: say good game");
  if (const auto fault = text_fault(text, protocol::max_chat_characters)) {
    return refuse(fmt::format("That line {}.", *fault));
  }
  table_.send(protocol::Say{std::string(text)});
  return {};
}

Messages Session::rename(const std::string& name) {
  if (name.empty()) {
    return {{Kind::hint,
             "To choose a name, type it like this: name Ada. To get yours from another device, "
             "type me."}};
  }
  if (auto fault = name_fault(name)) return refuse(std::move(*fault));
  awaits_name_ = true;
  table_.send(protocol::Rename{name});
  return {};
}

Messages Session::redeem(std::string_view code) {
  if (code.empty()) {
    return {{Kind::hint, how_to_get_name(view_.welcome) + " Then type: code CODE"}};
  }
  awaits_name_ = true;
  table_.send(protocol::Redeem{net::code_in(code)});
  return {};
}

Messages Session::answer_again(std::string_view line) {
  if (const auto answer = answer_in(line)) {
    answer_with(protocol::Again{*answer});
    return {};
  }
  const std::string rule = "Type Y for another game, or N to stop.";
  return refuse(is_prose(line) ? rule + " " + advice_on(line, view_) : rule);
}

Messages Session::enter_move(std::string_view line) {
  const auto& position = view_.state->position;
  // A script gives a grid move as two lines, so even a bad one must be taken as its half.
  const bool is_half = view_.uses_grid() && !audience_.is_person;
  if (position && is_prose(line)) {
    Messages advice =
        refuse(fmt::format("That is not a move, such as {}. {}",
                           move_label(position->variant(), position->legal().front(), view_.style),
                           advice_on(line, view_)));
    if (!is_half) return advice;
    for (Message& message : enter_numbers(line)) advice.push_back(std::move(message));
    return advice;
  }
  if (view_.uses_grid()) return enter_numbers(line);
  return play(std::string(first_characters(line, max_move_characters)));
}

/// A row and a column come on one line, or on a line each.
Messages Session::enter_numbers(std::string_view line) {
  const std::string rule = fmt::format("A row and a column are each a number from 0 to {}.",
                                       view_.state->variant()->side - 1);
  if (line.empty()) return refuse(rule);
  if (!view_.row) {
    // Not "12", which may be a slip for a row, and must not cost a turn.
    const auto cell = leading_cell(line);
    if (cell && split_words(line).size() == 2) return play(*cell);
    view_.row = line;
    return {};
  }
  const auto row = parse_int(*std::exchange(view_.row, std::nullopt));
  const auto col = parse_int(line);
  if (!row || !col) return {{Kind::bad_move, rule}};
  return play(Cell{.row = *row, .col = *col});
}

Messages Session::play(Move move) {
  view_.row.reset();
  // With its game and ply, a move that is sent twice can only be played once.
  answer_with(
      protocol::Play{.move = std::move(move), .game = view_.state->game, .ply = view_.state->ply});
  return {};
}

std::string Session::why_not_now() const {
  const auto& state = view_.state;
  if (const auto sending = sending_text(view_)) return "Wait a moment. " + *sending;
  if (!state || state->status == Status::waiting || state->held) {
    return "It is not your turn: the game has not begun.";
  }
  if (view_.is_watching()) return "You are watching. You can type say TEXT, or q to leave.";
  if (!state->turn) return "It is not your turn: the game is over.";
  if (view_.mine[*state->turn]) return "It is not your turn yet: one moment.";
  return fmt::format("It is not your turn: wait for {}.", who(*state, *state->turn));
}

void Session::answer_with(const protocol::Request& request) {
  view_.sent = request;
  table_.send(request);
}

}  // namespace ttt::client
