#include "server/net/log.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

#include "common/text/sentences.hpp"

namespace ttt::server {
namespace {

/// Waits as long as it takes. If the descriptor fails there is nobody to tell, so the text is lost.
void write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = ::write(descriptor, text.data(), text.size()); written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // Another program has made the shared terminal non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

}  // namespace

class Log::Queue : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void add(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    note_dropped();
    text_ += text;
    changed_.notify_all();
  }

  /// Waits for text and takes all of it. Gives none once the queue is closed and empty.
  std::string take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !text_.empty() || closed_; });
    note_dropped();
    finished_ = text_.empty();
    if (finished_) changed_.notify_all();
    return std::exchange(text_, {});
  }

  /// Whether the writer has finished in time.
  bool close(std::chrono::seconds patience) {
    std::unique_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
    return changed_.wait_for(lock, patience, [&] { return finished_; });
  }

 protected:
  void sink_it_(const spdlog::details::log_msg& line) override {
    if (text_.size() < max_queued_bytes) {
      append(line);
      changed_.notify_all();
    } else {
      ++dropped_;
    }
  }

  void flush_() override {}

 private:
  void append(const spdlog::details::log_msg& line) {
    spdlog::memory_buf_t formatted;
    formatter_->format(line, formatted);
    text_.append(formatted.data(), formatted.size());
  }

  void note_dropped() {
    if (dropped_ == 0) return;
    const std::string note = fmt::format("dropped {} here, because the log was not being read",
                                         count_of(std::exchange(dropped_, 0), "line"));
    append({"", spdlog::level::warn, note});
  }

  std::condition_variable changed_;
  std::string text_;
  std::int64_t dropped_ = 0;
  bool closed_ = false;
  bool finished_ = false;
};

Log::Log(spdlog::level::level_enum level, int descriptor)
    : queue_(std::make_shared<Queue>()), previous_logger_(spdlog::default_logger()) {
  const auto logger = std::make_shared<spdlog::logger>("ttt", queue_);
  logger->set_pattern("%Y-%m-%d %H:%M:%S %l: %v");
  logger->set_level(level);
  spdlog::set_default_logger(logger);
  writer_ = std::thread([queue = queue_, descriptor] {
    for (std::string text = queue->take(); !text.empty(); text = queue->take()) {
      write_whole(descriptor, text);
    }
  });
}

Log::~Log() {
  spdlog::set_default_logger(previous_logger_);
  spdlog::drop("ttt");
  if (queue_->close(std::chrono::seconds(1))) {
    writer_.join();
  } else {
    writer_.detach();  // It is stuck in a write, and ends with the process.
  }
}

void Log::write_last(std::string_view text) { queue_->add(text); }

}  // namespace ttt::server
