// A Hub with a party in it.
#pragma once

#include <gmock/gmock.h>

#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {

class AtAParty : public HubTest {
 protected:
  void open(const protocol::OpenParty& settings = {.variant = "classic"}) {
    host = &arrive();
    ASSERT_EQ(ask(*host, settings), "party_opened");
    party = host->opened;
  }

  std::string steer(protocol::Action action, const std::string& name = "",
                    const std::string& to = "") {
    host = &arrive();
    const std::string news =
        ask(*host, protocol::Steer{party.party, party.key, action, name, to, format});
    wait(0s);
    return news;
  }

  protocol::Enter entry(std::string_view name) const {
    return {party.party, fmt::format("{:032x}", std::hash<std::string_view>()(name))};
  }

  Client& come(std::string_view name) {
    Client& client = arrive(name);
    EXPECT_THAT(ask(client, entry(name)), testing::StartsWith("party"));
    wait(0s);
    return client;
  }

  void enter_again(Client& client) {
    ask(client, entry(*client.party.you));
    wait(0s);
  }

  /// Ada as X and Lin as O, at the start of a party.
  Pair start_with_two() {
    if (party.party.empty()) open();
    const Pair pair{come("Ada"), come("Lin")};
    steer(protocol::Action::start);
    EXPECT_EQ(pair.x.news(), "joined state");
    EXPECT_EQ(pair.o.news(), "joined state");
    return pair;
  }

  protocol::PartyState look() {
    Client& client = arrive();
    EXPECT_EQ(ask(client, protocol::Follow{party.party}), "party");
    disconnect(client);
    return client.party;
  }

  /// "Ada 2 resting, Lin 0 ready"
  std::string table() {
    std::string text;
    for (const protocol::PartyPlayer& player : look().players) {
      text += fmt::format("{}{} {} {}", text.empty() ? "" : ", ", player.name, player.points,
                          name_of(player.doing));
    }
    return text;
  }

  bool is_gone() {
    return ask(arrive(), protocol::Steer{party.party, "no key"}) == "no_such_party";
  }

  /// Both move, and then this one resigns.
  void lose(Client& loser, Client& winner) {
    const bool is_x = loser.joined.mark == Mark::X;
    move(is_x ? loser : winner, "CC");
    move(is_x ? winner : loser, "TL");
    ask(loser, protocol::Resign{});
    EXPECT_TRUE(loser.state.result);
    winner.news();
  }

  /// A new server, with all that was stored of the party.
  void restart_party() {
    SavedParty saved{.age = 0s};
    for (const PartySetup& setup : stored<PartySetup>()) {
      if (setup.name == party.party) saved.setup = setup;
    }
    std::map<PlayerId, Entrant> entrants;
    for (const Entrant& entrant : stored<Entrant>()) entrants[entrant.id] = entrant;
    for (const auto& [id, entrant] : entrants) saved.entrants.push_back(entrant);
    saved.meetings = stored<Meeting>();
    std::ranges::reverse(saved.meetings);  // The first of each is taken.
    start({});
    hub->restore({.parties = {saved}}, now);
  }

  protocol::PartyOpened party;
  std::optional<protocol::Format> format;  ///< For `start`.
  Client* host = nullptr;                  ///< The last to steer.
};

}  // namespace ttt::server
