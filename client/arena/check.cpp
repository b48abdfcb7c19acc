#include "client/arena/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <ranges>

#include "common/text/render.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {

std::string CheckedBot::verdict(const Bot& bot, const std::string& name) const {
  const std::string file = bot.hand_in ? " File: " + bot.hand_in->file_name() : "";
  if (keeps_the_rules()) {
    return fmt::format("{} works: every move in {} was legal and in time.{}\n", name,
                       count_of(games.size(), "game"), file);
  }
  std::string text = games.back().forfeit->explanation(name, games.back().positions().back());
  return text.insert(text.find('\n'), file);
}

std::string CheckedBot::remarks(const Conditions& conditions) const {
  if (!keeps_the_rules()) return "";
  std::string text = fmt::format(
      "Once started, it took at most {:.1f} ms of the {} that a move may take.\n",
      std::chrono::duration<double, std::milli>(slowest).count(), conditions.move_time.count());
  if (conditions.variant->is_classic()) {
    text += first_mistake.value_or("It made no mistake in them.\n");
  }
  return text;
}

std::optional<CheckedBot> check_bot(const Bot& bot, const Conditions& conditions,
                                    std::uint64_t seed, std::chrono::milliseconds time,
                                    const std::stop_token& stop) {
  constexpr std::size_t least_games = 4;
  constexpr std::size_t most_games = 200;
  constexpr std::size_t games_after_a_mistake = 20;  // A forfeit matters more, and may come late.
  const auto deadline = std::chrono::steady_clock::now() + time;
  std::mt19937_64 seeds(seed);
  CheckedBot checked;
  while (checked.keeps_the_rules() &&
         checked.games.size() < (checked.first_mistake ? games_after_a_mistake : most_games) &&
         (checked.games.size() < least_games || std::chrono::steady_clock::now() < deadline)) {
    const Mark side = checked.games.size() % 2 == 0 ? Mark::X : Mark::O;
    const auto game = play_trial(bot, side, conditions, seeds(), stop);
    if (!game) return std::nullopt;
    checked.games.push_back(*game);
    for (const Turn& turn : game->turns[side] | std::views::drop(1)) {
      checked.slowest = std::max(checked.slowest, turn.time.value_or(checked.slowest));
    }
    const auto mistake = std::ranges::find(game->mistakes, side, &engine::Mistake::mover);
    if (checked.first_mistake || mistake == game->mistakes.end()) continue;
    checked.first_mistake = fmt::format(
        "It goes wrong here, as {}:\n\n{}\nIt played {}, which throws away a {}. A right move is "
        "{}.\n",
        name_of(side), render(game->positions()[mistake->move], Style::grid),
        row_and_column(mistake->played), *mistake->thrown_away(), row_and_column(mistake->better));
  }
  return checked;
}

}  // namespace ttt::client
