#include "client/arena/error_output.hpp"

#include <algorithm>

namespace ttt::client {
namespace {

/// Java's longest traceback, of 1,024 calls, fits.
constexpr std::size_t error_bytes_to_hold = 128'000;

constexpr std::string_view gap_in_notes = "\n[...]\n";

std::string_view last_bytes(std::string_view text, std::size_t count) {
  return text.substr(text.size() - std::min(text.size(), count));
}

/// From the first traceback on: Python's heading, or the line above Java's or Node's first "at".
std::string_view traceback_in(std::string_view text) {
  std::size_t start = std::min(text.size(), text.find("Traceback (most recent call last)"));
  const std::size_t call = std::min(text.find("\n\tat "), text.find("\n    at "));
  if (call < start) start = text.substr(0, call).rfind('\n') + 1;  // 0 if there is none.
  return text.substr(start);
}

std::string abridged(std::string_view text) {
  constexpr std::size_t half = traceback_bytes_to_keep / 2;
  if (text.size() <= traceback_bytes_to_keep) return std::string(text);
  return std::string(text.substr(0, half)).append(gap_in_notes).append(last_bytes(text, half));
}

}  // namespace

void ErrorOutput::begin_turn() {
  turn_start_.clear();
  turn_bytes_ = 0;
}

void ErrorOutput::add(std::string_view bytes) {
  turn_start_ += bytes.substr(0, note_bytes_to_keep - turn_start_.size());
  turn_bytes_ += bytes.size();
  end_ += bytes;
  if (end_.size() > 2 * error_bytes_to_hold) end_.erase(0, end_.size() - error_bytes_to_hold);
}

std::string_view ErrorOutput::this_turn() const { return last_bytes(end_, turn_bytes_); }

ErrorOutput::Notes ErrorOutput::notes(bool has_forfeited) const {
  if (turn_bytes_ <= note_bytes_to_keep) return {turn_start_};
  std::string_view ending = traceback_in(this_turn());
  if (has_forfeited && ending.size() < error_bytes_to_keep) {
    ending = last_bytes(this_turn(), error_bytes_to_keep);
  }
  if (ending.empty()) return {turn_start_, true};
  const std::size_t before = turn_bytes_ - ending.size();
  std::string text = turn_start_.substr(0, before);
  if (before > note_bytes_to_keep) text += gap_in_notes;
  return {text + abridged(ending)};
}

std::string ErrorOutput::last_words() const {
  return abridged(
      last_bytes(end_, std::max(error_bytes_to_keep, traceback_in(this_turn()).size())));
}

}  // namespace ttt::client
