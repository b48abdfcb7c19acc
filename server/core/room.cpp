#include "server/core/room.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

const Variant& variant_of(const protocol::Settings& settings) {
  if (const Variant* variant = find_variant(settings.variant)) return *variant;
  throw std::invalid_argument("its variant is unknown");
}

Time::duration full_clock(const protocol::Settings& settings) {
  return std::chrono::seconds(settings.clock.value_or(0));
}

std::int64_t to_milliseconds(Time::duration left) {
  return std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::milliseconds>(left).count());
}

}  // namespace

Room::Room(MatchSetup setup)
    : setup_(std::move(setup)),
      match_(variant_of(setup_.settings), setup_.settings.first),
      clock_left_(full_clock(setup_.settings)) {}

Room::Room(const SavedMatch& saved) : Room(saved.setup) {
  match_ = Match(match_.variant(), setup_.settings.first, saved.latest.progress);
  quitter_ = saved.latest.quitter;
  has_had_moves_ = match_.game_number() > 1 || !match_.moves().empty();
  if (match_.result()) last_recorded_game_ = match_.game_number();
  set_presence(Mark::X, false);
}

// Coming and going.

void Room::seat_second(std::string name, KeyHash key, std::string token) {
  rename(Mark::O, std::move(name), std::move(key));
  setup_.tokens.o = std::move(token);
  setup_.phase = phase() == Phase::unattended ? Phase::held : Phase::underway;
}

void Room::unseat_second() {
  rename(Mark::O, "", "");
  setup_.tokens.o.clear();
  connections_.o.reset();
  setup_.phase = Phase::unattended;
  recap_ = {};
}

std::optional<ConnectionId> Room::connect(Mark mark, ConnectionId connection) {
  set_presence(mark, true);
  return std::exchange(connections_[mark], connection);
}

void Room::disconnect(Mark mark) {
  set_presence(mark, false);
  connections_[mark].reset();
  if (phase() == Phase::waiting) close();
}

void Room::set_presence(Mark mark, bool is_here) {
  if (mark != Mark::X) return;
  if (phase() == Phase::reserved || phase() == Phase::unattended) {
    setup_.phase = is_here ? Phase::reserved : Phase::unattended;
  } else if (phase() == Phase::held && is_here) {
    setup_.phase = Phase::underway;
  }
}

void Room::rename(Mark mark, std::string name, KeyHash key) {
  setup_.names[mark] = std::move(name);
  setup_.keys[mark] = std::move(key);
}

int Room::forget(const std::string& key) {
  std::erase_if(recap_.lines, [&](const auto& line) { return name_key(line.name) == key; });
  int count = 0;
  for (const Mark mark : both_marks) {
    if (is_computer(mark) || name_key(setup_.names[mark]) != key) continue;
    rename(mark, std::string(guest_name), "");
    ++count;
  }
  return count;
}

void Room::add_spectator(ConnectionId connection, const std::string& address, ChatLimit& chat,
                         Time now) {
  spectators_.push_back(connection);
  const auto departed = chat_of_departed_.find(address);
  if (departed != chat_of_departed_.end() && chat.is_clear(now)) chat = departed->second;
}

void Room::remove_spectator(ConnectionId connection, const std::string& address,
                            const ChatLimit& chat, Time now) {
  std::erase(spectators_, connection);
  std::erase_if(chat_of_departed_, [now](const auto& entry) { return entry.second.is_clear(now); });
  if (!chat.is_clear(now)) chat_of_departed_[address] = chat;
}

// What a player can do.

Refused Room::play(Mark mark, const protocol::Play& request) {
  if (Refused refused = check_underway(code::not_playing)) return refused;
  const std::int64_t game = match_.game_number();
  const std::int64_t ply = std::ssize(match_.moves());
  if (status() == Status::playing &&
      (request.game.value_or(game) != game || request.ply.value_or(ply) != ply)) {
    return Refusal(
        code::stale_move,
        fmt::format("That move was for another position; this is game {}, ply {}.", game, ply));
  }
  if (Refused refused = match_.play(mark, request.move)) return refused;
  has_had_moves_ = true;
  reset_clock();
  return std::nullopt;
}

Refused Room::undo(Mark mark) {
  if (Refused refused = match_.undo(mark)) return refused;
  reset_clock();
  return std::nullopt;
}

Refused Room::resign(Mark mark) {
  if (Refused refused = check_underway(code::not_playing)) return refused;
  return match_.concede(mark, reason::resign);
}

Refused Room::answer(Mark mark, bool again) {
  if (Refused refused = check_underway(code::not_over)) return refused;
  if (Refused refused = match_.answer(mark, again)) return refused;
  if (!again) quitter_ = mark;
  return std::nullopt;
}

Refused Room::withdraw(Mark mark) {
  if (Refused refused = check_underway(code::not_over)) return refused;
  return match_.withdraw(mark);
}

void Room::leave(Mark mark) {
  abandon(mark);
  quitter_ = mark;
}

/// Closes the room, and loses any game that has begun.
void Room::abandon(Mark mark) {
  if (is_underway() && !is_starting()) {
    match_.leave(mark);
  } else {
    match_.close();
  }
}

void Room::add_to_recap(const protocol::Chat& line) {
  if (recap_.lines.size() == protocol::lines_per_recap) recap_.lines.erase(recap_.lines.begin());
  recap_.lines.push_back(line);
}

void Room::settle_rematch() {
  if (status() != Status::over) return;
  if (setup_.computer) match_.answer(setup_.computer->mark, true);
  if (setup_.party) match_.close();
}

std::optional<protocol::GameRecord> Room::take_finished_game() {
  if (!match_.result() || setup_.settings.is_private) return std::nullopt;
  if (last_recorded_game_ == match_.game_number()) return std::nullopt;
  last_recorded_game_ = match_.game_number();
  return protocol::record_of(match_, setup_.names);
}

// Time.

bool Room::run_countdowns(Time now, std::chrono::seconds grace) {
  const bool one_is_away = is_underway() && !is_empty() && is_online(Mark::X) != is_online(Mark::O);
  forfeit_at_ = one_is_away ? std::optional(forfeit_at_.value_or(now + grace)) : std::nullopt;

  if (!setup_.settings.clock) return false;
  if (status() != Status::playing || is_starting()) {
    reset_clock();
  } else if (timeout_at_ && is_abandoned()) {
    clock_left_ = *std::exchange(timeout_at_, std::nullopt) - now;
  } else if (!timeout_at_ && !is_abandoned()) {
    timeout_at_ = now + clock_left_;
    return true;
  }
  return false;
}

void Room::restart_clock(Time now) {
  if (timeout_at_) timeout_at_ = now + clock_left_;
}

void Room::reset_clock() {
  timeout_at_.reset();
  clock_left_ = full_clock(setup_.settings);
}

void Room::pass_deadline() {
  if (deadline() == timeout_at_) {
    match_.concede(match_.turn(), reason::timeout);
  } else {
    abandon(connections_.x ? Mark::O : Mark::X);
  }
}

// How it stands.

Status Room::status() const {
  return is_full() || match_.status() == Status::closed ? match_.status() : Status::waiting;
}

bool Room::is_online(Mark mark) const {
  const bool is_awaited =
      mark == Mark::X && (phase() == Phase::unattended || phase() == Phase::held);
  return is_computer(mark) || (connections_[mark] && has_player(mark) && !is_awaited);
}

/// A game begins when both have moved, so that nobody loses one that they never saw. A party cannot
/// wait for that.
bool Room::is_starting() const {
  return status() == Status::playing && match_.moves().size() < 2 && !setup_.party;
}

bool Room::has_lost_by_absence(Mark mark) const {
  const std::optional<Result>& result = match_.result();
  if (!result || result->winner != opponent(mark)) return false;
  return result->reason == reason::left ||
         (result->reason == reason::timeout && match_.moves().size() < 2);
}

std::optional<Mark> Room::mark_of(std::string_view token) const {
  for (const Mark mark : both_marks) {
    if (has_player(mark) && setup_.tokens[mark] == token) return mark;
  }
  return std::nullopt;
}

std::vector<ConnectionId> Room::audience() const {
  std::vector<ConnectionId> everyone;
  everyone.reserve(both_marks.size() + spectators_.size());
  for (const Mark mark : both_marks) {
    if (connections_[mark]) everyone.push_back(*connections_[mark]);
  }
  everyone.insert(everyone.end(), spectators_.begin(), spectators_.end());
  return everyone;
}

protocol::State Room::state(Time now) const {
  protocol::State state = protocol::state_of(match_, setup_.names);
  state.room = setup_.room;
  state.settings = setup_.settings;
  state.status = status();
  state.starting = is_starting();
  state.held = phase() == Phase::held;
  state.unrated = unrated_;
  for (const Mark mark : both_marks) {
    protocol::Occupant& player = *state.players[mark];
    player.online = is_online(mark);
    if (forfeit_at_ && !player.online) player.forfeit_ms = to_milliseconds(*forfeit_at_ - now);
    player.computer = is_computer(mark);
    if (player.computer) player.level = name_of(setup_.computer->level);
    player.rests = setup_.party && has_lost_by_absence(mark);
  }
  if (!is_full()) {
    state.players.o.reset();
    state.halt();
  }
  if (setup_.settings.clock) {
    state.clock_ms = to_milliseconds(timeout_at_ ? *timeout_at_ - now : clock_left_);
  }
  return state;
}

protocol::RoomSummary Room::summary() const {
  return {.room = setup_.room,
          .settings = setup_.settings,
          .status = status(),
          .players = {.x = setup_.names.x,
                      .o = is_full() ? std::optional(setup_.names.o) : std::nullopt},
          .quick = setup_.quick,
          .away = is_empty() || (!is_online(Mark::X) && !connections_.o),
          .held = phase() == Phase::held};
}

MatchProgress Room::progress() const {
  return {.id = id(), .progress = match_.progress(), .quitter = quitter_};
}

std::string Room::log_name() const {
  if (setup_.settings.is_private) return fmt::format("match {} (private)", id());
  return fmt::format("match {} in {:?}", id(), name());
}

Refused Room::check_underway(std::string_view code) const {
  if (is_underway()) return std::nullopt;
  return Refusal(code, fmt::format("The game has not begun; wait for {}.",
                                   is_full() ? setup_.names.x + " to come back" : "an opponent"));
}

}  // namespace ttt::server
