// Random players against the real switchboard, hub and store, with no sockets or sleeps. They play
// each other and the computer, drop out and come back, while time jumps, the operator has names
// forgotten, the server crashes and the power fails. The Auditor checks all that is sent. Others
// hold one party after another, which the PartyAuditor checks.
//
// A long run takes a new seed and prints it, and TTT_SIMULATION_SEED repeats one:
//   TTT_SIMULATION_STEPS=1000000 server_tests --gtest_filter='Simulation.*'
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

#include "common/protocol/codec.hpp"
#include "server/net/server.hpp"
#include "tests/server/auditor.hpp"
#include "tests/server/channel.hpp"
#include "tests/server/party_auditor.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/server/simulated_disk.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;

/// A fault to put in on purpose, to show that the simulation would notice it.
enum class Sabotage : std::uint8_t { none, commits_late, never_syncs, records_a_game_twice };

class World {
 public:
  explicit World(std::uint64_t seed, Sabotage fault = Sabotage::none)
      : fault_(fault), random_(seed) {
    disk_.before_sync = [this] {
      if (std::exchange(fails_when_syncing_, false)) cut_power();
    };
    restart("at the start");
  }

  /// A step is one event: something a player does, or time passing.
  void run(std::int64_t steps) {
    for (std::int64_t step = 0; step < steps; ++step) {
      if (one_in(25)) {
        now_ += one_in(60) ? 61min : one_in(10) ? 25s : 2s;  // NOLINT(*-nested-conditional-*)
      } else if (one_in(300)) {
        forget_somebody();
      } else if (!thoughts_.empty() && one_in(4)) {
        finish_thought();
      } else if (one_in(3)) {
        act_at_party(below(guests_.size()));
      } else {
        act(people_.at(below(people_.size())));
      }
      if (!one_in(3)) take_turn();  // Otherwise the next event shares this one's commit.
    }
    if (fault_ == Sabotage::records_a_game_twice) {
      EXPECT_TRUE(server_->store.commit(std::vector<Change>{history_outside_parties().front()}));
    }
    restart("at the end");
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
    } else if (person.state && may_take_back(*person.state, *person.seat->mark) && one_in(6)) {
      take_back(person);
    } else if (person.state) {
      send(person, choose(*person.state, *person.seat->mark));
    } else if (!std::exchange(person.is_entering, true)) {
      if (person.seat) channels_.at(person.connection)->resumed_token = *person.seat->token;
      send(person, person.seat ? Request(Resume{*person.seat->token}) : random_join());
    }
  }

  static bool has_computer(const State& state) {
    return state.players.o && (state.players.x->computer || state.players.o->computer);
  }

  static bool may_take_back(const State& state, Mark mark) {
    return state.again[mark] || (has_computer(state) && state.status == Status::playing);
  }

  /// It has a turn to itself, so that the auditor need allow nothing else to go backwards.
  void take_back(const Person& person) {
    take_turns_until_idle();
    if (!channels_.contains(person.connection) || !person.state) return;
    send(person, person.state->status == Status::over ? Request(Withdraw{}) : Undo{});
    auditor_.allow_taking_back(person.state->room);
    take_turn();
  }

  /// A name is never used again once it is forgotten.
  std::string name_of_guest(std::size_t number) const {
    const std::string name = fmt::format("V{}-{}", parties_, number);
    return forgotten_.contains(name) ? name + "b" : name;
  }

  /// Any guest may act as the host.
  void act_at_party(std::size_t number) {
    Person& guest = guests_.at(number);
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
      const Action other = std::array{Action::end, Action::remove, Action::restore}.at(below(3));
      send(guest, Steer{.party = party_->party,
                        .key = party_->key,
                        .action = one_in(4) ? other : Action::start,
                        .name = name_of_guest(below(guests_.size())),
                        .format = one_in(2) ? Format::arena : Format::rounds});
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
      ++counts[fmt::format("parties finished as {}", name_of(party->format))];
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
    person = {.connection = server_->switchboard.attach(channel, "::1"), .seat = person.seat};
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
    if (one_in(6)) {
      join.computer = engine::Level::random;
      join.mark = one_in(2) ? Mark::X : Mark::O;
    } else if (one_in(2)) {
      join.room =
          new_spelling(one_in(2) ? "thedenatthebackofthehouse" : "theatticatthetopofthestairs");
    }
    if (one_in(8)) join.variant = all_variants()[below(all_variants().size())].name;
    if (one_in(4)) join.first = First::alternate;
    if (one_in(3)) join.clock = 10;
    if (join.room && one_in(4)) join.is_private = true;
    if (one_in(2)) join.token = new_token();
    return join;
  }

  /// Case does not count in a room's name, but is kept, so it tells the auditor which room it is.
  std::string new_spelling(std::string name) {
    ++spellings_;
    for (std::size_t bit = 0; bit < name.size(); ++bit) {
      if ((spellings_ >> bit & 1U) != 0) name[bit] = static_cast<char>(std::toupper(name[bit]));
    }
    return name;
  }

  Request choose(const State& state, Mark mark) {
    if (one_in(state.status == Status::waiting || state.held ? 10 : 150)) return Leave{};
    if (state.status == Status::over) return Again{!one_in(8)};
    if (state.status == Status::waiting || (state.held && one_in(2))) return Presence{!one_in(2)};
    if (one_in(80)) return Resign{};
    if (has_computer(state) && one_in(8)) return AskHint{};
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
    } else if (std::holds_alternative<Hint>(response)) {
      ++counts["hints"];
    }
  }

  // The computer, and the operator.

  /// Hints come at once. A move may take so long that the game has gone on without it.
  void take_jobs() {
    while (const std::optional<Job> job = server_->hub.take_job()) {
      if (const auto* hint = std::get_if<HintJob>(&*job)) {
        server_->switchboard.submit(Advice{hint->asker, Hint{"CC"}});
      } else {
        thoughts_.push_back(std::get<MoveJob>(*job));
      }
    }
  }

  void finish_thought() {
    const auto job = thoughts_.begin() + static_cast<std::ptrdiff_t>(below(thoughts_.size()));
    const std::vector<Cell> legal = job->position.legal();
    server_->switchboard.submit(ComputerMove{job->room, job->position, legal[below(legal.size())]});
    thoughts_.erase(job);
    ++counts["moves of the computer"];
  }

  /// One of the latest players, or the first guest at the party. So every game of a party still has
  /// one name that shows it to be that.
  void forget_somebody() {
    take_turns_until_idle();
    const std::string name =
        one_in(3) ? fmt::format("V{}-0", parties_)
                  : fmt::format("P{}", names_given_ - static_cast<int>(below(people_.size())));
    auditor_.begin_turn(now_);
    if (server_->obey("forget " + name).find("is forgotten") != std::string::npos) {
      ++counts[name.starts_with('V') ? "guests forgotten" : "players forgotten"];
    }
    auditor_.forgot(name);
    party_auditor_.forgot(name);
    forgotten_.insert(name);
    deliver_all();
  }

  // The server.

  /// A failure leaves a wreck: the database's files as they would be found afterwards. The turn
  /// runs on, and the server then starts again on the wreck. If the failure came as lines were
  /// going out, they all count as sent, though nobody hears them.
  void take_turn() {
    const bool may_fail_to_sync = one_in(250);
    fails_when_syncing_ = may_fail_to_sync;
    fails_when_sending_ = !may_fail_to_sync && one_in(150);
    if (fault_ == Sabotage::commits_late) before_sending();
    auditor_.begin_turn(now_);
    server_->switchboard.take_turn(server_time());
    fails_when_syncing_ = fails_when_sending_ = false;
    if (wreck_ && may_fail_to_sync) {
      restart("while committing");
      return;
    }
    take_jobs();
    deliver_all();
    if (wreck_) {
      restart("while sending");
    } else if (one_in(400)) {
      if (!one_in(3)) crash_or_cut_power();
      restart("between turns");
    }
  }

  void take_turns_until_idle() {
    do {
      take_turn();
    } while (server_->switchboard.next_turn().value_or(Time::max()) <= server_time());
  }

  Time server_time() const { return Time() + (now_ - started_at_); }

  void before_sending() {
    if (std::exchange(fails_when_sending_, false)) crash_or_cut_power();
  }

  void crash_or_cut_power() {
    if (one_in(2)) {
      cut_power();
      return;
    }
    failure_ = "crashes";
    wreck_ = std::make_unique<test::TempFolder>();
    for (const char* file : {"server.db", "server.db-wal"}) {
      std::filesystem::copy_file(*folder_ / file, *wreck_ / file);
    }
  }

  void cut_power() {
    failure_ = "power cuts";
    wreck_ = std::make_unique<test::TempFolder>();
    disk_.cut_power(*wreck_ / ".", [this] { return one_in(2); });
  }

  void deliver_all() {
    for (const auto& [id, channel] : channels_) deliver(id, *channel);
    std::erase_if(channels_, [](const auto& entry) { return entry.second->is_closed; });
    auditor_.end_turn();
  }

  void check_for_forgotten_names(const std::string& line) const {
    for (const std::string& part : split_at(line, '"')) {
      require(!forgotten_.contains(part), "a forgotten name is never sent again");
    }
  }

  void deliver(ConnectionId id, Channel& channel) {
    LineFramer lines(channel.responses.size());
    lines.feed(std::exchange(channel.responses, {}));
    while (const auto line = lines.next()) {
      check_for_forgotten_names(line->text);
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

  void restart(const std::string& when) {
    ++counts[std::exchange(failure_, "stops") + ' ' + when];
    server_.reset();
    disk_.settle();
    channels_.clear();
    thoughts_.clear();
    for (Person& person : people_) person.connection = 0;
    guests_.assign(5, {});
    if (wreck_) folder_ = std::move(wreck_);

    std::optional<Store> found(*folder_ / "server.db");
    const std::vector<SavedMatch> matches = found->take_matches();
    auditor_.recovered(matches);
    party_auditor_.recovered(
        matches, found->take_parties(), [&](const auto& name) { return history(*found, name); },
        now_);
    found.reset();

    started_at_ = now_;
    server_.emplace(*folder_ / "server.db", Policy{.grace = 20s}, site_, 1'000'000,
                    [this] { return new_token(); });
    if (fault_ == Sabotage::never_syncs) {
      server_->store.file().sql().exec("PRAGMA synchronous = NORMAL");
    }
  }

  /// Rooms are named after a token's first digits, so those never repeat.
  std::string new_token() { return fmt::format("{:06x}{:026x}", ++tokens_given_, random_()); }

  std::vector<GameRecord> history_outside_parties() {
    std::vector<GameRecord> games = history(server_->store, std::nullopt);
    std::erase_if(games, [](const GameRecord& game) {
      return game.players.x.starts_with('V') || game.players.o.starts_with('V');
    });
    return games;
  }

  static std::vector<GameRecord> history(Store& store, const std::optional<std::string>& player) {
    auto all = std::get<GameList>(store.answer(ListGames{.player = player}));
    while (all.more) {
      const auto page = std::get<GameList>(
          store.answer(ListGames{.before = all.games.back().id, .player = player}));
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
  std::string failure_ = "stops";  ///< What made the wreck.
  bool fails_when_sending_ = false;
  bool fails_when_syncing_ = false;
  SimulatedDisk disk_;
  std::map<ConnectionId, std::shared_ptr<Channel>> channels_;
  web::Site site_{{}};
  std::optional<Server> server_;
  Time started_at_;
  std::vector<MoveJob> thoughts_;  ///< Moves that the computer is working out.
  std::set<std::string> forgotten_;
  Auditor auditor_;
  std::array<Person, 6> people_;
  int names_given_ = 0;
  int tokens_given_ = 0;
  std::uint64_t spellings_ = 0;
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
                            "power cuts while committing",
                            "power cuts while sending",
                            "power cuts between turns",
                            "moves of the computer",
                            "moves undone",
                            "hints",
                            "offers withdrawn",
                            "players forgotten",
                            "guests forgotten",
                            "closed before both had moved",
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
                            "parties finished as arena",
                            "parties finished as rounds",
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

TEST(Simulation, NoticesACommitThatIsNotSynced) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "lost in a crash",
                      broken_promise(Sabotage::never_syncs));
}

TEST(Simulation, NoticesAGameThatIsRecordedTwice) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "in the history once",
                      broken_promise(Sabotage::records_a_game_twice));
}

}  // namespace
}  // namespace ttt::server
