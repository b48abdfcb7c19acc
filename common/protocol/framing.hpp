#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::protocol {

/// Cuts a stream of bytes into lines. How the bytes were split on the way makes no difference.
class LineFramer {
 public:
  struct Line {
    std::string text;       ///< Without its ending, and cut at the limit.
    bool too_long = false;  ///< Told as soon as it is certain; the rest of the line is dropped.
    bool operator==(const Line&) const = default;
  };

  /// On the network a line ends with LF or CRLF. In what people type or save, a CR alone will do.
  enum class Ending : bool { lf, lf_or_cr };

  explicit LineFramer(std::size_t max_line_bytes, Ending ending = Ending::lf)
      : max_line_bytes_(max_line_bytes), ending_(ending) {}

  /// Take every line before feeding again, and memory stays within the limit and one feed.
  void feed(std::string_view bytes);

  /// The stream has ended, so an unfinished line is complete.
  void finish();

  std::optional<Line> next();

  /// Once every line has been taken: the start of the next, which has no ending yet.
  std::string_view unfinished() const { return unread_; }

 private:
  std::size_t max_line_bytes_;
  std::string unread_;
  Ending ending_;
  bool after_cr_ = false;
  bool dropping_ = false;
};

}  // namespace ttt::protocol
