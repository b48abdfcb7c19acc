#include "client/commands/arguments.hpp"

#include <functional>
#include <map>
#include <random>

#include "common/system/command_line.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// Declares one command, and the options that it shares with others.
class Command {
 public:
  Command(CLI::App& app, Options& options, const std::string& name, const std::string& summary,
          const std::string& examples)
      : command_(app.add_subcommand(name, summary)), options_(options) {
    command_->footer("Examples:\n" + examples);
  }

  /// An option whose text goes to `read`, which throws std::invalid_argument if it will not do.
  CLI::Option* text(const std::string& name, const std::string& type, const std::string& help,
                    const std::function<void(const std::string&)>& read) {
    return command_->add_option_function<std::string>(name, read, help)
        ->type_name(type)
        ->check(not_empty());
  }

  template <typename Target, typename Number>
  void number(const std::string& name, const std::string& type, const std::string& help,
              Target& target, Number least, Number most) {
    text(name, type, help, [&target](const std::string& digits) {
      target = static_cast<Number>(std::stoull(digits));
    })->transform(decimal(least, most));
  }

  CLI::Option* file(const std::string& name, const std::string& help,
                    std::optional<std::filesystem::path>& path) {
    return text(name, "FILE", help, [&path](const std::string& value) { path = value; });
  }

  CLI::Option* server(
      const std::string& help = "The server: a name or an address, with :PORT unless it is 7753") {
    return text("HOST", "", help, [&o = options_](const std::string& value) {
      o.server = net::Address::parse(value);
    });
  }

  CLI::Option* shown_text(const std::string& name, const std::string& help,
                          std::optional<std::string>& target) {
    return text(name, "NAME", help, [name, &target](const std::string& value) {
      target = trim_spaces(trim(value));
      if (const auto fault = text_fault(*target, protocol::max_name_characters)) {
        throw CLI::ValidationError(name, "the name " + *fault);
      }
    });
  }

  void name(const std::string& help = "Your name (default: your user name)") {
    shown_text("--name", help, options_.name);
  }

  void variant() {
    std::vector<std::string> names;
    for (const Variant& variant : all_variants()) names.emplace_back(variant.name);
    text("--variant", "NAME", "The game: " + variant_names() + " (default: classic)",
         [&o = options_](const std::string& value) { o.join.variant = value; })
        ->transform(one_of(names));
  }

  void rules() {
    variant();
    text("--first", "WHO", "Who opens each game: x (default) or alternate",
         [&o = options_](const std::string& value) { o.join.first = first_named(value); })
        ->transform(one_of({"x", "alternate"}));
  }

  void room() {
    shown_text("--room", "Make or enter this room (default: a quick match)", options_.join.room);
    rules();
    number("--clock", "SECONDS", "Time for each move (default: no limit)", options_.join.clock, 1,
           protocol::max_clock_seconds);
    command_->add_flag_callback(
        "--private", [&o = options_] { o.join.is_private = true; },
        "Keep the room out of every list and the history");
  }

  void display() {
    text("--style", "STYLE", "letters (TL, the default) or grid (row and column)",
         [&o = options_](const std::string& value) {
           o.style = value == "grid" ? Style::grid : Style::letters;
         })
        ->transform(one_of({"letters", "grid"}));
    command_->add_flag("--plain", options_.plain, "Print lines instead of using the full screen");
  }

  CLI::Option* level(const std::string& name, const std::string& help) {
    return text(name, "LEVEL", help + ": random, casual or best",
                [&o = options_](const std::string& value) { o.bots = read_entrants({value}); })
        ->transform(one_of({"random", "casual", "best"}));
  }

  void thinking(int default_ms) {
    number("--move-ms", "MS",
           fmt::format("How long a bot may think about a move (default: {})", default_ms),
           options_.move_ms, 1, 600'000);
    number("--seed", "N", "Repeat the computer's random choices", options_.seed, std::uint64_t{0},
           UINT64_MAX);
  }

  CLI::App* operator->() const { return command_; }

 private:
  CLI::App* command_;
  Options& options_;
};

void declare_playing(CLI::App& app, Options& options) {
  Command host(app, options, "host", "Start a server, and play on it",
               "  ttt host\n  ttt host --variant ultimate --clock 30");
  host.name();
  host.room();
  host.display();
  host.text("--bind", "ADDRESS", "Listen on this address alone (default: all)",
            [&](const std::string& value) { options.bind = value; })
      ->transform(ip_address());
  host.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", options.port,
              std::uint16_t{0}, std::uint16_t{UINT16_MAX});
  host.file("--db", "Database (default: $XDG_STATE_HOME/ttt/host-PORT.db)", options.database)
      ->type_name("PATH");

  Command join(
      app, options, "join", "Play on a server",
      "  ttt join\n  ttt join 192.168.1.5 --name Lin\n  ttt join [fd00::5]:9000 --room den");
  join.server("The server, with :PORT unless it is 7753 (default: search the LAN)");
  join.name();
  join.room();
  join.display();

  Command local(app, options, "local", "Play at this keyboard, against a friend or the computer",
                "  ttt local\n  ttt local --vs best --variant ultimate");
  local.level("--vs", "Play the computer");
  local.name("The name of X");
  local.rules();
  local.display();
  local.thinking(1000);
}

void declare_looking(CLI::App& app, Options& options) {
  Command rooms(app, options, "rooms", "List who is waiting and playing on a server",
                "  ttt rooms 192.168.1.5");
  rooms.server()->required();

  Command watch(app, options, "watch", "Follow a match live", "  ttt watch 192.168.1.5 --room den");
  watch.server()->required();
  watch.shown_text("--room", "The room, as \"ttt rooms\" lists it", options.join.room)->required();
  watch.name();
  watch.display();

  Command history(app, options, "history", "List a server's finished games, newest first",
                  "  ttt history 192.168.1.5\n  ttt history 192.168.1.5 --before 120");
  history.server()->required();
  history.number("--before", "ID", "Only games older than this one", options.games_wanted.before,
                 std::int64_t{1}, INT64_MAX);

  Command replay(app, options, "replay", "Step through a finished game",
                 "  ttt replay 192.168.1.5 42\n  ttt replay --file games.jsonl\n  ttt replay "
                 "--file games.jsonl 7");
  CLI::Option* host = replay->add_option("HOST", "The server; left out with --file");
  CLI::Option* id = replay->add_option(
      "ID", "The game, as \"ttt history\" lists it; with --file, all by default");
  replay.file("--file", "Games that \"ttt arena --record\" wrote", options.games_file);
  replay.display();
  replay->callback([&options, host, id] {
    if (options.games_file ? !id->empty() : id->empty()) {
      throw CLI::ValidationError("Give HOST and ID, or --file FILE and perhaps an ID.");
    }
    if (!options.games_file) options.server = net::Address::parse(host->as<std::string>());
    if (host->empty()) return;
    auto digits = (options.games_file ? host : id)->as<std::string>();
    if (const std::string fault = decimal<std::int64_t>(1, INT64_MAX)(digits); !fault.empty()) {
      throw CLI::ValidationError("ID", fault);
    }
    options.games_wanted.id = std::stoll(digits);
  });
}

/// One word is a whole command. Several were split by the user's shell, and are quoted again.
Entrant program(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) {
    command += (words.size() == 1 ? word : shell_word(word)) + ' ';
  }
  return {.name = "program", .brain = std::string(trim(command))};
}

void declare_bots(CLI::App& app, Options& options) {
  Command bot(app, options, "bot", "Seat the computer, or a bot program, on a server",
              "  ttt bot 192.168.1.5 --level best\n  ttt bot 192.168.1.5 --room show --exec "
              "'python3 bot.py'");
  bot.server()->required();
  const CLI::Option* level = bot.level("--level", "The computer");
  const CLI::Option* exec =
      bot.text("--exec", "COMMAND", "A bot program instead; it runs with your rights",
               [&](const std::string& command) { options.bots = {program({command})}; });
  bot.name("The bot's name");
  bot.room();
  bot.number("--games", "N", "Agree to rematches up to this many games (default: 100)",
             options.games, 1, INT32_MAX);
  bot.number("--pause-ms", "MS", "Pause between games (default: 200)", options.pause_ms, 0,
             3'600'000);
  bot.thinking(1000);
  bot->callback([level, exec] {
    if (level->empty() == exec->empty()) {
      throw CLI::ValidationError("Give either --level LEVEL or --exec COMMAND.");
    }
  });

  Command arena(app, options, "arena", "Play a round robin between bots",
                "  ttt arena random casual best\n"
                "  ttt arena --games 10 --csv class.csv 'ada=python3 ada.py' lin=./lin best");
  arena
      ->add_option_function<std::vector<std::string>>(
          "BOT", [&options](const auto& words) { options.bots = read_entrants(words); },
          "A level, or NAME=COMMAND; programs run with your rights")
      ->type_name("")
      ->required();
  arena.variant();
  arena.number("--games", "N", "Games for each pair (default: 2)", options.games, 1, 1'000'000);
  arena.number("--jobs", "N", "Games at a time (default: one for each core)", options.jobs, 1U,
               256U);
  arena.thinking(100);
  arena.file("--csv", "Write the standings here", options.csv);
  arena.file("--record", "Write every game here, for \"ttt replay --file\"", options.games_file);
  arena->callback([&options] {
    if (options.bots.size() < 2) throw CLI::ValidationError("A tournament needs two bots or more.");
    if (options.csv && options.games_file &&
        absolute(*options.csv).lexically_normal() ==
            absolute(*options.games_file).lexically_normal()) {
      throw CLI::ValidationError("Give --csv and --record a file each.");
    }
  });

  Command check(app, options, "check", "Try one bot program, and say what is wrong with it",
                "  ttt check 'python3 bot.py'\n  ttt check --variant ultimate ./bot");
  check
      ->add_option_function<std::vector<std::string>>(
          "COMMAND", [&options](const auto& words) { options.bots = {program(words)}; },
          "What starts the bot; put it in quotes if it has options of its own")
      ->type_name("")
      ->required();
  check.variant();
  check.thinking(100);
}

}  // namespace

std::variant<Invocation, ExitStatus> read_arguments(int argc, char** argv) {
  Options options{.seed = std::random_device()()};
  CLI::App app("Tic-tac-toe between terminals.", "ttt");
  app.get_formatter()->column_width(22);
  declare_playing(app, options);
  declare_looking(app, options);
  declare_bots(app, options);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  ttt host              start a match, and get the line for a friend to run\n"
      "  ttt join              find that match on the LAN\n"
      "  ttt local --vs best   play the computer\n"
      "  ttt join --help       see a command's options");
  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return exit_wrong_usage;
  }

  const std::map<std::string, void (*)(const Options&)> commands{
      {"host", host},   {"join", join},       {"local", local},   {"rooms", rooms},
      {"watch", watch}, {"history", history}, {"replay", replay}, {"bot", bot},
      {"arena", arena}, {"check", check}};
  return Invocation{.command = commands.at(app.get_subcommands().front()->get_name()),
                    .options = std::move(options)};
}

}  // namespace ttt::client
