// ttt arena and ttt check on a folder of hand-ins, and the files that the arena writes.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/e2e/programs.hpp"
#include "tests/support/class_folder.hpp"
#include "tests/support/shell_bots.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Classroom : public testing::Test {
 protected:
  Finished ttt(const std::string& command, const Words& words) const {
    return home.run_ttt(Words{command, "--seed", "1", "--move-ms", "20000"} + words);
  }

  Home home;
  ClassFolder hand_ins;
  std::string folder = hand_ins.path();
};

TEST_F(Classroom, AFolderPlaysAfterAWarningAndFaultsTakeALineEach) {
  hand_ins.add("ada.sh", first_move_bot());
  hand_ins.add("lin.sh", "echo NameError >&2; exit 1");
  hand_ins.add("sam.sh", bot_that("echo 9 9"));
  hand_ins.add("notes.txt", "");
  const Finished run = ttt("arena", {folder, "--games", "10", "--record", home / "games"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.errors, AllOf(HasSubstr("not sandboxed"), HasSubstr("notes.txt")));
  EXPECT_THAT(run.out, AllOf(ContainsRegex("15 +game 1 +lin crashed .* NameError\n"),
                             ContainsRegex("15 +game 2 +sam answered 9 9"), HasSubstr("--report")));
  EXPECT_LT(std::ranges::count(run.out, '\n'), 20);
  EXPECT_THAT(read_file(home / "games"), HasSubstr(R"x("fault":"crashed (exit status 1)")x"));
}

TEST_F(Classroom, AMissingInterpreterIsNamedOnceAndCostsNobodyAGame) {
  hand_ins.add_empty({"ada.js", "lin.js"});
  const Finished run =
      home.start({"env", "PATH=/nowhere", client_program, "arena", folder, "best", "casual"})
          .finish();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, AllOf(ContainsRegex("node is not installed.*: ada, lin\n"),
                                Not(ContainsRegex("node.*node"))));
  EXPECT_THAT(run.out, AllOf(HasSubstr("between 2 bots"), Not(HasSubstr("ada"))));
}

TEST_F(Classroom, TooFewBotsIsExplained) {
  hand_ins.add_empty({"all.zip"});
  for (const char* command : {"arena", "check"}) {
    const Finished run = ttt(command, {folder});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr("all.zip"));
  }
}

TEST_F(Classroom, CheckGivesEachBotAVerdict) {
  hand_ins.add("ada.sh", first_move_bot());
  hand_ins.add("vic.sh", "echo SyntaxError >&2; exit 1");
  for (const Words& paths : {Words{folder}, Words{hand_ins / "ada.sh", hand_ins / "vic.sh"}}) {
    const Finished run = ttt("check", paths);
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.out, ContainsRegex("ok +ada works.*FAIL +vic crashed.*SyntaxError"));
    EXPECT_THAT(run.errors, HasSubstr("1 of 2 bots"));
  }
}

TEST_F(Classroom, EveryResultNamesTheFileThatRan) {
  hand_ins.add("ada/week3/mine.sh", first_move_bot());
  hand_ins.add("lin/late.sh", "exit 1");
  const std::string both = "week3/mine.sh.*late.sh";
  EXPECT_THAT(ttt("check", {folder}).out, ContainsRegex(both));
  EXPECT_THAT(ttt("arena", {folder, "--report", home / "out"}).out, ContainsRegex(both));
  EXPECT_THAT(read_file(home / "out/index.html"), HasSubstr("week3/mine.sh"));
  EXPECT_THAT(read_file(home / "out/ada.html"), HasSubstr("week3/mine.sh"));
}

TEST_F(Classroom, NotesAreOnTheBotsOwnPageAloneAndWithinItsLimit) {
  hand_ins.add("ada.sh", bot_that("printf 'aardvark%02000d' 0 >&2; echo $first"));
  hand_ins.add("lin.sh", first_move_bot());
  const std::string noisy = "ref=" + bot_that("echo aardvark >&2; echo $first");
  ttt("arena", {folder, "--against", noisy, "--games", "100", "--report", home / "out"});
  const std::string own = read_file(home / "out/ada.html");
  EXPECT_THAT(own, HasSubstr("aardvark"));
  EXPECT_LT(own.size(), read_file(home / "out/lin.html").size() + 220'000);
  for (const char* other : {"out/index.html", "out/lin.html"}) {
    EXPECT_THAT(read_file(home / other), AllOf(HasSubstr("ref"), Not(HasSubstr("aardvark"))));
  }
  EXPECT_FALSE(std::filesystem::exists(home / "out/ref.html"));
}

TEST_F(Classroom, NobodyIsMarkedAgainstAnOpponentThatCannotPlay) {
  hand_ins.add("ref.c", "not C");
  const Finished run = ttt("arena", {"--against", hand_ins / "ref.c", "best"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, ContainsRegex("ref did not compile.*nobody is marked"));
  EXPECT_EQ(ttt("arena", {"--against", hand_ins / "ref.c", folder}).status, 2);
}

TEST_F(Classroom, CheckStillTakesAProgramWithAFileAsItsArgument) {
  hand_ins.add_executable("bot.sh", "#!/bin/sh\ntest -f \"$1\" || exit 1\n" + first_move_bot());
  hand_ins.add_empty({"weights.txt"});
  EXPECT_THAT(ttt("check", {hand_ins / "bot.sh", hand_ins / "weights.txt"}).out,
              HasSubstr("Your bot works"));
  EXPECT_THAT(ttt("check", {"/bin/sh", hand_ins / "bot.sh"}).out, HasSubstr("Your bot crashed"));
}

TEST_F(Classroom, CodingameChoosesTheVariantUnlessOneIsTyped) {
  const Words bots{"--codingame", "ada=" + first_move_bot(), "random"};
  EXPECT_THAT(ttt("arena", bots).out, HasSubstr("2 games of ultimate-majority"));
  EXPECT_THAT(ttt("arena", Words{"--variant", "classic"} + bots).out, HasSubstr("of classic"));
}

TEST_F(Classroom, ReplacingIsAnnouncedAndSparesOtherFiles) {
  const Words files{"--report", home / "out",  "--csv", home / "out/table.csv",
                    "--record", home / "games"};
  EXPECT_EQ(ttt("arena", files + Words{"best", "casual", "random"}).errors, "");
  write_file(home / "out/casual.html", "<p>Mine</p>");
  EXPECT_THAT(ttt("arena", files + Words{"best", "casual"}).errors,
              ContainsRegex("Replacing .*index.html.*Replacing .*table.csv.*Replacing .*games"));
  EXPECT_EQ(std::ranges::count(read_file(home / "games"), '\n'), 2);
  EXPECT_FALSE(std::filesystem::exists(home / "out/random.html"));
  EXPECT_EQ(read_file(home / "out/casual.html"), "<p>Mine</p>");
  EXPECT_THAT(read_file(home / "out/index.html"), HasSubstr("casual-2.html"));
}

TEST_F(Classroom, AForgottenFileNameDoesNotCostAHandIn) {
  hand_ins.add("ada.py", "# Ada's work");
  EXPECT_EQ(ttt("arena", {"--csv", hand_ins / "ada.py", "best", "random"}).status, 2);
  EXPECT_EQ(read_file(hand_ins / "ada.py"), "# Ada's work");
}

TEST_F(Classroom, AFullDiskIsNamedAndTheOtherResultsAreKept) {
  for (const auto& [full, fine] :
       {std::pair("--csv", "--record"), std::pair("--record", "--csv")}) {
    const Finished run = ttt("arena", {full, "/dev/full", fine, home / fine, "best", "random"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, ContainsRegex("/dev/full .* the disk is full"));
    EXPECT_THAT(run.out, HasSubstr("points"));
    EXPECT_THAT(read_file(home / fine), HasSubstr("random"));
  }
}

}  // namespace
}  // namespace ttt::test
