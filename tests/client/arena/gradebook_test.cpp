#include "client/arena/gradebook.hpp"

#include <gmock/gmock.h>

#include "client/arena/encoding.hpp"
#include "tests/support/class_folder.hpp"

namespace ttt::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Filling : public testing::Test, protected test::ClassFolder {
 protected:
  /// For the student whose file has this name.
  void give(const std::string& file, std::optional<double> mark) {
    add(file, "");
    const auto upload = uploads_among({path() / file}).front().value_or(Upload{.student = file});
    grades.push_back({upload.student, upload.student, upload.site, upload.id, mark});
  }

  /// The new file, or the refusal.
  std::string fill(const std::string& text, const std::string& column = "Bot") try {
    add("grades.csv", text);
    filled = Gradebook(path() / "grades.csv", column).fill(grades);
    return filled.bytes;
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }

  std::vector<Grade> grades;
  Gradebook::Filled filled;
};

/// The first text with each "@" empty, or with the marks in their places.
std::string with_marks(std::string text, const std::vector<std::string>& marks = {}) {
  for (std::size_t next = 0, at = 0; (at = text.find('@')) != std::string::npos; ++next) {
    text.replace(at, 1, next < marks.size() ? marks[next] : "");
  }
  return text;
}

TEST_F(Filling, ChangesNoOtherByte) {
  give("leesam_101_1_bot.py", 20.0 / 3);
  give("leesam_102_2_bot.py", 10);
  give("wulin_103_3_essay.pdf", std::nullopt);
  give("gonevic_105_4_bot.py", 0);
  const std::string book =
      "\xEF\xBB\xBF\"Student\",ID,SIS User ID,Notes,Bot (56)\r\n,,,,Manual Posting\r\n"
      "    Points Possible,,,,10.00\r\n\r\n\"Lee, Sam\",102,101,\"=1+1, \"\"a\"\"\nb\",@\r\n"
      "\"Wu, Lin\",103,007, x ,3\r\n\"Roy, Eve\",104,,,\r\n\"Lee, Sam\",101,,,@";
  EXPECT_EQ(fill(with_marks(book, {"\"4\""})), with_marks(book, {"10", "6.67"}));
  EXPECT_EQ(filled.replaced, 1U);
  EXPECT_THAT(filled.empty_rows_with_no_hand_in, ElementsAre("Eve Roy (104)"));
  EXPECT_THAT(filled.marked_rows_with_no_hand_in, ElementsAre());
  EXPECT_THAT(filled.students_with_no_row, ElementsAre("gonevic"));
}

TEST_F(Filling, WritesNumbersAsTheSpreadsheetDoes) {
  give("Zoë Lee", 7.5);
  for (const auto& [book, mark] :
       {std::pair("Bot marks, autumn;;\n;;\nName;Essay;Bot\nZo\xEB Lee;4,5;@\n", "7,5"),
        std::pair("sep=;\rName;Bot\rZoë Lee;@\r", "7,5"),
        std::pair("Name;Essay;Bot\nZoë Lee;4.5;@\n", "7.5"),
        std::pair("Name,Essay,Bot\nZoë Lee,\"4,50\",@\n", "\"7,5\""),
        std::pair("Name,Essay,Bot\nZoë Lee,\"1,000\",@\n", "7.5"),
        std::pair("Name,Essay,Bot\nZoë Lee@\n", ",,7.5"),
        std::pair("Nachname;Vorname;Bot\nLee;Zoë;@\n", "7,5")}) {
    EXPECT_EQ(fill(with_marks(book)), with_marks(book, {mark}));
  }
}

TEST_F(Filling, BlackboardsTabsStayUtf16AndItsUsernamesMayHaveLostTheirZeros) {
  give("Lab_007_attempt_2026-12-09-23-41-10_bot.py", 1);
  give("Lab_AWu_attempt_2026-12-09-23-41-10_bot.py", 2);
  const std::string book =
      "\xEF\xBB\xBF\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Bot [Total Pts: 10] |6\"\n"
      "Lee\tZoë\t7\t@\nWu\tA\tawu\t@\n";
  const auto wide = [](const std::string& text) { return recoded(text, "UTF-8", "UTF-16LE"); };
  EXPECT_EQ(fill(wide(with_marks(book, {"Needs Grading"}))), wide(with_marks(book, {"1", "2"})));
}

TEST_F(Filling, MoodlesGradeIsNotGradeCanBeChanged) {
  give("Participant_12_assignsubmission_file_bot.py", 5);
  const std::string book =
      "Identifier,Grade,Maximum Grade,Grade can be changed\n"
      "Participant 112,,10,Yes\nParticipant 12,@,10,Yes\n";
  EXPECT_EQ(fill(with_marks(book), "grade"), with_marks(book, {"5"}));
}

TEST_F(Filling, ANameCountsOnlyIfItIsWholeAndOneRowHasIt) {
  const auto from_brightspace = [this](int id, const std::string& name) {
    give(std::to_string(id) + "-9 - " + name + " - Dec 9, 2026 903 AM - bot.py", id);
  };
  for (int id = 1; const char* name : {"Kim Lee", "Lee Kim", "Sam Roy", "Eve Poe", "Eve Poe", "Ada",
                                       "ZOE\u0308 O’Neil", "Wu Lin"}) {
    from_brightspace(id++, name);
  }
  const std::string book =
      "ID,Last Name,First Name,Bot Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
      "3,Kim,Lee,@,#\n4,Lee,Kim,@,#\n5,Roy,Sam,,#\n6,Roy,Sam,,#\n7,Poe,Eve,,#\n8,King,Ada,,#\n"
      "9,O'Neil,Zoë,@,#\n1,Wu,Lin,@,#\n";
  EXPECT_EQ(fill(with_marks(book)), with_marks(book, {"2", "1", "7", "8"}));
  EXPECT_THAT(filled.students_with_no_row, ElementsAre("Sam Roy", "Eve Poe", "Eve Poe", "Ada"));
}

TEST_F(Filling, ANamesakeDoesNotTakeARowThatAnIdHasClaimed) {
  give("leesam_102_1_bot.py", 2);
  give("leesam_101_2_bot.py", 1);
  give("wulin_103_3_bot.py", 3);
  const std::string book = "Student,ID,Bot\n\"Lee, Sam\",101,@\n\"Wu, Lin\",999,@\n";
  EXPECT_EQ(fill(with_marks(book)), with_marks(book, {"1", "3"}));
  EXPECT_THAT(filled.doubtful, ElementsAre("Lin Wu (999)"));
}

TEST_F(Filling, EachRefusalNamesItsCause) {
  EXPECT_THAT(fill("Name,Essay\n"), HasSubstr(R"(begins "Bot". They are "Name", "Essay")"));
  EXPECT_THAT(fill("Name,Bot 1,Bot 2\n"), HasSubstr(R"(more of one: "Bot 1", "Bot 2")"));
  EXPECT_THAT(fill("Name,Bot\n", "Na"), HasSubstr("says who the students are"));
  EXPECT_THAT(fill("Name,Bot\nAda,\n\"Lin,\nSam,\n"), HasSubstr("line 3 has a quotation mark"));
  EXPECT_THAT(fill("PK\3\4"), HasSubstr("save it as CSV"));
  EXPECT_THAT(fill(""), HasSubstr("no row of it is a header"));
}

}  // namespace
}  // namespace ttt::client
