#include "client/screen/keys.hpp"

#include <gmock/gmock.h>

#include <random>

#include "client/screen/page.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

/// The keys in these bytes, when they come 20 ms apart and a pause follows.
std::vector<Key> keys_in(std::string_view bytes) {
  KeyReader reader;
  Time now;
  std::vector<Key> keys;
  for (std::size_t i = 0; i <= bytes.size(); ++i) {
    now += i < bytes.size() ? 20ms : 1s;
    for (const Key& key : reader.read("", now)) keys.push_back(key);
    for (const Key& key : reader.read(bytes.substr(i, 1), now)) keys.push_back(key);
  }
  return keys;
}

std::vector<Key::Kind> kinds_in(std::string_view bytes) {
  std::vector<Key::Kind> kinds;
  for (const Key& key : keys_in(bytes)) kinds.push_back(key.kind);
  return kinds;
}

std::string text_in(std::string_view bytes) {
  std::string text;
  for (const Key& key : keys_in(bytes)) {
    text += key.kind == Key::Kind::character ? key.text : "<key>";
  }
  return text;
}

TEST(Keys, AreKnownInEachTerminalsSpelling) {
  using enum Key::Kind;
  EXPECT_THAT(kinds_in("\033[A\033OA\033[D\033OC"), ElementsAre(up, up, left, right));
  EXPECT_THAT(kinds_in("\033[H\033OH\033[1~\033[7~\x01"),
              testing::AllOf(testing::SizeIs(5), testing::Each(home)));
  EXPECT_THAT(kinds_in("\033[F\033OF\033[4~\033[8~\x05"),
              testing::AllOf(testing::SizeIs(5), testing::Each(end)));
  EXPECT_THAT(kinds_in("\x7F\b\033[3~\033[5~\033[6~"),
              ElementsAre(backspace, backspace, erase_next, page_up, page_down));
  EXPECT_THAT(kinds_in("\n\r\r\n\033OM"), ElementsAre(enter, enter, enter, enter));
}

TEST(Keys, TheKeypadTypesItsCharacters) {
  EXPECT_EQ(text_in("\033Op\033Oy\033Ol\033Om\033On\033Oo\033Oj\033Ok"), "09,-./*+");
}

TEST(Keys, AnUnknownSequenceTypesNothing) {
  for (const std::string sequence : {"\033[57399;5u",
                                     "\033[15~",
                                     "\033[1;2A",
                                     "\033OP",
                                     "\033O2Q",
                                     "\033[[A",
                                     "\033[2$",
                                     "\033[I",
                                     "\033[200~",
                                     "\033[?62;22c",
                                     "\033[27;5;13~",
                                     "\033x",
                                     "\033é",
                                     "\033]11;rgb:0/0/0\a",
                                     "\033]11;rgb:0/0/0\033\\",
                                     "\033P>|tmux 3.3\033\\",
                                     "\033[<0;3;4m",
                                     "\033[<32;3;4M",
                                     "\033[<2;3;4M",
                                     "\033[M#!!",
                                     "\x0E",
                                     "\xFF"}) {
    EXPECT_EQ(text_in("c" + sequence + "c"), "cc") << testing::PrintToString(sequence);
  }
}

TEST(Keys, EscIsToldFromASequenceByThePauseAfterIt) {
  KeyReader reader;
  const Time start;
  EXPECT_THAT(reader.read("\033", start), IsEmpty());
  EXPECT_THAT(reader.read("", start + 50ms), IsEmpty());
  EXPECT_EQ(reader.read("", reader.deadline().value()).at(0).kind, Key::Kind::escape);
  EXPECT_EQ(reader.deadline(), std::nullopt);
  EXPECT_EQ(reader.read("[", start + 1s).at(0).text, "[");
}

TEST(Keys, ASequenceThatIsCutShortCostsNoOtherKey) {
  EXPECT_THAT(kinds_in("\033[1;\033[B\033[\r"), ElementsAre(Key::Kind::down, Key::Kind::enter));
  EXPECT_THAT(kinds_in("\033[1;"), IsEmpty());
  EXPECT_EQ(text_in("\xE6\x9E"
                    "a林"),
            "a林");
}

TEST(Keys, AClickCountsWhenItIsPressed) {
  const auto keys = keys_in("\033[<0;480;154M\033[<0;480;154m\033[M !\"\033[<64;1;1M");
  ASSERT_EQ(keys.size(), 3U);
  EXPECT_EQ(keys[0].at, (Point{479, 153}));
  EXPECT_EQ(keys[1].at, (Point{0, 1}));
  EXPECT_EQ(keys[2].kind, Key::Kind::wheel_up);
}

TEST(Keys, AnOldTerminalsClickPastItsLastColumnIsDropped) {
  EXPECT_THAT(kinds_in("\033[M \xFF!"), IsEmpty());
}

TEST(Keys, NoBytesTypeAnythingUnprintable) {
  std::mt19937 random(1);
  const std::string likely = "\033\033[[O<;M~]1\xE6\x9E\x97\xC2";
  for (int round = 0; round < 200; ++round) {
    std::string bytes;
    while (bytes.size() < 40) {
      bytes += random() % 2 == 0 ? likely[random() % likely.size()] : static_cast<char>(random());
    }
    const std::string text = text_in(bytes);
    ASSERT_EQ(printable(text), text);
  }
}

/// The line after these bytes, with a bar where the caret is.
std::string line_after(const std::string& bytes) {
  LineEditor line;
  for (const Key& key : keys_in(bytes + "|")) line.press(key);
  return line.text();
}

TEST(LineEditor, EditsAsAShellDoes) {
  EXPECT_EQ(line_after("god\033[Do"), "goo|d");
  EXPECT_EQ(line_after("ab\033[D\033[D\033[D\x7F\033[3~"), "|b");
  EXPECT_EQ(line_after("ab\x01\033[C\033[C\033[C"), "ab|");
  EXPECT_EQ(line_after("say well  played \x17"), "say well  |");
  EXPECT_EQ(line_after("  \x17\x17"), "|");
  EXPECT_EQ(line_after("one two three\033b\033b\033f\x0B"), "one two|");
  EXPECT_EQ(line_after("one two\033[1;5D\x15"), "|two");
}

TEST(LineEditor, TreatsALetterAndItsAccentAsOne) {
  EXPECT_EQ(line_after("林e\u0301\033[D"), "林|e\u0301");
  EXPECT_EQ(line_after("林e\u0301\x7F\x7F"), "|");
  EXPECT_EQ(line_after("\u0301\x7F"), "|");
}

TEST(LineEditor, KeepsTheCaretInView) {
  LineEditor line("abcdefghij");
  Canvas canvas({6, 1}, true);
  line.draw(canvas, {0, 0}, 6);
  EXPECT_EQ(canvas.to_string(), "fghij\n");
  line.press({Key::Kind::home});
  line.draw(canvas, {0, 0}, 6);
  EXPECT_EQ(canvas.to_string(), "abcde…\n");
  EXPECT_EQ(canvas.caret, Point());
}

}  // namespace
}  // namespace ttt::client::screen
