#include "client/arena/practice.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "client/arena/roster.hpp"

namespace ttt::client {
namespace {

/// A bot for one game, whose forfeit is put in words for the table, and also kept at full length.
class PracticeBot final : public engine::Strategy {
 public:
  PracticeBot(const Bot& bot, const Conditions& conditions, std::string& explanation)
      : name_(bot.name), explanation_(explanation), bot_(bot.start(0, conditions, &diagnosis_)) {}

  Cell choose(const Position& position, const std::stop_token& stop) override try {
    return bot_->choose(position, stop);
  } catch (const Forfeit& forfeit) {
    explanation_ = forfeit.explanation(name_, position);
    throw std::runtime_error(fmt::format("{} forfeits: it {}", name_, forfeit.summary()));
  }

 private:
  std::string name_;
  std::string& explanation_;
  Diagnosis diagnosis_;
  std::unique_ptr<engine::Strategy> bot_;
};

}  // namespace

void play_own_bot(Console& console, const std::filesystem::path& path, LocalMatch match,
                  ComputerOptions options) {
  Roster roster = read_own_bot(path);
  console.loop.run([&](const std::stop_token& stop) { roster.prepare(false, 1, stop); });
  if (console.loop.is_interrupted()) throw Interrupted();
  for (const std::string& note : roster.notes) console.add_note(note);
  if (!roster.left_out.empty()) {
    throw std::runtime_error(
        fmt::format("That bot needs {}, which is not installed.", roster.left_out.begin()->first));
  }
  if (roster.bots.empty()) throw std::invalid_argument("--vs: there is no one bot there to play.");
  const Bot& bot = roster.bots.front();
  if (bot.compile_error) {
    console.add_note(bot.compile_error->explanation(bot.name, Position(Match())));
    throw std::runtime_error("The bot cannot play until that is mended.");
  }

  std::string explanation;
  const Conditions conditions{.variant = match.variant, .move_time = options.move_time};
  options.program = [&] { return std::make_unique<PracticeBot>(bot, conditions, explanation); };
  match.names[opponent(match.person)] = bot.name;
  console.add_note(fmt::format("{} runs {}.", bot.name, bot.hand_in->file_name()));
  {
    LocalTable table(console.loop, match, options);
    console.play(table);
  }
  if (!explanation.empty()) console.add_note(explanation);
}

}  // namespace ttt::client
