// What is kept of a bot's standard error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ttt::client {

/// Of the end of a bot's standard error, or of a compiler's words.
inline constexpr std::size_t error_bytes_to_keep = 2000;

/// Of the start of what it writes in one turn.
inline constexpr std::size_t note_bytes_to_keep = 1000;

/// Of a traceback, besides those. A longer one, as from endless recursion, loses its middle.
inline constexpr std::size_t traceback_bytes_to_keep = 16'000;

class ErrorOutput {
 public:
  struct Notes {
    std::string text;
    bool is_cut = false;  ///< At its end.
  };

  void begin_turn();
  void add(std::string_view bytes);

  /// The start of what it wrote in this turn, and any traceback. After a forfeit, the end too.
  Notes notes(bool has_forfeited) const;

  /// The end, from no later than the start of a traceback in this turn.
  std::string last_words() const;

 private:
  /// As much of it as is still held.
  std::string_view this_turn() const;

  std::string end_;  ///< Of all that it wrote.
  std::string turn_start_;
  std::size_t turn_bytes_ = 0;
};

}  // namespace ttt::client
