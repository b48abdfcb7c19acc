// From the words of a command line, and the files that they name, to named bots.
#include "client/arena/roster.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "common/text/unicode.hpp"
#include "tests/support/class_folder.hpp"

namespace ttt::client {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> names_in(const Roster& roster) {
  std::vector<std::string> names;
  names.reserve(roster.bots.size());
  for (const Bot& bot : roster.bots) names.push_back(bot.name);
  return names;
}

TEST(Roster, HasLevelsAndNamedCommands) {
  const Roster roster = read_roster({"best", "ada = python3 ada.py --depth=3", "BEST"});
  EXPECT_THAT(names_in(roster), ElementsAre("best", "ada", "best-2"));
  EXPECT_EQ(roster.bots[0].level, engine::Level::best);
  EXPECT_EQ(roster.bots[1].typed, "python3 ada.py --depth=3");
}

TEST(Roster, EachCommandNeedsAFitNameOfItsOwn) {
  using Typed = std::vector<std::string>;
  for (const Typed& words : {Typed{"./bot"}, Typed{"ada="}, Typed{"=./bot"}, Typed{""},
                             Typed{"a\x1B=./bot"}, Typed{"ada=./one", "ada=./two"}}) {
    EXPECT_THROW(read_roster(words), std::invalid_argument) << words.front();
  }
}

class HandedIn : public testing::Test, protected test::ClassFolder {
 protected:
  Roster roster() const { return read_roster({path()}, mains); }

  /// The file that is tried first for each bot, within the class's folder.
  std::vector<std::string> starts() const {
    std::vector<std::string> files;
    for (const Bot& bot : roster().bots) {
      files.push_back(bot.hand_in->start_file().lexically_relative(path()));
    }
    return files;
  }

  std::vector<std::string> mains;
};

TEST_F(HandedIn, SourcesAreBotsAndStraysAreNamedInOneLine) {
  add_empty({"ada.py", "LIN.CPP", "sam.v2.Java", "x=y.sh", "notes.txt", "work.zip", "eve/essay.pdf",
             ".DS_Store", "._ada.py", "__MACOSX/ada.py", ".git/hooks/a.sh"});
  std::filesystem::create_symlink("nowhere", path() / "gone.py");
  std::filesystem::create_symlink("loop.py", path() / "loop.py");
  ::mkfifo((path() / "pipe.py").c_str(), 0600);
  EXPECT_THAT(names_in(roster()), ElementsAre("LIN", "ada", "sam.v2", "x=y"));
  EXPECT_THAT(
      roster().notes,
      ElementsAre(AllOf(HasSubstr("notes.txt"), HasSubstr("gone.py"), HasSubstr("loop.py"),
                        HasSubstr("pipe.py"), Not(HasSubstr("DS_Store")), Not(HasSubstr("MACOSX"))),
                  AllOf(HasSubstr("eve cannot play"), HasSubstr("essay.pdf")),
                  HasSubstr("work.zip is damaged")));
}

TEST_F(HandedIn, APathWithAnEqualsSignIsNoCommand) {
  add_empty({"x=touch y.py"});
  EXPECT_THAT(names_in(read_roster({path() / "x=touch y.py"})), ElementsAre("x=touch y"));
}

TEST_F(HandedIn, PermissionsAloneDoNotMakeAProgram) {
  add_executable("README", "rm -r is how you clean up\n");
  add_executable("grades.csv", "ada,1\n");
  add_executable("ruby.rb", "#!/usr/bin/env ruby\n");
  add("plain.rb", "#!/usr/bin/env ruby\n");
  EXPECT_THAT(names_in(roster()), ElementsAre("ruby"));
  EXPECT_THAT(names_in(read_roster({path() / "grades.csv"})), IsEmpty());
}

TEST_F(HandedIn, AFolderIsEnteredByItsRunOrItsOneBot) {
  add("c/bot.c", "int main() {}");
  add_empty({"a/one.py", "a/two.py", "b/project/src/bot.js", "b/project/node_modules/x/y.js",
             "b/__MACOSX/bot.js", "c/old/bot.c", "d/pkg/__init__.py", "d/rules.py"});
  add_executable("a/run", "#!/bin/sh\n");
  add_executable("c/a.out", "\177ELF");
  add("d/play.py", "import sys\r\nfrom rules import *\r\n");
  add("e/Board.java", "class Board { /* void main(String[] a) */ }");
  add("e/Player.java", "class Player { public static void main(String[] a) {} }");
  add_executable("f/bot", "\177ELF");
  std::filesystem::create_directory_symlink("..", path() / "f/up");
  EXPECT_THAT(starts(), ElementsAre("a/run", "b/project/src/bot.js", "c/bot.c", "d/play.py",
                                    "e/Player.java", "f/bot"));
  EXPECT_THAT(names_in(roster()), ElementsAre("a", "b", "c", "d", "e", "f"));
  EXPECT_THAT(roster().notes, IsEmpty());
}

constexpr const char* python_bot = "if __name__ == '__main__':\n  print(input())\n";
constexpr const char* c_bot = "int main() { getchar(); }";

TEST_F(HandedIn, AFolderWhoseScriptsImportEachOtherIsNoClass) {
  for (const std::string folder : {"ada", "lin", "class"}) add(folder + "/bot.py", python_bot);
  add("ada/main.py", "import bot");
  add("lin/demo.py", "from bot import choose");
  add("class/sam.py", python_bot);
  EXPECT_THAT(names_in(read_roster({path() / "ada", path() / "lin", path() / "class"})),
              ElementsAre("ada", "lin", "bot", "sam"));
}

TEST_F(HandedIn, OneStudentsFolderMayBeGivenAlone) {
  add("ada/src/main.c", c_bot);
  add_empty({"ada/include/zero.h", "lin/bot.py", "lin/test_bot.py", "sam/one.py", "sam/two.py"});
  EXPECT_THAT(names_in(read_roster({path() / "ada/", path() / "lin", path() / "sam"}, {"two.py"})),
              ElementsAre("ada", "lin", "sam"));
}

TEST_F(HandedIn, CanvasFilesAreOneHandInForEachStudent) {
  add("ada_LATE_1_999_bot.py", "");
  add("ada_LATE_1_1000_bot-1.py", "import rules");
  add("ada_LATE_1_1001_rules-2.py", "latest");
  add_empty({"ada_LATE_1_998_rules.py", "ada_2_5_Main.java", "lin_3_6_bot.zip", "hw_1_2_sam.py",
             "hw_1_2_vic.py", "zoe_2024_03_01.py"});
  const Roster all = roster();
  EXPECT_THAT(names_in(all),
              ElementsAre("ada (2)", "ada (1)", "hw_1_2_sam", "hw_1_2_vic", "zoe_2024_03_01"));
  EXPECT_THAT(all.notes, testing::Contains(HasSubstr("lin_3_6_bot.zip cannot play")));
  const HandIn& late = *all.bots[1].hand_in;
  EXPECT_EQ(late.file_name(), "ada_LATE_1_1000_bot-1.py");
  EXPECT_EQ(late.starts.front(), "bot.py");
  EXPECT_EQ(test::read_file(late.files.at("rules.py")), "latest");
  EXPECT_THAT(names_in(read_roster(
                  {path() / "ada_LATE_1_1000_bot-1.py", path() / "ada_LATE_1_998_rules.py"})),
              ElementsAre("ada"));
}

TEST_F(HandedIn, OnCanvasALaterUploadStandsThoughABrowserNumberedIt) {
  add_empty({"ada_1_5_bot.py", "ada_1_6_bot (1).py"});
  EXPECT_THAT(starts(), ElementsAre("ada_1_6_bot (1).py"));
}

TEST_F(HandedIn, OpponentsComeFirstAndAreNotEnteredAgain) {
  add_empty({"ada.py", "best.py", "ref.py"});
  const Roster all =
      read_roster({path()}, {}, {"Best, x=echo 1,2," + (path() / "ref.py").string(), "random,"});
  EXPECT_THAT(names_in(all), ElementsAre("best", "x", "ref", "random", "ada", "best-2"));
  EXPECT_EQ(all.bots[1].typed, "echo 1,2");
  EXPECT_EQ(std::ranges::count_if(all.bots, &Bot::is_opponent), 4);
  for (const char* list : {",", "best,genius"}) {
    EXPECT_THROW(read_roster({path()}, {}, {list}), std::invalid_argument) << list;
  }
}

TEST_F(HandedIn, LongNamesStayWhole) {
  const std::string course = "cs101-fall-assignment-3-tuesday-afternoon-laboratory-group-";
  add_empty({course + "ada.py", course + "lin/bot.py"});
  EXPECT_THAT(names_in(roster()), ElementsAre(course + "ada", course + "lin"));
}

TEST_F(HandedIn, StudentsFoldersGivenOneByOneGetAHint) {
  add_empty({"ada/bot.py", "lin/bot.py"});
  EXPECT_THAT(read_roster({path() / "ada", path() / "lin"}).notes,
              testing::Contains(HasSubstr("give the one folder")));
}

TEST_F(HandedIn, TheNamesInAFolderThatAClassKeepsAreTakenAsTheyAre) {
  add_empty({".class/uploads/1/bot.py", "src/bot.py"});
  EXPECT_THAT(names_in(roster()), ElementsAre("src"));
  add_empty({"Ada_1_assignsubmission_file/bot.py", "node_modules/bot.py", "lin.zip/bot.py"});
  EXPECT_THAT(names_in(roster()),
              ElementsAre("Ada_1_assignsubmission_file", "lin.zip", "node_modules", "src"));
  EXPECT_THAT(names_in(read_roster({path() / "Ada_1_assignsubmission_file/"})),
              ElementsAre("Ada_1_assignsubmission_file"));
}

TEST_F(HandedIn, AStudentWhoWasMarkedBeforeKeepsTheirNameAndNobodyElseGetsIt) {
  add_empty({"sam_101_1_bot.py", "ada.py", "bot.py"});
  std::vector<Student> earlier;
  for (const Bot& bot : roster().bots) earlier.push_back(student_of(bot));
  const auto name_of_late = [&](const std::string& file) {
    add(file, "");
    Roster late = read_roster({path() / file});
    late.settle_names(earlier);
    return late.bots.front().name;
  };
  EXPECT_EQ(name_of_late("late/sam_LATE_101_2_bot.py"), "sam");
  EXPECT_EQ(name_of_late("late/sam_LATE_102_3_bot.py"), "sam (102)");
  EXPECT_EQ(name_of_late("late/ada.c"), "ada");
  EXPECT_EQ(name_of_late("bot.py"), "bot");
  EXPECT_EQ(name_of_late("late/bot.py"), "bot-2");
}

TEST_F(HandedIn, EqualNamesAreKeptApartAndATypedOneStays) {
  add_empty({"Ada.c", "ada.py", "best.py"});
  Roster all = read_roster({"best", path(), "ada=./bot"});
  EXPECT_THAT(names_in(all), ElementsAre("best", "Ada-2", "ada-3", "best-2", "ada"));
  all.prepare({}, {}, 2, {});
  EXPECT_THAT(all.notes, testing::Contains(HasSubstr("ada.py plays as ada-3.")));
}

TEST_F(HandedIn, EveryNameIsFitToShow) {
  std::string long_name;
  for (int i = 0; i < 60; ++i) long_name += "é";
  add_empty({long_name + "1.py", long_name + "2.py", " .py", "a\nb\x1B[2J.py", "Zo\xEB.py",
             "_assignsubmission_" + long_name + ".py", "bad\x1B.txt"});
  const auto names = names_in(roster());
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), 6U);
  for (const std::string& name : names) {
    EXPECT_NE(name, "");
    EXPECT_EQ(text_fault(name, 255), std::nullopt) << name;
  }
  EXPECT_THAT(roster().notes, testing::Each(Not(HasSubstr("\x1B"))));
}

}  // namespace
}  // namespace ttt::client
