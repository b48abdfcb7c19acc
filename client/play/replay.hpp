// Finished games: read from a file, stepped through, and reviewed.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/engine/review.hpp"
#include "common/protocol/framing.hpp"
#include "common/protocol/responses.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

struct ReplayOptions {
  Style style = Style::letters;
  bool plays_itself = false;
  std::chrono::milliseconds step_time{1000};
  bool is_one_of_many = false;  ///< Plain mode prints others before or after it.
};

/// A finished game, position by position, with the engine's comments.
class Replay {
 public:
  struct Step {
    protocol::State state;
    /// "3. Ada (X) played TL.", with any praise or missed win. Nothing for the empty board.
    std::string move;
    engine::Assessment assessment;
    std::string mistake;  ///< If it was one: its cost, a better move, and the reply.
    std::optional<Cell> better;
    bool is_worst = false;  ///< Of its side's mistakes.
  };

  /// Classic is reviewed at once. Ultimate starts with rough chances, and only the mistakes that
  /// are proved. Throws as `positions_in` does.
  Replay(const protocol::GameRecord& game, Style style);

  const std::string& title() const { return title_; }

  /// The last one holds the result.
  const std::vector<Step>& steps() const { return steps_; }

  /// Why the game ended, where the board does not show it.
  const std::vector<std::string>& ending() const { return ending_; }

  /// Whether there are chances to show. A solved game has only mistakes, and needs no more review.
  bool has_estimates() const { return has_estimates_; }

  /// The review that a server would give. It takes under a second, and gives nothing if it is
  /// stopped.
  std::optional<engine::Review> review_thoroughly(const std::stop_token& stop = {}) const;
  void annotate(const engine::Review& review);

 private:
  std::string label(Cell move) const;
  std::string move_text(std::size_t step) const;
  std::string mistake_text(const engine::Mistake& mistake) const;
  std::string reply_text(const engine::Mistake& mistake) const;

  std::vector<Position> positions_;
  Style style_;
  std::string title_;
  std::vector<Step> steps_;
  std::vector<std::string> ending_;
  bool has_estimates_ = false;
};

/// Throws std::runtime_error, saying why, if the record's variant is unknown or it breaks the
/// rules.
std::vector<Position> positions_in(const protocol::GameRecord& game);

/// The game that a state has just ended, if the state has its moves.
std::optional<protocol::GameRecord> game_in(const protocol::State& state);

/// "ada crashed (exit status 1).", if the record says why a bot forfeited.
std::optional<std::string> fault_text(const protocol::GameRecord& game);

/// "Estimated chances: X 62%, O 38%.", or what has been proved.
std::string chances_text(const engine::Assessment& assessment, const protocol::State& state);

/// Reads what `ttt arena --record` wrote, a game at a time. A line that is no game is passed over,
/// so that it hides no other.
class GameFile {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{64} * 1024;

  explicit GameFile(std::filesystem::path path);

  /// The next game that can be replayed. Throws std::runtime_error if the file cannot be read.
  std::optional<protocol::GameRecord> next();

  /// What was wrong with the lines passed over so far: the first few, and a count of the rest.
  std::vector<std::string> faults() const;

 private:
  std::optional<protocol::LineFramer::Line> next_line();
  void pass_over(const std::string& why);

  std::filesystem::path path_;
  std::ifstream file_;
  protocol::LineFramer lines_{max_line_bytes, protocol::LineFramer::Ending::lf_or_cr};
  std::size_t line_number_ = 0;
  std::vector<std::string> faults_;
  std::size_t unnamed_faults_ = 0;
};

}  // namespace ttt::client
