#include "common/protocol/trace.hpp"

#include <gtest/gtest.h>

#include "common/protocol/codec.hpp"

namespace ttt::protocol {
namespace {

TEST(Redact, HidesEverySecretOfTheProtocol) {
  const std::string secret = "SeCreT";
  for (const std::string& line :
       {encode_request(Hello{.key = secret}), encode_request(Join{.token = secret}),
        encode_request(Rename{"Ada", secret}), encode_request(Redeem{secret}),
        encode_request(Resume{secret}), encode_request(Enter{"otter", secret, secret}),
        encode_request(Follow{.key = secret}), encode_request(Steer{.key = secret}),
        encode_response(Code{secret}), encode_response(Joined{.token = secret}),
        encode_response(PartyOpened{"otter", secret})}) {
    EXPECT_NE(line.find(secret), std::string::npos) << line;
    EXPECT_EQ(redact(line).find(secret), std::string::npos) << line;
  }
}

TEST(Redact, HidesThemInLinesThatAreNotJson) {
  EXPECT_EQ(redact("{'Token' : 'a b', 'mark': 'X'}"), "{'Token' : '***', 'mark': 'X'}");
  EXPECT_EQ(redact(R"({key:12,"token":"cut sho)"), R"({key:***,"token":"***)");
  EXPECT_EQ(redact(R"({"code":"k7q m2x pda"}{"code":"abcdefghj"})"),
            R"({"code":"***"}{"code":"***"})");
  EXPECT_EQ(redact(R"({"tokn":"0123456789abcdef0123456789abcdef"})"), R"({"tokn":"***"})");
  EXPECT_EQ(redact(R"({"text":"open http://pc/#code=K7Q-M2X-PDA now"})"),
            R"({"text":"open http://pc/#code=*** now"})");
}

TEST(Redact, LeavesTheRestAsItIs) {
  for (const std::string_view line :
       {R"({"type":"error","code":"square_taken","text":"CC is taken."})",
        R"({"type":"welcome","name":"林","server_id":"0123456789abcdef0123456789abcdef"})",
        R"({"type":"proof","public_key":"0123456789abcdef0123456789abcdef"})",
        R"({"type":"joined", "token": null, "room":"key"})", R"({"token":"","mark":"X"})", ""}) {
    EXPECT_EQ(redact(line), line);
  }
}

TEST(Redact, MakesControlCharactersHarmless) {
  EXPECT_EQ(redact("a\x1B[2J\r\nb\xC2\x9B\xFF"), "a?[2J??b??");
}

}  // namespace
}  // namespace ttt::protocol
