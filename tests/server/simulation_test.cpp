// Random players against the real core and store, with no sockets or sleeps. They move, drop out
// and come back while time jumps and the server crashes, and the Auditor checks all that is sent.
//
// For a long run: TTT_SIMULATION_STEPS=1000000 server_tests --gtest_filter='Simulation.*'
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "server/core/hub.hpp"
#include "server/store/store.hpp"
#include "tests/server/auditor.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using namespace protocol;

/// A fault to put in on purpose, to show that the simulation would notice it.
enum class Fault : std::uint8_t { none, sends_before_committing, records_games_twice };

class World {
 public:
  explicit World(Fault fault = Fault::none) : fault_(fault) { restart(); }

  /// A step is one event: something a player does, or time passing.
  void run(std::int64_t steps) {
    for (std::int64_t step = 0; step < steps; ++step) {
      if (one_in(25)) {
        pass_time();
      } else {
        act(people_.at(below(people_.size())));
      }
      if (!one_in(3)) end_turn();  // Otherwise the next event shares this one's commit.
    }
    end_turn();
    restart();
    auditor_.check_history(whole_history());
    for (const auto& [reason, games] : auditor_.endings()) counts["ended by " + reason] = games;
  }

  std::map<std::string, std::int64_t> counts;

 private:
  /// What a client knows.
  struct Person {
    ConnectionId connection = 0;
    std::optional<Joined> seat;
    std::optional<State> state;
  };

  /// The effects of one event, which wait for the end of the turn.
  struct Event {
    Time time;
    Effects effects;
    std::optional<std::string> resumed_token;
  };

  // The standard fixes this generator's output but not its distributions', so none are used.
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(std::size_t chances) { return below(chances) == 0; }

  // The players.

  void act(Person& person) {
    if (!open_.contains(person.connection)) {
      connect(person);
      return;
    }
    if (one_in(40)) {
      ++counts["drops"];
      apply(hub_->disconnect(person.connection, now_));
    } else if (one_in(80)) {
      connect(person);  // The old link has died, but the server does not know it.
    } else if (!person.state) {
      send(person, person.seat ? Request(Resume{*person.seat->token}) : random_join());
    } else {
      send(person, choose(*person.state, *person.seat->mark));
    }
  }

  void connect(Person& person) {
    person.connection = ++last_connection_;
    person.state.reset();
    open_.insert(person.connection);
    apply(hub_->connect(person.connection, std::nullopt, now_));
    send(person, Hello{.name = fmt::format("P{}", person.connection),
                       .heartbeat = one_in(2) ? std::optional(10) : std::nullopt});
  }

  Join random_join() {
    Join join;
    if (one_in(3)) join.room = one_in(2) ? "den" : "attic";
    if (one_in(8)) join.variant = all_variants()[below(all_variants().size())].name;
    if (one_in(4)) join.first = First::alternate;
    if (one_in(3)) join.clock = 10;
    if (join.room && one_in(4)) join.is_private = true;
    return join;
  }

  Request choose(const State& state, Mark mark) {
    if (one_in(state.status == Status::waiting ? 10 : 150)) return Leave{};
    if (state.status == Status::over) return Again{!one_in(8)};
    if (state.status == Status::waiting) return Ping{};
    if (one_in(80)) return Resign{};
    if (state.turn != mark && !one_in(5)) return Ping{};
    const std::vector<Cell> legal = state.position->legal();
    return Play{state.variant()->name_of(legal.at(below(legal.size()))), state.game, state.ply};
  }

  void send(const Person& person, const Request& request) {
    apply(hub_->receive(person.connection, {.text = encode_request(request)}, now_));
    if (const auto* resume = std::get_if<Resume>(&request)) {
      turn_.back().resumed_token = resume->token;
    }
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
      if (state->status == Status::closed) person = {.connection = person.connection};
    } else if (const auto* refusal = std::get_if<Refusal>(&response)) {
      if (refusal->code == "bad_token") person.seat.reset();
    }
  }

  // The server's loop.

  void pass_time() {
    now_ += one_in(60) ? 61min : one_in(10) ? 25s : 2s;  // NOLINT(*-nested-conditional-operator)
    apply(hub_->tick(now_));
  }

  void apply(Effects effects) {
    for (const Effect& effect : effects) {
      if (const auto* close = std::get_if<Close>(&effect)) open_.erase(close->connection);
      const auto* change = std::get_if<Change>(&effect);
      if (!change) continue;
      store_->apply(*change);
      uncommitted_ = true;
      if (std::holds_alternative<ForgetMatch>(*change)) ++counts["matches expired"];
      if (fault_ == Fault::records_games_twice && std::holds_alternative<GameRecord>(*change)) {
        store_->apply(*change);
      }
    }
    turn_.push_back({.time = now_, .effects = std::move(effects)});
  }

  void end_turn() {
    const bool has_changes = std::exchange(uncommitted_, false);
    if (has_changes && one_in(150)) {
      if (fault_ == Fault::sends_before_committing) release(true);
      crash("crashes before the commit");
      return;
    }
    store_->commit();
    if (has_changes && one_in(150)) {
      release(false);  // Anyone might have been sent these lines, so they count.
      crash("crashes before sending");
      return;
    }
    release(true);
    if (one_in(600)) crash("crashes between turns");
  }

  void release(bool arrives) {
    for (const Event& event : std::exchange(turn_, {})) {
      auditor_.set_time(event.time);
      for (const Effect& effect : event.effects) {
        if (const auto* change = std::get_if<Change>(&effect)) auditor_.stored(*change);
        if (const auto* close = std::get_if<Close>(&effect)) auditor_.closed(close->connection);
        if (const auto* sent = std::get_if<Send>(&effect)) release(*sent, event, arrives);
      }
      auditor_.check_seats();
    }
  }

  void release(const Send& sent, const Event& event, bool arrives) {
    const Response response = decode_response(*sent.line).value();
    auditor_.sent(sent.to, response);
    if (const auto* refusal = std::get_if<Refusal>(&response)) {
      ++counts["refused with " + refusal->code];
      if (refusal->code == "bad_token") auditor_.refused_token(event.resumed_token.value());
    }
    for (Person& person : people_) {
      if (arrives && person.connection == sent.to) hear(person, response);
    }
  }

  void crash(const std::string& when) {
    ++counts[when];
    restart();
  }

  void restart() {
    turn_.clear();
    open_.clear();
    store_.emplace(folder_ / "server.db");  // The old one goes first, with its open transaction.
    hub_.emplace(Policy{.grace = 20s}, store_->server_id(),
                 [this] { return fmt::format("{:016x}", random_()); });
    const std::vector<SavedMatch> matches = store_->load_matches();
    auditor_.recovered(matches);
    hub_->restore(matches, now_);
  }

  std::vector<GameRecord> whole_history() {
    GameList all = store_->history({});
    while (all.more) {
      const GameList page = store_->history({.before = all.games.back().id});
      all.games.insert(all.games.end(), page.games.begin(), page.games.end());
      all.more = page.more;
    }
    return all.games;
  }

  QuietLog quiet_;
  test::TempFolder folder_;
  Fault fault_;
  std::mt19937_64 random_{1};
  Time now_;
  std::optional<Store> store_;
  std::optional<Hub> hub_;
  Auditor auditor_;
  std::array<Person, 6> people_;
  std::set<ConnectionId> open_;
  ConnectionId last_connection_ = 0;
  std::vector<Event> turn_;
  bool uncommitted_ = false;
};

TEST(Simulation, NothingThatWasSentIsLost) {
  World world;
  ASSERT_NO_THROW(world.run(std::stoll(environment("TTT_SIMULATION_STEPS").value_or("8000"))));
  for (const auto& [event, count] : world.counts) fmt::print("{:>9} {}\n", count, event);
  for (const char* event :
       {"joins", "moves", "drops", "resumes", "matches expired", "crashes before the commit",
        "crashes before sending", "crashes between turns", "ended by line", "ended by full",
        "ended by resign", "ended by left", "ended by timeout", "refused with replaced",
        "refused with bad_token", "refused with stale_move", "refused with room_full"}) {
    EXPECT_GT(world.counts[event], 0) << event;
  }
}

std::string broken_promise(Fault fault) try {
  World(fault).run(2000);
  return "none";
} catch (const std::logic_error& error) {
  return error.what();
}

TEST(Simulation, NoticesAStateThatIsSentBeforeItIsCommitted) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "lost in a crash",
                      broken_promise(Fault::sends_before_committing));
}

TEST(Simulation, NoticesAGameThatIsRecordedTwice) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "in the history once",
                      broken_promise(Fault::records_games_twice));
}

}  // namespace
}  // namespace ttt::server
