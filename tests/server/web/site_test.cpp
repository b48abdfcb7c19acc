#include "server/web/site.hpp"

#include <gmock/gmock.h>

#include <array>

#include "common/text/sentences.hpp"
#include "tests/server/web/scripted_stream.hpp"
#include "tests/support/websocket.hpp"

namespace ttt::web {
namespace {

using namespace std::chrono_literals;
using test::websocket_request;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::array<EmbeddedFile, 4> sample_files{{{"page/index.html", "<p>", "<gz>", "v1"},
                                                    {"page/a.js", "let a", "gz", "v1"},
                                                    {"page/a.css", "p{}", "gz", "v1"},
                                                    {"page/a.svg", "<svg/>", "gz", "v1"}}};

class Http : public testing::Test {
 protected:
  /// The response, which must be the same whether the request comes whole or byte by byte.
  std::string respond_to(const std::string& request) const {
    const Site site(options, sample_files);
    std::array<std::string, 2> responses;
    for (const bool whole : {false, true}) {
      const auto stream = std::make_shared<test::ScriptedStream>();
      stream->input = request;
      stream->bytes_per_read = whole ? request.size() : 1;
      server::Transport transport(stream, site, [this] { return visitor; });
      EXPECT_EQ(transport.receive(), std::nullopt);
      EXPECT_EQ(transport.has_ended(), contains(stream->output, "Connection: close")) << request;
      responses.at(whole ? 1 : 0) = stream->output;
    }
    EXPECT_EQ(responses[0], responses[1]);
    return responses[0];
  }

  int status_of(const std::string& request) const {
    return std::stoi(respond_to(request).substr(std::string_view("HTTP/1.1 ").size()));
  }

  static std::string get(const std::string& path, const std::string& host = "10.0.0.2:7753",
                         const std::string& headers = "") {
    return "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n" + headers + "\r\n";
  }

  int status_from(const std::string& origin, const std::string& host) const {
    return status_of(websocket_request("Host: " + host + "\r\nOrigin: " + origin + "\r\n"));
  }

  Options options{.allowed_hosts = {"games.example"}};
  Visitor visitor{.address = "127.0.0.1"};
};

TEST_F(Http, ThePageIsAtTheRootAndAtEveryRoom) {
  for (const char* path :
       {"/", "/?game=12", "/index.html", "/r/den", "/r/caf%C3%A9?watch", "/r/a%2Fb", "/r/a.js",
        "/r/den/", "/p/fox", "/p/fox/screen", "http://10.0.0.2:7753"}) {
    EXPECT_THAT(respond_to(get(path)),
                AllOf(HasSubstr(" 200 OK\r\n"), HasSubstr("text/html; charset=utf-8\r\n"),
                      HasSubstr("Content-Length: 3\r\n"), EndsWith("\r\n\r\n<p>")))
        << path;
  }
}

TEST_F(Http, AFileHasItsTypeAndThePageAStrictPolicy) {
  EXPECT_THAT(respond_to(get("/a.css")), HasSubstr("Content-Type: text/css"));
  EXPECT_THAT(respond_to(get("/a.svg")), HasSubstr("Content-Type: image/svg+xml"));
  EXPECT_THAT(respond_to(get("/a.js")), HasSubstr("Content-Type: text/javascript"));
  EXPECT_THAT(
      respond_to(get("/")),
      AllOf(HasSubstr("Referrer-Policy: strict-origin\r\n"), HasSubstr("default-src 'self';"),
            HasSubstr("connect-src 'self' ws://10.0.0.2:* wss://10.0.0.2:*;"),
            HasSubstr("frame-ancestors 'none'"), Not(HasSubstr("unsafe")),
            HasSubstr("X-Content-Type-Options: nosniff\r\n")));
  EXPECT_THAT(respond_to(get("/", "[fd00::5]:7753")), HasSubstr("connect-src 'self';"));
}

TEST_F(Http, AFileIsCompressedOnlyForABrowserThatAcceptsIt) {
  const auto with = [&](const std::string& codings) {
    return respond_to(get("/a.js", "localhost", "Accept-Encoding: " + codings + "\r\n"));
  };
  for (const char* codings : {"gzip, deflate", "br,GZIP", "gzip ; q=0.5"}) {
    EXPECT_THAT(with(codings), AllOf(HasSubstr("Content-Encoding: gzip\r\n"), EndsWith("\ngz"),
                                     HasSubstr("Vary: Accept-Encoding\r\n")));
  }
  for (const char* codings : {"identity", "br", "gzip;q=0", "gzip; q=0.000, br;q=1", "notgzip"}) {
    EXPECT_THAT(with(codings), AllOf(Not(HasSubstr("Content-Encoding")), EndsWith("let a")));
  }
}

TEST_F(Http, AFileThatTheBrowserHoldsIsNotSentAgain) {
  const auto holding = [&](const std::string& path, const std::string& tags) {
    return respond_to(get(path, "localhost", "If-None-Match: " + tags + "\r\n"));
  };
  EXPECT_THAT(respond_to(get("/r/den")), HasSubstr("no-cache\r\nETag: \"v1\"\r\n"));
  for (const char* tags : {R"("v1")", R"("v0", W/"v1")", "*"}) {
    EXPECT_THAT(holding("/r/den", tags), AllOf(HasSubstr(" 304 "), EndsWith("\r\n\r\n")));
  }
  EXPECT_THAT(holding("/r/den", R"("v0", "v1-gzip")"), HasSubstr(" 200 "));
  EXPECT_THAT(holding("/nowhere", R"("v1")"), HasSubstr(" 404 "));
}

TEST_F(Http, AFileOfThisVersionIsKeptForGoodAndOneOfAnotherIsNotServed) {
  EXPECT_THAT(respond_to(get("/v/v1/a.js")), AllOf(HasSubstr("immutable"), EndsWith("let a")));
  for (const char* path : {"/v/v0/a.js", "/v/v1/b.js", "/v/v1/", "/v/"}) {
    EXPECT_THAT(respond_to(get(path)), AllOf(HasSubstr(" 404 "), HasSubstr("no-store"))) << path;
  }
}

TEST_F(Http, AConnectionIsKeptForTheNextRequestUnlessEitherSideSaysOtherwise) {
  visitor.may_keep_alive = true;
  const std::string last = get("/a.css", "localhost", "Connection: close\r\n");
  EXPECT_THAT(respond_to(get("/a.js") + get("/") + last + get("/a.svg")),
              AllOf(HasSubstr("let aHTTP/1.1 200"), HasSubstr("<p>HTTP/1.1 200"), EndsWith("p{}")));
  EXPECT_THAT(respond_to("GET / HTTP/1.0\r\n\r\n" + last), EndsWith("<p>"));
  EXPECT_THAT(respond_to(get("/") + websocket_request()), HasSubstr("<p>HTTP/1.1 101"));
}

TEST_F(Http, NothingThatFollowsARequestIsALineAndNoBodyIsARequest) {
  visitor.may_keep_alive = true;
  EXPECT_THAT(respond_to(get("/") + "{\"type\":\"hello\"}\n"), HasSubstr("<p>HTTP/1.1 405"));
  const std::string inner = get("/a.js");
  const std::string length = "Content-Length: " + std::to_string(inner.size()) + "\r\n";
  EXPECT_THAT(respond_to(get("/", "localhost", length) + inner), EndsWith("<p>"));
}

TEST_F(Http, HeadIsGetWithoutTheBody) {
  EXPECT_EQ(respond_to("HEAD" + get("/a.js").substr(3)) + "let a", respond_to(get("/a.js")));
  EXPECT_THAT(respond_to("HEAD" + get("/b.js").substr(3)),
              AllOf(HasSubstr(" 404 "), EndsWith("\r\n\r\n")));
}

TEST_F(Http, AnotherPathIsNotFoundAndThePageSaysSo) {
  for (const char* path : {"/b.js", "/r", "/r/", "/r/a/b", "/r/a/screen", "/p/", "/p//screen",
                           "/p/a/b", "//a.js", "/../a.js", "/ws/", "/A.JS"}) {
    EXPECT_THAT(respond_to(get(path)), AllOf(HasSubstr(" 404 "), EndsWith("\r\n\r\n<p>"))) << path;
  }
}

TEST_F(Http, AQrCodeHoldsAnAddressThatOthersCanReach) {
  options.lan_address = [] { return "192.168.1.20:7753"; };
  for (const char* host : {"localhost:7753", "127.0.0.1:7753", "[::1]:7753"}) {
    EXPECT_THAT(respond_to(get("/qr/p/fox", host)),
                HasSubstr("\r\n\r\nhttp://192.168.1.20:7753/p/fox\n#######."));
  }
  EXPECT_THAT(respond_to(get("/qr/p/fox?https", "games.example")),
              HasSubstr("\r\n\r\nhttps://games.example/p/fox\n"));
  EXPECT_EQ(status_of(get("/qr/" + std::string(200, 'a'))), 414);
}

TEST_F(Http, OnlyABrowserOnThisMachineIsToldTheLanAddress) {
  options.lan_address = [] { return "192.168.1.20:7753"; };
  const auto tells = [&](const std::string& headers = "") {
    return contains(respond_to(get("/qr/", "localhost", headers)), "192.168.1.20");
  };
  for (const char* proxy : {"X-Forwarded-For", "Forwarded", "Via", "X-Real-IP"}) {
    EXPECT_FALSE(tells(std::string(proxy) + ": 192.0.2.7\r\n")) << proxy;
  }
  visitor.address = "192.168.1.20";
  EXPECT_TRUE(tells());
  visitor.address = "192.168.1.21";
  EXPECT_FALSE(tells());
  EXPECT_TRUE(KnownHosts("pi", {}).is_local("pi"));
  EXPECT_FALSE(KnownHosts("pi", {"pi"}).is_local("pi")) << "It is a proxy's name for it.";
}

TEST_F(Http, AnotherMethodIsRefusedAndItsBodyIsNotObeyed) {
  const std::string hello = "{\"type\":\"hello\"}\n";
  const std::string rest = get("/", "localhost", "Content-Length: 17\r\n").substr(3) + hello;
  for (const std::string method : {"POST", "OPTIONS", "DELETE", "BREW", "get"}) {
    EXPECT_THAT(respond_to(method + rest),
                AllOf(HasSubstr(" 405 "), HasSubstr("Allow: GET, HEAD\r\n")))
        << method;
  }
  EXPECT_THAT(respond_to(get("/") + hello + get("/a.js")), EndsWith("<p>"));
}

TEST_F(Http, AHeadMayHave16KiB) {
  const auto of_size = [](std::size_t size) {
    const auto with_cookie = [](const std::string& value) {
      return get("/", "localhost", "Cookie: " + value + "\r\n");
    };
    return with_cookie(std::string(size - with_cookie("").size(), 'c'));
  };
  EXPECT_EQ(status_of(of_size(16'384)), 200);
  EXPECT_EQ(status_of(of_size(16'385)), 431);
  EXPECT_EQ(status_of("GET /" + std::string(20'000, 'a')), 431);
}

TEST_F(Http, AHeadHasTenSecondsAndAWebSocketHasNoLimit) {
  const Site site(options);
  const auto stream = std::make_shared<test::ScriptedStream>();
  stream->input = websocket_request().substr(0, 30);
  server::Transport transport(stream, site);
  EXPECT_EQ(transport.receive(), std::nullopt);
  transport.send("{}\n");
  EXPECT_FALSE(transport.has_ended());
  EXPECT_EQ(stream->output, "");
  EXPECT_EQ(stream->time_limit, 10s);

  stream->input = websocket_request().substr(30);
  transport.receive();
  EXPECT_EQ(stream->time_limit, std::nullopt);
}

TEST_F(Http, AMalformedRequestIsRefused) {
  EXPECT_EQ(status_of("GET / HTTP/1.1\r\n\r\n"), 400);
  EXPECT_EQ(status_of("GET / HTTP/1.0\n\n"), 200);
  EXPECT_EQ(status_of("GET / HTTP/one\r\n\r\n"), 400);
  EXPECT_EQ(status_of(get("/", "localhost", "{\"type\":\"hello\"}\r\n")), 400);
}

TEST_F(Http, OnlyAddressesAndKnownNamesAreAnswered) {
  for (const char* host : {"192.0.2.7", "[::1]:80", "localhost:7753", "LocalHost", "localhost. ",
                           "Games.Example:8443"}) {
    EXPECT_EQ(status_of(get("/", host)), 200) << host;
  }
  for (const char* host :
       {"", "evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "a.games.example",
        "evil.example@localhost", "localhost:x", "localhost\r\nHost: evil.example", "<b>"}) {
    EXPECT_THAT(respond_to(get("/", host)), AllOf(HasSubstr(" 403 "), HasSubstr("--allow-host ")))
        << host;
  }
  EXPECT_THAT(respond_to(get("/", "Pi.lan:7753")), EndsWith("--allow-host pi.lan\n"));
}

TEST(KnownHosts, IncludeTheMachinesNames) {
  const KnownHosts hosts("Pi.school.example", {" https://Games.Example:8443/ ", "my_box"});
  for (const char* host : {"pi", "pi.local", "pi.school.example", "games.example", "my_box"}) {
    EXPECT_TRUE(hosts.contains(host)) << host;
  }
  for (const char* host : {"pi.evil.example", "school.example", "local", ""}) {
    EXPECT_FALSE(hosts.contains(host)) << host;
  }
}

TEST(KnownHosts, RefuseWhatIsNoName) {
  for (const char* typed : {"", "*", "*.example", "two names", "games.example/ttt"}) {
    EXPECT_THROW(KnownHosts("pi", {typed}), std::invalid_argument) << typed;
  }
}

TEST_F(Http, AWebSocketOpensWithTheProofAndNoExtension) {
  EXPECT_THAT(respond_to(websocket_request(
                  "host: localhost\r\nSec-WebSocket-Extensions: permessage-deflate\r\n")),
              AllOf(HasSubstr(" 101 "), HasSubstr("Connection: Upgrade\r\n"),
                    HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"),
                    Not(HasSubstr("Extensions")), Not(HasSubstr("Content-Length"))));
}

TEST_F(Http, AWebSocketOpensOnlyFromItsOwnOrigin) {
  EXPECT_EQ(status_from("http://10.0.0.2:7753", "10.0.0.2:7753"), 101);
  EXPECT_EQ(status_from("http://[::1]:7753", "[::1]:7753"), 101);
  EXPECT_EQ(status_from("https://games.example", "Games.Example"), 101);
  EXPECT_EQ(status_from("https://games.example", "games.example:443"), 101);
  for (const char* origin : {"http://10.0.0.2:8080", "http://10.0.0.2", "http://10.0.0.3:7753",
                             "http://evil.example:7753", "ftp://10.0.0.2:7753", "null", ""}) {
    EXPECT_EQ(status_from(origin, "10.0.0.2:7753"), 403) << origin;
  }
  EXPECT_EQ(status_from("https://games.example:8443", "games.example"), 403);
  EXPECT_EQ(status_from("http://evil.example", "evil.example"), 403);
}

TEST_F(Http, AHandshakeThatLacksSomethingSaysWhat) {
  const auto changed = [&](std::string_view from, std::string_view to) {
    std::string request = websocket_request();
    return respond_to(request.replace(request.find(from), from.size(), to));
  };
  const auto asks_for_upgrade = AllOf(HasSubstr(" 426 "), HasSubstr("Sec-WebSocket-Version: 13"));
  EXPECT_THAT(respond_to(get("/ws")), asks_for_upgrade);
  EXPECT_THAT(changed("Version: 13", "Version: 8"), asks_for_upgrade);
  EXPECT_THAT(changed("keep-alive, Upgrade", "close"), asks_for_upgrade);
  EXPECT_THAT(changed("websocket", "h2c"), asks_for_upgrade);
  EXPECT_THAT(changed("GET", "HEAD"), asks_for_upgrade);
  EXPECT_THAT(changed("dGhl", ""), AllOf(HasSubstr(" 400 "), HasSubstr("Sec-WebSocket-Key")));
}

TEST_F(Http, WithNoWebEveryRequestIsForbidden) {
  options.enabled = false;
  for (const std::string& request : {get("/"), websocket_request(), "BREW" + get("/").substr(3)}) {
    EXPECT_THAT(respond_to(request), AllOf(HasSubstr(" 403 "), HasSubstr("--no-web")));
  }
}

TEST(FirstBytes, TellABrowserFromAPlayer) {
  for (const char* bytes : {"GET /", "\r\nPOST /{} HTTP/1.0\r\n", "PRI * HTTP/2.0\r\n",
                            "CONNECT pi:443 HTTP/1.1\r\n", "\x16\x03\x01"}) {
    EXPECT_EQ(is_http(bytes), true) << bytes;
  }
  for (const char* bytes :
       {"{", "\n {", "\xEF\xBB\xBF{", R"({"name":"I like HTTP/2"})", "MOVE TL\n", "hello\nGET /"}) {
    EXPECT_EQ(is_http(bytes), false) << bytes;
  }
  for (const char* bytes : {"", "\r\n", "G", "GET ", "OPTIONS * HT"}) {
    EXPECT_EQ(is_http(bytes), std::nullopt) << bytes;
  }
  for (const char filler : {'x', '\n'}) EXPECT_EQ(is_http(std::string(4097, filler)), false);
}

TEST(SiteFiles, EachPageNamesOnlyFilesOfItsOwnVersion) {
  for (const EmbeddedFile& file : site_files()) {
    EXPECT_TRUE(file.gzipped.starts_with("\x1F\x8B")) << file.name;
    if (!file.name.ends_with(".html")) continue;
    for (const std::string& line : split_at(file.bytes, '\n')) {
      if (!contains(line, "<script") && !contains(line, "<link")) continue;
      EXPECT_THAT(line, HasSubstr("=\"/v/" + std::string(file.version) + '/'));
    }
  }
}

}  // namespace
}  // namespace ttt::web
