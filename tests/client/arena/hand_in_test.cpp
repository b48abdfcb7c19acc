// Hand-ins in each language, run by the real interpreters and compilers.
#include "client/arena/hand_in.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "client/arena/recipe.hpp"
#include "client/arena/roster.hpp"
#include "tests/support/class_folder.hpp"
#include "tests/support/eventually.hpp"

namespace ttt::client {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* byte_order_mark = "\xEF\xBB\xBF";

class Made : public testing::Test, protected test::ClassFolder {
 protected:
  void SetUp() override { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

  /// Each bot's first move, or its forfeit. The folder must stay as it was.
  std::vector<std::string> openings(bool codingame = false) {
    const auto count_files = [this] {
      return std::ranges::distance(std::filesystem::recursive_directory_iterator(path()));
    };
    const auto files = count_files();
    roster = read_roster({path()});
    roster.prepare(codingame, 2, {});
    std::vector<std::string> moves;
    for (const Bot& bot : roster.bots) {
      try {
        const Cell cell =
            bot.start(0, {.move_time = test::patience})->choose(Position(Match()), {});
        moves.emplace_back(cell.square().name());
      } catch (const Forfeit& forfeit) {
        moves.push_back(forfeit.summary() + ('\n' + forfeit.errors));
      }
    }
    EXPECT_EQ(count_files(), files);
    return moves;
  }

  Roster roster;
};

TEST_F(Made, ScriptsRunAsWindowsSavedThem) {
  add("a.PY", byte_order_mark + std::string("if True:\r\n    print(0, 0)\r\n"));
  add("b.sh", byte_order_mark + std::string("#!/bin/sh\r\nif true; then\r\necho 0 1\r\nfi\r\n"));
  add_executable("c", "#!/usr/bin/env python3\r\nprint(0, 2)\r\n");
  add("d/move", "1 0\n");
  add_executable("d/run", "#!/bin/sh -e\r\ncd \"$(dirname \"$0\")\"\r\ncat move\r\n");
  EXPECT_THAT(openings(), ElementsAre("TL", "TC", "TR", "CL"));
}

TEST_F(Made, ANameNeverBecomesShellSyntaxOrAnOption) {
  const std::string odd = "-o 'a' \"b\" $(exit) `exit`; *\n";
  add(odd + ".C", "#include <stdio.h>\nint main(void) { int new = 0; printf(\"%d 0\", new); }");
  add(odd + ".py", "print(0, 1)");
  add(odd + ".sh", "echo 0 2");
  add("z" + odd + "/@bot.sh", "echo 1 0");
  EXPECT_THAT(openings(), ElementsAre("TL", "TC", "TR", "CL"));
}

TEST_F(Made, ABotOfSeveralFilesRunsInItsFolder) {
  add("a/bot.py", "import rules\nprint(rules.row, open('col.txt').read())");
  add("a/rules.py", "row = 0");
  add("a/col.txt", "1");
  add("b/main.cc", "#include <cstdio>\nint col();\nint main() { std::printf(\"0 %d\", col()); }");
  add("b/lib/col.c++", "int col() { return 2; }");
  EXPECT_THAT(openings(), ElementsAre("TC", "TR"));
}

TEST_F(Made, AClassmatesFileIsNotImportedInPlaceOfPythonsOwn) {
  add("ada.py", "import random\nprint(random.choice([0]), 0)");
  add("random.py", "print(2, 2)");
  EXPECT_THAT(openings(), ElementsAre("TL", "BR"));
}

TEST_F(Made, ABotThatDoesNotCompileForfeitsWithTheCompilersWords) {
  add("vic.c", "int main(void) { return missing; }");
  EXPECT_THAT(openings(), ElementsAre(AllOf(testing::StartsWith("did not compile: ./vic.c:1:"),
                                            HasSubstr("return missing"))));
}

/// C and C++ alike, which opens in the column that `col()` gives.
std::string opening_with(const std::string& before) {
  return before + "\n#include <stdio.h>\nint main(void) { printf(\"0 %d\", col()); }";
}

TEST_F(Made, CopiesAndTestsAreNotLinkedInButNeededSourcesAre) {
  add("a/main.c", opening_with("int col(void);"));
  add("a/col.c", "int col(void) { return 1; }");
  for (const std::string copy : {"old/col", "col_old", "col (1)", "v1/col", "backup", "col_test"}) {
    add("a/" + copy + ".c", "int col(void) { return 9; }");
  }
  add("b/main.c",
      opening_with("int one(void), two(void); int col(void) { return one() + two(); }"));
  add("b/part1.c", "int one(void) { return 1; }");
  add("b/part2.c", "int two(void) { return 1; }");
  EXPECT_THAT(openings(), ElementsAre("TC", "TR"));
  EXPECT_THAT(roster.notes,
              ElementsAre(AllOf(HasSubstr("a is built without"), HasSubstr("v1/col.c"))));
}

TEST_F(Made, AStraySourceThatSpoilsTheBuildIsLeftOutAndNamed) {
  add("a/main.c", opening_with("int col(void);"));
  add("a/col.c", "int col(void) { return 1; }");
  add("a/week1/board.c", "int col(void) { return 9; }");
  add("b/main.c", opening_with("int col(void) { return 2; }"));
  add("b/ideas.c", "to do: think");
  add("c/main.c", opening_with("int col(void);"));
  add("c/col.c", "int col(void) { return missing; }");
  EXPECT_THAT(openings(), ElementsAre("TC", "TR", HasSubstr("did not compile: ./col.c:1:")));
  EXPECT_THAT(roster.notes, ElementsAre(HasSubstr("a is built without week1/board.c,"),
                                        HasSubstr("b is built without ideas.c,")));
}

TEST_F(Made, HeadersAreFoundInFoldersOfTheirOwn) {
  add("a/src/main.c", opening_with("#include <game/one.h>\n#include \"time.h\""));
  add("a/headers/game/one.h", "#define ONE 1");
  add("a/include/time.h", "int col(void) { return ONE; }");
  add("a/src/lib/stdio.h", "#error");
  add("a/old/time.h", "#error");
  EXPECT_THAT(openings(), ElementsAre("TC"));
}

TEST_F(Made, WhatACompilerTakesWithNoFlagsPlays) {
  add("a.cpp", opening_with("int col() { typeof(0) concept = 0; return concept; }"));
  add("b.cpp", opening_with("int col() throw(int) { return 1; }"));
  add("c.cpp", opening_with("int col(void) { int new = 2; return new; }"));
  add("d.c", opening_with("int col(int given = 0) { return given; }"));
  add("e/main.cpp", opening_with("extern \"C\" int col();"));
  add("e/col.c", "int col(void) { int class = 1; return class; }");
  EXPECT_THAT(openings(), ElementsAre("TL", "TC", "TR", "TL", "TC"));
}

TEST_F(Made, Utf16IsNamedAsTheCause) {
  const auto wide = [](const std::string& text) {
    std::string bytes;
    for (const char c : text) bytes += {c, '\0'};
    return bytes;
  };
  add("a.py", "\xFF\xFE" + wide("print(0, 0)"));
  add("b.sh", wide("echo 0 0"));
  add("c.c", '\0' + wide("int main() {}"));
  add("d/bot.py", "import rules");
  add("d/rules.py", "\xFF\xFE" + wide("row = 0"));
  add("e/main.c", "#include \"col.h\"\nint main(void) {}");
  add("e/col.h", "\xFF\xFE" + wide("int col;"));
  EXPECT_THAT(openings(),
              AllOf(testing::SizeIs(5), testing::Each(HasSubstr("is saved as UTF-16"))));

  Roster typed = read_roster({"ada=python3 " + (path() / "a.py").string()});
  typed.prepare(false, 1, {});
  EXPECT_THAT(typed.bots.front().warnings, HasSubstr("a.py is saved as UTF-16"));
}

TEST_F(Made, AForfeitComesWithTheCompilersWarnings) {
  add("ada.c", "int col(void) {}\nint main(void) { return 3; }");
  EXPECT_THAT(openings(), ElementsAre(testing::ContainsRegex("crashed .*ada.c:1:.*-Wreturn-type")));
}

TEST_F(Made, TheCompilersFirstErrorComesBeforeItsWarnings) {
  std::string warnings;
  for (int line = 0; line < 100; ++line) warnings += "#warning an error\n";
  add("error.c", warnings + "int error(void) { return missing; }");
  EXPECT_THAT(openings(), ElementsAre(testing::StartsWith("did not compile: ./error.c:101:")));
}

TEST_F(Made, JavaTakesItsOtherClassesButNoOldCopy) {
  add("a/Ada.java",
      "class Ada { public static void main(String[] a) { Object in = System.in;"
      "System.out.println(Row.row + \" \" + Col.col + Second.none); } }");
  add("a/Row.java", "class Row { static int row = 1; public static void main(String[] a) {} }");
  add("a/Col.java", "class Col { static int col = 2; }");
  add("a/FirstTry.java", "class Col { static int col = 9; }");
  add("a/Small.java", "class First {} class Second { static String none = \"\"; }");
  add("a/old/Small.java", "class First {} class Second { static int none = 9; }");
  const auto moves = openings();
  if (!roster.left_out.empty()) GTEST_SKIP() << "Java is not installed.";
  EXPECT_THAT(moves, ElementsAre("CR"));
}

TEST_F(Made, AMissingInterpreterLeavesItsBotsOut) {
  add_executable("ada", "#!/usr/bin/env no-such-language\n");
  add_executable("lin/run", "#!/usr/bin/env no-such-language\r\n");
  add("sam.sh", "echo 0 0");
  EXPECT_THAT(openings(), ElementsAre("TL"));
  EXPECT_THAT(roster.left_out, ElementsAre(Pair("no-such-language", ElementsAre("ada", "lin"))));
}

TEST_F(Made, JavaRunsThoughItsFileWasRenamed) {
  add("lovelace_123_Bot-1.java",
      byte_order_mark + std::string("package school.bots;\r\n// Zo\xEB\r\npublic class Bot {\r\n"
                                    "public static void main(String[] words) {\r\n"
                                    "System.out.println(\"1 1\"); } }\r\n"));
  const auto moves = openings();
  if (!roster.left_out.empty()) GTEST_SKIP() << "Java is not installed.";
  EXPECT_THAT(moves, ElementsAre("CC"));
}

TEST_F(Made, JavasClassesAreFoundPastCommentsStringsAndNesting) {
  add("ada.java", R"(
    // public class Old {
    package school . bots;
    @SuppressWarnings({"public class No {"})
    class Start { public class Inner {} char c = '}'; public static void main (String[] a) {} }
    public final class Bot { /* } */ })");
  const test::TempFolder scratch;
  const Recipe recipe = recipe_for({{.start = path() / "ada.java"}}, scratch.path());
  EXPECT_THAT(recipe.compile.front(), testing::EndsWith(" school/bots/Bot.java"));
  EXPECT_THAT(recipe.run, testing::EndsWith(" school/bots/Start"));
}

TEST_F(Made, OnCodinGameNobodyNeedFlush) {
  add("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { puts(\"0 0\"); pause(); }");
  add("b.py", "import signal\nprint(0, 1)\nsignal.pause()");
  EXPECT_THAT(openings(true), ElementsAre("TL", "TC"));
}

TEST_F(Made, OnCodinGameJavaScriptHasReadlineAndPrint) {
  add("a.js", byte_order_mark +
                  std::string("#!/usr/bin/env node\r\nreadline();\r\n"
                              "const count = +readline(); printErr(count); print(2, count - 7);"));
  const auto moves = openings(true);
  if (!roster.left_out.empty()) GTEST_SKIP() << "Node is not installed.";
  EXPECT_THAT(moves, ElementsAre("BR"));
}

}  // namespace
}  // namespace ttt::client
