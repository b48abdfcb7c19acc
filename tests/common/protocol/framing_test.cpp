// Cutting a stream of bytes into lines.
#include "common/protocol/framing.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace ttt::protocol {
namespace {

using Lines = std::vector<std::string>;

/// The lines that these packets give under a limit of four bytes.
Lines frame(const std::vector<std::string>& packets,
            LineFramer::Ending ending = LineFramer::Ending::lf) {
  LineFramer framer(4, ending);
  Lines lines;
  for (const std::string& packet : packets) {
    framer.feed(packet);
    while (const auto line = framer.next()) {
      lines.push_back(line->too_long ? "too long: " + line->text : line->text);
    }
  }
  return lines;
}

TEST(Framing, ALineEndsWithLfOrCrlf) {
  EXPECT_EQ(frame({"a\nb\r\n\nc\rd\nrest"}), (Lines{"a", "b", "", "c\rd"}));
}

TEST(Framing, WhatPeopleTypeMayEndWithCrAlone) {
  EXPECT_EQ(frame({"a\rb\r", "\n\r\nc\nrest"}, LineFramer::Ending::lf_or_cr),
            (Lines{"a", "b", "", "c"}));
}

TEST(Framing, TheLineEndingDoesNotCountTowardsTheLimit) {
  EXPECT_EQ(frame({"1234\n1234\r\n12345\n"}), (Lines{"1234", "1234", "too long: 1234"}));
}

TEST(Framing, ALongLineIsToldOnceWithoutWaitingForItsEnd) {
  EXPECT_EQ(frame({"12345"}), Lines{"too long: 1234"});
  EXPECT_EQ(frame({"12345", "678901", "2\nok\n"}), (Lines{"too long: 1234", "ok"}));
}

TEST(Framing, EverySplitIntoPacketsGivesTheSameLines) {
  const std::string bytes = "1234\r\n123456\né\n";
  const Lines expected{"1234", "too long: 1234", "é"};
  for (unsigned cuts = 0; cuts < 1U << (bytes.size() - 1); ++cuts) {
    std::vector<std::string> packets(1);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      packets.back() += bytes[i];
      if ((cuts >> i & 1U) != 0) packets.emplace_back();
    }
    ASSERT_EQ(frame(packets), expected) << testing::PrintToString(packets);
  }
}

TEST(Framing, TheEndOfTheStreamCompletesALine) {
  LineFramer framer(4);
  framer.feed("end");
  EXPECT_FALSE(framer.next());
  framer.finish();
  EXPECT_EQ(framer.next(), LineFramer::Line{.text = "end"});
  framer.finish();
  EXPECT_FALSE(framer.next());
}

}  // namespace
}  // namespace ttt::protocol
