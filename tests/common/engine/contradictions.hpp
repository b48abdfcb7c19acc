// Plays seeded games, and finds where the server's reviews of them contradict themselves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "common/engine/review.hpp"
#include "common/engine/search.hpp"
#include "common/engine/strategy.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::engine {

struct PractisedGame {
  std::vector<Position> positions;
  std::set<std::size_t> hinted;  ///< The moves that a hint gave.
};

/// The seed picks the variant and both levels. In half of the games, X plays the hint at some or
/// all of its turns.
inline PractisedGame practise(std::uint64_t seed, const Effort& hint_effort) {
  Random random(seed);
  random.discard(2);
  const auto computer = [&] {
    const Level level = all_levels.at(random_below(all_levels.size(), random));
    return make_repeatable_computer(level, random(), std::chrono::milliseconds(10));
  };
  const ByMark<std::unique_ptr<Strategy>> players{computer(), computer()};
  const auto variant = random_among<std::string>(
      {"classic", "ultimate", "ultimate", "ultimate", "ultimate-majority"}, random);
  const auto hints_in_ten = random_among<std::size_t>({0, 0, 0, 3, 6, 10}, random);

  PractisedGame game{.positions = positions_in(*find_variant(variant), Mark::X, {})};
  while (const auto mover = game.positions.back().turn()) {
    const Position faced = game.positions.back();
    const bool asks = mover == Mark::X && random_below(10, random) < hints_in_ten;
    if (asks) game.hinted.insert(game.positions.size() - 1);
    game.positions.push_back(
        faced.after(asks ? *assess(faced, hint_effort).best : players[*mover]->choose(faced, {})));
  }
  return game;
}

/// Counts what a reader could see in the protocol's messages, and so trusts nothing in the engine.
class Audit {
 public:
  using Counts = std::map<std::string, int>;

  Counts contradictions{{"hint_blamed", 0},        {"praised_lost", 0},    {"praised_mistake", 0},
                        {"costliest_unlisted", 0}, {"larger_unlisted", 0}, {"calm_summary", 0},
                        {"win_unmentioned", 0},    {"rise_unexplained", 0}};
  Counts checked;  ///< How many hints, praised moves, mistakes and missed wins there were.

  explicit Audit(const Effort& effort) : effort_(effort) {}

  void check(const PractisedGame& game, const protocol::Review& review) {
    std::set<std::size_t> listed;
    for (const protocol::Mistake& mistake : review.mistakes) {
      const auto move = static_cast<std::size_t>(mistake.ply);
      listed.insert(move);
      const Position& faced = game.positions[move];
      for (const Cell cell : faced.legal()) {
        const std::string name = faced.variant().name_of(cell);
        if (name == mistake.better || std::ranges::count(mistake.good, name) > 0) {
          check_praise(faced, cell);
        }
      }
    }
    for (const std::int64_t move : review.sound) {
      const Mark mover = *game.positions[move].turn();
      count("praised_lost", share_of(mover, review.chances[move + 1]) == 0);
      count("praised_mistake", listed.contains(move));
    }
    checked["mistakes"] += static_cast<int>(listed.size());
    checked["hints"] += static_cast<int>(game.hinted.size());
    for (const std::size_t move : game.hinted) count("hint_blamed", listed.contains(move));
    for (const Mark mark : both_marks) check_list(game.positions, review, listed, mark);
    check_missed_wins(game.positions, review, listed);
    if (const auto winner = game.positions.back().game().result()->winner) {
      ++checked["lost_games"];
      checked["losses_explained"] += std::ranges::any_of(
          listed, [&](std::size_t move) { return game.positions[move].turn() != winner; });
    }
  }

 private:
  static int share_of(Mark mark, int x_chances) {
    return mark == Mark::X ? x_chances : 100 - x_chances;
  }

  void count(const std::string& kind, bool happened) { contradictions.at(kind) += happened; }

  /// With no earlier moves in it, no costlier mistake can keep this one off the list.
  void check_praise(const Position& faced, Cell move) {
    const protocol::Review once_played = protocol::review_of({faced, faced.after(move)}, effort_);
    ++checked["praised"];
    count("praised_lost", share_of(*faced.turn(), once_played.chances.back()) == 0);
    count("praised_mistake", !once_played.mistakes.empty());
  }

  void check_list(const std::vector<Position>& positions, const protocol::Review& review,
                  const std::set<std::size_t>& listed, Mark mark) {
    std::multiset<int> shown;
    bool lists_the_loss = false;
    int most_hidden = 0;
    for (std::size_t move = 0; move + 1 < positions.size(); ++move) {
      if (positions[move].turn() != mark) continue;
      const int cost =
          share_of(mark, review.chances[move]) - share_of(mark, review.chances[move + 1]);
      count("rise_unexplained", cost <= -8);
      if (listed.contains(move)) {
        shown.insert(cost);
        lists_the_loss = shown.size() > 3 && share_of(mark, review.chances[move + 1]) == 0;
      } else {
        most_hidden = std::max(most_hidden, cost);
      }
    }
    if (most_hidden < 8) return;
    count("costliest_unlisted", shown.empty() || most_hidden > *shown.rbegin());
    // The mistake that lost the game is listed whatever it cost.
    count("larger_unlisted", std::ranges::count_if(shown, [&](int cost) {
                               return cost < most_hidden;
                             }) > (lists_the_loss ? 1 : 0));
    count("calm_summary", listed.empty());
  }

  void check_missed_wins(const std::vector<Position>& positions, const protocol::Review& review,
                         std::set<std::size_t> mentioned) {
    for (const protocol::MissedWin& missed : review.missed_wins) mentioned.insert(missed.ply);
    for (std::size_t move = 0; move + 1 < positions.size(); ++move) {
      const Position& faced = positions[move];
      const auto wins = [&](Cell cell) {
        const auto result = faced.after(cell).game().result();
        return result && result->winner == faced.turn();
      };
      if (wins(*positions[move + 1].last()) || std::ranges::none_of(faced.legal(), wins)) continue;
      ++checked["missed_wins"];
      count("win_unmentioned", !mentioned.contains(move));
    }
  }

  Effort effort_;
};

}  // namespace ttt::engine
