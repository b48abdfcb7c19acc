// Finding a server: the address that people type, the ones it prints, and discovery's datagrams.
// Nothing here opens a socket.
#include <gtest/gtest.h>

#include "common/net/address.hpp"
#include "common/net/lan.hpp"

namespace ttt::net {
namespace {

using asio::ip::make_address;
using Texts = std::vector<std::string>;

TEST(Address, IsAHostWithAnOptionalPort) {
  EXPECT_EQ(Address::parse("myhost"), (Address{"myhost", 7753}));
  EXPECT_EQ(Address::parse(" 192.168.1.5:65535 "), (Address{"192.168.1.5", 65535}));
  EXPECT_EQ(Address::parse("fd00::5:80"), (Address{"fd00::5:80", 7753}));
  EXPECT_EQ(Address::parse("[fd00::5]"), (Address{"fd00::5", 7753}));
  EXPECT_EQ(Address::parse("[fe80::1%eth0]:80"), (Address{"fe80::1%eth0", 80}));
}

TEST(Address, RefusesWhatIsNotOne) {
  for (const char* typed : {"", ":80", "host:", "host:0", "host:65536", "host:-1", "host:8x",
                            "[::1", "[::1]80", "[]", "my host", "http://host", "a\x1B"}) {
    EXPECT_THROW(Address::parse(typed), std::invalid_argument) << typed;
  }
}

TEST(Address, IsPrintedAsItWouldBeTyped) {
  for (const char* typed : {"myhost", "myhost:80", "::1", "[::1]:80"}) {
    EXPECT_EQ(Address::parse(typed).shortest(), typed);
  }
  EXPECT_EQ(Address::parse("::1").with_port(), "[::1]:7753");
}

TEST(Address, GivesALinkToThePageOrARoom) {
  EXPECT_EQ(Address::parse("10.0.0.2").link(), "http://10.0.0.2:7753/");
  EXPECT_EQ(Address::parse("[::1]:80").link("Den_2-b"), "http://[::1]:80/r/Den_2-b?join");
  EXPECT_EQ(Address::parse("pi").link("café/ #1?."),
            "http://pi:7753/r/caf%C3%A9%2F%20%231%3F%2E?join");
  EXPECT_EQ(Address::parse("pi").link("quick-1a"), "http://pi:7753/r/quick-1a");
  EXPECT_EQ(Address::parse("pi").watch_link("my den"), "http://pi:7753/r/my%20den?watch");
  EXPECT_EQ(Address::parse("pi").party_link("fox"), "http://pi:7753/p/fox");
}

TEST(Address, APortThatBrowsersRefuseGetsAWarning) {
  for (const std::uint16_t port : {1, 22, 6000, 6667, 10080}) {
    EXPECT_NE(port_warning(port).value_or("").find(std::to_string(port)), std::string::npos);
  }
  for (const std::uint16_t port : {80, 6001, 7753, 8080}) EXPECT_FALSE(port_warning(port)) << port;
}

TEST(Link, IsAnAddressOrWhatWasPasted) {
  EXPECT_EQ(Link::parse("pi"), (Link{{"pi", 7753}}));
  EXPECT_EQ(Link::parse(" HTTP://[::1]:80/?from=chat\r\n"), (Link{{"::1", 80}}));
  EXPECT_EQ(Link::parse("pi:81/r/100%#top"), (Link{{"pi", 81}, "100%"}));
  EXPECT_EQ(Link::parse("http://pi/r/caf%c3%a9%2x?from=x"), (Link{{"pi", 7753}, "café%2x"}));
  const Link odd{{"fd00::5", 80}, "林/ #1?%41.", Link::Purpose::join};
  EXPECT_EQ(Link::parse(odd.address.link(*odd.room)), odd);
}

TEST(Link, MakesOnlyARoomWhoseNameSomebodyChose) {
  using enum Link::Purpose;
  for (const auto& [path, purpose] : {std::pair{"pair3", open},
                                      {"pair3?joined", open},
                                      {"pair3?join", join},
                                      {"pair3?jo", join},
                                      {"pair3?from=chat&join", join},
                                      {"private-0123", join},
                                      {"Table-9f", join},
                                      {"quick-", join},
                                      {"quick-1a?watch", watch}}) {
    EXPECT_EQ(Link::parse(std::string("pi/r/") + path).purpose, purpose) << path;
  }
}

TEST(Link, ForgivesTheSentenceAroundIt) {
  for (const char* after : {".", ").", "!”", "/", ">,", "…"}) {
    for (const char* link :
         {"http://[::1]:80/", "http://pi/r/café", "http://pi/r/den?join", "http://pi/p/fox"}) {
      EXPECT_EQ(Link::parse(std::string("(").append(link).append(after)), Link::parse(link))
          << link << after;
    }
  }
}

TEST(Link, LeadsToAPartyFromItsPageOrItsBigScreen) {
  for (const char* typed : {"pi/p/fox", "http://pi/p/fox/screen#0123"}) {
    EXPECT_EQ(Link::parse(typed), (Link{.address = {"pi", 7753}, .party = "fox"}));
  }
}

TEST(Link, MayHoldACode) {
  const Address pi{"pi", 7753};
  EXPECT_EQ(Link::parse(with_code(pi.link(), "K7Q-M2X")), (Link{.address = pi, .code = "K7Q-M2X"}));
  EXPECT_EQ(Link::parse("(" + with_code(pi.party_link("fox"), "K7Q") + ")."),
            (Link{.address = pi, .party = "fox", .code = "K7Q"}));
  EXPECT_EQ(code_in(" k7q m2x\r\n"), "k7q m2x");
}

TEST(Link, RefusesWhatLeadsElsewhere) {
  for (const char* typed : {"https://pi/", "ftp://pi/", "http://", "http://pi/news", "10.0.0.0/24",
                            "pi/r/%1B", "pi/r/%20"}) {
    EXPECT_THROW(Link::parse(typed), std::invalid_argument) << typed;
  }
}

Texts reachable(const char* bound, const std::vector<Interface>& interfaces) {
  Texts texts;
  for (const auto& address : reachable_addresses(make_address(bound), interfaces)) {
    texts.push_back(address.to_string());
  }
  return texts;
}

TEST(Interfaces, RealLanAddressesComeFirst) {
  const std::vector<Interface> laptop{
      {.name = "lo", .address = make_address("127.0.0.1")},
      {.name = "docker0", .address = make_address("172.17.0.1")},
      {.name = "eth0", .address = make_address("10.0.0.2"), .has_link = false},
      {.name = "wlan0", .address = make_address("fe80::5")},
      {.name = "wlan0", .address = make_address("fd00::5"), .is_hardware = true},
      {.name = "wlan0", .address = make_address("192.168.1.5"), .is_hardware = true}};
  EXPECT_EQ(reachable("::", laptop), (Texts{"192.168.1.5", "fd00::5", "172.17.0.1", "10.0.0.2"}));
  EXPECT_EQ(reachable("0.0.0.0", laptop), (Texts{"192.168.1.5", "172.17.0.1", "10.0.0.2"}));
  EXPECT_EQ(reachable("10.0.0.2", laptop), Texts{"10.0.0.2"});
}

TEST(Interfaces, AVpnComesAfterThemEvenWithTheDefaultRoute) {
  const std::vector<Interface> laptop{
      {.name = "a", .address = make_address("10.8.0.2"), .is_tunnel = true, .has_gateway = true},
      {.name = "b", .address = make_address("172.17.0.1")},
      {.name = "c", .address = make_address("169.254.0.9"), .is_hardware = true},
      {.name = "d", .address = make_address("198.51.100.7"), .has_gateway = true}};
  EXPECT_EQ(reachable("::", laptop),
            (Texts{"198.51.100.7", "169.254.0.9", "172.17.0.1", "10.8.0.2"}));
}

TEST(Interfaces, LoopbackIsTheLastResort) {
  EXPECT_EQ(reachable("::", {{.name = "lo", .address = make_address("::1")},
                             {.name = "lo", .address = make_address("127.0.0.1")}}),
            Texts{"127.0.0.1"});
}

TEST(Interfaces, OnlyPrivateLinkLocalAndLoopbackAddressesArePrivate) {
  for (const char* text :
       {"10.255.0.1", "172.16.0.1", "172.31.255.1", "192.168.0.1", "169.254.7.7", "127.0.0.1"}) {
    EXPECT_TRUE(is_private(make_address(text).to_v4())) << text;
  }
  for (const char* text :
       {"11.0.0.1", "172.15.255.1", "172.32.0.1", "192.169.0.1", "169.253.0.1", "0.0.0.0"}) {
    EXPECT_FALSE(is_private(make_address(text).to_v4())) << text;
  }
}

TEST(Interfaces, ANeighbourIsOnOneOfOurSubnets) {
  const std::vector<Interface> campus{{.name = "eth0", .address = make_address("2001:db8::5")},
                                      {.name = "eth0",
                                       .address = make_address("198.51.100.70"),
                                       .netmask = make_address("255.255.255.192").to_v4()}};
  for (const char* text : {"198.51.100.65", "198.51.100.126"}) {
    EXPECT_TRUE(is_neighbour(make_address(text).to_v4(), campus)) << text;
  }
  for (const char* text : {"198.51.100.63", "198.51.100.128", "203.0.113.70", "0.0.0.0"}) {
    EXPECT_FALSE(is_neighbour(make_address(text).to_v4(), campus)) << text;
  }
}

TEST(Interfaces, AnIpv4PeerOfADualStackSocketIsUnmapped) {
  EXPECT_EQ(unmapped(make_address("::ffff:10.0.0.2")), make_address("10.0.0.2"));
  EXPECT_EQ(unmapped(make_address("fd00::5")), make_address("fd00::5"));
}

// The longest id, port and host name that Linux allows.
const net::ServerAnswer server{std::string(32, 'f'), 65535, std::string(64, 'h')};

TEST(Discovery, AQueryIsAnswered) {
  const auto datagram = net::answer_discovery(net::discovery_query(), server);
  EXPECT_EQ(net::decode_discovery_answer(datagram.value()), server);
}

TEST(Discovery, AnAnswerIsNeverLargerThanItsQuery) {
  const std::string query = net::discovery_query();
  for (std::size_t size = 0; size <= query.size(); ++size) {
    EXPECT_LE(net::answer_discovery(query.substr(0, size), server).value_or("").size(), size);
  }
}

TEST(Discovery, OnlyQueriesAreAnswered) {
  const auto answer = net::answer_discovery(net::discovery_query(), server);
  EXPECT_FALSE(net::answer_discovery(answer.value(), server)) << "Two servers would loop.";
  EXPECT_FALSE(net::answer_discovery(std::string(256, 'x'), server));
}

TEST(Discovery, AnswersAreReadWithCare) {
  for (const char* datagram :
       {"", "TTT!", "TTT! id 0 host", "TTT! id 65536 host", "TTT! id x host", "TTT? id 80 host"}) {
    EXPECT_FALSE(net::decode_discovery_answer(datagram)) << datagram;
  }
  EXPECT_EQ(net::decode_discovery_answer("TTT! id 80 a\x1B later words\n"),
            (net::ServerAnswer{"id", 80, "a?"}));
}

}  // namespace
}  // namespace ttt::net
