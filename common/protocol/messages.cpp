// What requests.hpp and responses.hpp declare: the rules for fields, and making messages.
#include <fmt/format.h>

#include <utility>

#include "common/game/typing.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/render.hpp"
#include "common/text/unicode.hpp"

namespace ttt::protocol {
namespace {

Refusal wrong(std::string clause) { return {code::bad_message, std::move(clause)}; }

Fault tidy_text(std::string& text, std::size_t max_characters) {
  text = std::string(trim_spaces(text));
  if (text.empty()) return wrong("is empty");
  const std::optional<std::string> clause = text_fault(text, max_characters);
  if (!clause) return std::nullopt;
  Refusal fault = wrong(*clause);
  fault.character = first_control(text);
  if (!fault.character) fault.limit = static_cast<int>(max_characters);
  return fault;
}

Fault check_seconds(int seconds, int least, int most) {
  if (seconds >= least && seconds <= most) return std::nullopt;
  return wrong(fmt::format("must be from {} to {} seconds", least, most));
}

std::vector<std::string> names_of(const std::vector<Cell>& moves, const Variant& variant) {
  std::vector<std::string> names;
  names.reserve(moves.size());
  for (const Cell cell : moves) names.push_back(variant.name_of(cell));
  return names;
}

}  // namespace

Fault rule::name(std::string& text) { return tidy_text(text, max_name_characters); }
Fault rule::chat(std::string& text) { return tidy_text(text, max_chat_characters); }
Fault rule::heartbeat(int seconds) { return check_seconds(seconds, 1, max_heartbeat_seconds); }
Fault rule::clock(int seconds) { return check_seconds(seconds, 0, max_clock_seconds); }
Fault rule::count(std::int64_t number) { return number < 0 ? wrong("must be 0 or more") : Fault(); }

Fault rule::party_clock(int seconds) { return check_seconds(seconds, 1, max_party_clock_seconds); }

Fault rule::party_length(int seconds) {
  return check_seconds(seconds, min_party_seconds, max_party_seconds);
}

Fault rule::name_or_empty(std::string& text) {
  const Fault fault = name(text);
  return text.empty() ? std::nullopt : fault;
}

Fault rule::word(std::string& text) {
  text = lowercase(trim(text));
  return std::nullopt;
}

Fault rule::variant(std::string& text) {
  word(text);
  return find_variant(text) ? Fault() : wrong("must be one of " + variant_names());
}

Fault rule::token(const std::string& text) {
  const bool is_hex = text.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (is_hex && text.size() == token_digits) return std::nullopt;
  return wrong(fmt::format("must be {} lower-case hex digits", token_digits));
}

Settings Settings::from(const Join& join) {
  const Settings defaults;
  return {.variant = join.variant.value_or(defaults.variant),
          .first = join.first.value_or(defaults.first),
          .is_private = join.is_private.value_or(defaults.is_private),
          .clock = join.clock == 0 ? std::nullopt : join.clock};
}

Join Settings::as_join(std::string room) const {
  return {.room = std::move(room),
          .variant = variant,
          .first = first,
          .is_private = is_private,
          .clock = clock};
}

std::optional<std::string> Settings::conflict_with(const Join& join) const {
  if (join.variant && join.variant != variant) return "plays " + variant;
  if (join.first && join.first != first) return fmt::format("has first set to {}", name_of(first));
  if (join.is_private && join.is_private != is_private) {
    return is_private ? "is private" : "is not private";
  }
  if (join.clock && join.clock != clock.value_or(0)) {
    return clock ? fmt::format("has a clock of {} s", *clock) : "has no clock";
  }
  return std::nullopt;
}

void State::halt() {
  turn.reset();
  legal.clear();
  if (position) position = position->halted();
}

State state_of(const Position& position, const ByMark<std::string>& names) {
  const Variant& variant = position.variant();
  State state{.settings = {.variant = std::string(variant.name)},
              .status = position.turn() ? Status::playing : Status::over,
              .players = {.x = Occupant{.name = names.x}, .o = Occupant{.name = names.o}},
              .turn = position.turn(),
              .board = position.game().cells(),
              .rendering = render(position, Style::letters),
              .position = position};
  if (position.last()) state.last = variant.name_of(*position.last());
  state.legal = names_of(position.legal(), variant);
  return state;
}

State state_of(const Match& match, const ByMark<std::string>& names) {
  State state = state_of(Position(match), names);
  state.settings.first = match.first();
  state.game = match.game_number();
  state.ply = std::ssize(match.moves());
  state.status = match.status();
  state.again = match.again();
  state.result = match.result();
  state.score = match.score();
  if (state.result) {
    state.moves = names_of(match.moves(), match.variant());
    state.opener = match.opener();
  }
  return state;
}

GameRecord record_of(const Match& match, ByMark<std::string> names) {
  return {.variant = std::string(match.variant().name),
          .players = std::move(names),
          .first = match.opener(),
          .moves = match.progress().moves,
          .result = match.result().value()};
}

Review review_of(const std::vector<Position>& positions, const engine::Effort& effort) {
  const Variant& variant = positions.front().variant();
  const engine::Review found = engine::review(positions, effort).value();
  Review review;
  for (const engine::Assessment& each : found.assessments) review.chances.push_back(each.chances.x);
  for (const engine::Mistake& mistake : found.mistakes) {
    const Position& faced = positions[mistake.move];
    review.mistakes.push_back({.ply = static_cast<std::int64_t>(mistake.move),
                               .played = variant.name_of(mistake.played),
                               .better = variant.name_of(mistake.better),
                               .good = names_of(mistake.good, variant),
                               .legal = names_of(faced.legal(), variant),
                               .proved = mistake.is_proved(),
                               .reply = names_of(mistake.reply, variant),
                               .worst = mistake.is_worst});
  }
  for (const auto& [move, winning] : found.missed_wins) {
    review.missed_wins.push_back({static_cast<std::int64_t>(move), variant.name_of(winning)});
  }
  review.sound.assign(found.sound_moves.begin(), found.sound_moves.end());
  for (const auto& [move, kind] : found.highlights) {
    review.highlights.push_back(
        {static_cast<std::int64_t>(move),
         kind == engine::Highlight::Kind::only_move ? "only_move" : "punished"});
  }
  return review;
}

Hint hint_for(const Position& position, const engine::Effort& effort) {
  const engine::Assessment found = engine::assess(position, effort);
  return {position.variant().name_of(found.best.value()), found.chances.x, found.proved};
}

}  // namespace ttt::protocol
