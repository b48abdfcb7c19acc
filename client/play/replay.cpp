#include "client/play/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "client/play/narration.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {

std::vector<Position> positions_in(const protocol::GameRecord& game) try {
  const Variant* variant = find_variant(game.variant);
  if (!variant) {
    throw std::invalid_argument(fmt::format("is of the variant \"{}\", and this ttt knows only {}.",
                                            game.variant, variant_names()));
  }
  return positions_in(*variant, game.first, {game.moves.begin(), game.moves.end()});
} catch (const std::invalid_argument& fault) {
  throw std::runtime_error(fmt::format("Game {} {}", game.id, fault.what()));
}

std::optional<protocol::GameRecord> game_in(const protocol::State& state) {
  if (!state.result || !state.opener) return std::nullopt;
  return {{.id = state.game,
           .variant = state.settings.variant,
           .players = {.x = state.players.x->name, .o = state.players.o->name},
           .first = *state.opener,
           .moves = state.moves,
           .result = *state.result}};
}

Replay::Replay(const protocol::GameRecord& game, Style style)
    : positions_(positions_in(game)), style_(style) {
  for (const Position& position : positions_) {
    steps_.push_back({.state = protocol::state_of(position, game.players)});
    steps_.back().move = move_text(steps_.size() - 1);
  }

  protocol::State& last = steps_.back().state;
  last.result = positions_.back().game().result().value_or(game.result);
  last.status = Status::over;
  last.halt();
  title_ = fmt::format("Game {}: {} against {}, {}", game.id, who(last, Mark::X),
                       who(last, Mark::O), game.variant);
  if (const auto ending = explain_ending(last)) ending_.push_back(*ending);
  if (const auto fault = fault_text(game)) ending_.push_back(*fault);

  if (!engine::can_assess(*last.variant())) return;
  has_estimates_ = !last.variant()->is_classic();
  engine::Review first =
      (has_estimates_ ? engine::survey(positions_) : engine::review(positions_)).value();
  std::erase_if(first.mistakes, [](const engine::Mistake& each) { return !each.is_proved(); });
  annotate(first);
}

std::optional<engine::Review> Replay::review_thoroughly(const std::stop_token& stop) const {
  return engine::review(positions_, engine::brisk, stop);
}

void Replay::annotate(const engine::Review& review) {
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    steps_[i] = {
        .state = steps_[i].state, .move = move_text(i), .assessment = review.assessments.at(i)};
  }
  for (const engine::Mistake& mistake : review.mistakes) {
    Step& step = steps_.at(mistake.move + 1);
    step.mistake = mistake_text(mistake) + reply_text(mistake);
    step.better = mistake.better;
    step.is_worst = mistake.is_worst;
    if (mistake.is_worst &&
        std::ranges::count(review.mistakes, mistake.mover, &engine::Mistake::mover) > 1) {
      step.mistake += fmt::format(" This was {}'s worst mistake.", name_of(mistake.mover));
    }
  }
  for (const auto& [move, winning] : review.missed_wins) {
    steps_.at(move + 1).move +=
        fmt::format(" Easy to miss: {} would have won at once.", label(winning));
  }
  for (const auto& [move, kind] : review.highlights) {
    steps_.at(move + 1).move += kind == engine::Highlight::Kind::only_move
                                    ? " Well played: it was the only good move."
                                    : " Well played: it punished the mistake.";
  }
}

std::string Replay::label(Cell move) const {
  return move_label(positions_.front().variant(), move, style_);
}

std::string Replay::move_text(std::size_t step) const {
  if (step == 0) return "";
  const protocol::State& state = steps_[step].state;
  return fmt::format("{}. {} played {}.", step, who(state, *positions_[step - 1].turn()),
                     *last_move_label(state, style_));
}

/// " Best play then: X CC, O BR, X BL, a win for X."
std::string Replay::reply_text(const engine::Mistake& mistake) const {
  std::string text;
  Position position = positions_[mistake.move + 1];
  for (const Cell move : mistake.reply) {
    text += fmt::format("{} {} {}", text.empty() ? " Best play then:" : ",",
                        name_of(*position.turn()), label(move));
    position = position.after(move);
  }
  if (text.empty()) return text;
  const auto result = position.game().result();
  if (result && result->winner) text += fmt::format(", a win for {}", name_of(*result->winner));
  return text + '.';
}

/// It says "forced" and "threw away" only of what has been proved.
std::string Replay::mistake_text(const engine::Mistake& mistake) const {
  const std::string better = label(mistake.better);
  if (const auto lost = mistake.thrown_away(); lost && mistake.after.proved) {
    return fmt::format("Mistake: that threw away a {}. {} was better.", *lost, better);
  }
  const auto worth = [&](const engine::Assessment& assessment) {
    if (!assessment.proved) return fmt::format("about {}%", assessment.chances[mistake.mover]);
    if (!assessment.forced_winner()) return std::string("a draw");
    return std::string(assessment.forced_winner() == mistake.mover ? "a forced win"
                                                                   : "a forced loss");
  };
  return fmt::format("Deciding move: {} went from {} to {}. {} looks better.",
                     name_of(mistake.mover), worth(mistake.before), worth(mistake.after), better);
}

std::optional<std::string> fault_text(const protocol::GameRecord& game) {
  if (!game.fault) return std::nullopt;
  const auto winner = game.result.winner;
  return fmt::format("{} {}.", winner ? game.players[opponent(*winner)] : "A bot", *game.fault);
}

std::string chances_text(const engine::Assessment& assessment, const protocol::State& state) {
  if (const auto winner = assessment.forced_winner()) {
    return who(state, *winner) + " has a forced win.";
  }
  if (assessment.proved) return "With best play, it is drawn.";
  return fmt::format("Estimated chances: X {}%, O {}%.", assessment.chances.x,
                     assessment.chances.o);
}

GameFile::GameFile(std::filesystem::path path) : path_(std::move(path)), file_(path_) {}

std::optional<protocol::GameRecord> GameFile::next() {
  while (const auto line = next_line()) {
    if (++line_number_ == 1 && line->text.find('\0') != std::string::npos) {
      throw std::runtime_error(fmt::format(
          "{} is not UTF-8 text. If an editor saved it as UTF-16, save it again as UTF-8.",
          path_.string()));
    }
    const std::string_view text = trim(line->text);
    if (line->too_long) {
      pass_over(fmt::format("is too long for a game (over {} KiB).", max_line_bytes / 1024));
    } else if (!text.empty()) {
      try {
        protocol::GameRecord game = protocol::decode_game(text);
        positions_in(game);
        return game;
      } catch (const protocol::Malformed& error) {
        const bool is_cut = std::ranges::count(text, '{') > std::ranges::count(text, '}');
        pass_over(is_cut ? "is cut short, so its game is lost."
                         : fmt::format("is not a game ({}).", error.what()));
      } catch (const std::runtime_error& error) {
        pass_over(fmt::format("cannot be shown. {}", error.what()));
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> GameFile::faults() const {
  std::vector<std::string> all = faults_;
  if (unnamed_faults_ > 0) {
    all.push_back(count_of(unnamed_faults_, "more line") + " could not be read either.");
  }
  return all;
}

std::optional<protocol::LineFramer::Line> GameFile::next_line() {
  auto line = lines_.next();
  for (; !line && !file_.eof(); line = lines_.next()) {
    std::array<char, 4096> chunk{};
    if (!file_.read(chunk.data(), chunk.size()) && !file_.eof()) {
      throw std::runtime_error(fmt::format("Cannot read {} ({}); check the path.", path_.string(),
                                           std::strerror(errno)));
    }
    lines_.feed({chunk.data(), static_cast<std::size_t>(file_.gcount())});
    if (file_.eof()) lines_.finish();
  }
  return line;
}

void GameFile::pass_over(const std::string& why) {
  constexpr std::size_t max_named = 5;
  if (faults_.size() == max_named) {
    ++unnamed_faults_;
  } else {
    faults_.push_back(fmt::format("Line {} of {} {}", line_number_, path_.string(), why));
  }
}

}  // namespace ttt::client
