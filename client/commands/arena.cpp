#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "client/arena/standings.hpp"
#include "client/commands/commands.hpp"
#include "client/system/waiting.hpp"
#include "common/protocol/codec.hpp"
#include "common/system/environment.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// One line of standard error that is rewritten in place, on a terminal alone.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) {}

  void show(std::size_t done) const {
    const std::string filled(done * width / total_, '#');
    if (visible_) std::cerr << fmt::format("\r[{:.<{}}] {}/{} games", filled, width, done, total_);
  }

  void clear() const {
    if (visible_) std::cerr << fmt::format("\r{:{}}\r", "", width + 30);
  }

 private:
  static constexpr std::size_t width = 30;
  std::size_t total_;
  bool visible_ = ::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb";
};

void check_written(std::ofstream& file, const fs::path& path) {
  if (!file.flush()) {
    throw std::runtime_error(
        fmt::format("Cannot write {} ({}); check its folder, or give another path.", path.string(),
                    std::strerror(errno)));
  }
}

}  // namespace

void arena(const Options& options) {
  const Tournament tournament{
      .entrants = options.bots,
      .variant = &options.variant(),
      .games_per_pair = static_cast<std::size_t>(options.games.value_or(2)),
      .move_time = std::chrono::milliseconds(options.move_ms.value_or(100)),
      .seed = options.seed,
      .jobs = options.jobs.value_or(std::max(1U, std::thread::hardware_concurrency()))};
  // A path that will not do is found out now, before either file is emptied or a game is played.
  for (const auto& path : {options.csv, options.games_file}) {
    if (!path) continue;
    std::ofstream probe(*path, std::ios::app);
    check_written(probe, *path);
  }
  std::ofstream record;
  if (options.games_file) record.open(*options.games_file);
  raise_descriptor_limit();

  const std::size_t total = tournament.game_count();
  std::cout << fmt::format("{} of {} between {} bots, with seed {}.\n\n",
                           count_of(static_cast<std::int64_t>(total), "game"),
                           tournament.variant->name, tournament.entrants.size(), tournament.seed)
            << std::flush;
  Standings standings(tournament);
  const ProgressBar progress(total);
  std::size_t played = 0;
  const auto observe = [&](const Tournament::Pairing& pairing, const Bout& bout) {
    const protocol::GameRecord& game = bout.record;
    standings.add(pairing, bout);
    if (options.games_file) record << protocol::encode_game(game) << std::flush;
    if (!bout.forfeit_report.empty()) {
      progress.clear();
      std::cout << fmt::format("Forfeit in game {}, {} against {}: {}\n", game.id, game.players.x,
                               game.players.o, bout.forfeit_report)
                << std::flush;
    }
    progress.show(++played);
  };
  progress.show(0);
  run_until_interrupted([&](const std::stop_token& stop) { tournament.run(observe, stop); });
  progress.clear();

  std::cout << standings.table() << '\n' << standings.crosstable() << std::flush;
  if (options.csv) {
    std::ofstream csv(*options.csv);
    csv << standings.csv();
    check_written(csv, *options.csv);
  }
  if (options.games_file) check_written(record, *options.games_file);
  if (played < total) {
    throw std::runtime_error(
        fmt::format("Interrupted: these results are of {} of the {} games.", played, total));
  }
}

}  // namespace ttt::client
