#include "server/log.hpp"

#include <gmock/gmock.h>
#include <poll.h>
#include <pthread.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "common/system/os.hpp"
#include "tests/support/eventually.hpp"

namespace ttt::server {
namespace {

using testing::EndsWith;
using testing::MatchesRegex;

class Logging : public testing::Test {
 protected:
  static constexpr int flood_lines = 20'000;

  /// Several times what the pipe and the queue hold together.
  static void flood() {
    for (int line = 0; line < flood_lines; ++line) spdlog::info("{:80}", line);
  }

  std::string read_through(std::string_view end) const {
    std::string text;
    while (!text.ends_with(end)) {
      pollfd readable{.fd = pipe.reader.get(), .events = POLLIN};
      if (::poll(&readable, 1, static_cast<int>(test::patience.count()) * 1000) == 0) {
        throw std::runtime_error("The log never ended with: " + std::string(end));
      }
      text += read_some(pipe.reader.get());
    }
    return text;
  }

  /// The lines that were written, and those that are said to be dropped.
  static std::ptrdiff_t lines_accounted_for(const std::string& text) {
    std::ptrdiff_t lines = std::ranges::count(text, '\n');
    constexpr std::string_view note = "warning: dropped ";
    for (auto at = text.find(note); at != std::string::npos; at = text.find(note, at + 1)) {
      lines += std::stoi(text.substr(at + note.size(), 10)) - 1;
    }
    return lines;
  }

  Pipe pipe;
};

/// While it lives, a new thread asks for a stack that no machine can give.
class NoThreads {
 public:
  NoThreads() {
    ::pthread_getattr_default_np(&usual_);
    pthread_attr_t huge;
    ::pthread_attr_init(&huge);
    ::pthread_attr_setstacksize(&huge, std::size_t{1} << 60U);
    ::pthread_setattr_default_np(&huge);
  }
  ~NoThreads() { ::pthread_setattr_default_np(&usual_); }
  NoThreads(const NoThreads&) = delete;
  NoThreads& operator=(const NoThreads&) = delete;

 private:
  pthread_attr_t usual_{};
};

TEST_F(Logging, NothingIsLostWhenNoThreadCanBeStarted) {
  {
    const NoThreads no_threads;
    EXPECT_THROW(std::thread([] {}).join(), std::system_error);
    Log log(spdlog::level::warn, pipe.writer.get());
    spdlog::warn("loud");
    log.write_last("the end\n");
  }
  EXPECT_THAT(read_through("end\n"), EndsWith("warning: loud\nthe end\n"));
}

TEST_F(Logging, LinesOfTheLevelAreWrittenBeforeTheEnd) {
  {
    Log log(spdlog::level::warn, pipe.writer.get());
    spdlog::info("quiet");
    spdlog::warn("loud");
    log.write_last("the end\n");
  }
  EXPECT_THAT(read_through("end\n"), MatchesRegex("[-0-9]{10} [:0-9]{8} warning: loud\nthe end\n"));
}

TEST_F(Logging, LinesThatNobodyReadsAreDroppedAndCounted) {
  make_non_blocking(pipe.writer);  // As a terminal may be. No line is to be lost uncounted.
  const Log log(spdlog::level::info, pipe.writer.get());
  flood();
  std::string text;
  while (lines_accounted_for(text) < flood_lines) text += read_through("not being read\n");
  EXPECT_EQ(lines_accounted_for(text), flood_lines);
  EXPECT_LT(text.size(), 3 * Log::max_queued_bytes);

  spdlog::info("read again");
  EXPECT_THAT(read_through("\n"), EndsWith("info: read again\n"));
}

TEST_F(Logging, TheEndDoesNotWaitForAReader) {
  {
    Log log(spdlog::level::info, pipe.writer.get());
    flood();
    log.write_last("the end\n");
  }
  EXPECT_THAT(read_through("the end\n"), EndsWith("not being read\nthe end\n"));
}

}  // namespace
}  // namespace ttt::server
