#include "common/protocol/framing.hpp"

#include <utility>

namespace ttt::protocol {

void LineFramer::feed(std::string_view bytes) {
  std::string with_lf;
  if (ending_ == Ending::lf_or_cr) {
    for (const char byte : bytes) {
      const bool ends_crlf = std::exchange(after_cr_, byte == '\r') && byte == '\n';
      if (!ends_crlf) with_lf += byte == '\r' ? '\n' : byte;
    }
    bytes = with_lf;
  }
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
  unread_.erase(0, complete ? newline + 1 : unread_.size());
  if (unread_.empty()) unread_.shrink_to_fit();  // An idle connection holds no memory here.
  return line;
}

}  // namespace ttt::protocol
