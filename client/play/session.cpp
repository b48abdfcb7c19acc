// What a session makes of the table's events. session_input.cpp has what it makes of typing.
#include "client/play/session.hpp"

#include <fmt/format.h>

#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {

namespace {

using Kind = Message::Kind;

}  // namespace

Session::Session(Table& table, Style style, Invitation invitation, Audience audience)
    : table_(table),
      invitation_(std::move(invitation)),
      audience_(audience),
      view_{.style = style, .is_local = table.is_local()} {}

std::optional<Messages> Session::poll() {
  const auto event = table_.next_event();
  if (!event) return std::nullopt;
  return std::visit([&](const auto& what) { return this->on(what); }, *event);
}

Messages Session::on(const Seated& seated) {
  seat_ = seated;
  view_ = {
      .style = view_.style, .mine = seated.mine, .is_local = view_.is_local, .muted = view_.muted};
  return {};
}

Messages Session::on(const protocol::State& state) {
  const auto before = std::exchange(view_.state, state);
  state_received_ = Clock::now();
  view_.leaver = leaver_of(before, view_);
  const bool moved_on = !before || !same_moment(*before, state);
  if (moved_on || before->again[me()] != state.again[me()]) {
    view_.awaiting_answer = false;
    view_.row.reset();
    answer_.reset();
  }
  if (confirming_quit_ ? !waiting_would_win() : state.status == Status::closed) {
    view_.prompt.clear();
  }

  Messages messages = before ? Messages() : invite();
  for (std::string& line : news_since(before, view_)) {
    messages.push_back({Kind::news, std::move(line)});
  }
  if (!before) tell_of_resuming(messages);
  if (moved_on) explain_boards(messages);
  return messages;
}

Messages Session::on(const Declined& declined) {
  const Refusal& refusal = declined.refusal;
  if (declined.request == answer_) view_.awaiting_answer = false;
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
  if (view_.muted && !(chat.mark && view_.mine[*chat.mark])) return {};
  return {{Kind::chat, fmt::format("<{} {}> {}", chat.mark ? name_of(*chat.mark) : "watching",
                                   chat.name, chat.text)}};
}

Messages Session::on(const protocol::Rivalry& rivalry) {
  if (!view_.state) return {};
  view_.rivalry = rivalry_text(rivalry);
  if (view_.rivalry.empty()) return {};
  return {{Kind::rivalry, view_.rivalry + "."}};
}

Messages Session::on(const engine::Assessment& hint) {
  view_.awaiting_answer = false;
  return {{Kind::hint, hint_text(hint, view_)}};
}

Messages Session::on(const protocol::GameRecord& game) {
  review_ = game;
  return {};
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
  const bool waits_in_old_room =
      seat_.resumed && state.status == Status::waiting && !state.room.starts_with("quick-");
  const bool names_room = invitation_.names_room || state.settings.is_private || waits_in_old_room;

  Messages messages;
  for (const std::string& command : invitation_.commands) {
    view_.invitation.push_back(names_room ? command + room : command);
    messages.push_back({Kind::invitation, view_.invitation.back()});
  }
  if (invitation_.page) {
    view_.link = invitation_.page->link(state.room);
    messages.push_back({Kind::link, view_.link});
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
                               state.result ? "" : "gives up this game, and ");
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

bool Session::waiting_would_win() const {
  const auto& state = view_.state;
  return !view_.is_watching() && state && state->status == Status::playing &&
         state->players[opponent(me())]->forfeit_ms.has_value();
}

}  // namespace ttt::client
