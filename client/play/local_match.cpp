#include "client/play/local_match.hpp"

#include <fmt/format.h>

#include <sstream>
#include <stdexcept>

namespace ttt::client {
namespace {

// After the heading, a line each: X's name; O's name; the words that `save` lists; then each move.
constexpr std::string_view local_heading = "ttt local 1";
constexpr std::size_t lines_before_moves = 3;

std::optional<Mark> side_named(std::string_view word) {
  for (const Mark mark : both_marks) {
    if (word == name_of(mark)) return mark;
  }
  return std::nullopt;
}

std::optional<LocalMatch> match_in(const std::vector<std::string>& lines) try {
  if (lines.size() < lines_before_moves) return std::nullopt;
  LocalMatch match{.names = {.x = lines[0], .o = lines[1]}, .resumed = true};
  Progress& progress = match.progress;
  std::string variant;
  std::string first;
  std::string level;
  std::string person;
  std::string winner;
  std::istringstream words(lines[2]);
  words >> variant >> first >> level >> person >> progress.game >> progress.score.wins.x >>
      progress.score.wins.o >> progress.score.draws >> winner;
  match.variant = find_variant(variant);
  if (!words || !match.variant) return std::nullopt;

  match.first = first_named(first).value_or(First::x);
  match.computer = engine::level_named(level);
  match.person = side_named(person).value_or(Mark::X);
  progress.moves.assign(lines.begin() + lines_before_moves, lines.end());
  // A result that the moves do not give can only be a resignation.
  if (const auto mark = side_named(winner)) progress.result = Result::of(mark, reason::resign);
  progress = Match(*match.variant, match.first, progress).progress();
  return match;
} catch (const std::invalid_argument&) {  // Its moves break the rules.
  return std::nullopt;
}

}  // namespace

void save(const LocalMatch& match, const SavedFile& file) {
  const Progress& progress = match.progress;
  const auto winner = progress.result ? progress.result->winner : std::nullopt;
  std::vector<std::string> lines{
      match.names.x, match.names.o,
      fmt::format("{} {} {} {} {} {} {} {} {}", match.variant->name, name_of(match.first),
                  match.computer ? name_of(*match.computer) : "-", name_of(match.person),
                  progress.game, progress.score.wins.x, progress.score.wins.o, progress.score.draws,
                  winner ? name_of(*winner) : "-")};
  lines.insert(lines.end(), progress.moves.begin(), progress.moves.end());
  file.write(local_heading, lines);
}

std::optional<SavedMatch> claim_saved_match(const std::filesystem::path& folder) {
  std::optional<SavedMatch> latest;
  for (const SavedText& saved : read_saved(folder, local_heading)) {
    auto match = latest ? std::nullopt : match_in(saved.lines);
    if (auto file = match ? SavedFile::claim(saved.path) : std::nullopt) {
      latest = {.match = std::move(*match), .file = std::move(*file)};
    } else {
      remove_if_forgotten(saved);
    }
  }
  return latest;
}

}  // namespace ttt::client
