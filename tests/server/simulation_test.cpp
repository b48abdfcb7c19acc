// Random players against the real switchboard, hub and store, with no sockets or sleeps. They move,
// drop out and come back while time jumps and the server crashes, and the Auditor checks all that
// is sent. Others hold one party after another, which the PartyAuditor checks.
//
// A long run takes a new seed and prints it, and TTT_SIMULATION_SEED repeats one:
//   TTT_SIMULATION_STEPS=1000000 server_tests --gtest_filter='Simulation.*'
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "common/protocol/codec.hpp"
#include "server/net/switchboard.hpp"
#include "tests/server/auditor.hpp"
#include "tests/server/party_auditor.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;

/// A fault to put in on purpose, to show that the simulation would notice it.
enum class Sabotage : std::uint8_t { none, commits_late, records_a_game_twice };

/// What passes between one client and the server.
struct Channel final : Stream {
  std::string_view read() override { return last_read = std::exchange(requests, {}); }
  bool is_stalled() const override { return false; }
  bool has_ended() const override { return is_dropped && requests.empty(); }
  void write(std::string_view lines) override {
    before_sending();
    responses += lines;
  }
  void set_time_limit(std::optional<std::chrono::seconds> /*limit*/) override {}
  void close() override { is_closed = true; }

  std::function<void()> before_sending;
  std::string requests;
  std::string last_read;
  std::string responses;
  std::string resumed_token;
  bool is_at_party = false;
  bool is_dropped = false;  ///< By the client.
  bool is_closed = false;   ///< By the server.
};

class World {
 public:
  explicit World(std::uint64_t seed, Sabotage fault = Sabotage::none)
      : fault_(fault), random_(seed) {
    restart();
  }

  /// A step is one event: something a player does, or time passing.
  void run(std::int64_t steps) {
    for (std::int64_t step = 0; step < steps; ++step) {
      if (one_in(25)) {
        now_ += one_in(60) ? 61min : one_in(10) ? 25s : 2s;  // NOLINT(*-nested-conditional-*)
      } else if (one_in(3)) {
        act_at_party(below(guests_.size()));
      } else {
        act(people_.at(below(people_.size())));
      }
      if (!one_in(3)) take_turn();  // Otherwise the next event shares this one's commit.
    }
    if (fault_ == Sabotage::records_a_game_twice) {
      EXPECT_TRUE(store_->commit(std::vector<Change>{history_outside_parties().front()}));
    }
    restart();
    auditor_.check_history(history_outside_parties());
    counts.insert(auditor_.counts().begin(), auditor_.counts().end());
  }

  std::map<std::string, std::int64_t> counts;

 private:
  /// What a client knows.
  struct Person {
    ConnectionId connection = 0;
    std::optional<Joined> seat;
    std::optional<State> state;
    bool is_entering = false;
  };

  // The standard fixes this generator's output but not its distributions', so none are used.
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(std::size_t chances) { return below(chances) == 0; }

  // The players.

  void act(Person& person) {
    // Now and then the old link has died, but the server does not know it.
    if (!channels_.contains(person.connection) || one_in(80)) {
      connect(person);
    } else if (one_in(40)) {
      ++counts["drops"];
      drop(person);
    } else if (person.state) {
      send(person, choose(*person.state, *person.seat->mark));
    } else if (!std::exchange(person.is_entering, true)) {
      if (person.seat) channels_.at(person.connection)->resumed_token = *person.seat->token;
      send(person, person.seat ? Request(Resume{*person.seat->token}) : random_join());
    }
  }

  /// Any guest may act as the host.
  void act_at_party(std::size_t number) {
    Person& guest = guests_.at(number);
    const auto name_of_guest = [&](std::size_t one) {
      return fmt::format("G{}-{}", parties_, one);
    };
    if (!channels_.contains(guest.connection) || one_in(60)) {
      guest = {};
      connect(guest);
      channels_.at(guest.connection)->is_at_party = true;
    } else if (one_in(60)) {
      drop(guest);
    } else if (guest.state) {
      send(guest, choose(*guest.state, *guest.seat->mark));
    } else if (!party_) {
      send(guest, OpenParty{.variant = "classic", .clock = 30, .seconds = 120});
    } else if (one_in(8)) {
      const Action ending = one_in(2) ? Action::end : Action::remove;
      send(guest, Steer{party_->party, party_->key, one_in(5) ? ending : Action::start,
                        name_of_guest(below(guests_.size()))});
    } else if (one_in(10)) {
      send(guest, one_in(2) ? Request(Leave{}) : Follow{party_->party});
    } else {
      send(guest, Rename{name_of_guest(number)});
      send(guest, Enter{party_->party, fmt::format("{:032}", number)});
    }
  }

  void hear_at_party(ConnectionId id, const Response& response) {
    party_auditor_.sent(response, now_);
    const auto* party = std::get_if<PartyState>(&response);
    if (const auto* opened = std::get_if<PartyOpened>(&response)) {
      party_ = *opened;
      ++parties_;
    } else if (party && party_ && party->party == party_->party &&
               party->status == PartyStatus::over) {
      party_.reset();
      ++counts["parties finished"];
    }
    const auto guest = std::ranges::find(guests_, id, &Person::connection);
    if (guest == guests_.end()) return;
    if (const auto* joined = std::get_if<Joined>(&response)) {
      guest->seat = *joined;
    } else if (const auto* state = std::get_if<State>(&response)) {
      guest->state = state->status == Status::closed ? std::nullopt : std::optional(*state);
      if (state->result) ++counts["party results by " + state->result->reason];
    } else if (const auto* refusal = std::get_if<Refusal>(&response)) {
      if (refusal->code == code::no_such_party || refusal->code == code::party_over) party_.reset();
    }
  }

  void connect(Person& person) {
    auto channel = std::make_shared<Channel>();
    channel->before_sending = [this] { before_sending(); };
    person = {.connection = switchboard_->attach(channel, "::1"), .seat = person.seat};
    channels_[person.connection] = std::move(channel);
    send(person, Hello{.name = fmt::format("P{}", ++names_given_),
                       .heartbeat = one_in(2) ? std::optional(10) : std::nullopt});
  }

  void drop(Person& person) {
    const ConnectionId id = std::exchange(person.connection, 0);
    channels_.at(id)->is_dropped = true;
    if (!channels_.at(id)->is_closed) channels_.at(id)->wake();
  }

  Join random_join() {
    Join join;
    if (one_in(3)) join.room = one_in(2) ? "den" : "attic";
    if (one_in(8)) join.variant = all_variants()[below(all_variants().size())].name;
    if (one_in(4)) join.first = First::alternate;
    if (one_in(3)) join.clock = 10;
    if (join.room && one_in(4)) join.is_private = true;
    if (one_in(2)) join.token = new_token();
    return join;
  }

  Request choose(const State& state, Mark mark) {
    if (one_in(state.status == Status::waiting || state.held ? 10 : 150)) return Leave{};
    if (state.status == Status::over) return Again{!one_in(8)};
    if (state.status == Status::waiting || (state.held && one_in(2))) return Presence{!one_in(2)};
    if (one_in(80)) return Resign{};
    if (state.turn != mark && !one_in(5)) return Ping{};
    const std::vector<Cell> legal = state.position->legal();
    return Play{state.variant()->name_of(legal.at(below(legal.size()))), state.game, state.ply};
  }

  void send(const Person& person, const Request& request) {
    channels_.at(person.connection)->requests += encode_request(request);
    channels_.at(person.connection)->wake();
  }

  void hear(Person& person, const Response& response) {
    if (const auto* joined = std::get_if<Joined>(&response)) {
      ++counts[person.seat == *joined ? "resumes" : "joins"];
      person.seat = *joined;
    } else if (const auto* state = std::get_if<State>(&response)) {
      const bool is_own_move =
          person.state && person.state->turn == person.seat->mark && state->ply > person.state->ply;
      if (is_own_move) ++counts["moves"];
      person.state = *state;
      if (state->status != Status::closed) return;
      drop(person);  // The next match needs a new name.
      person = {};
    } else if (const auto* refusal = std::get_if<Refusal>(&response)) {
      if (refusal->code == "bad_token") person.seat.reset();
      person.is_entering = false;
    }
  }

  // The server.

  /// A crash is a copy of the database's files as they are at that instant. The turn runs on, and
  /// its lines count as sent, though nobody hears them; the server then starts again on the copy.
  void take_turn() {
    crashes_when_sending_ = one_in(150);
    if (crashes_when_sending_ && fault_ == Sabotage::commits_late) before_sending();
    auditor_.begin_turn(now_);
    switchboard_->take_turn(now_);
    for (const auto& [id, channel] : channels_) deliver(id, *channel);
    std::erase_if(channels_, [](const auto& entry) { return entry.second->is_closed; });
    auditor_.end_turn();
    if (!wreck_ && !one_in(600)) return;
    ++counts[wreck_ ? "crashes while sending" : "crashes between turns"];
    restart();
  }

  void before_sending() {
    if (!std::exchange(crashes_when_sending_, false)) return;
    wreck_ = std::make_unique<test::TempFolder>();
    for (const char* file : {"server.db", "server.db-wal"}) {
      if (std::filesystem::exists(*folder_ / file)) {
        std::filesystem::copy_file(*folder_ / file, *wreck_ / file);
      }
    }
  }

  void deliver(ConnectionId id, Channel& channel) {
    LineFramer lines(channel.responses.size());
    lines.feed(std::exchange(channel.responses, {}));
    while (const auto line = lines.next()) {
      const Response response = decode_response(line->text).value();
      if (channel.is_at_party) {
        hear_at_party(id, response);
        continue;
      }
      auditor_.sent(id, response);
      if (const auto* refusal = std::get_if<Refusal>(&response)) {
        ++counts["refused with " + refusal->code];
        if (refusal->code == "bad_token") auditor_.refused_token(channel.resumed_token);
      }
      for (Person& person : people_) {
        if (!wreck_ && person.connection == id) hear(person, response);
      }
    }
    if (channel.is_closed) auditor_.closed(id);
  }

  void restart() {
    switchboard_.reset();
    store_.reset();
    channels_.clear();
    for (Person& person : people_) person.connection = 0;
    guests_.assign(5, {});
    if (wreck_) folder_ = std::move(wreck_);

    store_.emplace(*folder_ / "server.db");
    hub_.emplace(Policy{.grace = 20s}, store_->server_id(), [this] { return new_token(); });
    const std::vector<SavedMatch> matches = store_->take_matches();
    auditor_.recovered(matches);
    const std::vector<SavedParty> parties = store_->take_parties();
    party_auditor_.recovered(
        matches, parties, [this](const auto& name) { return history(name); }, now_);
    hub_->restore(matches, now_);
    hub_->restore_parties(parties, now_);
    switchboard_.emplace(*hub_, *store_, site_, 1'000'000);
  }

  std::string new_token() { return fmt::format("{0:016x}{0:016x}", random_()); }

  std::vector<GameRecord> history_outside_parties() {
    std::vector<GameRecord> games = history(std::nullopt);
    std::erase_if(games, [](const GameRecord& game) { return game.players.x.starts_with('G'); });
    return games;
  }

  std::vector<GameRecord> history(const std::optional<std::string>& player) {
    auto all = std::get<GameList>(store_->answer(ListGames{.player = player}));
    while (all.more) {
      const auto page = std::get<GameList>(
          store_->answer(ListGames{.before = all.games.back().id, .player = player}));
      all.games.insert(all.games.end(), page.games.begin(), page.games.end());
      all.more = page.more;
    }
    return all.games;
  }

  QuietLog quiet_;
  Sabotage fault_;
  std::mt19937_64 random_;
  Time now_;
  std::unique_ptr<test::TempFolder> folder_ = std::make_unique<test::TempFolder>();
  std::unique_ptr<test::TempFolder> wreck_;
  bool crashes_when_sending_ = false;
  std::map<ConnectionId, std::shared_ptr<Channel>> channels_;
  std::optional<Store> store_;
  web::Site site_{{}};
  std::optional<Hub> hub_;
  std::optional<Switchboard> switchboard_;
  Auditor auditor_;
  std::array<Person, 6> people_;
  int names_given_ = 0;
  PartyAuditor party_auditor_;
  std::vector<Person> guests_;
  std::optional<PartyOpened> party_;
  int parties_ = 0;
};

TEST(Simulation, NothingThatWasSentIsLost) {
  const std::optional<std::string> steps = environment("TTT_SIMULATION_STEPS");
  std::uint64_t seed = steps ? std::random_device()() : 1;
  if (const auto chosen = environment("TTT_SIMULATION_SEED")) seed = std::stoull(*chosen);
  fmt::print("TTT_SIMULATION_SEED={}\n", seed);
  static_cast<void>(std::fflush(stdout));

  World world(seed);
  ASSERT_NO_THROW(world.run(std::stoll(steps.value_or("12000"))));
  for (const auto& [event, count] : world.counts) fmt::print("{:>9} {}\n", count, event);
  for (const char* event : {"joins",
                            "moves",
                            "drops",
                            "resumes",
                            "matches expired",
                            "crashes while sending",
                            "crashes between turns",
                            "ended by line",
                            "ended by full",
                            "ended by resign",
                            "ended by left",
                            "ended by timeout",
                            "refused with replaced",
                            "refused with bad_token",
                            "refused with stale_move",
                            "refused with room_full",
                            "states of held matches",
                            "parties finished",
                            "party results by line",
                            "party results by left",
                            "party results by timeout"}) {
    EXPECT_GT(world.counts[event], 0) << event;
  }
}

std::string broken_promise(Sabotage fault) try {
  World(1, fault).run(2000);
  return "none";
} catch (const std::logic_error& error) {
  return error.what();
}

TEST(Simulation, NoticesAStateThatIsSentBeforeItIsCommitted) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "lost in a crash",
                      broken_promise(Sabotage::commits_late));
}

TEST(Simulation, NoticesAGameThatIsRecordedTwice) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "in the history once",
                      broken_promise(Sabotage::records_a_game_twice));
}

}  // namespace
}  // namespace ttt::server
