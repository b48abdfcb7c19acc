// Finding servers on the LAN. Each test builds its own out of network namespaces, so no broadcast
// and no look-up of a name ever reaches a real network.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/e2e/programs.hpp"

namespace ttt::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Finished ip(const Words& arguments) { return Child(Words{"ip"} + arguments).finish(); }

/// A network namespace with no routes, and a home folder.
class Machine {
 public:
  Machine() = default;
  ~Machine() {
    try {
      ip({"netns", "delete", name});
    } catch (const std::exception& error) {
      ADD_FAILURE() << "A namespace is left behind: " << error.what();
    }
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  Finished configure(const Words& arguments) const { return ip(Words{"-n", name} + arguments); }

  std::string name = "ttt-test-" + random_token().substr(0, 12);
  Finished creation = ip({"netns", "add", name});
  Home home{{"ip", "netns", "exec", name}};
};

/// A ttt-server on a machine, by default on a free port.
class LanServer : public Child {
 public:
  explicit LanServer(const Machine& machine, const Words& options = {},
                     const std::string& wanted_port = "0")
      : Child(machine.home.command(
            Words{server_program, "--port", wanted_port, "--db", machine.home / random_token()} +
            options)),
        port(std::to_string(port_of(await("listening on ")))) {}

  std::string port;
};

class Lan : public testing::Test {
 protected:
  void SetUp() override {
    for (const Finished& step : {adas.creation, lins.creation, adas.home.start({"true"}).finish(),
                                 adas.configure({"link", "add", "probe", "type", "veth"})}) {
      if (step.status != 0) GTEST_SKIP() << "Cannot make network namespaces: " << step.errors;
    }
    adas.configure({"link", "set", "lo", "up"});
    lins.configure({"link", "set", "lo", "up"});
  }

  /// Joins the machines by a cable: Ada's is .1 on the subnet, and Lin's is .2.
  void wire(const std::string& subnet) {
    const std::string cable = "eth" + std::to_string(cables_++);
    adas.configure({"link", "add", cable, "type", "veth", "peer", cable, "netns", lins.name});
    adas.configure({"address", "add", subnet + ".1/24", "dev", cable});
    lins.configure({"address", "add", subnet + ".2/24", "dev", cable});
    for (const Machine* end : {&adas, &lins}) end->configure({"link", "set", cable, "up"});
    for (const Machine* end : {&adas, &lins}) {
      ASSERT_TRUE(eventually([&] {
        return end->configure({"link", "show", cable}).out.find("state UP") != std::string::npos;
      }));
    }
  }

  Child search() const { return lins.home.ttt({"join", "--name", "Lin"}); }

  void expect_none_is_found() const {
    const Finished run = search().finish();
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors,
                AllOf(HasSubstr("No server"), HasSubstr("same network"), HasSubstr("7753")));
  }

  Machine adas;
  Machine lins;

 private:
  int cables_ = 0;
};

TEST_F(Lan, TwoMachinesPlayWithNoAddressTyped) {
  wire("10.1.0");
  Child ada = adas.home.ttt({"host", "--name", "Ada"});
  EXPECT_EQ(ada.await("ttt join "), "10.1.0.1");
  Child lin = search();
  ada.type("TL\nTC\nTR\nn\n");
  lin.type("CL\nCC\n");
  for (const Finished& run : {ada.finish(), lin.finish()}) {
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, HasSubstr("X wins!"));
  }
}

TEST_F(Lan, TheHostsFirstLinkIsOnTheNetworkWithTheRouterWhateverTheOthersAreCalled) {
  wire("10.1.0");
  wire("192.168.7");
  adas.configure({"route", "add", "default", "via", "192.168.7.2"});
  EXPECT_EQ(adas.home.ttt({"host"}).await("ttt join "), "192.168.7.1");
}

TEST_F(Lan, AHostIsWarnedOfAPortThatBrowsersRefuse) {
  adas.home.ttt({"host", "--port", "6000"}).await_error("Browsers refuse to open port 6000");
}

TEST_F(Lan, AHostIsWarnedWhenTheLinkLeadsOnlyToThisMachine) {
  const std::string warning = "No other device can join: this machine is on no network.";
  adas.home.ttt({"host"}).await_error(warning);

  // Like the bridge of containers that are not running, this has an address but leads nowhere.
  adas.configure({"address", "add", "172.17.0.1/16", "dev", "probe"});
  adas.configure({"link", "set", "probe", "up"});
  LanServer(adas).await_error(warning);

  wire("10.1.0");
  Child wired = adas.home.ttt({"host", "--port", "0"});
  wired.await("Waiting for an opponent");
  EXPECT_THAT(wired.stop(SIGINT).errors, Not(HasSubstr(warning)));
}

TEST_F(Lan, TheLocalNameIsOfferedOnlyWhereSomethingAnswersForIt) {
  wire("10.1.0");
  Child unanswered = adas.home.ttt({"host"});
  unanswered.await("Waiting for an opponent");
  EXPECT_THAT(unanswered.stop(SIGINT).out, Not(HasSubstr(".local")));

  Child responder = adas.home.start({"python3", "-uc", R"(
import socket
port = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
port.bind(("", 5353))
print("ready")
query, asker = port.recvfrom(512)
port.sendto(query + bytes(16), asker))"});
  responder.await("ready");
  EXPECT_THAT(adas.home.ttt({"host"}).await("by name: "), HasSubstr(".local:7753/r/"));
}

TEST_F(Lan, TwoServersOnOneMachineGiveAChoice) {
  wire("192.168.7");
  const LanServer one(adas, {}, "10000");
  const LanServer other(adas, {}, "9000");
  Child lin = search();
  EXPECT_THAT(lin.await("  2. "), testing::ContainsRegex(":10000 +Nobody is waiting"));
  EXPECT_THAT(lin.out(), AllOf(HasSubstr(":" + one.port), HasSubstr(":" + other.port)));
  lin.type("3\n2\n");
  lin.await("Waiting for an opponent");
  EXPECT_THAT(lins.home.run_ttt({"rooms", "192.168.7.1:10000"}).out, HasSubstr("Lin"));
}

TEST_F(Lan, AServerOnTwoInterfacesCountsOnce) {
  wire("10.1.0");
  wire("169.254.3");
  const LanServer server(adas);
  Child lin = search();
  lin.await("Waiting for an opponent");
  EXPECT_THAT(lin.out(), Not(HasSubstr("Choose")));
}

TEST_F(Lan, NamedRoomsThatAreWaitingAreOffered) {
  wire("10.1.0");
  Child ada = adas.home.ttt({"host", "--name", "Ada", "--room", "den"});
  ada.await("Waiting for an opponent");
  Child lin = search();
  EXPECT_THAT(lin.await("  1. "), AllOf(HasSubstr("den"), HasSubstr("Ada")));
  lin.type("1\n");
  EXPECT_EQ(lin.await("You are "), "O, playing against Ada (X).");
}

TEST_F(Lan, AWaitThatWasGivenUpHidesNoRoomAndTheOfferCanBeDeclined) {
  wire("10.1.0");
  Child ada = adas.home.ttt({"host", "--name", "Ada", "--room", "den"});
  ada.await("Waiting for an opponent");
  Child earlier = lins.home.ttt({"join", "10.1.0.1", "--name", "Lin"});
  earlier.await("Waiting for an opponent");
  earlier.stop(SIGINT);

  Child lin = search();
  EXPECT_THAT(lin.await("  1. "), HasSubstr("den"));
  lin.type("quit\n");
  EXPECT_EQ(lin.finish().status, 0);
}

TEST_F(Lan, AServerListensOnIpv4AndIpv6) {
  const LanServer server(adas);
  Child ada = adas.home.ttt({"join", "127.0.0.1:" + server.port, "--name", "Ada"});
  ada.await("Waiting for an opponent");
  Child lin = adas.home.ttt({"join", "[::1]:" + server.port, "--name", "Lin"});
  EXPECT_EQ(lin.await("You are "), "O, playing against Ada (X).");
}

TEST_F(Lan, AServerNamedAsLocalhostIsShownToOthersByItsAddressIfItListensThere) {
  wire("10.1.0");
  const LanServer open(adas);
  const std::string shown = "10.1.0.1:" + open.port;
  for (const char* host : {"localhost:", "127.0.0.1:", "[::1]:"}) {
    EXPECT_THAT(adas.home.ttt({"party", host + open.port}).await("In a browser:  "),
                testing::StartsWith("http://" + shown + "/p/"));
  }
  Child guest = adas.home.ttt({"join", "localhost:" + open.port, "--room", "den"});
  EXPECT_EQ(guest.await("ttt join "), shown + " --room den");
  EXPECT_EQ(guest.await("http://"), shown + "/r/den?join");
  EXPECT_EQ(guest.await("http://"), shown + "/r/den?watch");

  const LanServer closed(adas, {"--bind", "127.0.0.1"});
  Child host = adas.home.ttt({"party", "127.0.0.1:" + closed.port});
  host.await("Phones cannot open this link");
  EXPECT_THAT(host.await("In a browser:  "), HasSubstr("127.0.0.1"));
}

TEST_F(Lan, WithNoNetworkItSaysWhatToCheck) { expect_none_is_found(); }

TEST_F(Lan, AServerCanDeclineToBeFound) {
  wire("10.1.0");
  const LanServer server(adas, {"--no-discovery"});
  expect_none_is_found();
}

TEST_F(Lan, AServerBoundToOneAddressIsFoundOnThatSubnetAlone) {
  wire("10.1.0");
  wire("10.2.0");
  const LanServer server(adas, {"--bind", "10.2.0.1"});
  EXPECT_THAT(search().await("Found "), HasSubstr("10.2.0.1:" + server.port));
  lins.configure({"address", "flush", "dev", "eth1"});
  expect_none_is_found();
}

TEST_F(Lan, AServerIsFoundOnASubnetOutsideThePrivateRanges) {
  wire("100.64.7");
  const LanServer server(adas);
  EXPECT_THAT(search().await("Found "), HasSubstr("100.64.7.1:" + server.port));
}

TEST_F(Lan, AServerIsFoundOnANetworkThatItJoinedLater) {
  wire("203.0.113");
  const LanServer server(adas);
  search().await("Found ");
  lins.configure({"address", "flush", "dev", "eth0"});
  wire("198.51.100");
  EXPECT_THAT(search().await("Found "), HasSubstr("198.51.100.1:" + server.port));
}

TEST_F(Lan, APublicAddressOnAnotherSubnetGetsNoAnswer) {
  wire("198.51.100");
  // Lin's broadcasts still arrive and a route leads back, but she is outside Ada's smaller subnet.
  adas.configure({"address", "flush", "dev", "eth0"});
  adas.configure({"address", "add", "198.51.100.129/25", "dev", "eth0"});
  adas.configure({"route", "add", "198.51.100.0/25", "dev", "eth0"});
  const LanServer server(adas);
  expect_none_is_found();
  EXPECT_EQ(lins.home.run_ttt({"rooms", "198.51.100.129:" + server.port}).status, 0);

  adas.configure({"address", "add", "198.51.100.1/25", "dev", "eth0"});
  EXPECT_THAT(search().await("Found "), HasSubstr(":" + server.port));
}

/// Lin's machine looks names up as a test tells it to, and never as the real one does.
class Names : public Lan {
 protected:
  void SetUp() override {
    Lan::SetUp();
    if (IsSkipped()) return;
    const Finished run = run_with("files", "true");
    if (run.status != 0) GTEST_SKIP() << "Cannot replace the name server: " << run.errors;
  }

  /// `source` is "files" or "dns". The command has the client as $0.
  Finished run_with(const std::string& source, const std::string& command) const {
    write_file(lins.home / "resolv.conf", "nameserver 10.1.0.53\noptions timeout:30 attempts:5\n");
    write_file(lins.home / "nsswitch.conf", "hosts: " + source + "\n");
    // "ip netns exec" gives each command mounts of its own.
    const std::string script =
        "for file in resolv.conf nsswitch.conf; do mount --bind ~/$file /etc/$file || exit; done;"
        "exec " +
        command;
    return lins.home.start({"sh", "-c", script, client_program}).finish();
  }

  void expect_the_name_server_is_blamed() const {
    const Finished run = run_with("dns", "\"$0\" join pi.example");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.errors, AllOf(HasSubstr("Cannot look up pi.example"), HasSubstr("name server"),
                                  Not(HasSubstr("spelling"))));
  }
};

TEST_F(Names, AnUnknownHostIsNamed) {
  const Finished run = run_with("files", "\"$0\" join no-such-host.invalid");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.errors, HasSubstr("Cannot find a host named no-such-host.invalid"));
}

TEST_F(Names, ANameServerOutOfReachIsNotCalledAMisspelling) { expect_the_name_server_is_blamed(); }

TEST_F(Names, ANameServerThatNeverAnswersIsGivenUp) {
  wire("10.1.0");
  // Packets for this address go down the cable, where nobody takes them.
  lins.configure({"neighbour", "add", "10.1.0.53", "lladdr", "02:00:00:00:00:53", "dev", "eth0"});
  expect_the_name_server_is_blamed();
}

}  // namespace
}  // namespace ttt::test
