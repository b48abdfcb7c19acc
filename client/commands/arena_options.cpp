#include "client/commands/arena_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "client/arena/source.hpp"
#include "client/system/loop.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

void ArenaOptions::declare(CommandLine& line, const std::string& what_a_bot_is) {
  line.words("BOT", "", what_a_bot_is, words);
  line.required();
  line.words("--main", "FILE", "The file that starts a hand-in, such as bot.py; repeatable", mains);
  declare_variant(line, variant);
  thinking.declare(line, static_cast<int>(Conditions().move_time.count()));
  line.flag("--shuffle", "List the legal moves in an order drawn from the seed", shuffle);
  line.flag("--codingame", "Use CodinGame's rules, and run its bots unchanged",
            provisions.codingame);
  declare_sandbox(line, provisions);
}

Conditions ArenaOptions::conditions() const {
  const bool codingame = provisions.codingame;
  Conditions chosen{.shuffle = shuffle || codingame, .lenient = codingame};
  if (variant || codingame) chosen.variant = find_variant(variant.value_or("ultimate-majority"));
  if (thinking.move_ms) chosen.move_time = std::chrono::milliseconds(*thinking.move_ms);
  return chosen;
}

void refuse_too_few_bots(std::string complaint, const Roster& roster) {
  for (const std::string& note : roster.notes) complaint += ' ' + note;
  throw std::invalid_argument(complaint);
}

void get_bots_ready(Roster& roster, const ArenaOptions& options, unsigned jobs) {
  if (!options.provisions.limits.has_sandbox) {
    std::cerr << "Bots are not sandboxed: with --no-sandbox they run with all your rights.\n";
  }
  const auto say_notes = [&] {
    for (const std::string& note : std::exchange(roster.notes, {})) std::cerr << note << '\n';
  };
  say_notes();
  const auto to_compile = std::ranges::count_if(roster.bots, [](const Bot& bot) {
    return bot.hand_in && std::ranges::any_of(bot.hand_in->starts, needs_compiling);
  });
  if (to_compile > 0) std::cerr << fmt::format("Compiling {}...\n", count_of(to_compile, "bot"));
  raise_descriptor_limit();

  if (!run_until_interrupted([&](const std::stop_token& stop) {
        roster.prepare(options.provisions, options.conditions(), jobs, stop);
      })) {
    throw std::runtime_error("Interrupted before the bots were ready.");
  }
  say_notes();
  for (const auto& [tool, names] : roster.left_out) {
    std::cerr << fmt::format("{} is not installed on this machine. Left out until it is: {}\n",
                             printable(tool), join_with(names, ", "));
  }
}

void fail_if_bots_were_left_out(const Roster& roster) {
  std::int64_t count = 0;
  for (const auto& [tool, names] : roster.left_out) count += std::ssize(names);
  if (count == 0) return;
  throw std::runtime_error(fmt::format(
      "This machine lacks what {} would need. Install what is named above, and run this again.",
      count_of(count, "bot")));
}

}  // namespace ttt::client
