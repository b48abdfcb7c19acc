#include "client/arena/tournament.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <tuple>
#include <utility>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// The two sides of one game, and the turns that they have taken.
struct BotPlayers {
  ByMark<std::vector<Turn>> turns;
  ByMark<std::unique_ptr<engine::Strategy>> sides;

  void seat(Mark mark, const Bot& bot, Seeds seeds, const Conditions& conditions,
            Diagnosis* diagnosis) {
    sides[mark] = bot.start(seeds, conditions, diagnosis, &turns[mark]);
  }
};

/// Plays one game. Gives nothing if it was stopped.
std::optional<PlayedGame> referee(const Variant& variant, const BotPlayers& players,
                                  const std::stop_token& stop) {
  PlayedGame game;
  Match match(variant);
  while (match.status() == Status::playing) {
    const Mark mover = match.turn();
    try {
      match.play(mover, players.sides[mover]->choose(Position(match), stop));
    } catch (const Forfeit& forfeit) {
      match.concede(mover, reason::forfeit);
      game.forfeit = forfeit;
    }
    if (stop.stop_requested()) return std::nullopt;
  }
  game.turns = players.turns;
  game.record = protocol::record_of(match, {});
  game.record.ended = utc_now();
  if (game.forfeit) game.record.fault = game.forfeit->what();
  if (variant.is_classic()) {
    const std::vector<Move> moves(match.moves().begin(), match.moves().end());
    game.mistakes = engine::survey(positions_in(variant, Mark::X, moves))->mistakes;
  }
  return game;
}

std::string points_text(std::int64_t half_points) {
  return fmt::format("{}{}", half_points / 2, half_points % 2 == 0 ? "" : ".5");
}

std::size_t player_count(const Tournament& tournament) {
  return std::ranges::count_if(tournament.bots, [](const Bot& bot) { return !bot.why_unmarked; });
}

/// The pairs that meet, with the one that opens their first game as X.
std::vector<ByMark<std::size_t>> pairs_in(const Tournament& tournament) {
  const std::size_t count = player_count(tournament);
  const std::size_t opponents = tournament.opponent_count();
  std::vector<ByMark<std::size_t>> pairs;
  for (std::size_t bot = opponents; bot < count; ++bot) {
    const auto [from, to] =
        opponents > 0 ? std::pair(std::size_t{0}, opponents) : std::pair(bot + 1, count);
    for (std::size_t other = from; other < to; ++other) pairs.push_back({.x = bot, .o = other});
  }
  return pairs;
}

/// Its name before other bots' names had it numbered.
std::string_view given_name(const Bot& bot) {
  if (bot.level) return name_of(*bot.level);
  return bot.hand_in ? bot.hand_in->name : bot.name;
}

/// Each game has seeds of its own, so it does not matter which thread plays it, or when.
std::mt19937_64 seeds_for(std::uint64_t seed, std::uint64_t number, std::string_view name = "") {
  std::vector<std::uint64_t> parts{seed >> 32U, seed, number};
  for (const unsigned char byte : name) parts.push_back(byte);
  std::seed_seq sequence(parts.begin(), parts.end());
  return std::mt19937_64(sequence);
}

}  // namespace

std::vector<Position> PlayedGame::positions() const {
  return positions_in(variant(), record.first, {record.moves.begin(), record.moves.end()});
}

std::optional<PlayedGame> play_trial(const Bot& bot, Mark side, const Conditions& conditions,
                                     std::uint64_t seed, const std::stop_token& stop) {
  Diagnosis diagnosis;
  BotPlayers players;
  players.seat(side, bot, {seed}, conditions, &diagnosis);
  players.seat(opponent(side), {.level = engine::Level::random}, {~seed}, conditions, nullptr);
  return referee(*conditions.variant, players, stop);
}

std::size_t Tournament::opponent_count() const {
  return std::ranges::count_if(bots, &Bot::is_opponent);
}

std::size_t Tournament::game_count() const {
  const std::size_t opponents = opponent_count();
  const std::size_t others = player_count(*this) - opponents;
  return (opponents > 0 ? others * opponents : others * (others - 1) / 2) * games_per_pair;
}

std::string Tournament::meaning_of_a_mark() const {
  const std::size_t games = games_for_a_mark();
  if (games == 0) return "";
  // A game's points have a standard deviation of at most a half, and this is two of the sum's.
  const double margin = std::sqrt(static_cast<double>(games));
  return fmt::format(
      "A mark is the points out of {}: 1 for a win and 0.5 for a draw. In 19 runs of 20, luck "
      "moves it by at most {:.1f} points ({:.0f}%); with more --games, luck counts for less.",
      games, margin, 100 / margin);
}

Results Tournament::run(const std::function<void(const PlayedGame&)>& observe,
                        const std::stop_token& stop) const {
  const std::vector<ByMark<std::size_t>> pairs = pairs_in(*this);
  Results results(*this);
  std::vector<Diagnosis> diagnoses(bots.size());
  // Making a sandbox and clearing it away is partly waiting, so spare threads do that meanwhile.
  const bool has_programs = std::ranges::any_of(bots, [](const Bot& bot) { return !bot.level; });
  const unsigned threads = has_programs ? 2 * jobs : jobs;
  Turnstile turnstile(jobs);
  in_parallel(game_count(), threads, stop, [&](std::size_t index) -> FollowUp {
    // Round by round, so that a run that is cut short is still nearly fair.
    ByMark<std::size_t> pair = pairs[index % pairs.size()];
    const std::size_t round = index / pairs.size();
    // Every bot that is marked meets the same luck, wherever it stands in the list.
    const Bot& second = bots[pair.o];
    auto seeds =
        second.is_opponent ? seeds_for(seed, round, given_name(second)) : seeds_for(seed, index);
    if (round % 2 == 1) std::swap(pair.x, pair.o);

    Conditions held_to = conditions;
    held_to.repeatable = second.is_opponent;
    BotPlayers players;
    for (const Mark mark : both_marks) {
      // An opponent of the class is told the same seed, whomever it meets.
      const Bot& bot = bots[pair[mark]];
      const std::string_view other = bot.is_opponent ? "" : given_name(bots[pair[opponent(mark)]]);
      players.seat(mark, bot, {seeds(), seeds_for(~seed, round, other)()}, held_to,
                   &diagnoses[pair[mark]]);
    }
    turnstile.enter(index);
    auto game = referee(*conditions.variant, players, stop);
    turnstile.leave();
    if (!game) return nullptr;
    game->bots = pair;
    game->record.id = first_game + static_cast<std::int64_t>(index);
    game->record.players = {.x = bots[pair.x].name, .o = bots[pair.o].name};
    return [&, finished = std::move(*game)] {
      results.add(finished);
      observe(finished);
    };
  });
  results.settle(stop);
  return results;
}

std::vector<const Tally::Forfeits*> Tally::kinds_of_forfeit() const {
  std::vector<const Forfeits*> kinds;
  kinds.reserve(faults.size());
  for (const auto& [kind, of_that_kind] : faults) kinds.push_back(&of_that_kind);
  std::ranges::sort(kinds, {}, [](const Forfeits* kind) {
    return std::tuple(kind->example.forfeit->fault, -kind->games, kind->example.record.id);
  });
  return kinds;
}

Results::Results(const Tournament& tournament)
    : tournament_(&tournament), tallies_(tournament.bots.size()) {
  for (Tally& tally : tallies_) tally.half_points.resize(tallies_.size());
}

void Results::add(const PlayedGame& game) {
  ++games_played_;
  const auto& winner = game.record.result.winner;
  for (const Mark mark : both_marks) {
    Tally& tally = tallies_[game.bots[mark]];
    std::int64_t& half_points = tally.half_points[game.bots[opponent(mark)]];
    tally.has_moved = tally.has_moved || game.has_moved(mark);
    tally.mistakes += std::ranges::count(game.mistakes, mark, &engine::Mistake::mover);
    if (!winner) {
      ++tally.draws;
      half_points += 1;
    } else if (winner == mark) {
      ++tally.wins;
      half_points += 2;
    } else {
      ++tally.losses;
    }
    if (game.forfeit && winner != mark) {
      ++tally.forfeits;
      Tally::Forfeits& forfeits = tally.faults[{game.forfeit->fault, game.forfeit->signature()}];
      if (forfeits.games++ == 0) forfeits.example = game;
    }
  }

  if (game.forfeit || bot_at(game.bots.x).level || bot_at(game.bots.o).level) return;
  Series& series = series_[{game.bots.x, game.bots.o}];
  if (series.games++ == 0) series.first_game = game.record.moves;
  series.varies = series.varies || game.record.moves != series.first_game;
}

void Results::settle(const std::stop_token& stop) {
  for (std::size_t bot = 0; bot < tallies_.size(); ++bot) {
    Tally& tally = tallies_[bot];
    if (bot_at(bot).why_unmarked || (tally.games() == 0 && bot_at(bot).is_opponent)) continue;
    if (!tally.has_moved && tally.forfeits == 0) {
      const auto trial =
          play_trial(bot_at(bot), Mark::X, tournament_->conditions, tournament_->seed, stop);
      if (!trial) continue;
      tally.has_moved = trial->has_moved(Mark::X);
      if (!tally.has_moved) tally.faults[{trial->forfeit->fault, ""}] = {.example = *trial};
    }
    if (tally.has_moved) continue;
    tally.losses += std::exchange(tally.wins, 0);
    std::ranges::fill(tally.half_points, 0);
  }
}

std::optional<std::string> Results::why_unmarked(std::size_t bot) const {
  const Tournament& tournament = *tournament_;
  if (tournament.bots[bot].why_unmarked) return tournament.bots[bot].why_unmarked;
  if (tournament.opponent_count() == 0) return std::nullopt;
  const Tally& tally = tallies_[bot];
  for (const Tally::Forfeits* kind : tally.kinds_of_forfeit()) {
    const Forfeit& forfeit = *kind->example.forfeit;
    if (forfeit.fault == fault::machine) {
      return fmt::format("It {}. {}", forfeit.what(), forfeit.fault.advice);
    }
  }
  if (std::cmp_less(tally.games(), tournament.games_for_a_mark())) {
    return "The run was interrupted before its last game.";
  }
  return std::nullopt;
}

std::vector<std::size_t> Results::ranking() const {
  std::vector<std::size_t> order(tallies_.size() - tournament_->opponent_count());
  std::iota(order.begin(), order.end(), tournament_->opponent_count());
  std::vector<bool> is_unmarked(tallies_.size());
  for (const std::size_t bot : order) is_unmarked[bot] = why_unmarked(bot).has_value();
  std::ranges::sort(order, {}, [&](std::size_t bot) {
    const Tally& tally = tallies_[bot];
    return std::tuple(static_cast<bool>(is_unmarked[bot]), -tally.total_half_points(),
                      !tally.has_moved, tally.forfeits, tally.mistakes, bot);
  });
  return order;
}

std::vector<Row> Results::standings_rows() const {
  using std::to_string;
  std::vector<Row> rows{
      {"name", "games", "wins", "draws", "losses", "points", "forfeits", "mistakes"}};
  const std::size_t opponents = tournament_->opponent_count();
  for (std::size_t other = 0; other < opponents; ++other) {
    rows.front().push_back("vs " + bot_at(other).name);
  }
  for (const std::size_t bot : ranking()) {
    const Tally& tally = tallies_[bot];
    const bool is_marked = !why_unmarked(bot);
    rows.push_back({bot_at(bot).name, to_string(tally.games()), to_string(tally.wins),
                    to_string(tally.draws), to_string(tally.losses),
                    is_marked ? points_text(tally.total_half_points()) : "",
                    to_string(tally.forfeits), counts_mistakes() ? to_string(tally.mistakes) : ""});
    for (std::size_t other = 0; other < opponents; ++other) {
      rows.back().push_back(is_marked ? points_text(tally.half_points[other]) : "");
    }
  }
  return rows;
}

std::string Results::standings_table() const {
  std::vector<Row> rows = standings_rows();
  const std::vector<std::size_t> order = ranking();
  const auto mistakes = std::ranges::find(rows.front(), "mistakes") - rows.front().begin();
  for (std::size_t rank = 0; rank < rows.size(); ++rank) {
    if (!counts_mistakes()) rows[rank].erase(rows[rank].begin() + mistakes);
    rows[rank].insert(rows[rank].begin(), rank == 0 ? "#" : std::to_string(rank));
  }
  const std::size_t width = rows.front().size();
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const auto& hand_in = bot_at(order[rank]).hand_in;
    if (why_unmarked(order[rank])) rows[rank + 1].front() = "-";
    if (!hand_in) continue;
    rows[rank + 1].push_back(hand_in->file_name() + (hand_in->is_guess ? " (a guess)" : ""));
    rows.front().resize(width + 1, "file");
  }
  return in_columns(rows, "rl" + std::string(width - 2, 'r'));
}

std::string Results::standings_csv() const { return as_csv(standings_rows()); }

std::string Results::cross_table() const {
  const std::vector<std::size_t> order = ranking();
  std::vector<Row> rows{{"#", "points against"}};
  for (const std::size_t bot : order) {
    Row row{std::to_string(rows.size()), bot_at(bot).name};
    for (const std::size_t other : order) {
      row.push_back(other == bot ? "-" : points_text(tallies_[bot].half_points[other]));
    }
    rows.front().push_back(row.front());
    rows.push_back(std::move(row));
  }
  return in_columns(rows, "rl", 'r');
}

std::string Results::fault_lines() const {
  constexpr std::size_t most_kinds = 6;
  std::vector<Row> rows{{"forfeits", "first in", "cause"}};
  int never_moved = 0;
  std::vector<std::size_t> order = ranking();
  for (std::size_t other = 0; other < tournament_->opponent_count(); ++other) {
    order.push_back(other);
  }
  for (const std::size_t bot : order) {
    const Tally& tally = tallies_[bot];
    const std::vector<const Tally::Forfeits*> kinds = tally.kinds_of_forfeit();
    for (const Tally::Forfeits* forfeits :
         std::span(kinds).first(std::min(kinds.size(), most_kinds))) {
      const PlayedGame& game = forfeits->example;
      rows.push_back({std::to_string(forfeits->games),
                      forfeits->games > 0 ? fmt::format("game {}", game.record.id) : "a trial",
                      fmt::format("{} {}", bot_at(bot).name, game.forfeit->summary())});
    }
    if (kinds.size() > most_kinds) {
      const std::string ways = count_of(kinds.size() - most_kinds, "more way");
      rows.push_back({"", "", fmt::format("{} forfeited in {}", bot_at(bot).name, ways)});
    }
    if (!tally.has_moved && !tally.faults.empty()) ++never_moved;
  }
  if (rows.size() == 1) return "";
  if (never_moved < 2) return in_columns(rows, "r");
  return fmt::format(
      "{}{} bots made no legal move, so a game between two of them is a loss for both.\n",
      in_columns(rows, "r"), never_moved);
}

std::string Results::repeat_warning() const {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (const auto& [pair, series] : series_) {
    const auto swapped = series_.find({pair.second, pair.first});
    if (pair.first < pair.second && series.games > 1 && !series.varies &&
        (swapped == series_.end() || !swapped->second.varies)) {
      pairs.push_back(pair);
    }
  }
  if (pairs.empty()) return "";
  const std::int64_t others = std::ssize(pairs) - 1;
  return fmt::format(
      "{} and {} played the same two games over and over{}, so more games tell nothing new. {}\n",
      bot_at(pairs.front().first).name, bot_at(pairs.front().second).name,
      others > 0 ? fmt::format(", as did {}", count_of(others, "other pair")) : "",
      tournament_->conditions.shuffle
          ? "Even --shuffle cannot vary bots that ignore the order of the legal moves."
          : "--shuffle varies the order in which bots are offered their moves.");
}

}  // namespace ttt::client
