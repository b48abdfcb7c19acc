#include "client/play/local_table.hpp"

#include <fmt/format.h>

#include <sstream>
#include <stdexcept>

namespace ttt::client {
namespace {

// After the heading, a line each: X's name; O's name; the words that `save` lists; then each move.
constexpr std::string_view local_heading = "ttt local 1";
constexpr std::size_t lines_before_moves = 3;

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
  match.person = mark_named(person).value_or(Mark::X);
  progress.moves.assign(lines.begin() + lines_before_moves, lines.end());
  // A result that the moves do not give can only be a resignation.
  if (const auto mark = mark_named(winner)) progress.result = Result::of(mark, reason::resign);
  progress = Match(*match.variant, match.first, progress).progress();
  return match;
} catch (const std::invalid_argument&) {  // Its moves break the rules.
  return std::nullopt;
}

}  // namespace

void save(const LocalMatch& match, SavedFile& file) {
  const Progress& progress = match.progress;
  const std::optional<Mark> winner = progress.result.value_or(Result{}).winner;
  std::vector<std::string> lines{
      match.names.x, match.names.o,
      fmt::format("{} {} {} {} {} {} {} {} {}", match.variant->name, name_of(match.first),
                  match.computer ? name_of(*match.computer) : "-", name_of(match.person),
                  progress.game, progress.score.wins.x, progress.score.wins.o, progress.score.draws,
                  winner ? name_of(*winner) : "-")};
  lines.insert(lines.end(), progress.moves.begin(), progress.moves.end());
  file.write(local_heading, lines);
}

std::optional<ClaimedMatch> claim_saved_match(const std::filesystem::path& folder) {
  std::optional<ClaimedMatch> latest;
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

LocalTable::LocalTable(Loop& loop, LocalMatch match, ComputerOptions options,
                       std::function<void(const LocalMatch&)> on_change)
    : loop_(loop),
      setup_(std::move(match)),
      match_(*setup_.variant, setup_.first, setup_.progress),
      options_(std::move(options)),
      on_change_(std::move(on_change)) {
  ByMark<bool> mine{.x = true, .o = true};
  if (setup_.computer) {
    computer_ = engine::make_computer(*setup_.computer, options_.seed, options_.move_time);
  }
  if (options_.program) computer_ = options_.program();
  if (computer_) mine[opponent(setup_.person)] = false;
  post(Seated{.mine = mine, .resumed = setup_.resumed});
  publish();
}

void LocalTable::send(const protocol::Request& request) {
  if (std::holds_alternative<protocol::Leave>(request)) {
    computers_move_.reset();
    hint_.reset();
    post(Ended{});
  } else if (std::holds_alternative<protocol::AskHint>(request)) {
    const engine::Effort effort{.time = options_.move_time};
    hint_.emplace(loop_, [position = Position(match_), effort](const std::stop_token& stop) {
      return engine::assess(position, effort, stop);
    });
  } else if (Refused refused = act(request)) {
    post(Declined{request, std::move(*refused)});
  } else {
    publish();
  }
}

std::optional<Event> LocalTable::next_event() {
  if (computers_move_ && computers_move_->is_ready()) take_computers_move();
  if (hint_ && hint_->is_ready()) post(std::exchange(hint_, std::nullopt)->get());
  return Table::next_event();
}

Refused LocalTable::act(const protocol::Request& request) {
  if (std::holds_alternative<protocol::Undo>(request)) return undo();
  const Mark person = computer_ ? setup_.person : match_.turn();
  if (const auto* play = std::get_if<protocol::Play>(&request)) {
    return match_.play(person, play->move);
  }
  if (const auto* again = std::get_if<protocol::Again>(&request)) {
    // One answer speaks for both sides.
    if (again->answer) match_.answer(Mark::O, true);
    return match_.answer(Mark::X, again->answer);
  }
  return match_.concede(person, reason::resign);
}

void LocalTable::take_computers_move() {
  try {
    match_.play(match_.turn(), computers_move_->get());
  } catch (const std::runtime_error& forfeit) {
    post(Message{Message::Kind::warning, forfeit.what()});
    match_.concede(match_.turn(), reason::forfeit);
  }
  publish();
}

/// Takes back a resignation, or else a person's latest move and any reply by the computer.
Refused LocalTable::undo() {
  if (options_.program) {
    return Refusal(code::nothing_to_undo, "A bot program cannot be told of a move taken back.");
  }
  Progress progress = match_.progress();
  const bool resigned = progress.result && progress.result->reason == reason::resign;
  if (const auto result = std::exchange(progress.result, std::nullopt)) {
    --(result->winner ? progress.score.wins[*result->winner] : progress.score.draws);
  }
  const std::size_t moves = computer_ && match_.turn() == setup_.person ? 2 : 1;
  if (!resigned && moves > progress.moves.size()) {
    return Refusal(code::nothing_to_undo, "You have no move to take back in this game.");
  }
  if (!resigned) progress.moves.resize(progress.moves.size() - moves);
  match_ = Match(*setup_.variant, setup_.first, progress);
  post(Message{Message::Kind::news,
               resigned ? "Took back the resignation." : "Took back the move."});
  return std::nullopt;
}

void LocalTable::publish() {
  computers_move_.reset();
  hint_.reset();
  if (options_.program && match_.status() == Status::over) computer_ = options_.program();
  setup_.progress = match_.progress();
  if (on_change_) on_change_(setup_);
  post(protocol::state_of(match_, setup_.names));
  if (match_.status() == Status::closed) post(Ended{});
  if (!is_computers_turn()) return;
  computers_move_.emplace(loop_, [this, position = Position(match_)](const std::stop_token& stop) {
    return computer_->choose(position, stop);
  });
}

bool LocalTable::is_computers_turn() const {
  return computer_ && match_.status() == Status::playing && match_.turn() != setup_.person;
}

}  // namespace ttt::client
