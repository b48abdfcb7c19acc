// Devices that all want the same few names, against the real switchboard, hub and store. They play,
// rename, pass codes and drop out, while the server crashes and the power fails. The referee goes
// only by what was sent, and by the standings. TTT_SIMULATION_STEPS and _SEED work here too.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "common/protocol/codec.hpp"
#include "server/net/server.hpp"
#include "tests/server/auditor.hpp"
#include "tests/server/channel.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/server/simulated_disk.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;

class Namesakes {
 public:
  /// A server that `loses_owners` at each start shows that the referee would notice.
  explicit Namesakes(std::uint64_t seed, bool loses_owners = false)
      : random_(seed), loses_owners_(loses_owners) {
    for (std::size_t i = 2; i < devices_.size(); ++i) devices_.at(i).key = new_token();
    restart();
  }

  void run(std::int64_t steps) {
    for (step_ = 0; step_ < steps; ++step_) {
      if (one_in(150)) {
        restart();
      } else if (one_in(50)) {
        now_ += one_in(5) ? 11min : 3s;
      } else if (one_in(150)) {
        codes_.push_back(server_->hand_over(any_name()));
      } else {
        act(devices_.at(random_() % devices_.size()));
      }
      server_->switchboard.take_turn(now_);
      for (Device& device : devices_) hear(device);
      judge();
    }
  }

  std::map<std::string, std::int64_t> counts;

 private:
  struct Device {
    std::optional<std::string> key;
    std::shared_ptr<Channel> channel;
    std::string name;  ///< As `key_of` gives it. Empty while it is not connected.
    std::optional<Joined> seat;
    std::optional<State> state;
    bool redeems = false;
  };

  bool one_in(std::size_t chances) { return random_() % chances == 0; }

  /// Rooms are named after a token's first digits, so those never repeat.
  std::string new_token() { return fmt::format("{:06x}{:026x}", ++tokens_given_, random_()); }

  /// The names in fashion change, so that there are always some that nobody has yet.
  std::string any_name() { return fmt::format("N{}", step_ / 150 + random_() % 3); }

  static void send(const Device& device, const Request& request) {
    device.channel->requests += encode_request(request);
    device.channel->wake();
  }

  void act(Device& device) {
    if (!device.channel) {
      device.channel = std::make_shared<Channel>();
      server_->switchboard.attach(device.channel, "::1");
      send(device, Hello{.name = any_name(), .key = device.key});
      if (device.seat) send(device, Resume{*device.seat->token});
    } else if (one_in(15)) {
      device.channel->is_dropped = true;
      device.channel->wake();
    } else if (one_in(25)) {
      send(device, HandOver{});
    } else if (!codes_.empty() && one_in(25)) {
      device.redeems = true;
      send(device, Redeem{codes_.at(codes_.size() - 1 - random_() % 4 % codes_.size())});
    } else if (one_in(15)) {
      send(device, Rename{any_name()});
    } else if (!device.state) {
      send(device, Join{});
    } else if (device.state->status == Status::over) {
      send(device, Again{false});
    } else if (device.state->turn == device.seat->mark) {
      const std::vector<std::string>& legal = device.state->legal;
      send(device, device.state->ply > 2 ? Request(Resign{}) : Play{legal.at(0)});
    }
  }

  void hear(Device& device) {
    if (!device.channel) return;
    for (const std::string& line : split_at(std::exchange(device.channel->responses, {}), '\n')) {
      if (line.empty()) continue;
      const Response response = decode_response(line).value();
      if (const auto* welcome = std::get_if<Welcome>(&response)) hear(device, *welcome);
      if (const auto* code = std::get_if<Code>(&response)) {
        codes_.push_back(code->code);
        givers_[device.name].insert(*device.key);
      }
      if (const auto* joined = std::get_if<Joined>(&response)) device.seat = *joined;
      if (const auto* state = std::get_if<State>(&response)) hear(device, *state);
    }
    device.redeems = false;
    if (device.channel->is_closed) device = {.key = device.key, .seat = device.seat};
  }

  void hear(Device& device, const Welcome& welcome) {
    device.name = key_of(welcome.name);
    if (welcome.wanted) ++counts["numbered names"];
    if (!device.redeems) {
      require(may_use(device, device.name), "nobody is welcomed under another's name");
      return;
    }
    ++counts["codes redeemed"];
    // Whoever had the name by a connection, or when they made a code, shares it from now on.
    std::set<std::string>& owners = owners_[device.name];
    if (owners.empty()) owners = givers_[device.name];
    for (const Device& other : devices_) {
      if (other.name == device.name && other.key) owners.insert(*other.key);
    }
  }

  void hear(Device& device, const State& state) {
    if (state.players.o) {
      sitters_[state.room][*device.seat->mark] = &device;
      if (state.result && judged_.insert(state.room).second) finished_.push_back(state);
    }
    device.state = state;
    if (state.status != Status::closed) return;
    device.state.reset();
    device.seat.reset();
  }

  bool may_use(const Device& device, const std::string& name) {
    if (device.key && owners_[name].contains(*device.key)) return true;
    return owners_[name].empty() && std::ranges::none_of(devices_, [&](const Device& other) {
             return other.name == name && other.key && other.key != device.key;
           });
  }

  /// The standings may change only by the games that have just ended, and only for those who may
  /// use the names.
  void judge() {
    for (const State& game : std::exchange(finished_, {})) {
      if (game.unrated == Unrated::no_key) ++counts["games unrated for lack of a key"];
      if (game.unrated || game.ply < 2) continue;
      ++counts["games rated"];
      for (const Mark mark : both_marks) {
        const std::string name = key_of(game.players[mark]->name);
        const Device& player = *sitters_.at(game.room)[mark];
        require(may_use(player, name), "a name's scores change only by its own key's games");
        if (player.key) owners_[name].insert(*player.key);
        ++games_[name];
      }
    }
  }

  void check_standings() {
    std::map<std::string, std::int64_t> stored;
    for (bool more = true; more;) {
      const auto page =
          std::get<Standings>(server_->store.answer(ListStandings{.skip = std::ssize(stored)}));
      for (const Standing& player : page.players) stored[key_of(player.name)] = player.games;
      more = page.more;
    }
    require(stored == games_, "the standings have the rated games, and no others");
  }

  void restart() {
    if (server_) {
      auto wreck = std::make_unique<test::TempFolder>();
      disk_.cut_power(*wreck / ".", [this] { return one_in(2); });
      server_.reset();
      disk_.settle();
      folder_ = std::move(wreck);
      ++counts["power cuts"];
    }
    for (Device& device : devices_) device = {.key = device.key, .seat = device.seat};
    now_ = {};
    server_.emplace(*folder_ / "server.db", Policy{.grace = 20s}, site_, 100,
                    [this] { return new_token(); });
    if (loses_owners_) server_->store.file().sql().exec("DELETE FROM owners");
    check_standings();
  }

  QuietLog quiet_;
  std::mt19937_64 random_;
  bool loses_owners_;
  std::int64_t step_ = 0;
  int tokens_given_ = 0;
  Time now_;
  std::unique_ptr<test::TempFolder> folder_ = std::make_unique<test::TempFolder>();
  SimulatedDisk disk_;
  web::Site site_{{}};
  std::array<Device, 8> devices_;  ///< The first two have no key.
  std::optional<Server> server_;
  std::vector<std::string> codes_;

  // The referee's account.
  std::map<std::string, std::set<std::string>> owners_;
  std::map<std::string, std::set<std::string>> givers_;
  std::map<std::string, ByMark<const Device*>> sitters_;
  std::set<std::string> judged_;
  std::vector<State> finished_;
  std::map<std::string, std::int64_t> games_;
};

TEST(Simulation, ANamesScoresChangeOnlyByItsOwnKeysGames) {
  const std::optional<std::string> steps = environment("TTT_SIMULATION_STEPS");
  std::uint64_t seed = steps ? std::random_device()() : 1;
  if (const auto chosen = environment("TTT_SIMULATION_SEED")) seed = std::stoull(*chosen);
  fmt::print("TTT_SIMULATION_SEED={}\n", seed);

  Namesakes world(seed);
  ASSERT_NO_THROW(world.run(std::stoll(steps.value_or("6000"))));
  for (const auto& [event, count] : world.counts) fmt::print("{:>9} {}\n", count, event);
  EXPECT_EQ(world.counts.size(), 5) << "Each kind of event must have happened.";
}

TEST(Simulation, NoticesAServerThatForgetsWhoseANameIs) {
  EXPECT_THROW(Namesakes(1, true).run(2000), std::logic_error);
}

}  // namespace
}  // namespace ttt::server
