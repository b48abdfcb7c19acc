// Checking, measuring and laying out text in any script.
#include <gtest/gtest.h>

#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt {
namespace {

TEST(Lists, KeepTheirEmptyPiecesExceptAtTheEnd) {
  const std::vector<std::string> pieces{"", "TL", "", "CC"};
  EXPECT_EQ(join_with(pieces, ", "), ", TL, , CC");
  EXPECT_EQ(split_at(",TL,,CC", ','), pieces);
  EXPECT_EQ(split_at(",TL,,CC,", ','), pieces);
  EXPECT_TRUE(split_at("", ',').empty());
}

TEST(Unicode, AProgramsOutputKeepsOnlyItsLineBreaks) {
  EXPECT_EQ(printable_output("a\tb\r\n\x1B[2J\rc\n"), "a b\n?[2J\nc\n");
}

TEST(Unicode, LengthIsCountedInCharactersNotBytes) {
  EXPECT_FALSE(text_fault("é林🙂", 3));
  EXPECT_EQ(text_fault("é林🙂", 2), "has 3 characters, and the limit is 2");
  EXPECT_EQ(first_characters("é林🙂", 2), "é林");
  EXPECT_EQ(first_characters("é", 2), "é");
}

TEST(Unicode, ControlAndDirectionCharactersAreNeverShown) {
  using namespace std::string_literals;
  for (const std::string& code : {"\0"s, "\t"s, "\n"s, "\x1B"s, "\x7F"s, "\u009B"s, "\u2028"s,
                                  // NOLINTNEXTLINE(misc-misleading-bidirectional)
                                  "\xE2\x80\xAE"s, "\xE2\x81\xA6"s}) {
    const std::string text = "a" + code + "b";
    EXPECT_TRUE(text_fault(text, 32)) << testing::PrintToString(code);
    EXPECT_EQ(printable(text), "a?b");
  }
  EXPECT_EQ(printable_lines("a\r\nb\x1B"), "a?\nb?");
}

TEST(Unicode, InvalidBytesAreNeverShown) {
  // A stray byte, a cut character, an overlong form and a surrogate.
  for (const std::string bytes : {"\xFF", "\xE6\x9E", "\xC0\xAF", "\xED\xA0\x80"}) {
    EXPECT_EQ(text_fault(bytes, 32), "is not valid UTF-8");
    EXPECT_EQ(printable("é" + bytes), "é" + std::string(bytes.size(), '?'));
  }
}

TEST(Unicode, SpacesOfAnyScriptAreTrimmed) {
  EXPECT_EQ(trim_spaces(" \u3000Ada L\u00A0 "), "Ada L");
  EXPECT_EQ(trim_spaces(" \u3000 "), "");
  EXPECT_EQ(trim_spaces(" Ada\n"), "Ada\n");
}

TEST(Unicode, FoldingIgnoresCaseAndComposition) {
  EXPECT_EQ(fold_case("CAFÉ"), fold_case("cafe\u0301"));
  EXPECT_EQ(fold_case("Straße"), fold_case("STRASSE"));
  EXPECT_NE(fold_case("café"), fold_case("cafe"));
  EXPECT_EQ(fold_case(""), "");
}

TEST(Names, ThatReadTheSameHaveOneKeyAndKeepTheirSpelling) {
  for (const char* name :
       {" O'NEIL ", "O’Neil", "o'\u200Bneil", "O'Ne\u00ADil", "\u3164 O'Neil\u2800"}) {
    EXPECT_EQ(name_key(name), "o'neil") << name;
  }
  for (const char* blank : {"", "\u200B", "\u3164 \u2800", "\uFFA0\u2060"}) {
    EXPECT_EQ(name_or_guest(blank), "Guest");
  }
  for (const char* joined : {"👩\u200D💻", "علی\u200Cرضا"}) {
    EXPECT_EQ(name_or_guest(joined), joined);
  }
}

TEST(Unicode, WidthIsCountedInTerminalColumns) {
  EXPECT_EQ(display_width("Ada"), 3);
  EXPECT_EQ(display_width("林🙂"), 4);
  const auto accented = glyphs("e\u0301");
  ASSERT_EQ(accented.size(), 1);
  EXPECT_EQ(accented[0].text, "e\u0301");
  EXPECT_EQ(accented[0].width, 1);
}

TEST(Columns, LineUpWideCharactersAndNumbers) {
  EXPECT_EQ(in_columns({{"Name", "Wins", "Draws"}, {"林", "7", "12"}, {"Augusta"}}, "l", 'r'),
            "Name     Wins  Draws\n"
            "林          7     12\n"
            "Augusta\n");
  EXPECT_EQ(in_columns({}), "");
}

TEST(Sentences, TellTheResultAndTheScore) {
  EXPECT_EQ(result_text(Result::of(Mark::O, reason::resign)), "O wins!");
  EXPECT_EQ(result_text(Result::of(std::nullopt, reason::full)), "It's a draw!");
  EXPECT_EQ(scoreboard({.wins = {.x = 1, .o = 0}}),
            "Scoreboard:\nPlayer X has won 1 game.\nPlayer O has won 0 games.\n");
  EXPECT_EQ(count_of(1, "match"), "1 match");
  EXPECT_EQ(count_of(0, "match"), "0 matches");
  EXPECT_EQ(count_of(2, "game"), "2 games");
}

TEST(Sentences, AShellWordIsQuotedOnlyIfNeedBe) {
  EXPECT_EQ(shell_word("192.168.1.5:7753"), "192.168.1.5:7753");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("my den"), "'my den'");
  EXPECT_EQ(shell_word("[::1]:80"), "'[::1]:80'");
  EXPECT_EQ(shell_word("$HOME"), "'$HOME'");
  EXPECT_EQ(shell_word("Ada's"), R"('Ada'\''s')");
}

}  // namespace
}  // namespace ttt
