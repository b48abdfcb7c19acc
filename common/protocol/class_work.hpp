// What `ttt class` and its server tell each other about bots. The server keeps uploads and results,
// and runs nothing: it hands out tasks, and `ttt class` answers each with its outcome.
//
// They travel one to a line, over a socket that is the server's descriptor 3. The first line is a
// Setup, from `ttt class`. Outcomes are also stored as these lines, so a later release must go on
// reading them. Lists of squares are joined by commas, as in an arena's report.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/protocol/writer.hpp"

namespace ttt::protocol::work {

/// The option that gives ttt-server a class, with its folder.
inline constexpr std::string_view option = "--class";
inline constexpr int descriptor = 3;

/// Where in that folder the class keeps all but its hand-ins.
inline constexpr std::string_view own_folder = ".class";

/// What the class plays.
struct Rules {
  std::string variant = "classic";
  int move_ms = 100;

  /// As in an arena, a game's first answer gets longer.
  int first_move_ms() const { return std::max(10 * move_ms, 1000); }
  bool operator==(const Rules&) const = default;
};

void fields(auto& field, Is<Rules> auto& rules) {
  field("variant", rules.variant);
  field("move_ms", rules.move_ms);
}

/// A language that the host's machine can run.
struct Language {
  std::string id;
  std::string name;
  std::string file;  ///< Its starter, in docs/examples.
};

void fields(auto& field, Is<Language> auto& language) {
  field("id", language.id);
  field("name", language.name);
  field("file", language.file);
  field.derived("starter", "/examples/" + language.file);
}

struct Setup {
  static constexpr std::string_view type = "setup";
  std::optional<std::string> variant;  ///< A rule that is left out stays as the class last had it.
  std::optional<int> move_ms;
  std::vector<Language> languages;
  int cores = 1;
};

void fields(auto& field, Is<Setup> auto& setup) {
  field("variant", setup.variant);
  field("move_ms", setup.move_ms);
  field("languages", setup.languages);
  field("cores", setup.cores);
}

// Tasks.

/// An upload, by its positive id; or else a level of the computer, by `id_of`.
using BotId = std::int64_t;

constexpr BotId id_of(engine::Level level) { return -1 - static_cast<BotId>(level); }

constexpr std::optional<engine::Level> level_of(BotId id) {
  return id < 0 ? std::optional(static_cast<engine::Level>(-1 - id)) : std::nullopt;
}

struct Entry {
  BotId id = 0;
  std::string folder;  ///< That holds an upload's one file, from the class's folder.
};

void fields(auto& field, Is<Entry> auto& entry) {
  field("id", entry.id);
  field("folder", entry.folder);
}

/// Is answered with a Verdict.
struct Check {
  static constexpr std::string_view type = "check";
  Rules rules;
  Entry bot;
};

void fields(auto& field, Is<Check> auto& check) {
  field("rules", check.rules);
  field("bot", check.bot);
}

/// One game on the ladder. Is answered with a Game.
struct Play {
  static constexpr std::string_view type = "play";
  Rules rules;
  ByMark<Entry> bots;
};

void fields(auto& field, Is<Play> auto& play) {
  field("rules", play.rules);
  for (const Mark mark : both_marks) field(name_of(mark), play.bots[mark]);
}

// Outcomes.

struct Turn {
  std::optional<std::int64_t> microseconds;  ///< None, if no answer came in time.
  std::optional<std::string> notes;
  bool is_cut = false;
};

void fields(auto& field, Is<Turn> auto& turn) {
  field("us", turn.microseconds);
  field("notes", turn.notes);
  field.flag("cut", turn.is_cut);
}

/// Only `fault` may be shown to anyone but the bot's author.
struct Forfeit {
  std::string fault;
  bool compiled = true;
  std::string cause;
  std::string advice;
  std::string errors;
};

void fields(auto& field, Is<Forfeit> auto& forfeit) {
  field("fault", forfeit.fault);
  field("compiled", forfeit.compiled);
  field("cause", forfeit.cause);
  field("advice", forfeit.advice);
  field("errors", forfeit.errors);
}

struct Mistake {
  int move = 0;  ///< Its index.
  std::string better;
};

void fields(auto& field, Is<Mistake> auto& mistake) {
  field("move", mistake.move);
  field("better", mistake.better);
}

struct Game {
  static constexpr std::string_view type = "game";
  ByMark<BotId> bots;
  std::string moves;
  std::optional<Mark> winner;
  std::optional<std::string> line;
  std::optional<Forfeit> forfeit;  ///< By the side that did not win.
  std::vector<Mistake> mistakes;
  ByMark<std::vector<Turn>> turns;
};

void fields(auto& field, Is<Game> auto& game) {
  for (const Mark mark : both_marks) field(name_of(mark), game.bots[mark]);
  field("moves", game.moves);
  field("winner", game.winner);
  field("line", game.line);
  field("forfeit", game.forfeit);
  field("mistakes", game.mistakes);
  field.within("turns", [&](auto& turns) {
    for (const Mark mark : both_marks) turns(name_of(mark), game.turns[mark]);
  });
}

/// A place in a student's file that a compiler or a crash names.
struct ErrorPlace {
  std::string file;
  int line = 0;
  std::optional<int> column;
  std::string message;
  bool operator==(const ErrorPlace&) const = default;
};

void fields(auto& field, Is<ErrorPlace> auto& place) {
  field("file", place.file);
  field("line", place.line);
  field("column", place.column);
  field("message", place.message);
}

struct Verdict {
  static constexpr std::string_view type = "verdict";
  BotId bot = 0;
  Rules rules;
  std::optional<std::string> fault;  ///< None, if it keeps the rules. Goes on from the bot's name.
  std::string text;                  ///< What `ttt check` would say.
  std::vector<ErrorPlace> errors;
  std::string file;  ///< That ran.
  std::string warnings;
  std::vector<Game> games;  ///< None, if there was no bot to try.
};

void fields(auto& field, Is<Verdict> auto& verdict) {
  field("bot", verdict.bot);
  field("rules", verdict.rules);
  field("fault", verdict.fault);
  field("text", verdict.text);
  field("errors", verdict.errors);
  field("file", verdict.file);
  field("warnings", verdict.warnings);
  field("games", verdict.games);
}

using Message = std::variant<Setup, Check, Play, Game, Verdict>;

}  // namespace ttt::protocol::work
