#include "client/arena/parallel.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <algorithm>
#include <latch>
#include <thread>

#include "tests/support/class_folder.hpp"

namespace ttt::client {
namespace {

TEST(InParallel, FollowsUpInOrderOnAllThatWasFinishedBeforeAStop) {
  std::stop_source stop;
  std::latch stopped(1);
  std::vector<std::size_t> followed;
  in_parallel(100, 2, stop.get_token(), [&](std::size_t piece) -> FollowUp {
    if (piece == 0) stopped.wait();
    if (piece == 1) return nullptr;
    if (piece == 3) {
      stop.request_stop();
      stopped.count_down();
    }
    return [&followed, piece] { followed.push_back(piece); };
  });
  EXPECT_THAT(followed, testing::ElementsAre(0, 2, 3));
}

TEST(UsableCores, FollowTheAffinity) {
  std::jthread([] {
    cpu_set_t this_core{};
    CPU_SET(::sched_getcpu(), &this_core);
    ASSERT_EQ(::sched_setaffinity(0, sizeof this_core, &this_core), 0);
    EXPECT_EQ(usable_cores(), 1U);
  }).join();
}

TEST(UsableCores, FollowTheTightestQuotaOfAGroupAndItsParents) {
  const test::ClassFolder mount;
  mount.add("pod/cpu.max", "250000 100000\n");
  mount.add("pod/job/cpu.max", "max 100000\n");
  mount.add("cpu/old/cpu.cfs_quota_us", "50000\n");
  mount.add("cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(core_quota(mount.path(), "/pod/job"), 2U);
  EXPECT_EQ(core_quota(mount.path(), "/old"), 1U);
  EXPECT_EQ(core_quota(mount.path(), "/"), std::nullopt);
}

TEST(Turnstile, LetsWorkInByItsNumberAndNoMoreAtATimeThanAsked) {
  Turnstile turnstile(1);
  std::vector<std::size_t> order;
  in_parallel(50, 4, {}, [&](std::size_t number) {
    turnstile.enter(number);
    order.push_back(number);
    turnstile.leave();
    return FollowUp();
  });
  EXPECT_EQ(order.size(), 50U);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

}  // namespace
}  // namespace ttt::client
