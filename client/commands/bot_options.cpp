#include "client/commands/bot_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "client/arena/source.hpp"
#include "client/system/loop.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

void BotOptions::declare(CommandLine& line) {
  declare_variant(line, variant_name);
  thinking.declare(line, static_cast<int>(Terms().move_time.count()));
  line.flag("--shuffle", "List the legal moves in an order drawn from the seed", shuffle);
  line.flag("--codingame", "Use CodinGame's rules, and run its bots unchanged", codingame);
}

const Variant& BotOptions::variant() const {
  return codingame && !variant_name ? *find_variant("ultimate-majority")
                                    : variant_or_default(variant_name);
}

Terms BotOptions::terms() const {
  Terms terms{.shuffle = shuffle || codingame, .lenient = codingame};
  if (thinking.move_ms) terms.move_time = std::chrono::milliseconds(*thinking.move_ms);
  return terms;
}

Workshop::Lineup line_up(const Roster& roster, Workshop& workshop, unsigned jobs) {
  if (roster.has_hand_ins()) {
    std::cerr
        << "Bots are not sandboxed: they run with your rights, so run only those you trust.\n";
  }
  for (const std::string& note : roster.notes) std::cerr << note << '\n';
  const auto to_compile = std::ranges::count_if(roster.entries, [](const Roster::Entry& entry) {
    const auto* hand_in = std::get_if<HandIn>(&entry.bot);
    return hand_in && is_compiled(language_of(hand_in->file));
  });
  if (to_compile > 0) std::cerr << fmt::format("Compiling {}...\n", count_of(to_compile, "bot"));
  raise_descriptor_limit();

  Workshop::Lineup lineup;
  if (!run_until_interrupted(
          [&](const std::stop_token& stop) { lineup = workshop.prepare(roster, jobs, stop); })) {
    throw std::runtime_error("Interrupted before the bots were ready.");
  }
  for (const auto& [tool, names] : lineup.left_out) {
    std::cerr << fmt::format("{} is not installed on this machine. Left out until it is: {}\n",
                             printable(tool), fmt::join(names, ", "));
  }
  return lineup;
}

std::string notes_of(const Roster& roster) {
  return roster.notes.empty() ? "" : fmt::format(" {}", fmt::join(roster.notes, " "));
}

void check_nobody_was_left_out(const Roster& roster, const Workshop::Lineup& lineup) {
  const auto missing = std::ssize(roster.entries) - std::ssize(lineup.entrants);
  if (missing == 0) return;
  throw std::runtime_error(fmt::format(
      "This machine lacks what {} would need. Install what is named above, and run this again.",
      count_of(missing, "bot")));
}

}  // namespace ttt::client
