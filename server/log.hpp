#pragma once

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstddef>
#include <memory>
#include <string_view>

namespace ttt::server {

/// Takes a line as fmt::format does. spdlog's own overloads for that add seconds to the build.
template <spdlog::level::level_enum Level>
struct LogAt {
  template <typename... Values>
  void operator()(fmt::format_string<Values...> line, Values&&... values) const {
    spdlog::log(Level, fmt::format(line, std::forward<Values>(values)...));
  }
};

inline constexpr LogAt<spdlog::level::trace> log_trace;
inline constexpr LogAt<spdlog::level::debug> log_debug;
inline constexpr LogAt<spdlog::level::info> log_info;
inline constexpr LogAt<spdlog::level::warn> log_warning;
inline constexpr LogAt<spdlog::level::err> log_error;

/// While it lives, the log is written to the descriptor without ever waiting for it.
///
/// A thread does the writing, so a log that nobody reads (a full pipe, Ctrl-S) stops no match.
/// Lines that do not fit the queue are dropped, and the log says how many once it is read again.
/// spdlog's own asynchronous logger will not do: at exit it waits for the reader for ever.
class Log {
 public:
  static constexpr std::size_t max_queued_bytes = std::size_t{256} * 1024;

  explicit Log(spdlog::level::level_enum level, int descriptor = STDERR_FILENO);

  /// Waits up to a second for the queue to be written.
  ~Log();

  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  /// Queues the text as it is, whatever the level and however full the queue. It is for the reason
  /// why the program ends, which a plain write could wait for ever to give.
  void write_last(std::string_view text);

 private:
  class Queue;

  std::shared_ptr<Queue> queue_;  ///< Shared with the writer, which may outlive this object.
  std::shared_ptr<spdlog::logger> previous_logger_;
};

}  // namespace ttt::server
