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

TEST_F(Classroom, AFolderPlaysAndFaultsTakeALineEach) {
  hand_ins.add("ada.sh", first_move_bot());
  hand_ins.add("lin.sh", "echo NameError >&2; exit 1");
  hand_ins.add("sam.sh", bot_that("echo 9 9"));
  hand_ins.add("notes.txt", "");
  const Finished run = ttt("arena", {folder, "--games", "10", "--record", home / "games"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.errors, AllOf(Not(HasSubstr("not sandboxed")), HasSubstr("notes.txt")));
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

TEST_F(Classroom, WithNoSandboxToBeHadNothingIsRunUnlessThatIsAskedFor) {
  const ClassFolder tools;
  tools.add_executable("bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1");
  hand_ins.add("ada.sh", "touch " + home / "ran" + "; " + first_move_bot());
  const Words ttt{"env", "PATH=" + tools.path().string() + ":/usr/bin", client_program};
  for (const Words& words :
       {Words{"arena", folder, "best"}, Words{"check", folder}, Words{"local", "--vs", folder},
        Words{"bot", "127.0.0.1:1", "--exec", "sh " + folder + "/ada.sh"}}) {
    const Finished run = home.start(ttt + words).finish();
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, ContainsRegex("No permissions.*user namespaces.*--no-sandbox"));
  }
  EXPECT_FALSE(std::filesystem::exists(home / "ran"));
  EXPECT_EQ(home.start(ttt + Words{"arena", "--no-sandbox", folder, "best"}).finish().status, 0);
  EXPECT_TRUE(std::filesystem::exists(home / "ran"));
}

TEST_F(Classroom, AnInterpreterBehindAShimBringsItsPackagesAndNoMoreOfTheHomeFolder) {
  ASSERT_EQ(home.start({"/usr/bin/python3", "-m", "venv", "--without-pip", home / "venv"})
                .finish()
                .status,
            0);
  const std::filesystem::directory_iterator lib(home / "venv/lib");
  write_file(lib->path() / "site-packages/installed.py", "");
  write_file(home / "notes", "");
  const ClassFolder shims;
  shims.add_executable("python3", "#!/bin/sh\nexec " + home / "venv/bin/python3" + " \"$@\"");
  hand_ins.add("ada/bot.py",
               "import installed, os\nassert not os.path.exists('" + home / "notes" +
                   "')\n"
                   "while input(): print([input() for _ in range(int(input()))][0], flush=True)");
  hand_ins.add("lin/mine", read_file(hand_ins / "ada/bot.py"));
  hand_ins.add_executable("lin/run", "#!/bin/sh\npython3 mine");
  const Finished run =
      home.start({"env", "PATH=" + shims.path().string() + ":/usr/bin", client_program, "arena",
                  "--move-ms", "20000", folder, "sam=python3 " + folder + "/ada/bot.py"})
          .finish();
  EXPECT_THAT(run.out, AllOf(HasSubstr("between 3 bots"), Not(HasSubstr("cause"))));
}

TEST_F(Classroom, ACommandSeesTheCurrentFolderButForHiddenFilesAndChangesNothing) {
  hand_ins.add_empty({"data/weights", "data/.token", ".token"});
  const std::string bot = "rm data/weights || exit; cat .t* data/.t* && exit; " + first_move_bot();
  const Finished run = home.start({"env", "-C", folder, client_program, "arena", "--move-ms",
                                   "20000", "ada=" + bot, "best"})
                           .finish();
  EXPECT_THAT(run.out, AllOf(HasSubstr("between 2 bots"), Not(HasSubstr("cause"))));
  EXPECT_TRUE(exists(hand_ins / "data/weights"));
}

TEST_F(Classroom, TheCauseOfAForfeitNamesTheLimit) {
  hand_ins.add("ada.py", "table = b'x' * (80 << 20)\nprint(1, 1, flush=True)\ninput()");
  EXPECT_THAT(ttt("arena", {folder, "best", "--memory-mb", "50"}).out,
              ContainsRegex("2 +game 1 +ada went over the limit of 50 MiB of memory"));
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

TEST_F(Classroom, TheResultsAndTheirNamesAreOnTheDiskBeforeTheyAreShown) {
  // The leak sanitizer cannot run under a tracer.
  const Words traced{"env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-y", "-e", "fsync,write"};
  const std::string calls =
      home.start(traced + Words{client_program, "arena", "--report", hand_ins / "new/out", "--csv",
                                home / "marks.csv", "--record", home / "games", "best", "random"})
          .finish()
          .errors;
  const auto shown = calls.find("#  name");
  ASSERT_NE(shown, std::string::npos) << calls;
  // A write's first argument is followed by a comma, and so only a sync's by a bracket.
  for (const std::string& path :
       {home / "marks.csv", home / "games",
        std::filesystem::path(home / "games").parent_path().string(), folder, folder + "/new",
        folder + "/new/out", folder + "/new/out/index.html", folder + "/new/out/best.html"}) {
    EXPECT_LT(calls.find(path + ">)"), shown) << path;
  }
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
