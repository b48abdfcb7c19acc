#include "client/arena/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "client/arena/tournament.hpp"
#include "common/text/render.hpp"

namespace ttt::client {
namespace {

constexpr int least_games = 4;
constexpr int most_games = 200;
constexpr int games_after_a_mistake = 20;  // A forfeit matters more, and may come late.

std::string describe_mistake(const engine::Mistake& mistake, const Bout& bout) {
  return fmt::format(
      "It goes wrong here, as {}:\n\n{}\nIt played {} {}, which throws away a {}. A right move "
      "is {} {}.\n",
      name_of(mistake.mover), render(bout.positions()[mistake.move], Style::grid),
      mistake.played.row, mistake.played.col, *mistake.thrown_away(), mistake.better.row,
      mistake.better.col);
}

}  // namespace

std::optional<Verdict> try_out(const Entrant& entrant, const Variant& variant, const Terms& terms,
                               std::uint64_t seed, std::chrono::seconds time,
                               const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  std::mt19937_64 seeds(seed);
  Verdict verdict;
  while (!verdict.forfeited &&
         verdict.games < (verdict.first_mistake.empty() ? most_games : games_after_a_mistake) &&
         (verdict.games < least_games || std::chrono::steady_clock::now() < deadline)) {
    const Mark side = verdict.games++ % 2 == 0 ? Mark::X : Mark::O;
    const auto bout = spar(entrant, side, variant, terms, seeds(), stop);
    if (!bout) return std::nullopt;
    if (bout->forfeit) verdict.forfeited = bout;
    const auto mistake = std::ranges::find(bout->mistakes, side, &engine::Mistake::mover);
    if (verdict.first_mistake.empty() && mistake != bout->mistakes.end()) {
      verdict.first_mistake = describe_mistake(*mistake, *bout);
    }
  }
  return verdict;
}

}  // namespace ttt::client
