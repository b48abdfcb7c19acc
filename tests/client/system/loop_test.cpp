#include "client/system/loop.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>

#include "common/system/os.hpp"
#include "tests/support/eventually.hpp"

namespace ttt::client {
namespace {

TEST(Loop, WakesForInputAndLeavesItsDescriptorBlocking) {
  Loop loop;
  const Pipe pipe;
  ASSERT_EQ(::write(pipe.writer.get(), "x", 1), 1);
  const auto deadline = Clock::now() + test::patience;
  loop.wait({.readable = pipe.reader.get(), .deadline = deadline});
  EXPECT_LT(Clock::now(), deadline);
  EXPECT_EQ(::fcntl(pipe.reader.get(), F_GETFL) & O_NONBLOCK, 0);
}

TEST(Loop, TakesAFileForAlwaysReadable) {
  Loop loop;
  const Descriptor file(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  const auto deadline = Clock::now() + test::patience;
  loop.wait({.readable = file.get(), .deadline = deadline});
  EXPECT_LT(Clock::now(), deadline);
}

TEST(Loop, SleepsWhileNothingHappens) {
  Loop loop;
  const Pipe quiet;
  for (int round = 0; round < 2; ++round) {
    const auto deadline = Clock::now() + std::chrono::milliseconds(30);
    loop.wait({.readable = quiet.reader.get(), .deadline = deadline});
    EXPECT_GE(Clock::now(), deadline);
  }
}

TEST(Loop, AJobWakesItWithItsResultOrItsException) {
  Loop loop;
  Job<int> job(loop, [](const std::stop_token& /*stop*/) { return 7; });
  while (!job.is_ready()) loop.wait();
  EXPECT_EQ(job.get(), 7);
  EXPECT_THROW(loop.run([](const std::stop_token& /*stop*/) { throw std::range_error("lost"); }),
               std::range_error);
}

TEST(Loop, ASignalStopsSlowWork) {
  bool was_stopped = false;
  EXPECT_FALSE(run_until_interrupted([&](const std::stop_token& stop) {
    ::kill(::getpid(), SIGTERM);
    was_stopped = test::eventually([&] { return stop.stop_requested(); });
  }));
  EXPECT_TRUE(was_stopped);
}

TEST(Loop, ASignalBreaksAWriteThatNobodyReads) {
  Loop loop;
  const Pipe unread;
  const std::string bytes(std::size_t{1} << 20U, 'x');
  ssize_t written = 0;
  ::kill(::getpid(), SIGTERM);
  loop.write([&] { written = ::write(unread.writer.get(), bytes.data(), bytes.size()); });
  EXPECT_LT(written, std::ssize(bytes));
  EXPECT_TRUE(loop.is_interrupted());
}

}  // namespace
}  // namespace ttt::client
