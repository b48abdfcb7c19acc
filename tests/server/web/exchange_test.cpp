// Requests with bodies, answers that take time, and the way to a class.
#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "tests/server/web/scripted_stream.hpp"

namespace ttt::web {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A class that takes bodies of ten bytes at most, and leaves the reply to the test.
class Bodies : public testing::TestWithParam<std::size_t> {
 protected:
  Bodies() {
    site.open_class({"secret", [this](const ClassRequest& request) -> Answer {
                       url = request.url;
                       return Deferred{[this](std::string_view piece) { return take(piece); },
                                       [this](const Reply& given) { reply = given; }};
                     }});
    connect(site);
  }

  std::optional<HttpResponse> take(std::string_view piece) {
    body += piece;
    if (body.size() <= 10) return std::nullopt;
    return text_refusal(HTTP_STATUS_PAYLOAD_TOO_LARGE, "Too large.");
  }

  void connect(const Site& to) {
    stream = std::make_shared<test::ScriptedStream>();
    stream->bytes_per_read = GetParam();
    stream->wake = [this] { ++wakes; };
    transport.emplace(stream, to);
  }

  /// Gives what is sent back.
  std::string send(const std::string& bytes) {
    stream->input += bytes;
    EXPECT_EQ(transport->receive(), std::nullopt);
    return std::exchange(stream->output, {});
  }

  std::string get(const Site& from, const std::string& path, const std::string& headers = "") {
    connect(from);
    return send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
  }

  static std::string post(const std::string& headers) {
    return "POST /c/secret/bots?name=Zo%C3%AB+L%2B&file= HTTP/1.1\r\nHost: localhost\r\n" +
           headers + "\r\n\r\n";
  }

  Site site{{}};
  std::shared_ptr<test::ScriptedStream> stream;
  std::optional<server::Transport> transport;
  Url url;
  std::string body;
  Reply reply;
  int wakes = 0;
};

INSTANTIATE_TEST_SUITE_P(BytesPerRead, Bodies, testing::Values(1, 7, 100'000));

TEST_P(Bodies, TheReplyComesAfterTheWholeBodyAndMayTakeItsTime) {
  EXPECT_EQ(send(post("Content-Length: 5") + "abcd"), "");
  EXPECT_FALSE(reply);
  EXPECT_EQ(stream->time_limit, time_to_finish);
  stream->finished = true;  // As after shutdown().
  EXPECT_EQ(send("e{\"type\":\"hello\"}\n"), "");
  EXPECT_EQ(body, "abcde");
  EXPECT_FALSE(transport->has_ended());

  reply(json_response("{}"));
  EXPECT_EQ(wakes, 1);
  EXPECT_THAT(send(""), AllOf(StartsWith("HTTP/1.1 200 "), EndsWith("\r\n\r\n{}")));
  EXPECT_TRUE(transport->has_ended());
}

TEST_P(Bodies, TheQueryIsDecodedAsAFormsIs) {
  send(post("Content-Length: 0"));
  EXPECT_EQ(url.path, "/bots");
  EXPECT_EQ(url.value_of("name"), "Zoë L+");
  EXPECT_EQ(url.value_of("file"), "");
  EXPECT_EQ(url.value_of("nam"), std::nullopt);
  EXPECT_TRUE(reply);
}

TEST_P(Bodies, ChunksAreJoined) {
  send(post("Transfer-Encoding: chunked") + "3;x=y\r\nabc\r\n2\r\nde\r\n0\r\nHost: b\r\n\r\n");
  EXPECT_EQ(body, "abcde");
  EXPECT_TRUE(reply);
}

/// Java's HttpClient and `curl --http2` ask so.
TEST_P(Bodies, AnOfferToUpgradeDoesNotHideTheBody) {
  send(post("Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2") + "ab");
  EXPECT_EQ(body, "ab");
  EXPECT_TRUE(reply);
}

TEST_P(Bodies, AClientThatWaitsIsToldToContinue) {
  EXPECT_EQ(send(post("Expect: 100-Continue\r\nContent-Length: 2")),
            "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_EQ(send("ab"), "");
  EXPECT_TRUE(reply);
}

TEST_P(Bodies, ABodyIsRefusedPartWay) {
  EXPECT_THAT(send(post("Transfer-Encoding: chunked") + "ff\r\n0123456789a"), HasSubstr(" 413 "));
  EXPECT_TRUE(transport->has_ended());
  EXPECT_FALSE(reply);
}

TEST_P(Bodies, FramingThatMakesNoSenseIsRefused) {
  for (const std::string& request :
       {post("Transfer-Encoding: chunked") + "zz\r\n", post("Content-Length: -1"),
        post("Content-Length: 1\r\nContent-Length: 2"),
        post("Content-Length: 99999999999999999999"),
        post("Content-Length: 1\r\nTransfer-Encoding: chunked")}) {
    connect(site);
    EXPECT_THAT(send(request), StartsWith("HTTP/1.1 400 ")) << request;
    EXPECT_FALSE(reply);
  }
}

TEST_P(Bodies, FramingCannotGoOnForEver) {
  std::string chunks;
  while (chunks.size() < max_framed_body_bytes) chunks += std::string(1000, '0');
  stream->bytes_per_read = chunks.size();
  EXPECT_THAT(send(post("Transfer-Encoding: chunked") + chunks), StartsWith("HTTP/1.1 4"));
}

TEST_P(Bodies, ABodyThatIsCutShortIsNotTaken) {
  stream->finished = true;
  EXPECT_EQ(send(post("Content-Length: 5") + "abcd"), "");
  EXPECT_TRUE(transport->has_ended());
  EXPECT_FALSE(reply);
}

TEST_P(Bodies, AReplyToAClientThatHasGoneIsDropped) {
  send(post("Content-Length: 0"));
  transport.reset();
  reply(json_response("{}"));
  EXPECT_EQ(wakes, 0);
}

TEST_P(Bodies, ALargeResponseWaitsForItsReader) {
  struct SlowReader : test::ScriptedStream {
    bool is_stalled() const override { return output.size() >= protocol::unsent_bytes_to_pause; }
  };
  stream = std::make_shared<SlowReader>();
  transport.emplace(stream, site);
  send(post("Content-Length: 0"));
  const HttpResponse large{.body = std::string(1'000'000, 'a')};
  reply(large);
  std::string heard;
  for (std::string more; !(more = send("")).empty(); heard += more) {
    EXPECT_LT(more.size(), protocol::unsent_bytes_to_close);
  }
  EXPECT_TRUE(heard == large.head(false) + large.body);
  EXPECT_TRUE(transport->has_ended());
}

TEST_P(Bodies, OnlyTheLinkLeadsToTheClass) {
  for (const char* path : {"/c/", "/c/secre", "/c/secrets/ladder", "/c/other/screen", "/c//bots"}) {
    EXPECT_THAT(get(site, path), AllOf(HasSubstr(" 404 "), Not(HasSubstr("secret")))) << path;
  }
  EXPECT_FALSE(reply);
  EXPECT_THAT(get(site, "/c/secret/ladder", "Origin: http://evil.example\r\n"),
              AllOf(HasSubstr(" 403 "), HasSubstr("other_site")));
  EXPECT_FALSE(reply);
  get(site, "/c/SECRET/ladder/", "Origin: http://localhost\r\n");
  EXPECT_EQ(url.path, "/ladder");
}

TEST_P(Bodies, AClassHasItsFilesAndAPlainServerHasNone) {
  const Site plain({});
  for (const char* path : {"/codemirror/python.js", "/examples/Starter.java", "/page/board.js",
                           "/arena/report/stepper.js"}) {
    EXPECT_THAT(get(site, path), HasSubstr(" 200 OK"));
    EXPECT_THAT(get(plain, path), HasSubstr(" 404 Not Found"));
  }
  EXPECT_THAT(get(site, "/c/secret"), HasSubstr("Referrer-Policy: strict-origin\r\n"));
  connect(plain);
  EXPECT_THAT(send(post("Expect: 100-continue\r\nContent-Length: 2")), StartsWith("HTTP/1.1 404"));
}

TEST_P(Bodies, AQrCodeTakesItsFragmentFromAHeader) {
  EXPECT_THAT(get(site, "/qr/p/fox", "Link-Fragment: code=K7Q\r\n"),
              AllOf(HasSubstr("no-store"), HasSubstr("\r\nhttp://localhost/p/fox#code=K7Q\n#")));
}

}  // namespace
}  // namespace ttt::web
