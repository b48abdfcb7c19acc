// The commands that lead to a match.
#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <stdexcept>

#include "client/arena/roster.hpp"
#include "client/commands/commands.hpp"
#include "client/lobby/matches.hpp"
#include "client/lobby/places.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

/// A bot for one game, whose forfeit is put in words for the table, and also kept at full length.
class PracticeBot final : public engine::Strategy {
 public:
  PracticeBot(const Bot& bot, std::uint64_t seed, const Conditions& conditions,
              std::string& explanation)
      : name_(bot.name),
        explanation_(explanation),
        bot_(bot.start({seed}, conditions, &diagnosis_)) {}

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

/// The person plays the bot that a file is, or that a folder holds. The match is not saved, since
/// what a program remembers cannot be.
void play_own_bot(Console& console, const std::filesystem::path& path, LocalMatch match,
                  ComputerOptions options, const Provisions& provisions) {
  Roster roster = read_own_bot(path);
  const Conditions conditions{.variant = match.variant, .move_time = options.move_time};
  console.loop.run(
      [&](const std::stop_token& stop) { roster.prepare(provisions, conditions, 1, stop); });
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
  std::mt19937_64 seeds(options.seed);
  options.program = [&] {
    return std::make_unique<PracticeBot>(bot, seeds(), conditions, explanation);
  };
  match.names[opponent(match.person)] = bot.name;
  console.add_note(fmt::format("{} runs {}.", bot.name, bot.hand_in->file_name()));
  {
    LocalTable table(console.loop, match, options);
    console.play(table);
  }
  if (!explanation.empty()) console.add_note(explanation);
}

/// A `--vs` that takes a level, or else the path of a bot.
void declare_local_opponent(CommandLine& line, protocol::Join& join,
                            std::optional<std::filesystem::path>& bot) {
  const std::string levels = join_with(engine::level_names, ", ");
  line.text("--vs", "LEVEL|PATH", fmt::format("Play the computer ({}), or your own bot", levels),
            [&join, &bot, levels](const std::string& word) {
              join.computer = engine::level_named(lowercase(trim(word)));
              if (join.computer) return;
              if (!is_a_path(word)) {
                throw std::invalid_argument(fmt::format(
                    "--vs: \"{}\" is not one of {}, nor a bot's file or folder", word, levels));
              }
              bot = word;
            });
}

void declare_side(CommandLine& line, protocol::Join& join) {
  line.choice("--as", "SIDE", "Your side against the computer: x (default) or o", {"x", "o"},
              [&join](const std::string& side) { join.mark = side == "o" ? Mark::O : Mark::X; });
}

void check_opponent(const protocol::Join& join) {
  if (join.mark && !join.computer) {
    throw std::invalid_argument("--as picks your side against the computer; add --vs LEVEL.");
  }
}

/// Declares the options of a server that the command starts, and reads the whole line.
void read_with_server_options(CommandLine& line, HostSettings& settings) {
  std::optional<std::string> bind;
  std::optional<std::filesystem::path> database;
  CommandLine::Words allowed_hosts;
  std::vector<std::string>& options = settings.server_options;
  line.ip_address("--bind", "Listen on this address alone (default: all)", bind);
  line.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", settings.port,
              std::uint16_t{0}, std::uint16_t{UINT16_MAX});
  line.path("--db", "PATH", "Database (default: $XDG_STATE_HOME/ttt/host-PORT.db)", database);
  line.words("--allow-host", "NAME", "Let browsers reach the page by this name too; repeatable",
             allowed_hosts);
  line.flag("--no-web", "Serve no page to browsers", [&] { options.emplace_back("--no-web"); });
  line.read();

  if (bind) options.push_back("--bind=" + *bind);
  if (database) options.push_back("--db=" + absolute(*database).string());
  for (const std::string& host : allowed_hosts) options.push_back("--allow-host=" + host);
}

/// A script's name does not depend on what a person has chosen in the same home folder.
std::string name_for_match(const Console& console, const std::optional<std::string>& typed) {
  return player_name(typed || !console.input.is_terminal() ? typed : remembered_name());
}

void declare_afresh(CommandLine& line, bool& afresh) {
  line.flag("--new", "Leave your unfinished match, instead of carrying it on", afresh);
}

}  // namespace

void command::home(CommandLine& line) {
  std::optional<std::string> name;
  Display display;
  declare_name(line, name);
  display.declare(line);
  line.read();

  Console console(display.style, display.plain);
  console.name = player_name(name ? name : remembered_name());
  until_interrupted([&] { visit_home(console); });
}

void command::host(CommandLine& line) {
  HostSettings settings;
  std::optional<std::string> name;
  Display display;
  declare_name(line, name);
  declare_room(line, settings.join);
  declare_afresh(line, settings.afresh);
  line.flag("--keep-serving", "Serve other players after your own match, until stopped",
            settings.keep_serving);
  display.declare(line);
  read_with_server_options(line, settings);

  Console console(display.style, display.plain);
  settings.name = name_for_match(console, name);
  host_match(console, settings);
}

void command::join(CommandLine& line) {
  std::optional<net::Link> link;
  std::optional<std::string> name;
  protocol::Join join;
  std::optional<std::string> party;
  std::optional<std::string> code;
  bool afresh = false;
  Display display;
  declare_server(line, link);
  declare_name(line, name);
  declare_room(line, join);
  declare_name(line, party, "Play in this party", "--party");
  declare_code(line, code, "Take the name, or the place in the party, that this code hands over");
  declare_level(line, "--vs", "Play the server's computer", join.computer);
  declare_side(line, join);
  declare_afresh(line, afresh);
  display.declare(line);
  declare_trace(line);
  line.read();

  // A trace on the same terminal would write over the full screen.
  if (Connection::is_tracing && ::isatty(STDERR_FILENO) == 1) display.plain = true;
  check_opponent(join);
  follow_link(link, join, party);
  if (join.computer && join.room) {
    throw std::invalid_argument("The computer plays in a room of its own; leave out --room.");
  }

  Console console(display.style, display.plain);
  console.name = name_for_match(console, name);
  const auto server = given_or_found(console, link);
  if (!server) return;
  if (link && !code) code = link->code;
  if (code && !party) {
    Connection connection(console.loop, server->address, console.name);
    redeem_name(console, connection, *code);
  }
  if (party) {
    visit_party(console, server->address, *party, code);
  } else if (link && link->is_for_watching()) {
    watch_match(console, server->address, console.name, join.room, true);
  } else if (const auto picked = pick_table(console, *server, join, afresh)) {
    join_match(console, server->address, console.name, *picked, afresh);
  }
}

void command::party(CommandLine& line) {
  std::optional<net::Link> link;
  protocol::OpenParty rules;
  std::optional<std::string> variant;
  int minutes = rules.seconds / 60;
  std::optional<protocol::Format> format;
  std::optional<std::string> name;
  Display display;
  HostSettings settings;
  line.text("HOST", "", "A server that is running (default: start one)",
            [&](const std::string& typed) { link = net::Link::parse(typed); });
  declare_variant(line, variant, rules.variant);
  line.number("--clock", "SECONDS", fmt::format("Time for each move (default: {})", rules.clock),
              rules.clock, 1, protocol::max_party_clock_seconds);
  line.number("--minutes", "N", fmt::format("How long it lasts (default: {})", minutes), minutes, 1,
              protocol::max_party_seconds / 60);
  line.choice("--format", "FORMAT",
              "rounds or arena (default: ask at the start; a script gets arena)",
              {"rounds", "arena"}, [&](const std::string& word) {
                format = word == "rounds" ? protocol::Format::rounds : protocol::Format::arena;
              });
  declare_name(line, name, "Your name, if you play too");
  display.declare(line);
  read_with_server_options(line, settings);
  if (link && (!settings.server_options.empty() || settings.port != protocol::default_port)) {
    throw std::invalid_argument("With HOST no server is started; leave out the options for one.");
  }

  rules.variant = variant.value_or(rules.variant);
  rules.seconds = 60 * minutes;
  Console console(display.style, display.plain);
  console.name = player_name(name ? name : remembered_name());
  link ? host_party_at(console, rules, link->address, format)
       : host_party(console, rules, settings, format);
}

void command::local(CommandLine& line) {
  protocol::Join join;
  std::optional<std::string> name;
  bool continues = false;
  Display display;
  Thinking thinking;
  std::optional<std::filesystem::path> bot;
  declare_local_opponent(line, join, bot);
  declare_side(line, join);
  declare_name(line, name, "Your name; with two people, the name of X");
  declare_rules(line, join);
  line.flag("--continue", "Carry on the interrupted game, with its own rules and players",
            continues);
  display.declare(line);
  thinking.declare(line, 1000);
  Provisions provisions;
  declare_sandbox(line, provisions);
  line.read();
  if (!bot) check_opponent(join);
  if (bot && continues) {
    throw std::invalid_argument("A game against a bot is not kept; leave out --continue.");
  }

  Console console(display.style, display.plain);
  const ComputerOptions computer{
      .seed = thinking.seed,
      .move_time = std::chrono::milliseconds(thinking.move_ms.value_or(1000))};
  if (continues) {
    continue_locally(console, computer);
  } else if (bot) {
    const auto settings = protocol::Settings::from(join);
    LocalMatch match{.variant = find_variant(settings.variant),
                     .first = settings.first,
                     .person = join.mark.value_or(Mark::X)};
    match.names[match.person] = player_name(name);
    play_own_bot(console, *bot, match, computer, provisions);
  } else {
    play_locally(console, name, join, computer);
  }
}

void command::lobby(CommandLine& line) {
  std::optional<net::Link> link;
  std::optional<std::string> name;
  Display display;
  declare_server(line, link);
  declare_name(line, name);
  display.declare(line);
  line.read();

  Console console(display.style, display.plain);
  console.name = player_name(name ? name : remembered_name());
  std::optional<Server> server;
  // A script cannot wait for a server to turn up, so for it finding none is a failure.
  if (link || !console.input.is_terminal()) {
    server = given_or_found(console, link);
    if (!server) return;
    server->title = server->address.shortest();
    // A wrong address fails at once.
    ask<protocol::RoomList>(console.loop, server->address, protocol::ListRooms{});
  }
  until_interrupted([&] {
    if (!server) server = pick_server(console);
    if (server) visit_lobby(console, *server);
  });
}

void command::watch(CommandLine& line) {
  std::optional<net::Link> link;
  std::optional<std::string> room;
  std::optional<std::string> name;
  Display display;
  declare_server(line, link);
  declare_name(line, room, "The room (default: one live match after another)", "--room");
  declare_name(line, name);
  display.declare(line);
  line.read();

  Console console(display.style, display.plain);
  if (const auto server = given_or_found(console, link)) {
    watch_match(console, server->address, name_for_match(console, name),
                link && !room ? link->room : room, link && link->is_for_watching());
  }
}

}  // namespace ttt::client
