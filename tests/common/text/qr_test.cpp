#include <gmock/gmock.h>

#include <system_error>

#include "common/text/render.hpp"

namespace ttt {
namespace {

TEST(Qr, AnInvitationFitsAStandardTerminal) {
  const auto rows = qr_rows("http://192.168.100.200:65535/r/private-0123456789abcdef");
  EXPECT_EQ(rows.size(), 17);
  for (const auto& row : rows) EXPECT_EQ(row.size(), 33);
}

/// Each row as it looks, with reverse video worked out.
std::vector<std::string> picture_of(const std::string& text) {
  std::vector<std::string> picture;
  for (const auto& row : qr_rows(text)) {
    std::string& line = picture.emplace_back();
    for (const auto [glyph, reverse] : row) {
      const std::string_view reversed = glyph == " " ? "█" : "▀";
      line += reverse ? reversed : glyph;
    }
  }
  return picture;
}

TEST(Qr, HasAMarginAndThenAFinderPattern) {
  const auto rows = picture_of("http://10.0.0.2:7753/");
  EXPECT_EQ(rows.at(0), std::string(25, ' '));
  EXPECT_THAT(rows.at(1), testing::StartsWith("  █▀▀▀▀▀█ "));
  EXPECT_THAT(rows.at(2), testing::EndsWith(" █ ███ █  "));
}

TEST(Qr, IsPrintedInABlackAndAWhiteThatNoThemeChanges) {
  const std::string margin = std::string(25, ' ') + "\x1b[0m\n";
  ::setenv("COLORTERM", "truecolor", 1);
  EXPECT_THAT(qr_lines("http://10.0.0.2:7753/"),
              testing::StartsWith("\x1b[38;2;8;8;8;48;2;255;255;255m" + margin));
  ::unsetenv("COLORTERM");
  EXPECT_THAT(qr_lines("http://10.0.0.2:7753/"),
              testing::StartsWith("\x1b[38;5;232;48;5;231m" + margin));
}

TEST(Qr, NoGlyphHasToReachTheTopOfItsCell) {
  const std::string lines = qr_lines("http://10.0.0.2:7753/");
  EXPECT_THAT(lines, testing::HasSubstr("  \x1b[7m \x1b[27m\x1b[7m▄\x1b[27m"));
  for (const char* block : {"█", "▀"}) EXPECT_THAT(lines, testing::Not(testing::HasSubstr(block)));
}

TEST(Qr, TextThatFitsNoCodeIsRefused) {
  EXPECT_THROW(qr_rows(std::string(3000, 'x')), std::system_error);
}

}  // namespace
}  // namespace ttt
