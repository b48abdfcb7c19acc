#include "server/log.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/base_sink.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::server {

/// The lines that wait to be written, and the thread that writes them.
class Log::Queue : public spdlog::sinks::base_sink<std::mutex>,
                   public std::enable_shared_from_this<Queue> {
 public:
  explicit Queue(int descriptor) : descriptor_(descriptor) {}

  void add(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    note_dropped();
    text_ += text;
    start_writing();
  }

  void finish(std::chrono::seconds patience) {
    std::unique_lock lock(mutex_);
    if (!is_writing_) write_whole(descriptor_, text_);
    written_.wait_for(lock, patience, [&] { return !is_writing_; });
  }

 protected:
  void sink_it_(const spdlog::details::log_msg& line) override {
    if (text_.size() < max_queued_bytes) {
      append(line);
    } else {
      ++dropped_;
    }
    start_writing();
  }

  void flush_() override {}

 private:
  /// The thread lasts only while there is text, since every system call costs more in a process
  /// that has two. One that is stuck in a write ends with the process. If a write fails there is
  /// nobody to tell, so the text is lost.
  void start_writing() try {
    if (is_writing_) return;
    std::thread([self = shared_from_this()] {
      for (std::string text = self->take(); !text.empty(); text = self->take()) {
        write_whole(self->descriptor_, text);
      }
    }).detach();
    is_writing_ = true;
  } catch (const std::system_error&) {
    return;  // The system has no thread to spare. The text waits for the next line, or the end.
  }

  std::string take() {
    const std::scoped_lock lock(mutex_);
    note_dropped();
    is_writing_ = !text_.empty();
    if (!is_writing_) written_.notify_all();
    return std::exchange(text_, {});
  }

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

  int descriptor_;
  std::string text_;
  std::int64_t dropped_ = 0;
  bool is_writing_ = false;
  std::condition_variable written_;
};

Log::Log(spdlog::level::level_enum level, int descriptor)
    : queue_(std::make_shared<Queue>(descriptor)), previous_logger_(spdlog::default_logger()) {
  const auto logger = std::make_shared<spdlog::logger>("ttt", queue_);
  logger->set_pattern("%Y-%m-%d %H:%M:%S %l: %v");
  logger->set_level(level);
  spdlog::set_default_logger(logger);
}

Log::~Log() {
  spdlog::set_default_logger(previous_logger_);
  spdlog::drop("ttt");
  queue_->finish(std::chrono::seconds(1));
}

void Log::write_last(std::string_view text) { queue_->add(text); }

}  // namespace ttt::server
