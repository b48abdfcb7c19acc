#include "client/play/game_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "client/play/replay.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {

GameFile::GameFile(std::filesystem::path path) : path_(std::move(path)), file_(path_) {}

std::optional<protocol::GameRecord> GameFile::next() {
  while (const auto line = next_line()) {
    if (++line_number_ == 1 && line->text.find('\0') != std::string::npos) {
      throw std::runtime_error(fmt::format(
          "{} is not UTF-8 text. If an editor saved it as UTF-16, save it again as UTF-8.",
          path_.string()));
    }
    const std::string_view text = trim(line->text);
    if (line->too_long) {
      pass_over(fmt::format("is too long for a game (over {} KiB).", max_line_bytes / 1024));
    } else if (!text.empty()) {
      try {
        protocol::GameRecord game = protocol::decode_game(text);
        positions_in(game);
        return game;
      } catch (const protocol::Malformed& error) {
        const bool is_cut = std::ranges::count(text, '{') > std::ranges::count(text, '}');
        pass_over(is_cut ? "is cut short, so its game is lost."
                         : fmt::format("is not a game ({}).", error.what()));
      } catch (const std::runtime_error& error) {
        pass_over(fmt::format("cannot be shown. {}", error.what()));
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string> GameFile::faults() const {
  std::vector<std::string> all = faults_;
  if (unnamed_faults_ > 0) {
    all.push_back(count_of(static_cast<std::int64_t>(unnamed_faults_), "more line") +
                  " could not be read either.");
  }
  return all;
}

std::optional<protocol::LineFramer::Line> GameFile::next_line() {
  auto line = lines_.next();
  for (; !line && !file_.eof(); line = lines_.next()) {
    std::array<char, 4096> chunk{};
    if (!file_.read(chunk.data(), chunk.size()) && !file_.eof()) {
      throw std::runtime_error(fmt::format("Cannot read {} ({}); check the path.", path_.string(),
                                           std::strerror(errno)));
    }
    lines_.feed({chunk.data(), static_cast<std::size_t>(file_.gcount())});
    if (file_.eof()) lines_.finish();
  }
  return line;
}

void GameFile::pass_over(const std::string& why) {
  constexpr std::size_t max_named = 5;
  if (faults_.size() == max_named) {
    ++unnamed_faults_;
  } else {
    faults_.push_back(fmt::format("Line {} of {} {}", line_number_, path_.string(), why));
  }
}

}  // namespace ttt::client
