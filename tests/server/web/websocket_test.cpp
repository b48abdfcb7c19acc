#include "tests/support/websocket.hpp"

#include <gmock/gmock.h>

#include <vector>

#include "server/web/site.hpp"
#include "tests/server/web/scripted_stream.hpp"

namespace ttt::web {
namespace {

using test::Frame;
using test::Opcode;
using testing::ElementsAre;
using testing::IsEmpty;

/// The parameter is how many bytes one read gives.
class Frames : public testing::TestWithParam<std::size_t> {
 protected:
  Frames() {
    stream->bytes_per_read = GetParam();
    stream->input = test::websocket_request();
    transport->receive();
    stream->output.clear();
  }

  std::vector<std::string> messages_from(const std::vector<Frame>& frames) const {
    for (const Frame& frame : frames) stream->input += frame.masked();
    std::vector<std::string> texts;
    while (const auto message = transport->receive()) texts.push_back(message->text);
    return texts;
  }

  std::vector<Frame> sent() const {
    std::vector<Frame> frames;
    while (const auto frame = Frame::take(stream->output)) frames.push_back(*frame);
    return frames;
  }

  /// Closes as the switchboard would, and gives the code in the last frame.
  int close_code() const {
    EXPECT_TRUE(transport->has_ended());
    transport->close();
    EXPECT_TRUE(stream->closed);
    const std::vector<Frame> frames = sent();
    EXPECT_THAT(frames, ElementsAre(testing::Field(&Frame::opcode, Opcode::close)));
    const std::string& payload = frames.at(0).payload;
    return static_cast<std::uint8_t>(payload.at(0)) * 256 +
           static_cast<std::uint8_t>(payload.at(1));
  }

  Site site{{}};
  std::shared_ptr<test::ScriptedStream> stream = std::make_shared<test::ScriptedStream>();
  std::unique_ptr<server::Transport> transport = std::make_unique<server::Transport>(stream, site);
};

INSTANTIATE_TEST_SUITE_P(BytesPerRead, Frames, testing::Values(1, 256, 20'000));

TEST_P(Frames, EachTextMessageIsOneRequestAndABlankOneIsNone) {
  EXPECT_THAT(
      messages_from({{.payload = "one\ntwo"}, {}, {.payload = " \n"}, {.payload = "three"}}),
      ElementsAre("one\ntwo", "three"));
  EXPECT_FALSE(transport->has_ended());
  stream->finished = true;
  EXPECT_TRUE(transport->has_ended());
}

TEST_P(Frames, AMessageMayComeWithTheHandshake) {
  transport = std::make_unique<server::Transport>(stream, site);
  stream->input = test::websocket_request() + Frame{.payload = "early"}.masked();
  EXPECT_THAT(messages_from({}), ElementsAre("early"));
}

TEST_P(Frames, EachLineIsSentAsOneMessageWithoutItsEnding) {
  const std::string long_line(70'000, 'x');
  transport->send("one\n" + long_line + "\n");
  transport->close();
  EXPECT_THAT(sent(), ElementsAre(Frame{.payload = "one"}, Frame{.payload = long_line},
                                  Frame{Opcode::close, "\x03\xE8"}));
}

TEST_P(Frames, FragmentsAreJoinedAndAPingAmongThemIsAnswered) {
  EXPECT_THAT(messages_from({{Opcode::text, "caf\xC3", false},
                             {Opcode::ping, "there?"},
                             {Opcode::pong, "unasked"},
                             {Opcode::more, "\xA9", false},
                             {Opcode::more, ""}}),
              ElementsAre("café"));
  EXPECT_THAT(sent(), ElementsAre(Frame{Opcode::pong, "there?"}));
}

TEST_P(Frames, NothingIsReadOrGivenWhileTheClientIsBehind) {
  stream->input = Frame{.payload = "one"}.masked() + Frame{.payload = "two"}.masked();
  EXPECT_EQ(transport->receive()->text, "one");
  stream->stalled = true;
  EXPECT_THAT(messages_from({{Opcode::ping, ""}}), IsEmpty());
  EXPECT_THAT(sent(), IsEmpty());
  stream->stalled = false;
  EXPECT_THAT(messages_from({}), ElementsAre("two"));
}

TEST_P(Frames, ABinaryMessageClosesWith1003) {
  EXPECT_THAT(messages_from({{Opcode::binary, "{}"}, {.payload = "late"}}), IsEmpty());
  EXPECT_EQ(close_code(), 1003);
}

TEST_P(Frames, AnOverlongMessageClosesWith1009AfterEarlierOnesAreAnswered) {
  const std::string longest(4096, 'x');
  EXPECT_THAT(messages_from({{.payload = longest}, {.payload = longest + "x"}}),
              ElementsAre(longest));
  transport->send("answer\n");
  EXPECT_THAT(sent(), ElementsAre(Frame{.payload = "answer"}));
  EXPECT_EQ(close_code(), 1009);
}

TEST_P(Frames, FragmentsCountTogether) {
  EXPECT_THAT(messages_from({{Opcode::text, std::string(4096, 'x'), false}, {Opcode::more, "x"}}),
              IsEmpty());
  EXPECT_EQ(close_code(), 1009);
}

TEST_P(Frames, AnOverlongMessageIsRefusedByItsHeadAlone) {
  stream->input = std::string("\x81\xFF\x00\x00\x00\x00\x40\x00\x00\x00MASKx", 15);
  EXPECT_THAT(messages_from({}), IsEmpty());
  EXPECT_EQ(close_code(), 1009);
}

TEST_P(Frames, InvalidUtf8ClosesWith1007) {
  EXPECT_THAT(messages_from({{.payload = "caf\xE9!"}}), IsEmpty());
  EXPECT_EQ(close_code(), 1007);
}

TEST_P(Frames, AFrameWithoutAMaskClosesWith1002) {
  stream->input = "\x81\x02{}";
  EXPECT_THAT(messages_from({}), IsEmpty());
  EXPECT_EQ(close_code(), 1002);
}

TEST_P(Frames, ALineInPlaceOfAFrameClosesTheSocket) {
  stream->input = "{\"type\":\"hello\"}\n";
  EXPECT_THAT(messages_from({}), IsEmpty());
  EXPECT_EQ(close_code(), 1002);
}

TEST_P(Frames, EveryKindOfBrokenFrameClosesWith1002) {
  using namespace std::string_literals;
  const Frame begun{Opcode::text, "a", false};
  for (const std::string& bytes :
       {Frame{Opcode::ping, "", false}.masked(),
        Frame{Opcode::ping, std::string(126, 'x')}.masked(), Frame{Opcode::more, "a"}.masked(),
        begun.masked() + begun.masked(), Frame{Opcode{3}, ""}.masked(),
        Frame{Opcode{11}, ""}.masked(), Frame{Opcode{0x41}, "a"}.masked(),
        Frame{Opcode::close, "\x03"}.masked(), Frame{Opcode::close, "\x03\xED"}.masked(),
        "\x81\xFE\x00\x01MASKx"s, "\x81\xFF\x80\0\0\0\0\0\0\0MASK"s}) {
    SCOPED_TRACE(testing::PrintToString(bytes));
    transport = std::make_unique<server::Transport>(stream, site);
    stream->input = test::websocket_request();
    transport->receive();
    stream->output.clear();
    stream->input = bytes;
    EXPECT_THAT(messages_from({}), IsEmpty());
    EXPECT_EQ(close_code(), 1002);
  }
}

TEST_P(Frames, ALastMessageBeforeTheClientClosesIsAnswered) {
  EXPECT_THAT(
      messages_from({{.payload = "leave"}, {Opcode::close, "\x03\xE9"}, {.payload = "late"}}),
      ElementsAre("leave"));
  transport->send("answer\n");
  EXPECT_THAT(sent(), ElementsAre(Frame{.payload = "answer"}));
  EXPECT_EQ(close_code(), 1001);
}

}  // namespace
}  // namespace ttt::web
