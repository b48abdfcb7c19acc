// The computer's queue by itself: what it takes on, and in which order it hands that out.
#include "server/core/computer_queue.hpp"

#include <gtest/gtest.h>

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;

class ComputerQueueTest : public testing::Test {
 protected:
  void ask_move(RoomId room) { queue.ask_move({room, empty_board, engine::Level::best}); }
  void ask_hint(ConnectionId asker) { queue.ask_hint({asker, empty_board}); }

  /// The refusal's code, or "".
  std::string ask_review(ConnectionId asker) {
    const AskReview game{"classic", Mark::O, {"CC", "tc"}};
    return queue.ask_review(asker, game, now).value_or(Refusal()).code;
  }

  /// Such as "move 1", with its room or its asker.
  std::string take() {
    const std::optional<Job> job = queue.take(now);
    if (!job) return "nothing";
    if (const auto* move = std::get_if<MoveJob>(&*job)) return fmt::format("move {}", move->room);
    if (const auto* hint = std::get_if<HintJob>(&*job)) return fmt::format("hint {}", hint->asker);
    return fmt::format("review {}", std::get<ReviewJob>(*job).asker);
  }

  ComputerQueue queue{true};
  Position empty_board{Match()};
  Time now;
};

TEST_F(ComputerQueueTest, MovesComeInOrderAndKnowHowManyWait) {
  for (const RoomId room : {3, 1, 2}) ask_move(room);
  EXPECT_EQ(std::get<MoveJob>(queue.take(now).value()).others_waiting, 2);
  queue.remove_match(1);
  EXPECT_EQ(take(), "move 2");
  EXPECT_EQ(take(), "nothing");
}

TEST_F(ComputerQueueTest, HintsTakeTurnsWithMovesAndReviewsComeLast) {
  ask_review(9);
  for (const RoomId room : {1, 2, 3}) ask_move(room);
  for (const ConnectionId asker : {5, 6, 7}) ask_hint(asker);
  queue.cancel(6);
  for (const char* job :
       {"move 1", "hint 5", "move 2", "hint 7", "move 3", "review 9", "nothing"}) {
    EXPECT_EQ(take(), job);
  }
}

TEST_F(ComputerQueueTest, AHintIsOwedUntilItIsFinished) {
  ask_hint(5);
  take();
  EXPECT_TRUE(queue.owes_hint(5));
  queue.finish({5, Hint{}}, now);
  EXPECT_FALSE(queue.owes_hint(5));
}

TEST_F(ComputerQueueTest, ABusyComputerMakesWayForOneReviewEachHalfSecond) {
  for (RoomId room = 1; room <= 4; ++room) ask_move(room);
  ask_review(1);
  ask_review(2);
  for (const ConnectionId asker : {1, 2}) {
    now += 499ms;
    EXPECT_TRUE(take().starts_with("move"));
    now += 1ms;
    EXPECT_EQ(take(), fmt::format("review {}", asker));
    now += 1s;
    EXPECT_TRUE(take().starts_with("move"));
    queue.finish({asker, Review{}}, now);
  }
  ask_hint(5);
  ask_review(1);
  now += 500ms;
  EXPECT_EQ(take(), "review 1");
}

TEST_F(ComputerQueueTest, AConnectionHasOneReviewAtATimeAndSixtyFourMayWait) {
  for (ConnectionId asker = 1; asker <= 64; ++asker) EXPECT_EQ(ask_review(asker), "");
  EXPECT_EQ(std::get<ReviewJob>(queue.take(now).value()).positions.back().game().cells(),
            ".X..O....");
  EXPECT_EQ(ask_review(1), "rate_limited");
  EXPECT_EQ(ask_review(65), "no_computer");
  queue.cancel(2);
  EXPECT_EQ(take(), "review 3");
  EXPECT_EQ(ask_review(65), "");
  queue.finish({1, Review{}}, now);
  EXPECT_EQ(ask_review(1), "");
}

TEST_F(ComputerQueueTest, AReviewIsRefusedInWords) {
  const auto why = [&](const char* variant, std::vector<std::string> moves) {
    return queue.ask_review(1, {variant, Mark::X, std::move(moves)}, now).value().text;
  };
  EXPECT_EQ(why("classic", {"CC", "BL", "BL"}), R"(Move 3, "BL", breaks the rules: BL is taken.)");
  EXPECT_EQ(why("classic", {"TL", "CL", "TC", "CC", "TR", "BR"}),
            R"(Move 6, "BR", breaks the rules: The game was over by then.)");
  EXPECT_LT(why("ultimate", {std::string(300, '\x1B')}).size(), 200);
  queue = ComputerQueue(false);
  EXPECT_EQ(ask_review(1), "no_computer");
}

TEST_F(ComputerQueueTest, OneAddressMayHaveEightMatches) {
  for (RoomId room = 1; room <= 8; ++room) {
    EXPECT_FALSE(queue.check_free("192.0.2.1"));
    queue.add_match(room, "192.0.2.1");
  }
  EXPECT_EQ(queue.check_free("192.0.2.1").value().code, "no_computer");
  EXPECT_FALSE(queue.check_free("192.0.2.2"));
  queue.remove_match(1);
  EXPECT_FALSE(queue.check_free("192.0.2.1"));
}

}  // namespace
}  // namespace ttt::server
