// What a sandboxed program can reach and use. Each is bounded, should the sandbox fail.
#include "client/sandbox/process.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sched.h>

#include <csignal>
#include <thread>

#include "tests/support/class_folder.hpp"
#include "tests/support/eventually.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Sandboxed : public testing::Test {
 protected:
  void SetUp() override { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

  static std::vector<std::string> python(const std::string& code) {
    return {"/usr/bin/python3", "-c", "import mmap, os, signal, sys, threading, time\n" + code};
  }

  /// All that it prints.
  std::string run(std::vector<std::string> words) const {
    Command copy = command;
    copy.words = std::move(words);
    Process::Clock::duration time = test::patience;
    const Finished finished = run_to_end(copy, time, {});
    return finished.errors + finished.output;
  }

  std::string shell(const std::string& line) const { return run({"/bin/sh", "-c", line}); }

  static std::string next_output(Process& process) {
    std::string text;
    while (text.empty() && process.output.is_open()) {
      process.await_output();
      text = Process::read_from(process.output);
    }
    return text;
  }

  Command command{.limits = {.memory_mb = 100}};
  test::ClassFolder folder;
};

TEST_F(Sandboxed, WritesOnlyAFreshCopy) {
  folder.add("memory", "old");
  command.files.add(folder.path(), "ada");
  command.folder = "ada";
  for (int game = 0; game < 2; ++game) {
    EXPECT_EQ(shell("cat memory; ls /tmp; echo new >memory; cat memory; touch /tmp/a"), "oldnew\n");
  }
  EXPECT_EQ(test::read_file(folder / "memory"), "old");
  EXPECT_THAT(shell("ls " + folder.path().string()), HasSubstr("No such file"));
  EXPECT_EQ(shell("for path in /usr /etc/alternatives /proc/self/comm; do test -w $path && echo "
                  "$path; done"),
            "");
}

TEST_F(Sandboxed, ItsPeakMemoryIsKnownThoughItWasGivenBack) {
  command.words = python("table = b'x' * (40 << 20)\ndel table\nprint(flush=True)\ninput()");
  Process process(command);
  process.resume();
  next_output(process);
  process.pause();
  EXPECT_THAT(process.peak_memory() >> 20U, testing::AllOf(testing::Ge(40U), testing::Lt(80U)));
}

TEST_F(Sandboxed, CannotChangeTheMachinesDevicesEvenForRoot) {
  EXPECT_EQ(shell("echo a >/dev/null; chmod u+r /dev/null 2>/dev/null || echo refused"),
            "refused\n");
}

TEST_F(Sandboxed, HasNoneOfTheUsersVariablesDescriptorsOrProcesses) {
  const Descriptor inherited(::open(folder.path().c_str(), O_RDONLY));  // With no O_CLOEXEC.
  EXPECT_EQ(shell("ls /proc/$$/fd; echo /proc/[0-9]*"), "0\n1\n2\n/proc/1 /proc/2\n");
  EXPECT_EQ(shell("cat /proc/[12]/environ | tr '\\0' '\\n' | grep -vE "
                  "'^(PATH=|LANG|LC_|(OLD)?PWD=|HOME=/tmp$)'"),
            "");
  EXPECT_EQ(shell("cut -d ' ' -f 7 /proc/$$/stat"), "0\n");  // It has no terminal.
}

TEST_F(Sandboxed, CannotOpenANetworkSocket) {
  EXPECT_THAT(run(python("import socket; socket.socket()")), HasSubstr("Network is unreachable"));
}

TEST_F(Sandboxed, HasOneLimitForAllThatItWrites) {
  const std::string fill =
      "for f in a /tmp/a /dev/shm/a; do head -c $size /dev/zero >$f || exit; done";
  EXPECT_EQ(shell("size=20M; " + fill), "");
  EXPECT_THAT(shell("size=25M; " + fill), HasSubstr("limit of 64 MiB"));
}

TEST_F(Sandboxed, IsEndedForMemoryHoweverItHoldsIt) {
  for (const std::string code :
       {"a = b'x' * (150 << 20)", "os.fork(); os.fork(); a = b'x' * (40 << 20)",
        "a = mmap.mmap(-1, 150 << 20)\nfor i in range(150): a.write(b'x' * (1 << 20))",
        "a = os.memfd_create('a')\nfor i in range(150): os.write(a, b'x' * (1 << 20))"}) {
    EXPECT_THAT(run(python(code + "\ntime.sleep(20)")), HasSubstr("limit of 100 MiB of memory"))
        << code;
  }
}

TEST_F(Sandboxed, IsChargedOnceForWhatItsProcessesShareAndNotForWhatItNeverTouches) {
  EXPECT_EQ(run(python("a = b'x' * (50 << 20); b = mmap.mmap(-1, 500 << 20)\n"
                       "os.fork(); os.fork(); time.sleep(0.3)")),
            "");
}

TEST_F(Sandboxed, IsEndedForTooManyProcessesOrThreads) {
  const auto threads = [](int count, const std::string& seconds) {
    return python("for i in range(" + std::to_string(count) +
                  "): threading.Thread(target=time.sleep, args=[" + seconds + "]).start()");
  };
  EXPECT_EQ(run(threads(127, "0.5")), "");
  EXPECT_THAT(run(threads(128, "20")), HasSubstr("limit of 128 processes"));
  EXPECT_THAT(shell("for i in $(seq 140); do sleep 20 & done; wait"),
              HasSubstr("limit of 128 processes"));
}

TEST_F(Sandboxed, WhenPausedEvenProcessesThatWakeEachOtherStop) {
  command.words = python(R"(
is_child = os.fork() == 0
if is_child: os.setsid()
end = time.time() + 20
while time.time() < end:
    os.kill(-1, signal.SIGCONT)
    if is_child: os.write(1, b'.'); time.sleep(0.001))");
  Process process(command);
  process.resume();
  EXPECT_NE(next_output(process), "");
  process.pause();
  EXPECT_TRUE(test::eventually([&] {
    Process::read_from(process.output);
    std::this_thread::sleep_for(200ms);
    return Process::read_from(process.output).empty() && process.output.is_open();
  }));
  process.resume();
  EXPECT_NE(next_output(process), "");
}

TEST_F(Sandboxed, LeavesNoDescendantBehind) {
  // A child, and an orphan in a session of its own, which is deaf to polite signals.
  command.words = {"/bin/sh", "-c", "sleep 20 & (trap '' TERM HUP; setsid sleep 20 &); echo; wait"};
  Process process(command);
  process.resume();
  next_output(process);
  process.stop();
  Process::read_from(process.output);
  EXPECT_FALSE(process.output.is_open());  // Each of them had it open.
}

TEST_F(Sandboxed, IsNotChargedForWaitingBehindOtherPrograms) {
  std::jthread([this] {  // Threads and processes inherit this thread's one core.
    cpu_set_t core{};
    CPU_SET(::sched_getcpu(), &core);
    ASSERT_EQ(::sched_setaffinity(0, sizeof core, &core), 0);
    command.words = python(
        "print(flush=True); input(); end = time.process_time() + 0.2\n"
        "while time.process_time() < end: pass\nprint(flush=True); input()");
    Process process(command);
    process.resume();
    next_output(process);
    process.pause();
    std::vector<std::jthread> busy(3);
    for (auto& thread : busy) {
      thread = std::jthread([](const std::stop_token& stop) {
        while (!stop.stop_requested()) continue;
      });
    }
    write_whole(process.input.get(), "\n");
    process.resume();
    next_output(process);
    process.pause();
    EXPECT_GT(process.own_time(), 190ms);
    EXPECT_LT(process.own_time(), 300ms);
  })
      .join();
}

TEST_F(Sandboxed, AFolderThatIsMountedStillHidesItsHiddenFiles) {
  for (const char* name : {"a/seen", "a/.token", "a/b/.ssh/key"}) folder.add(name, name);
  command.files.shows_hidden_files = false;
  command.files.room = 0;
  command.files.add(folder.path(), "ada");
  command.folder = "ada";
  EXPECT_EQ(shell("cat a/seen a/.token a/b/.ssh/key 2>/dev/null; rm a/seen 2>/dev/null"), "a/seen");
  EXPECT_TRUE(exists(folder / "a/seen"));
}

}  // namespace
}  // namespace ttt::client
