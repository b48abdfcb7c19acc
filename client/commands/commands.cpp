#include "client/commands/commands.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "client/arena/trial.hpp"
#include "client/net/connection.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/limits.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

void Display::declare(CommandLine& line) {
  line.choice(
      "--style", "STYLE", "letters (TL, the default) or grid (row and column)", {"letters", "grid"},
      [this](const std::string& value) { style = value == "grid" ? Style::grid : Style::letters; });
  line.flag("--plain", "Print lines instead of using the full screen", plain);
}

void Thinking::declare(CommandLine& line, int default_ms) {
  line.number("--move-ms", "MS",
              fmt::format("How long a bot may think about a move (default: {})", default_ms),
              move_ms, 1, 600'000);
  line.number("--seed", "N", "Repeat the computer's random choices", seed, 0, UINT64_MAX);
}

void declare_sandbox(CommandLine& line, Provisions& provisions) {
  line.number("--memory-mb", "N",
              fmt::format("The MiB of memory that a bot may use (default: {})", Limits().memory_mb),
              provisions.limits.memory_mb, 1, 1'048'576);
  line.words("--with", "PATH", "A file or folder that every bot finds beside it; repeatable",
             provisions.shared);
  line.check([](const std::string& path) {
    return is_a_file(path) || is_a_folder(path)
               ? ""
               : fmt::format("there is no file or folder \"{}\"", path);
  });
  line.flag("--no-sandbox", "Run bots with all your rights",
            [&provisions] { provisions.limits.has_sandbox = false; });
}

void declare_server(CommandLine& line, std::optional<net::Link>& server) {
  line.text("HOST", "",
            "The server, with :PORT unless it is 7753, or a link to it (default: search the LAN)",
            [&server](const std::string& value) { server = net::Link::parse(value); });
}

void declare_trace(CommandLine& line) {
  line.flag("--trace", "Write each line sent and received to standard error",
            Connection::is_tracing);
}

void declare_code(CommandLine& line, std::optional<std::string>& code, const std::string& help) {
  line.text("--code", "CODE", help,
            [&code](const std::string& value) { code = net::code_in(value); });
}

void follow_link(const std::optional<net::Link>& link, protocol::Join& join,
                 std::optional<std::string>& party) {
  if (link && !join.room && !party) {
    party = link->party;
    join.room = link->room;
    join.existing = link->purpose != net::Link::Purpose::open;
  }
  if (party && join != protocol::Join()) {
    throw std::invalid_argument(
        "A party has its own rules and rooms; leave out the options for those.");
  }
}

void declare_name(CommandLine& line, std::optional<std::string>& name, const std::string& help,
                  const std::string& option) {
  line.text(option, "NAME", help, [option, &name](const std::string& value) {
    name = trim_spaces(trim(value));
    if (const auto fault = text_fault(*name, protocol::max_name_characters)) {
      throw std::invalid_argument(fmt::format("{}: the name {}", option, *fault));
    }
  });
}

void declare_variant(CommandLine& line, std::optional<std::string>& variant,
                     std::string_view usual) {
  CommandLine::Words names;
  for (const Variant& known : all_variants()) names.emplace_back(known.name);
  line.choice("--variant", "NAME",
              fmt::format("The game: {} (default: {})", variant_names(), usual), names,
              [&variant](const std::string& value) { variant = value; });
}

void declare_rules(CommandLine& line, protocol::Join& join) {
  declare_variant(line, join.variant);
  line.choice("--first", "WHO", "Who opens each game: x (default) or alternate", {"x", "alternate"},
              [&join](const std::string& value) { join.first = first_named(value); });
}

void declare_room(CommandLine& line, protocol::Join& join) {
  declare_name(line, join.room, "Make or enter this room (default: a quick match)", "--room");
  declare_rules(line, join);
  line.number("--clock", "SECONDS", "Time for each move (default: no limit)", join.clock, 1,
              protocol::max_clock_seconds);
  line.flag("--private", "Keep the room out of every list and the history",
            [&join] { join.is_private = true; });
}

void declare_level(CommandLine& line, const std::string& option, const std::string& help,
                   std::optional<engine::Level>& level) {
  const CommandLine::Words names(engine::level_names.begin(), engine::level_names.end());
  line.choice(option, "LEVEL", fmt::format("{}: {}", help, join_with(names, ", ")), names,
              [&level](const std::string& value) { level = engine::level_named(value); });
}

}  // namespace ttt::client
