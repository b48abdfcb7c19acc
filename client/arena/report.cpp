// A page is report/frame.html around some JSON, which report/data.js describes and report.js draws.
#include "client/arena/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <tuple>
#include <unordered_map>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/sandbox/files.hpp"
#include "common/embed.hpp"
#include "common/protocol/writer.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {

/// The frame, styles and scripts, which the build compiles in.
EmbeddedFiles report_files();

namespace {

namespace fs = std::filesystem;

/// Near the top of every page, by which a later run knows it.
constexpr std::string_view report_signature = R"(<meta name="generator" content="ttt arena">)";

/// In Ultimate a review takes a search, so the bots share this many between them.
constexpr std::size_t games_to_review = 400;
constexpr std::size_t lessons_to_show = 6;

// The files.

bool is_a_report_page(const fs::directory_entry& file) {
  if (file.path().extension() != ".html" || !is_a_file(file)) return false;
  std::array<char, 256> start{};
  std::ifstream(file.path()).read(start.data(), start.size() - 1);
  return std::string_view(start.data()).find(report_signature) != std::string_view::npos;
}

/// A file name for each bot that is safe on any system and in a link, and is no other file's.
/// An opponent has none.
std::vector<std::string> page_names(const std::vector<Bot>& bots, const fs::path& folder) {
  std::vector<std::string> names;
  std::set<std::string> taken{"index", "con", "prn", "aux", "nul"};  // Windows keeps the last four.
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == ".html" && !is_a_report_page(file)) {
      taken.insert(fold_case(file.path().stem().string()));
    }
  }
  for (const Bot& bot : bots) {
    if (bot.is_opponent) {
      names.emplace_back();
      continue;
    }
    std::string stem;
    for (const char c : bot.name) {
      const bool is_safe = is_letter_or_digit(c) || !is_ascii(c) || c == '_';
      if (is_safe || (!stem.empty() && stem.back() != '-')) stem += is_safe ? c : '-';
    }
    if (stem.ends_with('-')) stem.pop_back();
    if (stem.empty()) stem = "bot";
    std::string name = stem;
    for (int copy = 2; !taken.insert(fold_case(name)).second; ++copy) {
      name = fmt::format("{}-{}", stem, copy);
    }
    names.push_back(name + ".html");
  }
  return names;
}

/// The compiled-in files of one kind, as one. A page on disk may not import modules, so their
/// imports are dropped.
std::string joined_report_files(std::string_view extension) {
  std::string text;
  for (const EmbeddedFile& file : report_files()) {
    if (!file.name.ends_with(extension)) continue;
    for (const std::string& line : split_at(file.bytes, '\n')) {
      if (!line.starts_with("import ")) text += line + '\n';
    }
  }
  return text;
}

std::string page_around(std::string_view json) {
  static const std::string frame = joined_report_files(".html");
  static const std::string style = joined_report_files(".css");
  static const std::string script = joined_report_files(".js");
  std::string data;  // Without a "<", nobody's words can end the element that holds them.
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    data.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  data += json;
  return fmt::format(fmt::runtime(frame), fmt::arg("signature", report_signature),
                     fmt::arg("style", style), fmt::arg("data", data), fmt::arg("script", script));
}

// The mistakes.

using PlayedGames = std::vector<PlayedGame*>;

/// Chooses a share of each bot's games, spread over its losses and draws if it has any.
void choose_games_to_review(const std::vector<PlayedGames>& games_of,
                            const std::vector<std::size_t>& bots) {
  const std::size_t share = std::clamp<std::size_t>(games_to_review / bots.size(), 1, 20);
  for (const std::size_t bot : bots) {
    PlayedGames played;
    PlayedGames not_won;
    for (PlayedGame* game : games_of[bot]) {  // NOLINT(misc-const-correctness): the pools mark it.
      if (!game->has_moved(Mark::O)) continue;
      played.push_back(game);
      if (game->record.result.winner != game->side_of(bot)) not_won.push_back(game);
    }
    const PlayedGames& pool = not_won.empty() ? played : not_won;
    const std::size_t count = std::min(share, pool.size());
    for (std::size_t at = 0; at < count; ++at) pool[at * pool.size() / count]->is_sampled = true;
  }
}

/// One mistake, and how often the bot made it in the same position.
struct Lesson {
  std::int64_t game;
  const engine::Mistake* mistake;
  int times = 0;
};

/// The most frequent first, and then the costliest.
std::vector<Lesson> lessons_for(std::size_t bot, const PlayedGames& games) {
  std::vector<Lesson> lessons;
  std::unordered_map<std::string, std::size_t> by_position;
  for (const PlayedGame* game : games) {
    for (const engine::Mistake& mistake : game->mistakes) {
      if (mistake.mover != game->side_of(bot)) continue;
      const auto [found, is_new] =
          by_position.try_emplace(mistake.cells + game->record.moves[mistake.move], lessons.size());
      if (is_new) lessons.push_back({.game = game->record.id, .mistake = &mistake});
      ++lessons[found->second].times;
    }
  }
  std::ranges::sort(lessons, std::greater(), [](const Lesson& lesson) {
    return std::tuple(lesson.times, lesson.mistake->cost(), -lesson.game, lesson.mistake->move);
  });
  return lessons;
}

std::string cost_in_words(const engine::Mistake& mistake) {
  if (const auto lost = mistake.thrown_away()) return fmt::format("Threw away a {}", *lost);
  if (mistake.after.forced_winner() == opponent(mistake.mover)) return "Allowed a forced win";
  return fmt::format("Chances fell from about {}% to {}%", mistake.before.chances[mistake.mover],
                     mistake.after.chances[mistake.mover]);
}

// The data.

void fields(protocol::Writer& field, const Lesson& lesson) {
  field("game", lesson.game);
  field("move", lesson.mistake->move);
  field("times", lesson.times);
  field("cost", cost_in_words(*lesson.mistake));
}

std::string file_that_ran(const Bot& bot) {
  if (!bot.hand_in) return "";
  return bot.hand_in->file_name() + (bot.hand_in->is_guess ? " (a guess: see --main)" : "");
}

/// What every page has. Of other bots a student sees only names, moves and the kinds of faults.
void every_page_fields(protocol::Writer& field, const Results& results, const PlayedGames& games) {
  const Tournament& tournament = results.tournament();
  field("variant", tournament.conditions.variant->name);
  field("side", tournament.conditions.variant->side);
  field("solved", results.counts_mistakes());
  field("plannedGames", tournament.game_count());
  field("playedGames", results.games_played());
  field("moveMs", tournament.conditions.move_time.count());
  field("firstMoveMs", tournament.conditions.first_move_time().count());
  field("opponents", tournament.opponent_count());
  field("meaning", tournament.meaning_of_a_mark());
  field("shuffle", tournament.conditions.shuffle);
  field("seed", std::to_string(tournament.seed));  // JavaScript's numbers have only 53 bits.
  std::vector<std::string_view> names;
  std::vector<bool> has_moved;
  for (std::size_t bot = 0; bot < tournament.bots.size(); ++bot) {
    names.emplace_back(tournament.bots[bot].name);
    has_moved.push_back(results.tallies()[bot].has_moved);
  }
  field("names", names);
  field("hasMoved", has_moved);
  field("ranking", results.ranking());
  field("games", games);
}

void own_page_fields(protocol::Writer& field, const Results& results, std::size_t bot,
                     const PlayedGames& games) {
  field("bot", bot);
  field("file", file_that_ran(results.tournament().bots[bot]));
  field("warnings", printable_lines(results.tournament().bots[bot].warnings));
  std::vector<std::vector<Turn>> turns;
  for (const PlayedGame* game : games) turns.push_back(game->turns[game->side_of(bot)]);
  field("turns", turns);
  field("noteBytes", note_bytes_to_keep);
  field("pageBytes", note_bytes_on_a_page);
  field("tally", results.tallies()[bot]);
  field("forfeits", results.tallies()[bot].kinds_of_forfeit());
  field("reviewedGames", std::ranges::count_if(games, &PlayedGame::is_sampled));
  std::vector<Lesson> lessons = lessons_for(bot, games);
  field("lessonCount", lessons.size());
  lessons.resize(std::min(lessons.size(), lessons_to_show));
  field("lessons", lessons);
}

}  // namespace

// The writer looks for these beside their types, so they cannot be in the unnamed namespace.
// NOLINTBEGIN(misc-use-internal-linkage)

void fields(protocol::Writer& field, const PlayedGame* game) {
  const protocol::GameRecord& record = game->record;
  field("id", record.id);
  for (const Mark mark : both_marks) field(name_of(mark), game->bots[mark]);
  field("moves", join_with(record.moves, ","));
  field("winner", record.result.winner);
  if (!record.result.line.empty()) field("line", join_with(record.result.line, ","));
  if (game->forfeit) field("fault", game->forfeit->fault.label);
  field.within("better", [&](protocol::Writer& move) {
    for (const engine::Mistake& mistake : game->mistakes) {
      move(std::to_string(mistake.move), game->variant().name_of(mistake.better));
    }
  });
}

void fields(protocol::Writer& field, const Tally& tally) {
  field("wins", tally.wins);
  field("draws", tally.draws);
  field("losses", tally.losses);
  field("forfeits", tally.forfeits);
  field("mistakes", tally.mistakes);
  field("halfPoints", tally.half_points);
  std::vector<std::string_view> labels;
  for (const auto& [kind, forfeits] : tally.faults) {
    if (labels.empty() || labels.back() != kind.first.label) labels.push_back(kind.first.label);
  }
  field("faults", labels);
}

// These two hold the bot's own output, and so are for its own page alone.

void fields(protocol::Writer& field, const Turn& turn) {
  if (turn.time) field("us", turn.time->count());
  if (!turn.notes.empty()) field("notes", printable_output(turn.notes));
  field.flag("cut", turn.is_cut);
}

void fields(protocol::Writer& field, const Tally::Forfeits* kind) {
  const Tally::Forfeits& forfeits = *kind;
  const Forfeit& forfeit = *forfeits.example.forfeit;
  field("fault", forfeit.fault.label);
  field("games", forfeits.games);
  if (forfeits.games > 0) field("game", forfeits.example.record.id);
  field("compiled", !forfeit.is_before_play());
  field("moves", join_with(forfeits.example.record.moves, ","));
  field("cause", forfeit.what());
  field("advice", forfeit.advice());
  field("errors", forfeit.errors);
}

// NOLINTEND(misc-use-internal-linkage)

void ReportedGames::add(PlayedGame game) {
  for (const Mark mark : both_marks) {
    std::size_t& bytes = note_bytes_[game.bots[mark]];
    for (Turn& turn : game.turns[mark]) {
      bytes += turn.notes.size();
      if (bytes > note_bytes_on_a_page && !turn.notes.empty()) {
        std::string().swap(turn.notes);  // Unlike `clear`, this gives its memory back.
        turn.is_cut = true;
      }
    }
  }
  games.push_back(std::move(game));
}

void write_report(const fs::path& folder, const Results& results, std::vector<PlayedGame> games) {
  const Tournament& tournament = results.tournament();
  PlayedGames all_games;
  std::vector<PlayedGames> games_of(tournament.bots.size());
  for (PlayedGame& game : games) {
    all_games.push_back(&game);
    for (const Mark mark : both_marks) games_of[game.bots[mark]].push_back(&game);
  }
  if (!results.counts_mistakes()) {
    choose_games_to_review(games_of, results.ranking());
    in_parallel(games.size(), tournament.jobs, {}, [&](std::size_t index) {
      PlayedGame& game = games[index];
      if (!game.is_sampled) return FollowUp();
      game.mistakes = engine::review(game.positions(), engine::quick)->mistakes;
      return FollowUp();
    });
  }

  const std::vector<std::string> names = page_names(tournament.bots, folder);
  const auto write_page = [&](const std::string& name, const PlayedGames& shown,
                              std::string_view key, const auto& list) {
    protocol::Writer json;
    json.write_object([&](protocol::Writer& field) {
      every_page_fields(field, results, shown);
      field.within(key, list);
    });
    OutputFile(folder / name).write(page_around(json.text()));
  };
  write_page("index.html", all_games, "index", [&](protocol::Writer& field) {
    field("tallies", results.tallies());
    field("pages", names);
    std::vector<std::string> files;
    std::ranges::transform(tournament.bots, std::back_inserter(files), file_that_ran);
    field("files", files);
    field("warning", results.repeat_warning());
  });
  for (const std::size_t bot : results.ranking()) {
    write_page(names[bot], games_of[bot], "own", [&](protocol::Writer& field) {
      own_page_fields(field, results, bot, games_of[bot]);
    });
  }
  for (const auto& file : fs::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    const bool is_new = name == "index.html" || std::ranges::count(names, name) > 0;
    if (!is_new && is_a_report_page(file)) fs::remove(file);
  }
  sync_folder_of(folder / "index.html");
}

}  // namespace ttt::client
