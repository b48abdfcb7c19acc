// A page is report/frame.html around some JSON, which report/data.js describes and report.js draws.
#include "client/arena/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_map>

#include "client/arena/output_file.hpp"
#include "client/arena/parallel.hpp"
#include "client/play/narration.hpp"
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

/// The name in a form that is safe for a file on any system, and in a link.
std::string page_stem_of(const std::string& name) {
  constexpr std::size_t longest_stem = 60;  // In characters, of up to four bytes.
  std::string stem;
  for (const char c : first_characters(name, longest_stem)) {
    const bool is_safe = is_letter_or_digit(c) || !is_ascii(c) || c == '_';
    if (is_safe || (!stem.empty() && stem.back() != '-')) stem += is_safe ? c : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "bot" : stem;
}

/// A file name for each bot that is no other file's.
/// An opponent has none, and a student of an `earlier` report keeps theirs.
std::vector<std::string> page_names(const std::vector<Bot>& bots, const fs::path& folder,
                                    const std::map<std::string, std::string>& earlier) {
  std::vector<std::string> names;
  std::set<std::string> taken{"index", "con", "prn", "aux", "nul"};  // Windows keeps the last four.
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == ".html" && !is_a_report_page(file)) {
      taken.insert(fold_case(file.path().stem().string()));
    }
  }
  for (const auto& [name, page] : earlier) taken.insert(fold_case(fs::path(page).stem().string()));
  for (const Bot& bot : bots) {
    if (bot.is_opponent || earlier.contains(bot.name)) {
      names.push_back(bot.is_opponent ? "" : fs::path(earlier.at(bot.name)).filename());
      continue;
    }
    const std::string stem = page_stem_of(bot.name);
    std::string name = stem;
    for (int copy = 2; !taken.insert(fold_case(name)).second; ++copy) {
      name = fmt::format("{}-{}", stem, copy);
    }
    names.push_back(name + ".html");
  }
  return names;
}

void remove_other_pages(const fs::path& folder, const std::vector<std::string>& names) {
  for (const fs::path& file : entries_of(folder)) {
    const std::string name = file.filename();
    const bool is_new = name == "index.html" || std::ranges::count(names, name) > 0;
    if (!is_new && is_a_report_page(file)) fs::remove(file);
  }
  sync_folder_of(folder / "index.html");
}

/// The compiled-in files of one kind, as one. A page on disk may not import modules, so their
/// imports are dropped. Nor may it fetch its sentences, so they are among its scripts.
std::string joined_report_files(std::string_view extension) {
  std::string text;
  for (const EmbeddedFile& file : report_files()) {
    if (extension == ".js" && file.name.ends_with(".json")) {
      text += fmt::format("addSentences({});\n", file.bytes);
    }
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

/// A game on a page whose last bot stands for any after it.
struct ShownGame {
  const PlayedGame* game;
  std::size_t last_bot;
};

void fields(protocol::Writer& field, const ShownGame& shown) {
  const PlayedGame* const game = shown.game;
  const protocol::GameRecord& record = game->record;
  field("id", record.id);
  for (const Mark mark : both_marks) {
    field(name_of(mark), std::min(game->bots[mark], shown.last_bot));
  }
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

/// A tally, with its points against only so many of the first bots.
struct ShownTally {
  const Tally* tally;
  std::size_t rivals;
};

void fields(protocol::Writer& field, const ShownTally& shown) {
  const Tally& tally = *shown.tally;
  field("wins", tally.wins);
  field("draws", tally.draws);
  field("losses", tally.losses);
  field("forfeits", tally.forfeits);
  field("mistakes", tally.mistakes);
  field("halfPoints",
        std::vector(tally.half_points.begin(),
                    tally.half_points.begin() + static_cast<std::ptrdiff_t>(shown.rivals)));
  std::vector<std::string_view> labels;
  for (const auto& [kind, forfeits] : tally.faults) {
    if (labels.empty() || labels.back() != kind.first.label) labels.push_back(kind.first.label);
  }
  field("faults", labels);
}

ShownTally tally_of(const Results& results, std::size_t bot) {
  const std::size_t opponents = results.tournament().opponent_count();
  return {&results.tallies()[bot], opponents > 0 ? opponents : results.tallies().size()};
}

/// What every page has. Of other bots it shows only names, moves and the kinds of faults; and the
/// page of a student who is marked `alone` shows none but the opponents.
void every_page_fields(protocol::Writer& field, const Results& results, const PlayedGames& games,
                       std::optional<std::size_t> alone) {
  const Tournament& tournament = results.tournament();
  field("variant", tournament.conditions.variant->name);
  field("side", tournament.conditions.variant->side);
  field("solved", results.counts_mistakes());
  std::size_t planned = alone ? tournament.games_for_a_mark() : tournament.game_count();
  if (alone && tournament.bots[*alone].why_unmarked) planned = 0;
  field("plannedGames", planned);
  field("playedGames", alone ? games.size() : results.games_played());
  field("moveMs", tournament.conditions.move_time.count());
  field("firstMoveMs", tournament.conditions.first_move_time().count());
  field("opponents", tournament.opponent_count());
  field("meaning", tournament.meaning_of_a_mark());
  field("shuffle", tournament.conditions.shuffle);
  field("seed", std::to_string(tournament.seed));  // JavaScript's numbers have only 53 bits.

  std::vector<std::size_t> bots(alone ? tournament.opponent_count() + 1 : tournament.bots.size());
  std::iota(bots.begin(), bots.end(), 0);
  const std::size_t last_bot = bots.back();
  if (alone) bots.back() = *alone;
  std::vector<std::string_view> names;
  std::vector<bool> has_moved;
  for (const std::size_t bot : bots) {
    names.emplace_back(tournament.bots[bot].name);
    has_moved.push_back(results.tallies()[bot].has_moved);
  }
  field("names", names);
  field("hasMoved", has_moved);
  field("ranking", alone ? std::vector{last_bot} : results.ranking());
  std::vector<ShownGame> shown;
  for (const PlayedGame* game : games) shown.push_back({game, last_bot});
  field("games", shown);
}

void index_fields(protocol::Writer& field, const Results& results,
                  const std::vector<std::string>& pages) {
  const Tournament& tournament = results.tournament();
  std::vector<ShownTally> tallies;
  std::vector<std::string> files;
  std::vector<std::optional<std::string>> unmarked;
  for (std::size_t bot = 0; bot < tournament.bots.size(); ++bot) {
    tallies.push_back(tally_of(results, bot));
    files.push_back(file_that_ran(tournament.bots[bot]));
    unmarked.push_back(tournament.bots[bot].is_opponent ? std::nullopt : results.why_unmarked(bot));
  }
  field("tallies", tallies);
  field("pages", pages);
  field("files", files);
  field("unmarked", unmarked);
  field("warning", results.repeat_warning());
}

/// The bot as a command line would name it by itself, since the run's own may name others.
std::string words_naming(const Bot& bot) {
  if (bot.level) return std::string(name_of(*bot.level));
  if (!bot.hand_in) return shell_word(bot.name + '=' + bot.typed);
  const HandIn& hand_in = *bot.hand_in;
  std::set<std::string> words{shell_word(own_name_of(hand_in.origin))};
  if (hand_in.kind == HandIn::Kind::uploads && hand_in.site) {
    for (const auto& [name, file] : hand_in.as_handed_in()) {
      words.insert(shell_word(file.filename().string()));
    }
  }
  return join_with(words, " ");
}

/// What a mark rests on.
void record_fields(protocol::Writer& field, const Tournament& tournament, const Bot& bot,
                   const std::string& options) {
  field("time", utc_now());
  field("version", "ttt " TTT_VERSION);
  field("command", printable(fmt::format("ttt arena {} {} --seed {}", words_naming(bot), options,
                                         tournament.seed)));
  if (!bot.hand_in) return;
  field("id", bot.hand_in->id);
  field.flag("late", bot.hand_in->is_late);
  field("hash", bot.hand_in->hash());
  std::vector<std::string> remarks = bot.hand_in->remarks;
  if (!bot.why_unmarked) std::ranges::copy(bot.hand_in->obstacles, std::back_inserter(remarks));
  field("remarks", join_with(remarks, " "));
}

void own_page_fields(protocol::Writer& field, const Results& results, std::size_t bot,
                     const PlayedGames& games) {
  const std::size_t opponents = results.tournament().opponent_count();
  field("bot", opponents > 0 ? opponents : bot);
  field("unmarked", results.why_unmarked(bot));
  field("file", file_that_ran(results.tournament().bots[bot]));
  field("warnings", printable_lines(results.tournament().bots[bot].warnings));
  std::vector<std::vector<Turn>> turns;
  for (const PlayedGame* game : games) turns.push_back(game->turns[game->side_of(bot)]);
  field("turns", turns);
  std::uint64_t peak_memory = 0;
  for (const Turn& turn : turns | std::views::join) {
    peak_memory = std::max(peak_memory, turn.peak_memory);
  }
  field("peakKib", peak_memory >> 10U);
  field("noteBytes", note_bytes_to_keep);
  field("pageBytes", note_bytes_on_a_page);
  field("tally", tally_of(results, bot));
  field("forfeits", results.tallies()[bot].kinds_of_forfeit());
  field("reviewedGames", std::ranges::count_if(games, &PlayedGame::is_sampled));
  std::vector<Lesson> lessons = lessons_for(bot, games);
  field("lessonCount", lessons.size());
  lessons.resize(std::min(lessons.size(), lessons_to_show));
  field("lessons", lessons);
}

std::size_t note_bytes_in(const std::vector<Turn>& turns) {
  std::size_t bytes = 0;
  for (const Turn& turn : turns) bytes += turn.notes.size();
  return bytes;
}

void drop_notes(std::vector<Turn>& turns) {
  for (Turn& turn : turns) {
    turn.is_cut = turn.is_cut || !turn.notes.empty();
    std::string().swap(turn.notes);  // Unlike `clear`, this gives its memory back.
  }
}

}  // namespace

// The writer looks for these beside their types, so they cannot be in the unnamed namespace.
// NOLINTBEGIN(misc-use-internal-linkage)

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
  // A page takes a forfeit's last words from its tally, which has one example of each kind.
  if (game.forfeit) std::string().swap(game.forfeit->errors);
  const PlayedGame& added = games.emplace_back(std::move(game));
  for (const Mark mark : both_marks) {
    const std::size_t bot = added.bots[mark];
    const std::size_t bytes = note_bytes_in(added.turns[mark]);
    if (bytes == 0) continue;
    KeptNotes& kept = notes_[bot];
    auto& [won, drawn, lost] = kept.games;
    const auto& winner = added.record.result.winner;
    auto& decided = winner == mark ? won : lost;
    (winner ? decided : drawn).push_back(games.size() - 1);
    kept.bytes += bytes;
    for (std::vector<std::size_t>& some : kept.games) {
      for (; kept.bytes > note_bytes_on_a_page && !some.empty(); some.pop_back()) {
        PlayedGame& dropped = games[some.back()];
        kept.bytes -= note_bytes_in(dropped.turns[dropped.side_of(bot)]);
        drop_notes(dropped.turns[dropped.side_of(bot)]);
      }
    }
  }
}

bool is_a_report_page(const fs::path& file) {
  if (file.extension() != ".html" || !is_a_file(file)) return false;
  std::array<char, 256> start{};
  std::ifstream(file).read(start.data(), start.size() - 1);
  return std::string_view(start.data()).find(report_signature) != std::string_view::npos;
}

void write_report(const fs::path& folder, const Results& results, std::vector<PlayedGame> games,
                  const ReportOfMarks& marks) {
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
      game.mistakes = engine::survey(game.positions())->mistakes;
      return FollowUp();
    });
  }

  const bool is_marking = tournament.opponent_count() > 0;
  const std::vector<std::string> names = page_names(
      tournament.bots, folder, marks.earlier ? marks.earlier->pages : EarlierIndex().pages);
  for (const std::size_t bot : results.ranking()) {
    protocol::Writer json;
    json.write_object([&](protocol::Writer& field) {
      every_page_fields(field, results, games_of[bot],
                        is_marking ? std::optional(bot) : std::nullopt);
      field.within("own", [&](auto& own) { own_page_fields(own, results, bot, games_of[bot]); });
      if (!is_marking) return;
      field.within("record", [&](protocol::Writer& record) {
        record_fields(record, tournament, tournament.bots[bot], marks.options);
      });
    });
    OutputFile(folder / names[bot]).write(page_around(json.text()));
  }
  protocol::Writer json;
  json.write_object([&](protocol::Writer& field) {
    every_page_fields(field, results, all_games, std::nullopt);
    field.within("index", [&](protocol::Writer& index) {
      index_fields(index, results, names);
      if (is_marking) index("stamp", marks.stamp);
    });
  });
  if (marks.earlier) {
    replace_output_file(folder / "index.html",
                        page_around(marks.earlier->merged_with(json.text())));
  } else {
    OutputFile(folder / "index.html").write(page_around(json.text()));
  }
  if (!is_marking) remove_other_pages(folder, names);
}

}  // namespace ttt::client
