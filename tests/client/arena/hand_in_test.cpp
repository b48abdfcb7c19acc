// Hand-ins in each language, run by the real interpreters and compilers.
#include "client/arena/hand_in.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "client/arena/roster.hpp"
#include "client/arena/source.hpp"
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
  std::vector<std::string> openings() {
    const auto count_files = [this] {
      return std::ranges::distance(std::filesystem::recursive_directory_iterator(path()));
    };
    const auto files = count_files();
    roster = read_roster(words, mains, {}, provisions.shared);
    roster.prepare(provisions, {.move_time = test::patience}, 2, {});
    std::vector<std::string> moves;
    for (const Bot& bot : roster.bots) {
      try {
        const Cell cell =
            bot.start({}, {.move_time = test::patience})->choose(Position(Match()), {});
        moves.emplace_back(cell.square().name());
      } catch (const Forfeit& forfeit) {
        moves.push_back(forfeit.summary() + ('\n' + forfeit.errors));
      }
    }
    EXPECT_EQ(count_files(), files);
    return moves;
  }

  /// The file that starts each bot.
  std::vector<std::string> starts() {
    openings();
    std::vector<std::string> files;
    files.reserve(roster.bots.size());
    for (const Bot& bot : roster.bots) files.push_back(bot.name + ' ' + bot.hand_in->file_name());
    return files;
  }

  std::vector<std::string> words{path()};
  std::vector<std::string> mains;
  Provisions provisions;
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
  typed.prepare({}, {}, 1, {});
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
  EXPECT_THAT(openings(), ElementsAre("CR"));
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
  EXPECT_THAT(openings(), ElementsAre("CC"));
}

TEST_F(Made, JavasClassesAreFoundPastCommentsStringsAndNesting) {
  add("ada.java", R"(
    // public class Old {
    package school . bots;
    @SuppressWarnings({"public class No {"})
    class Start { public class Inner {} char c = '}'; public static void main (String[] a) {} }
    public final class Bot { /* } */ })");
  const SourceOutline outline = outline_of(read_source(path() / "ada.java"));
  EXPECT_EQ(outline.package, "school/bots/");
  EXPECT_EQ(outline.file_class, "Bot");
  EXPECT_EQ(outline.main_class, "Start");
}

TEST_F(Made, OnCodinGameNobodyNeedFlush) {
  add("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { puts(\"0 0\"); pause(); }");
  add("b.py", "import signal\nprint(0, 1)\nsignal.pause()");
  provisions.codingame = true;
  EXPECT_THAT(openings(), ElementsAre("TL", "TC"));
}

TEST_F(Made, OnCodinGameJavaScriptHasReadlineAndPrint) {
  add("a.js", byte_order_mark +
                  std::string("#!/usr/bin/env node\r\nreadline();\r\n"
                              "const count = +readline(); printErr(count); print(2, count - 7);"));
  provisions.codingame = true;
  EXPECT_THAT(openings(), ElementsAre("BR"));
}

// Which file plays.

constexpr const char* centre_in_python = "if __name__ == '__main__':\n  input(); print(1, 1)\n";
constexpr const char* centre_in_c = "#include <stdio.h>\nint main() { puts(\"1 1\"); }";

TEST_F(Made, ATestIsNeverTheBot) {
  add("a/week3/ai.py", centre_in_python);
  for (const std::string test : {"test_ai", "TestAI", "tests/one"}) {
    add("a/" + test + ".py", "print('ok')");
  }
  add("a/cases.py", "import unittest\nunittest.main()");
  add("c/fastest.c", centre_in_c);
  add("c/tests.c", "int main() {}");
  add("contest.py", "pass");
  add("test.py", centre_in_python);
  add("test_all.py", "import unittest");
  EXPECT_THAT(starts(),
              ElementsAre("a week3/ai.py", "c fastest.c", "contest contest.py", "test test.py"));
  EXPECT_THAT(roster.notes,
              testing::Contains(AllOf(HasSubstr("Passed over"), HasSubstr("test_all.py"))));
}

TEST_F(Made, OfSeveralThatAnswerTheNearerPlaysThenBotOrMainThenTheShorterName) {
  for (const char* file : {"a/gold.py", "a/gold_old.py", "a/gold - Copy.py", "a/Backup 2/main.py",
                           "b/ai.py", "b/main.py", "c/old/bot.py", "c/src/bot.py", "d/bot.py"}) {
    add(file, centre_in_python);
  }
  add_executable("a/old/run", "#!/bin/sh\necho 1 1");
  add_executable("d/run", "#!/bin/sh\necho 1 1");
  EXPECT_THAT(starts(), ElementsAre("a gold.py", "b main.py", "c src/bot.py", "d run"));
  EXPECT_THAT(roster.notes, ElementsAre(HasSubstr("gold_old.py answers too"), HasSubstr("ai.py"),
                                        HasSubstr("--main")));

  mains = {"MAIN.py", " ai.py", "./old/bot.py"};
  EXPECT_THAT(starts(), ElementsAre("a Backup 2/main.py", "b main.py", "c old/bot.py", "d run"));
  EXPECT_THAT(roster.notes, ElementsAre(testing::EndsWith("them: d")));
}

TEST_F(Made, TheTeacherIsToldWhenABrokenFileGaveWayToAnother) {
  add("a/bot.py", "def (");
  add("a/starter.py", centre_in_python);
  EXPECT_THAT(starts(), ElementsAre("a starter.py"));
  EXPECT_THAT(roster.notes,
              ElementsAre(testing::ContainsRegex("since bot.py crashed.*SyntaxError")));
}

TEST_F(Made, IfNoFileAnswersTheBotsOwnErrorIsShownWithHowItWasStarted) {
  add("a/ai.py", "");
  add("a/player.py", "def (");
  add("b/src/uttt/board.py", "");
  add("b/src/uttt/main.py", "import uttt.board\n1 / 0");
  add("c/src/bot.py", "open('nowhere')");
  EXPECT_THAT(openings(), ElementsAre(HasSubstr("SyntaxError"), HasSubstr("ZeroDivisionError"),
                                      HasSubstr("started as: cd src && python3 -B ./bot.py")));
}

TEST_F(Made, AStrayScriptIsNotBlamedInPlaceOfABrokenBot) {
  add("a/plot.py", "print('a plot')");
  add("a/work/bot.py", "def (");
  EXPECT_THAT(openings(), ElementsAre(HasSubstr("SyntaxError")));
}

TEST_F(Made, ProjectsRunAsTheirOwnCommandsWould) {
  add("a/tttbot/board.py", "COL = 0");
  add("a/tttbot/__main__.py", "from .board import COL\nprint(0, COL)");
  add("b/src/uttt/board.py", "COL = 1");
  add("b/src/uttt/main.py", "from uttt.board import COL\nprint(0, COL)");
  const auto java = [](const std::string& stream) {
    return "package edu.bot; public class Main { public static void main(String[] a) throws "
           "Exception {"
           "System.out.println(new String(" +
           stream + ".readAllBytes())); } }";
  };
  add("c/src/main/java/edu/bot/Main.java", java("Main.class.getResourceAsStream(\"/move\")"));
  add("c/src/main/resources/move", "0 2");
  add("d/src/edu/bot/Main.java", java("new java.io.FileInputStream(\"move\")"));
  add("d/move", "1 0");
  add("e/src/main.cpp", "#include <cstdio>\nint main() { std::puts(MOVE); }");
  add("e/Makefile", "player: src/main.cpp\n\tg++ '-DMOVE=\"1 1\"' $^ -o $@\n");
  add_executable("e/player", "built on another machine");
  add("f.mjs", "import os from 'node:os'; console.log(1, 2);");
  add("g/bot.js", "import {col} from './col.js'; console.log(2, col);");
  add("g/col.js", "export const col = 0;");
  add("g/package.json", R"({"type": "commonjs"})");  // So that no Node finds it out by itself.
  add("h.c", "col() { return 1; }\nmain() { printf(\"2 %d\", col() + 0 * time(0)); }");
  EXPECT_THAT(openings(), ElementsAre("TL", "TC", "TR", "CL", "CC", "CR", "BL", "BC"));
}

TEST_F(Made, ABrokenMakefileGivesWayToTheSources) {
  add("a/main.c", centre_in_c);
  add("a/Makefile", "bot:\n\tno-such-compiler main.c\n");
  EXPECT_THAT(openings(), ElementsAre("CC"));
}

// What a bot is given.

/// Opens in the centre, unless it can read the file.
std::string trying_to_read(const std::filesystem::path& file) {
  return "import os\nprint(*[1 - os.access('" + file.string() + "', os.R_OK)] * 2)";
}

TEST_F(Made, ALooseFileGetsTheModulesThatItImportsAndNoClassmate) {
  add("ada.py", "from starter import col\nprint(0, col)");
  add("starter.py", "from rules import col");
  add("rules.py", "col = 1");
  add("lin.py",
      "try:\n  import ada\nexcept ImportError:\n  import random; print(random.choice([1]), 1)");
  add("random.py", "pass");
  add("sam.c", opening_with("#include \"col.h\""));
  add("col.h", "int col(void);");
  add("col.c", "int col(void) { return 2; }");
  EXPECT_THAT(openings(), ElementsAre("TC", "CC", HasSubstr("exited"), "TR"));
}

TEST_F(Made, ABrokenBotIsEnteredWhateverItsClassmatesMention) {
  add("Bot.java", "class Bot { public static void main(String[] a) { broken } }");
  add("ada.java",
      "class Bot { public static void main(String[] a) { System.out.println(\"1 1\"); } }");
  add("lin.py", "'''An idea from sam.'''\nprint(1, 1)");
  add("sam.py", "def (");
  EXPECT_THAT(openings(),
              ElementsAre(HasSubstr("did not compile"), "CC", "CC", HasSubstr("SyntaxError")));
}

TEST_F(Made, AFileThatIsNamedReadsWhatIsBesideItButNothingHidden) {
  add("ada.py", "print(open('row').read(), open('data/col').read())");
  add("row", "0");
  add("data/col", "2");
  add("lin.py", trying_to_read(".token"));
  add(".token", "");
  words = {path() / "ada.py", path() / "lin.py"};
  EXPECT_THAT(openings(), ElementsAre("TR", "CC"));
}

TEST_F(Made, WhatIsSharedLiesBesideEveryBotAndIsNotEntered) {
  add("given.py", "col = 2\nif __name__ == '__main__': print(0, 0)");
  add("ada.py", "from given import col\nprint(0, col)");
  add("lin/src/bot.py", "from given import col\nprint(1, col)");
  provisions.shared = {path() / "given.py"};
  EXPECT_THAT(openings(), ElementsAre("TR", "CR"));
  provisions.limits.has_sandbox = false;
  EXPECT_THAT(openings(), ElementsAre("TR", "CR"));
}

TEST_F(Made, ALinkLeadsNowhere) {
  const test::ClassFolder teachers;
  teachers.add("answers.py", "print(0, 0)");
  add("a/bot.py", trying_to_read("answers"));
  add("b/bot.c", "#include \"answers.h\"");
  add("c/notes.txt", "");
  add("d/bot.py", trying_to_read("../a/bot.py"));
  for (const char* link : {"a/answers", "b/answers.h", "c/bot.py", "e.py"}) {
    create_symlink(teachers / "answers.py", path() / link);
  }
  create_symlink(teachers.path(), path() / "f");
  EXPECT_THAT(openings(), ElementsAre("CC", HasSubstr("No such file"), "CC"));
}

TEST_F(Made, ABuildIsConfinedToo) {
  const test::ClassFolder teachers;
  teachers.add("marks", "int secret;");
  add("a/main.c", centre_in_c);
  add("a/Makefile",
      "bot:\n\trm -f " + (teachers / "marks").string() + " main.c.bak\n\tcc main.c -o bot\n");
  add("a/main.c.bak", "");
  add("b.c", "#include \"" + (teachers / "marks").string() + "\"\nint main() {}");
  EXPECT_THAT(openings(), ElementsAre("CC", HasSubstr("No such file")));
  EXPECT_TRUE(exists(teachers / "marks"));
}

TEST_F(Made, AHandInTooLargeToCopyStillPlays) {
  add("a/bot.py",
      "import os\nopen('log', 'w')\nprint(1, os.path.getsize('data/weights') // 70000000)");
  add("a/data/weights", "");
  resize_file(path() / "a/data/weights", 70'000'000);
  EXPECT_THAT(openings(), ElementsAre("CC"));
}

TEST_F(Made, ACommandMayBeAPathWithSpaces) {
  add("Ada's first bot", "#!/bin/sh\necho 1 2\n");
  add_executable("Ada's second bot", "#!/bin/sh\necho 1 2\n");
  add_executable("Ada's third bot", "#!/bin/sh\r\necho 1 2\r\n");
  words.clear();
  for (const std::string bot : {"first", "second", "third"}) {
    words.push_back(bot + '=' + (path() / ("Ada's " + bot + " bot")).string());
  }
  EXPECT_THAT(openings(),
              ElementsAre(HasSubstr("make it executable"), "CR", HasSubstr("Windows line break")));
}

}  // namespace
}  // namespace ttt::client
