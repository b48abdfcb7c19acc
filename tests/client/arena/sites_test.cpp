// From what a course site exports to one hand-in for each student.
#include "client/arena/sites.hpp"

#include <gmock/gmock.h>

#include "client/arena/roster.hpp"
#include "client/arena/sha256.hpp"
#include "tests/support/archives.hpp"
#include "tests/support/class_folder.hpp"

namespace ttt::client {
namespace {

using test::zip_of;
using testing::ElementsAre;
using testing::HasSubstr;

class Exported : public testing::Test, protected test::ClassFolder {
 protected:
  /// "name [id]: its files", or why it has no bot.
  std::vector<std::string> students(const std::string& word = "") {
    roster = read_roster({path() / word});
    std::vector<std::string> lines;
    for (const auto* bots : {&roster.bots, &roster.unmarked}) {
      for (const Bot& bot : *bots) {
        std::string& line = lines.emplace_back(bot.name + " [" + bot.hand_in->id + "]");
        line += bot.hand_in->is_late ? " late:" : ":";
        if (bot.why_unmarked) {
          line += ' ' + *bot.why_unmarked;
          continue;
        }
        for (const auto& [name, file] : bot.hand_in->files) line += ' ' + name.string();
      }
    }
    return lines;
  }

  Roster roster;
};

TEST_F(Exported, ByCanvas) {
  add_empty({"smithjohn_101_1_bot.py", "smithjohn_101_2_1.py", "smithjohn_101_3_.gitignore",
             "smithjohn_101_9_helper-0b1f6c2e-8d3a-4c57-9e10-123456789012.py",
             "smithjohn_LATE_102_4_run_1_2_x.py", "wulin_103_text.html"});
  EXPECT_THAT(students(), ElementsAre("smithjohn (101) [101]: 1.py bot.py helper.py",
                                      "smithjohn (102) [102] late: run_1_2_x.py",
                                      testing::MatchesRegex("wulin .103.: .*only text.html.")));
}

TEST_F(Exported, ByCanvasWithNoNames) {
  add_empty({"LATE_anon_x7Kp2_5_bot.py", "LATE_anon_x7Kp2_6_1_rules.py", "anon_12345_7_bot.py"});
  EXPECT_THAT(students(), ElementsAre("anon_x7Kp2 [x7Kp2] late: 1_rules.py bot.py",
                                      "anon_12345 [12345]: bot.py"));
}

TEST_F(Exported, ByMoodle) {
  add_empty({"Ada L_1_assignsubmission_file/bot.py", "Ada L_1_assignsubmission_onlinetext/a.html",
             "Participant_2_assignsubmission_file_/bot.py",
             "Participant_3_assignsubmission_file_bot-1.py",
             "Participant_3_assignsubmission_file_rules.py",
             "Sam_4_assignsubmission_file_a.ipynb"});
  EXPECT_THAT(students(),
              ElementsAre("Ada L [1]: bot.py onlinetext/a.html", "Participant (2) [2]: bot.py",
                          "Participant (3) [3]: bot-1.py rules.py",
                          HasSubstr("Sam [4]: a.ipynb is a notebook")));
  EXPECT_THAT(students("Participant_2_assignsubmission_file_/"),
              ElementsAre("Participant [2]: bot.py"));
}

TEST_F(Exported, ByBlackboard) {
  const auto attempt = [](const std::string& user, const std::string& day) {
    return "Lab_2_3_" + user + "_attempt_2026-12-" + day + "-23-41-10";
  };
  add(attempt("123", "09") + ".txt", "Name: Zo\xEB (Z) Lee (123)\r\nAssignment: Lab_2_3\r\n");
  add_empty({attempt("123", "09") + "_old.py", attempt("123", "18") + "_bot.py",
             attempt("123", "18") + "_board.py", attempt("a_wu", "01") + "_bot.py",
             attempt("l_wu", "01") + "_bot.py", attempt("l_wu", "02") + ".txt"});
  EXPECT_THAT(students(), ElementsAre("Zoë (Z) Lee [123]: board.py bot.py", "a_wu [a_wu]: bot.py",
                                      "l_wu [l_wu]: The hand-in holds no file."));
}

TEST_F(Exported, ByBrightspace) {
  add_empty({"1-9 - Ada King - Noel - Dec 9, 2026 1259 AM/old.py",
             "1-9 - Ada King - Noel - Dec 9, 2026 903 AM/bot.py",
             "2-9 - Lin Wu - Dec 31, 2026 1141 PM - old.py",
             "2-9 - Lin Wu - Jan 2, 2027 1200\u202FPM - a - b.py",
             "2-9 - Lin Wu - Jan 2, 2027 1159\u202FAM - old.py",
             "3-9 - Sam Roy - 9 April 2026 2103/bot.py",
             "3-9 - Sam Roy - 10 March 2026 0903/old.py", "index.html"});
  EXPECT_THAT(students(), ElementsAre("Ada King - Noel [1]: bot.py", "Lin Wu [2]: a - b.py",
                                      "Sam Roy [3]: bot.py"));
}

TEST_F(Exported, NobodyPassesForAnotherByTheNameOfAFile) {
  add_empty({"ada_1_5_bot.py", "vic_2_6_Lab_ada_attempt_2099-01-01-00-00-00_bot.py"});
  EXPECT_THAT(students(), ElementsAre("ada [1]: bot.py", testing::StartsWith("vic [2]:")));
}

TEST_F(Exported, AZipIsAnExportAClassOrOneBotWhateverItsName) {
  add("CS_101_2026_all.zip",
      zip_of({{"all/Ada_1_assignsubmission_file/bot.py", ""}, {"__MACOSX/all/._Ada", ""}}));
  add("class.zip", zip_of({{"class/ada.py", ""}, {"class/lin/bot.py", ""}, {"class/a.txt", ""}}));
  add("sam.zip", zip_of({{"project/player.py", ""}}));
  add("vic_3_4_work.zip", zip_of({{"one.py", ""}, {"two.py", ""}}));
  EXPECT_THAT(students("CS_101_2026_all.zip"), ElementsAre("Ada [1]: bot.py"));
  EXPECT_THAT(students("class.zip"), ElementsAre("ada []: ada.py", "lin []: bot.py"));
  EXPECT_THAT(roster.notes, ElementsAre(testing::EndsWith("/class.zip/class/a.txt")));
  EXPECT_THAT(students("sam.zip"), ElementsAre("sam []: project/player.py"));
  EXPECT_THAT(students("vic_3_4_work.zip"), ElementsAre("vic [3]: one.py two.py"));

  const std::filesystem::path unpacked = roster.bots.front().hand_in->start_file();
  roster = {};
  EXPECT_FALSE(exists(unpacked.parent_path()));
}

TEST_F(Exported, TheZipThatAFolderWasUnpackedFromIsNoStudent) {
  add("export.zip", zip_of({{"ada_1_5_bot.py", ""}}));
  add_empty({"ada_1_5_bot.py", "__pycache__/a.pyc"});
  EXPECT_THAT(students(), ElementsAre("ada [1]: bot.py"));
}

TEST_F(Exported, AStudentsArchivesAreOpenedToAStatedDepth) {
  std::string nested = zip_of({{"bot.py", ""}});
  for (int depth = 2; depth <= 4; ++depth) nested = zip_of({{"inner.zip", nested}});
  add("a.zip", nested);
  add("b.zip", zip_of({{"inner.zip", nested}}));
  add("c/work.tar.gz", test::archive_of({{"bot.py", ""}}, ".tar.gz"));
  add("d/essay.zip", zip_of({{"essay.pdf", ""}}));
  add_empty({"c/work/notes.txt", "e.rar"});
  EXPECT_THAT(students(),
              ElementsAre("a []: bot.py", "c []: work/notes.txt work.tar.gz work_unpacked/bot.py",
                          HasSubstr("more than 4 deep"), HasSubstr("only essay.zip, essay.pdf."),
                          HasSubstr("e.rar is not opened")));
}

TEST_F(Exported, TheHashIsThatOfWhatWasHandedIn) {
  add("a/bot.py", "abc");
  add("b.zip", zip_of({{"bot.py", "abc"}}));
  add("c/bot.py", "abc");
  add("c/rules.py", "");
  students();
  EXPECT_THAT(roster.bots[0].hand_in->hash(), testing::StartsWith("ba7816bf8f01cfea414140de5dae"));
  EXPECT_EQ(roster.bots[1].hand_in->hash(), sha256_of_file(path() / "b.zip"));
  add(".list", roster.bots[0].hand_in->hash() + "  bot.py\n" +
                   sha256_of_file(path() / "c/rules.py") + "  rules.py\n");
  EXPECT_EQ(roster.bots[2].hand_in->hash(), sha256_of_file(path() / ".list"));
}

}  // namespace
}  // namespace ttt::client
