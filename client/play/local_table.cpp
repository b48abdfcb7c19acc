#include "client/play/local_table.hpp"

#include "common/engine/solver.hpp"

namespace ttt::client {
namespace {

std::string verdict_on(const protocol::State& state, Cell cell) {
  if (!state.variant()->is_classic()) return "";
  switch (engine::outcome_of(Board(state.position->game().cells()), *state.turn, cell.square())) {
    case engine::Outcome::win:
      return "It wins, with best play.";
    case engine::Outcome::draw:
      return "It draws, with best play.";
    case engine::Outcome::loss:
      break;
  }
  return "Every move loses against best play, and this one holds out longest.";
}

}  // namespace

LocalTable::LocalTable(Match match, ByMark<std::string> names,
                       std::unique_ptr<engine::Strategy> computer,
                       std::unique_ptr<engine::Strategy> adviser)
    : match_(std::move(match)),
      names_(std::move(names)),
      computer_(std::move(computer)),
      adviser_(std::move(adviser)) {
  post(Seated{.mine = {.x = true, .o = !computer_}});
  publish();
}

void LocalTable::send(const protocol::Request& request) {
  if (std::holds_alternative<protocol::Say>(request)) {  // It must not cancel a hint.
    post(Refusal(code::chat_off, "There is nobody to chat with in a local game."));
    return;
  }
  thinker_ = {};
  if (std::holds_alternative<protocol::Leave>(request)) {
    post(Ended{});
    return;
  }
  if (Refused refused = act(request)) {
    post(std::move(*refused));
  } else {
    publish();
  }
  let_computer_move();
}

void LocalTable::ask_for_hint() {
  thinker_ = {};
  thinker_ = std::jthread([this](const std::stop_token& stop) {
    const protocol::State position = state();
    const Cell cell = adviser_->choose(*position.position, stop);
    if (!stop.stop_requested()) post(Hint{.cell = cell, .verdict = verdict_on(position, cell)});
  });
}

Refused LocalTable::act(const protocol::Request& request) {
  const Mark person = computer_ ? Mark::X : match_.turn();
  if (const auto* play = std::get_if<protocol::Play>(&request)) {
    return match_.play(person, play->move);
  }
  if (const auto* again = std::get_if<protocol::Again>(&request)) {
    // One answer speaks for both sides.
    if (again->answer) match_.answer(Mark::O, true);
    return match_.answer(Mark::X, again->answer);
  }
  return match_.concede(person, reason::resign);
}

void LocalTable::publish() {
  post(state());
  if (match_.status() == Status::closed) post(Ended{});
}

void LocalTable::let_computer_move() {
  if (!computer_ || match_.status() != Status::playing || match_.turn() != Mark::O) return;
  thinker_ = std::jthread([this](const std::stop_token& stop) {
    const Cell cell = computer_->choose(Position(match_), stop);
    if (stop.stop_requested()) return;
    match_.play(Mark::O, cell);
    publish();
  });
}

protocol::State LocalTable::state() const {
  return protocol::state_of(match_, {.x = names_.x, .o = names_.o});
}

}  // namespace ttt::client
