#include <fmt/format.h>

#include "client/commands/command.hpp"
#include "client/commands/opponent_options.hpp"
#include "client/commands/playing.hpp"
#include "client/play/narration.hpp"
#include "common/system/os.hpp"

namespace ttt::client {
namespace {

/// The match is saved after each change, so that it outlasts any kind of interruption.
Parting play_saving(Console& console, const LocalMatch& match, const ComputerOptions& computer,
                    std::optional<SavedFile> file) {
  std::string fault;
  LocalTable table(console.loop, match, computer, [&](const LocalMatch& changed) {
    if (!file && changed.progress == Progress()) return;
    try {
      if (!file) file.emplace(local_match_folder());
      save(changed, *file);
      fault.clear();
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
  });
  const Sitting sitting = sit_at(table, console);

  Parting parting{.summary = summary_of(sitting.view)};
  if (!sitting.stepped_away) {
    if (file) file->remove();
  } else if (!fault.empty()) {
    parting.notes.push_back(fmt::format("Your game could not be saved ({}).", fault));
  } else if (file) {
    parting.notes.push_back(fmt::format(
        "Your game is kept: run \"{} local --continue\" to carry on.", client_command()));
  }
  return parting;
}

class LocalCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_opponent(line, "Play the computer", settings_.join);
    declare_name(line, settings_.name, "Your name; with two people, the name of X");
    declare_rules(line, settings_.join);
    line.flag("--continue", "Carry on the interrupted game, with its own rules and players",
              continues_);
    display_.declare(line);
    thinking_.declare(line, 1000);
  }

  void check() override { check_opponent(settings_.join); }

  void run() override {
    Console console(display_.style, display_.plain);
    settings_.computer = {.seed = thinking_.seed,
                          .move_time = std::chrono::milliseconds(thinking_.move_ms.value_or(1000))};
    print_notes(console, continues_ ? continue_locally(console, settings_.computer)
                                    : play_locally(console, settings_));
  }

 private:
  LocalSettings settings_;
  bool continues_ = false;
  Display display_;
  Thinking thinking_;
};

}  // namespace

Parting play_locally(Console& console, const LocalSettings& settings) {
  LocalMatch match{.variant = &variant_or_default(settings.join.variant),
                   .first = settings.join.first.value_or(First::x),
                   .computer = settings.join.computer,
                   .person = settings.join.mark.value_or(Mark::X)};
  if (match.computer) {
    match.names[match.person] = player_name(settings.name);
    match.names[opponent(match.person)] = fmt::format("Computer/{}", name_of(*match.computer));
  } else if (settings.name) {
    match.names.x = *settings.name;
  }
  return play_saving(console, match, settings.computer, std::nullopt);
}

Parting continue_locally(Console& console, const ComputerOptions& computer) {
  auto saved = claim_saved_match(local_match_folder());
  if (!saved) {
    throw std::runtime_error(
        fmt::format("There is no interrupted game to continue. Run \"{} local\" for a new one.",
                    client_command()));
  }
  return play_saving(console, saved->match, computer, std::move(saved->file));
}

void command::local(CommandLine& line) { LocalCommand().go(line); }

}  // namespace ttt::client
