// Keeping a seat on disk between runs.
#include <gmock/gmock.h>

#include "client/net/seat_file.hpp"
#include "common/protocol/requests.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

class ASavedSeat : public testing::Test {
 protected:
  SeatFile save(const SeatOwner& owner, const std::string& token) const {
    return {folder, {.owner = owner, .token = token, .join = protocol::Settings().as_join("Den")}};
  }

  void store(const SavedSeat& seat) const { const SeatFile file(folder, seat); }

  std::string claim(const SeatOwner& owner, const protocol::Join& wanted = {}) const {
    const auto seat = SeatFile::claim(folder, owner, wanted);
    return seat ? seat->seat().token : "nothing";
  }

  test::TempFolder home;
  fs::path folder = home / "seats";
  SeatOwner ada{.server = "s1", .name = "Ada", .command = "join", .terminal = "/dev/pts/1"};
};

TEST_F(ASavedSeat, IsNotTakenWhileItsClientRuns) {
  {
    const SeatFile running = save(ada, "t1");
    EXPECT_EQ(claim(ada), "nothing");
  }
  const auto claimed = SeatFile::claim(folder, ada, {});
  EXPECT_EQ(claimed.value().seat().token, "t1");
  EXPECT_EQ(claim(ada), "nothing");
}

TEST_F(ASavedSeat, BelongsToOneNameOnOneServer) {
  save(ada, "t1");
  EXPECT_EQ(claim({.server = "s2", .name = "Ada"}), "nothing");
  EXPECT_EQ(claim({.server = "s1", .name = "Lin"}), "nothing");
  EXPECT_EQ(claim({.server = "s1", .name = "Ada"}), "t1");
}

TEST_F(ASavedSeat, IsLeftAloneByOptionsThatAskForAnotherMatch) {
  save(ada, "t1");
  EXPECT_EQ(claim(ada, {.room = "attic"}), "nothing");
  EXPECT_EQ(claim(ada, {.variant = "ultimate"}), "nothing");
  EXPECT_EQ(claim(ada, {.first = First::alternate}), "nothing");
  EXPECT_EQ(claim(ada, {.is_private = true}), "nothing");
  EXPECT_EQ(claim(ada, {.clock = 30}), "nothing");
  EXPECT_EQ(claim(ada, {.room = "DEN", .variant = "classic", .first = First::x}), "t1");
}

TEST_F(ASavedSeat, OfAGuestIsNeverTakenByAHost) {
  save(ada, "t1");
  EXPECT_EQ(claim({.server = "s1", .name = "Ada", .command = "host"}), "nothing");
}

TEST_F(ASavedSeat, GoesBackToTheTerminalThatHadIt) {
  SeatOwner namesake = ada;
  namesake.terminal = "/dev/pts/2";
  save(ada, "t1");
  save(namesake, "t2");
  EXPECT_EQ(claim(ada), "t1");
  EXPECT_EQ(claim(namesake), "t2");
}

TEST_F(ASavedSeat, IsForItsOwnersEyesAloneUntilItIsRemoved) {
  const SeatFile seat = save(ada, "t1");
  EXPECT_EQ(fs::directory_iterator(folder)->status().permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  seat.remove();
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(ASavedSeat, AFileOfFormatOneStillOpensAmongFilesThatAreNotSeats) {
  fs::create_directories(folder / "a folder");
  test::write_file(folder / "empty", "");
  test::write_file(folder / "cut short", "ttt seat 1\ns1\nAda\n");
  test::write_file(folder / "0123456789abcdef", R"(ttt seat 1
s1
Ada
host

t1
{"type":"join","room":"den","variant":"ultimate","first":"alternate","private":true,"clock":30}
)");
  EXPECT_EQ(claim(ada, {.room = "den", .variant = "ultimate", .clock = 30}), "t1");
}

TEST_F(ASavedSeat, SavedBeforeItsRoomIsKnownSuitsOnlyTheSameRequest) {
  store({.owner = ada, .token = "t1", .join = {.variant = "ultimate"}});
  EXPECT_EQ(claim(ada, {.room = "den"}), "nothing");
  EXPECT_EQ(claim(ada, {.variant = "ultimate"}), "t1");
}

TEST_F(ASavedSeat, AgainstTheComputerIsNotTakenBySomeoneWhoWantsAPerson) {
  const protocol::Join match{.room = "r", .computer = engine::Level::best, .mark = Mark::O};
  store({.owner = ada, .token = "t1", .join = match});
  EXPECT_EQ(claim(ada), "nothing");
  EXPECT_EQ(claim(ada, {.computer = engine::Level::casual, .mark = Mark::O}), "nothing");
  EXPECT_EQ(claim(ada, {.computer = engine::Level::best, .mark = Mark::O}), "t1");
}

TEST_F(ASavedSeat, IsListedWithTheWayBackToItsServerUnlessItIsInUse) {
  const SeatFile in_use = save(ada, "t1");
  store({.owner = ada, .token = "t2", .address = "pc:9", .server_options = {"--no-web"}});
  const auto seats = SeatFile::list(folder);
  ASSERT_EQ(seats.size(), 1U);
  EXPECT_EQ(seats[0].address, "pc:9");
  EXPECT_THAT(seats[0].server_options, testing::ElementsAre("--no-web"));
}

}  // namespace
}  // namespace ttt::client
