#include "client/arena/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "client/arena/recipe.hpp"
#include "client/arena/source.hpp"
#include "client/arena/tools.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr int trial_turns = 3;
constexpr std::size_t most_starts = 50;

constexpr std::string_view codingame_globals = R"(
globalThis.print = console.log;
globalThis.printErr = console.error;
globalThis.readline = () => {
  const line = [];
  const byte = Buffer.alloc(1);
  while (require("fs").readSync(0, byte) === 1 && byte[0] !== 10) line.push(byte[0]);
  return Buffer.from(line).toString();
};
)";

/// All by way of the environment, so that it holds for a bot that is given as a command too.
void run_as_on_codingame(Command& command) {
  command.files.add_text(".codingame.cjs", std::string(codingame_globals));
  command.environment["NODE_OPTIONS"] = R"(--require "$WORKSPACE/.codingame.cjs")";
  command.environment["PYTHONUNBUFFERED"] = "1";
  command.words.insert(command.words.begin(), {"/usr/bin/stdbuf", "-oL"});
}

/// Shows what is shared in a folder, in place of any file of the bot's that has its name.
void share(const Provisions& provisions, const fs::path& folder, Command& command) {
  for (const std::string& path : provisions.shared) {
    const fs::path name = folder / own_name_of(path);
    if (name != command.folder) command.files.mounts[name] = fs::canonical(path);
  }
}

/// The hand-in, in a folder that is named like the one it came from.
Command command_for(const HandIn& hand_in, const FilePaths& beside, const Provisions& provisions) {
  const bool has_folder = hand_in.kind == HandIn::Kind::folder;
  const std::string name = own_name_of(has_folder ? hand_in.origin : hand_in.origin.parent_path());
  Command command{.folder = name.empty() ? "bot" : name, .limits = provisions.limits};
  const fs::path start = command.folder / hand_in.starts.front();
  Workspace& files = command.files;
  files.add(hand_in.start_file(), start);
  for (const auto& [part, source] : hand_in.parts) {
    const fs::path within = hand_in.starts.front().lexically_relative(part);
    files.add(is_a_folder(source) ? source / "" : source,
              part.empty() ? command.folder : command.folder / part, source / within);
  }
  if (hand_in.is_one_file()) {
    files.shows_hidden_files = false;
    for (const auto& [own, file] : hand_in.files) files.add_whole(file, command.folder / own);
  }
  for (const fs::path& path : beside) files.add_whole(path, command.folder / path.filename());
  for (const fs::path& folder : {fs::path(), command.folder, start.parent_path()}) {
    share(provisions, folder, command);
  }
  // The class may lie in a folder that the sandbox shows, such as /usr/src/class.
  const fs::path around = canonical(hand_in.origin).parent_path();
  if (std::ranges::distance(around) > 3 && around.filename() != "bin") files.mounts[around] = "";
  return command;
}

/// The way as a person would type it in the hand-in's folder, `top`.
std::string as_typed(const Command& way, const fs::path& top) {
  const fs::path folder = ("/" / way.folder).lexically_relative("/" / top);
  std::string text = way.folder == top ? "" : fmt::format("cd {} && ", shell_word(folder.string()));
  if (const auto path = way.environment.find("PYTHONPATH"); path != way.environment.end()) {
    const fs::path root = fs::path(path->second).lexically_relative("$WORKSPACE" / way.folder);
    text += fmt::format("PYTHONPATH={} ", shell_word(root.string()));
  }
  for (const fs::path word : way.words) {
    text += shell_word((word.is_absolute() ? word.filename() : word).string()) + ' ';
  }
  return std::string(trim(text));
}

/// One way of starting a bot, and how far it got in a game.
struct Attempt {
  Bot bot;
  std::optional<Forfeit> forfeit;
  int answers = 0;
  std::vector<std::string> unused;

  std::string file() const { return bot.hand_in->file_name(); }
  bool has_ended() const { return forfeit && !forfeit->started_as.empty(); }

  /// Whether it did worse than exit, as a module does.
  bool has_failed() const { return forfeit && forfeit->fault != fault::exited; }

  /// Where no file answers, the greatest is most likely the bot, and not a module or a stray
  /// script.
  int blame() const {
    if (!has_failed()) return 0;
    return is_named_as_a_start(bot.hand_in->starts.front()) ? 2 : 1;
  }

  /// Of two failures, the bot's own says more than one that may come from how it was started.
  auto merit() const { return std::tuple(answers, !forfeit || !forfeit->lacks_a_file()); }
};

/// Tries the files that may start one hand-in.
struct Trial {
  const FilePaths& beside;
  const Provisions& provisions;
  const Conditions& conditions;
  const std::stop_token& stop;
  /// Whether it matters if a late bot is only slow, or does not flush. Then it is the bot, and
  /// should hear what is wrong with it. Finding out takes seconds.
  bool is_patient = false;
  Preparation preparation;

  Attempt play(const Bot& bot) const {
    Attempt tried{bot};
    Diagnosis diagnosis;
    const auto player = bot.start({}, conditions, is_patient ? &diagnosis : nullptr);
    try {
      for (Match match(*conditions.variant); tried.answers < trial_turns; ++tried.answers) {
        match.play(Mark::X, player->choose(Position(match), stop));
        if (match.status() == Status::playing) match.play(Mark::O, Position(match).legal().back());
      }
    } catch (const Forfeit& forfeit) {
      tried.forfeit = forfeit;
      if (diagnosis.answered_after || forfeit.fault == fault::not_flushed ||
          forfeit.fault == fault::no_newline || forfeit.fault == fault::two_answers) {
        ++tried.answers;
      }
    }
    return tried;
  }

  /// Builds one start, and finds its best way. Only a bot that ends is tried in another.
  std::optional<Attempt> try_start(Bot bot, const fs::path& start) {
    HandIn& hand_in = *bot.hand_in;
    hand_in.starts = {start};
    const Command base = command_for(hand_in, beside, provisions);
    NamedFiles sources = hand_in.files;
    for (const auto& path : provisions.shared) {
      sources[start.parent_path() / own_name_of(path)] = path;
    }
    Recipe recipe = follow_recipe(start, sources, base, stop);
    if (!preparation.missing_tool) preparation.missing_tool = recipe.missing_tool;
    bot.warnings = recipe.warnings;
    bot.compile_error = recipe.compile_error;
    if (bot.compile_error) {
      bot.compile_error->warnings = recipe.warnings;
      return Attempt{bot, bot.compile_error};
    }
    const bool is_alone = sources.size() == 1 && beside.empty() && !start.has_parent_path();
    std::optional<Attempt> best;
    for (Command& way : recipe.ways) {
      hand_in.started_as = as_typed(way, base.folder);
      if (provisions.codingame) run_as_on_codingame(way);
      bot.command = std::make_shared<const Command>(std::move(way));
      // A file that is all alone has nothing to find from another folder.
      if (!is_patient && is_alone && language_of(start) != Language::javascript) {
        return Attempt{bot};
      }
      Attempt tried = play(bot);
      tried.unused = recipe.unused;
      const bool is_settled = !tried.has_ended() && (tried.answers > 0 || !is_a_makefile(start));
      if (!best || tried.merit() > best->merit()) best = std::move(tried);
      if (is_settled) break;
    }
    return best;
  }

  /// The first start that answers; or else the first that fails, to say why.
  std::optional<Attempt> choose(const Bot& bot) {
    std::optional<Attempt> failed;
    const auto starts = bot.hand_in->starts | std::views::take(most_starts);
    for (auto start = starts.begin(); start != starts.end() && !stop.stop_requested(); ++start) {
      auto tried = try_start(bot, *start);
      if (!tried) continue;
      if (tried->answers == 0) {
        if (!failed || tried->blame() > failed->blame()) failed = std::move(tried);
        continue;
      }
      if (failed && failed->has_failed()) {
        remark(*tried, fmt::format("since {} {}", failed->file(), failed->forfeit->summary()));
      } else if (!is_a_makefile(*start) && start->filename() != "run") {
        look_for_a_rival(*tried, {start + 1, starts.end()});
      }
      preparation.answers = true;
      preparation.missing_tool.reset();
      return tried;
    }
    return failed;
  }

  /// The rule has chosen, but the teacher should know that it had to.
  void look_for_a_rival(Attempt& chosen, const FilePaths& starts) {
    is_patient = false;
    for (const fs::path& start : starts) {
      const auto rival = is_a_makefile(start) ? std::nullopt : try_start(chosen.bot, start);
      if (!rival || rival->answers == 0) continue;
      remark(chosen, fmt::format("though {} answers too", rival->file()));
      return;
    }
  }

  void remark(Attempt& chosen, const std::string& why) {
    chosen.bot.hand_in->is_guess = true;
    chosen.bot.hand_in->remarks.push_back(
        printable(fmt::format("The file is a guess: {} plays, {}.", chosen.file(), why)));
    preparation.notes.push_back(fmt::format("{} plays {}, {}. Say otherwise with --main FILE.",
                                            chosen.bot.name, chosen.file(), why));
  }
};

void prepare_typed(Bot& bot, const Provisions& provisions) {
  Command command = typed_command(bot.typed, provisions.limits);
  if (!is_system_path(command.folder)) share(provisions, command.folder, command);
  for (const std::string& path : provisions.shared) {
    command.files.mounts[fs::canonical(path)] = fs::canonical(path);
  }
  if (provisions.codingame) run_as_on_codingame(command);
  for (const std::string_view word : split_words(bot.typed)) {
    const auto cause = is_a_source(word) && is_a_file(word) ? utf16_among({word}) : std::nullopt;
    if (cause) bot.warnings = *cause + '\n';
  }
  bot.command = std::make_shared<const Command>(std::move(command));
}

}  // namespace

Preparation prepare_bot(Bot& bot, const FilePaths& beside, const Provisions& provisions,
                        const Conditions& conditions, const std::stop_token& stop) try {
  Trial trial{beside, provisions, conditions, stop};
  std::vector<std::string>& notes = trial.preparation.notes;
  if (bot.hand_in) {
    trial.is_patient = bot.hand_in->starts.size() > 1 || bot.hand_in->may_be_no_bot ||
                       !bot.hand_in->obstacles.empty();
    const auto chosen = trial.choose(bot);
    bot.compile_error = Forfeit(fault::not_compiled, "did not compile: make built no program", "");
    if (chosen) bot = chosen->bot;
    if (chosen && !chosen->unused.empty()) {
      notes.push_back(fmt::format("{} is built without {}, which it does not need.", bot.name,
                                  join_with(chosen->unused, ", ")));
    }
  } else if (!bot.level) {
    prepare_typed(bot, provisions);
  }
  if (bot.command && !bot.command->files.left_out.empty()) {
    notes.push_back(
        fmt::format("{} has more files around it than a sandbox can show, such as {}. Name those "
                    "it needs with --with.",
                    bot.name, bot.command->files.left_out.front().string()));
  }
  for (std::string& note : notes) note = printable(note);
  return trial.preparation;
} catch (const std::runtime_error& error) {
  // That should cost one bot, not the class.
  bot.compile_error = Forfeit(
      fault::machine, printable(fmt::format("could not be made ready ({})", error.what())), "");
  return {};
}

}  // namespace ttt::client
