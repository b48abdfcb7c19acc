#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <iostream>
#include <stdexcept>

#include "client/commands/command.hpp"
#include "client/commands/visiting.hpp"
#include "client/lobby/places.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "client/plain/replay_lines.hpp"
#include "client/play/game_file.hpp"
#include "common/game/typing.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

class ReplayCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    const auto keep = [this](const std::string& word) { words_.push_back(word); };
    line.text("HOST", "", "The server; left out with --file", keep);
    line.text("ID", "", "The game, as \"ttt history\" lists it; with --file, all by default", keep);
    line.path("--file", "FILE", "Games that \"ttt arena --record\" wrote", path_);
    line.flag("--auto", "Play the moves by themselves, game after game", plays_itself_);
    line.number("--step-ms", "MS", "Time between those moves (default: 1000); implies --auto",
                step_ms_, 0, 3'600'000);
    display_.declare(line);
  }

  void check() override {
    if (path_ ? words_.size() == 2 : words_.size() < 2) {
      throw std::invalid_argument("Give HOST and ID, or --file FILE and perhaps an ID.");
    }
    if (!path_) server_ = net::Address::parse(words_.front());
    if (words_.empty()) return;
    const std::string_view digits = trim(words_.back());
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), id_.emplace());
    if (error != std::errc{} || end != digits.end() || id_ < 1) {
      throw std::invalid_argument(
          fmt::format("ID: \"{}\" is not a whole number from 1 to {}", digits, INT64_MAX));
    }
  }

  void run() override {
    // A person gets all the games to choose from. A pipe gets each as it is read, and may close
    // first.
    const bool is_for_a_person = ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1;
    if (path_) read_games(is_for_a_person ? SIZE_MAX : 2);
    Console console(display_.style, display_.plain);
    if (!path_) fetch_game(console.loop);

    ReplayOptions options{.style = display_.style, .plays_itself = plays_itself_ || step_ms_};
    if (step_ms_) options.step_time = std::chrono::milliseconds(*step_ms_);
    if (is_for_a_person && games_.size() > 1 && !options.plays_itself) {
      visit(console, {}, [&](lobby::Visitor& visitor) {
        if (!file_->faults().empty()) visitor.news = file_->faults().front();
        lobby::visit_games(visitor, path_->string(), games_);
      });
    } else if (console.uses_screen()) {
      visit(
          console, {}, [&](lobby::Visitor& visitor) { visitor.interface.replay(games_, 0); },
          options);
    } else {
      print_games(console, options);
    }
    tell_faults();
  }

 private:
  std::optional<protocol::GameRecord> next_game() {
    auto game = file_ ? file_->next() : std::nullopt;
    while (game && id_ && game->id != id_) game = file_->next();
    return game;
  }

  void read_games(std::size_t most) {
    file_.emplace(*path_);
    while (games_.size() < most) {
      auto game = next_game();
      if (!game) break;
      games_.push_back(std::move(*game));
    }
    if (!games_.empty()) return;
    tell_faults();
    throw std::runtime_error(
        id_ ? fmt::format("{} has no game {}.", path_->string(), *id_)
            : fmt::format("{} has no games. Give a file that \"{} arena --record\" wrote.",
                          path_->string(), client_command()));
  }

  void tell_faults() const {
    if (!file_) return;
    for (const std::string& fault : file_->faults()) {
      std::cerr << "ttt: " << printable(fault) << '\n';
    }
  }

  void fetch_game(Loop& loop) {
    games_ = fetch_games(loop, *server_, {.id = id_}).get().games;
    if (games_.empty()) {
      throw std::runtime_error(
          fmt::format("The server has no game {}. \"{} history {}\" lists those that it has.", *id_,
                      client_command(), server_->shortest()));
    }
    games_.resize(1);
  }

  /// A thorough review takes seconds, so only a game that is replayed alone gets one.
  void print_games(Console& console, const ReplayOptions& options) {
    const bool is_thorough = games_.size() == 1 && !options.plays_itself;
    for (std::size_t i = 0; std::cout && !console.loop.is_interrupted(); ++i) {
      const auto game = i < games_.size() ? games_[i] : next_game();
      if (!game) return;
      if (i > 0) plain::print(console.loop, {{.text = "\n"}});
      Replay replay(*game, options.style);
      if (is_thorough) plain::review_thoroughly(console.loop, console.input, replay);
      plain::print_replay(console.loop, replay, options);
    }
  }

  CommandLine::Words words_;
  std::optional<net::Address> server_;
  std::optional<std::int64_t> id_;
  std::optional<std::filesystem::path> path_;
  bool plays_itself_ = false;
  std::optional<int> step_ms_;
  Display display_;

  std::optional<GameFile> file_;
  std::vector<protocol::GameRecord> games_;
};

}  // namespace

void command::replay(CommandLine& line) { ReplayCommand().go(line); }

}  // namespace ttt::client
