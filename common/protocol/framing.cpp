#include "common/protocol/framing.hpp"

namespace ttt::protocol {

void LineFramer::feed(std::string_view bytes) {
  if (dropping_) {
    const auto newline = bytes.find('\n');
    if (newline == std::string_view::npos) return;
    bytes.remove_prefix(newline + 1);
    dropping_ = false;
  }
  unread_ += bytes;
}

void LineFramer::finish() {
  if (!unread_.empty() && unread_.back() != '\n') unread_ += '\n';
}

std::optional<LineFramer::Line> LineFramer::next() {
  const auto newline = unread_.find('\n');
  const bool complete = newline != std::string::npos;
  std::string_view text = std::string_view(unread_).substr(0, newline);
  if (text.ends_with('\r')) text.remove_suffix(1);
  const bool too_long = text.size() > max_line_bytes_;
  if (!complete && !too_long) return std::nullopt;

  Line line{.text = std::string(text.substr(0, max_line_bytes_)), .too_long = too_long};
  dropping_ = !complete;
  consume(complete ? newline + 1 : unread_.size());
  return line;
}

void LineFramer::consume(std::size_t count) {
  unread_.erase(0, count);
  if (unread_.empty()) unread_.shrink_to_fit();  // An idle connection holds no memory here.
}

}  // namespace ttt::protocol
