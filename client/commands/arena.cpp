#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "client/arena/standings.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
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

class ArenaCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("arena", "Play a round robin between bots",
                   {"ttt arena random casual best",
                    "ttt arena --games 10 --csv class.csv 'ada=python3 ada.py' lin=./lin best"});
    usage.words("BOT", "", "A level, or NAME=COMMAND; programs run with your rights", words_)
        .required();
    declare_variant(usage, variant_);
    usage.number("--games", "N", "Games for each pair (default: 2)", games_, 1, 1'000'000);
    usage.number("--jobs", "N", "Games at a time (default: one for each core)", jobs_, 1U, 256U);
    thinking_.declare(usage, 100);
    usage.path("--csv", "FILE", "Write the standings here", csv_);
    usage.path("--record", "FILE", "Write every game here, for \"ttt replay --file\"", record_);
  }

  void check() override {
    bots_ = read_entrants(words_);
    if (bots_.size() < 2) throw std::invalid_argument("A tournament needs two bots or more.");
    if (csv_ && record_ &&
        absolute(*csv_).lexically_normal() == absolute(*record_).lexically_normal()) {
      throw std::invalid_argument("Give --csv and --record a file each.");
    }
  }

  void run() override {
    const Tournament tournament{
        .entrants = bots_,
        .variant = &variant_or_default(variant_),
        .games_per_pair = static_cast<std::size_t>(games_.value_or(2)),
        .move_time = std::chrono::milliseconds(thinking_.move_ms.value_or(100)),
        .seed = thinking_.seed,
        .jobs = jobs_.value_or(std::max(1U, std::thread::hardware_concurrency()))};
    // A path that will not do is found out now, before either file is emptied or a game is played.
    for (const auto& path : {csv_, record_}) {
      if (!path) continue;
      std::ofstream probe(*path, std::ios::app);
      check_written(probe, *path);
    }
    std::ofstream record;
    if (record_) record.open(*record_);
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
      if (record_) record << protocol::encode_game(game) << std::flush;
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
    if (csv_) {
      std::ofstream csv(*csv_);
      csv << standings.csv();
      check_written(csv, *csv_);
    }
    if (record_) check_written(record, *record_);
    if (played < total) {
      throw std::runtime_error(
          fmt::format("Interrupted: these results are of {} of the {} games.", played, total));
    }
  }

 private:
  Usage::Words words_;
  std::vector<Entrant> bots_;
  std::optional<std::string> variant_;
  std::optional<int> games_;
  std::optional<unsigned> jobs_;
  Thinking thinking_;
  std::optional<fs::path> csv_;
  std::optional<fs::path> record_;
};

}  // namespace

std::unique_ptr<Command> arena_command() { return std::make_unique<ArenaCommand>(); }

}  // namespace ttt::client
