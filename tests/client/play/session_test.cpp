// What a session sends for what is typed, and what it says of what arrives.
#include "client/play/session.hpp"

#include <gmock/gmock.h>

#include "client/play/narration.hpp"

namespace ttt::client {
namespace {

using protocol::State;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;
using Requests = std::vector<protocol::Request>;

/// It keeps what it is sent, and says only what the test posts.
class FakeTable final : public Table {
 public:
  using Table::post;
  using Table::weigh;
  void send(const protocol::Request& request) override { sent.push_back(request); }
  void start_afresh() override { ++fresh_starts; }
  bool is_local() const override { return false; }

  Requests sent;
  int fresh_starts = 0;
};

State after(const Lines& moves, std::string_view variant = "classic") {
  Match match(*find_variant(variant));
  for (const std::string& move : moves) match.play(match.turn(), move);
  return protocol::state_of(match, {.x = "Ada", .o = "Lin"});
}

State won_by_x() { return after({"TL", "CL", "TC", "CC", "TR"}); }

State waiting() { return {.room = "den", .players = {.x = protocol::Occupant{.name = "Ada"}}}; }

protocol::Play play(Move move, int ply) { return {.move = std::move(move), .game = 1, .ply = ply}; }

Lines texts_of(const Messages& messages) {
  Lines lines;
  for (const Message& message : messages) lines.push_back(message.text);
  return lines;
}

/// Ada's side of a match, as X.
struct Ada {
  explicit Ada(const State& state, Style style = Style::letters, Invitation invitation = {},
               Audience audience = {}, bool resumed = false)
      : session(table, style, std::move(invitation), audience) {
    hears(Seated{.mine = {.x = true}, .resumed = resumed});
    greeting = hears(state);
  }

  Lines hears(Event event) {
    table.post(std::move(event));
    return texts_of(session.poll().value());
  }
  /// The table refuses the request that was sent at this index.
  Lines is_refused(std::size_t index, const Refusal& refusal) {
    return hears(Declined{table.sent.at(index), refusal});
  }
  Lines types(std::string_view line) { return texts_of(session.enter(line)); }
  Question question() const { return session.view().question(); }

  FakeTable table;
  Session session;
  Lines greeting;
};

TEST(Session, AMoveStatesItsGameAndPlySoThatAResendIsHarmless) {
  Ada ada(after({"TL", "TR"}));
  ada.types("  CC \r");
  EXPECT_EQ(ada.table.sent, Requests{play("CC", 2)});
  EXPECT_EQ(ada.question(), Question::none);
}

TEST(Session, ATypoDoesNotCostTheTurn) {
  Ada ada(after({}));
  ada.types("ML");
  EXPECT_THAT(ada.is_refused(0, Refusal(code::bad_square, "Try CL.")), ElementsAre("Try CL."));
  EXPECT_EQ(ada.question(), Question::move);
}

TEST(Session, AMoveOutOfTurnIsRefusedAndNeverPlayedLater) {
  for (const State& state : {waiting(), after({"CC"})}) {
    Ada ada(state);
    EXPECT_THAT(ada.types("BR"), ElementsAre(HasSubstr("not your turn")));
    EXPECT_THAT(texts_of(ada.session.choose({2, 2})), ElementsAre(HasSubstr("not your turn")));
    ada.hears(after({"CC", "TL"}));
    EXPECT_THAT(ada.table.sent, IsEmpty());
  }
}

TEST(Session, TheLateRefusalOfAnOvertakenMoveDoesNotAskForARematchTwice) {
  Ada ada(after({}));
  ada.types("CC");
  ada.hears(won_by_x());
  ada.types("y");
  ada.is_refused(0, Refusal(code::not_playing, "The game is over."));
  EXPECT_EQ(ada.question(), Question::none);
}

TEST(Session, TwoDigitsAreARowAndNotAWholeMove) {
  Ada ada(after({}), Style::grid);
  ada.types("10");
  EXPECT_THAT(ada.table.sent, IsEmpty());
  ada.session.forget_row();
  ada.types("1 0");
  EXPECT_EQ(ada.table.sent, Requests{play(Cell{1, 0}, 0)});
}

TEST(Session, OnlyAHostInvitesFriendsToAFullRoom) {
  const Lines line{"ttt join ada"};
  EXPECT_THAT(Ada(after({}), Style::letters, {.commands = line}).session.view().invitation,
              IsEmpty());
  EXPECT_EQ(Ada(after({}), Style::letters, {.commands = line, .from_host = true})
                .session.view()
                .invitation,
            line);
}

TEST(Table, ABacklogThatNobodyTakesKeepsTheSeatAndTheLastState) {
  FakeTable table;
  table.post(Seated{});
  State state;
  for (state.game = 1; state.game <= 3; ++state.game) table.post(state);
  for (int i = 0; i < 1000; ++i) {
    table.weigh(100'000);
    table.post(protocol::Chat{});
  }
  EXPECT_TRUE(std::holds_alternative<Seated>(table.next_event().value()));
  EXPECT_EQ(std::get<State>(table.next_event().value()).game, 3);
  int chat_lines = 0;
  while (table.next_event()) ++chat_lines;
  EXPECT_LT(chat_lines, 100);
}

TEST(Session, OnlyAnAnswerToTheMoveBringsTheQuestionBack) {
  Ada ada(after({}));
  ada.types("CC");
  State lin_away = after({});
  lin_away.players.o->online = false;
  ada.hears(lin_away);
  ada.types("say hello");
  ada.is_refused(1, Refusal(code::rate_limited, "Not so fast."));
  EXPECT_EQ(ada.question(), Question::none);
}

TEST(Session, AGridMoveComesInHalvesOrWhole) {
  for (const Lines& lines :
       {Lines{"1", "2"}, Lines{"1", "help", "2"}, Lines{"1 2"}, Lines{"1,2"}}) {
    Ada ada(after({}), Style::grid);
    for (const std::string& line : lines) ada.types(line);
    EXPECT_EQ(ada.table.sent, Requests{play(Cell{1, 2}, 0)});
  }
}

TEST(Session, ABadHalfStartsTheGridMoveAgain) {
  Ada ada(after({}), Style::grid);
  ada.types("top");
  EXPECT_THAT(ada.types("1"), ElementsAre(HasSubstr("0 to 2")));
  ada.types("0");
  ada.types("2");
  EXPECT_EQ(ada.table.sent, Requests{play(Cell{0, 2}, 0)});
}

TEST(Session, AVariantThatOnlyTheServerKnowsIsPlayedByItsOwnNames) {
  State state = after({});
  state.settings.variant = "cubic";
  state.position.reset();
  Ada ada(state, Style::grid);
  EXPECT_THAT(ada.types("help"), ElementsAre(HasSubstr("resign")));
  ada.types("A1a");
  EXPECT_EQ(ada.table.sent, Requests{play("A1a", 0)});
}

TEST(Session, TheRematchQuestionTakesOnlyYesOrNo) {
  for (const auto& [typed, answer] :
       {std::pair("y", true), {"YES", true}, {"N", false}, {" no ", false}}) {
    Ada ada(won_by_x());
    for (const char* other : {"", "maybe", "TL"}) {
      EXPECT_THAT(ada.types(other), ElementsAre(HasSubstr("Y for another game")));
    }
    ada.types(typed);
    EXPECT_EQ(ada.table.sent, Requests{protocol::Again{answer}});
  }
}

TEST(Session, CommandsWorkOutOfTurn) {
  Ada ada(after({"CC"}));
  for (const char* line : {"Say Well done", "RESIGN", "quit", "quit"}) ada.types(line);
  EXPECT_EQ(ada.table.sent,
            (Requests{protocol::Say{"Well done"}, protocol::Resign{}, protocol::Leave{}}));
}

TEST(Session, ChatThatAServerWouldRefuseIsNotSent) {
  Ada ada(after({}));
  for (const std::string& text : Lines{"", std::string(201, 'a'), "\x1B[2J", "\xFF"}) {
    EXPECT_EQ(ada.types("say " + text).size(), 1U);
  }
  EXPECT_THAT(ada.table.sent, IsEmpty());
}

TEST(Session, AnInvitationNamesItsRoomAsAShellNeedsIt) {
  State state = waiting();
  for (const auto& [room, line] :
       {std::pair("my den", "ttt join pc --room 'my den'"), {"-den", "ttt join pc --room=-den"}}) {
    state.room = room;
    const Ada ada(state, Style::letters, {.commands = {"ttt join pc"}, .names_room = true});
    EXPECT_THAT(ada.greeting, ElementsAre(line, HasSubstr("Waiting")));
  }
}

TEST(Narration, TellsWhoJoinedAndTheOpponentsMovesInYourStyle) {
  Ada ada(waiting(), Style::grid);
  EXPECT_THAT(ada.hears(after({})), ElementsAre("You are X, playing against Lin (O)."));
  EXPECT_THAT(ada.hears(after({"CC"})), IsEmpty());
  EXPECT_THAT(ada.hears(after({"CC", "TR"})), ElementsAre("Lin (O) played 0 2."));
}

TEST(Narration, TellsOnceThatTheOpponentIsAwayAndForHowLong) {
  Ada ada(after({}));
  State away = after({});
  away.players.o = {.name = "Lin", .online = false, .forfeit_ms = 119'500};
  EXPECT_THAT(ada.hears(away), ElementsAre("Lin (O) is away, and has 120 s to return."));
  EXPECT_THAT(ada.hears(away), IsEmpty());
  EXPECT_THAT(ada.hears(after({})), ElementsAre("Lin (O) is back."));
}

TEST(Narration, ExplainsAnEndingThatTheBoardDoesNotShow) {
  for (const auto& [why, sentence] : {std::pair("resign", "Lin (O) resigned."),
                                      {"timeout", "Lin (O) ran out of time."},
                                      {"lightning", "Lin (O) lost by lightning."}}) {
    Match match;
    match.concede(Mark::O, why);
    EXPECT_THAT(Ada(after({})).hears(protocol::state_of(match, {.x = "Ada", .o = "Lin"})),
                ElementsAre(sentence));
  }
}

TEST(Narration, TellsOfARematchOffer) {
  State offered = won_by_x();
  offered.again.o = true;
  Ada ada(won_by_x());
  EXPECT_THAT(ada.hears(offered), ElementsAre("Lin (O) wants another game."));
  EXPECT_EQ(ada.question(), Question::again);
}

TEST(Narration, AWrongBoardIsExplainedInNumbersToThoseWhoTypeNumbers) {
  Ada ada(after({"CC TL", "TL BC"}, "ultimate"), Style::grid);
  ada.types("0 0");
  EXPECT_THAT(ada.is_refused(0, Refusal(code::wrong_board, "Play in BC.")),
              ElementsAre("You must play in rows 6-8, columns 3-5."));
}

State with_lin_away(State state) {
  state.players.o = {.name = "Lin", .online = false, .forfeit_ms = 100'000};
  return state;
}

TEST(Session, QuittingOnAnAbsentOpponentSaysFirstThatWaitingWins) {
  for (const char* confirmation : {"y", "quit"}) {
    Ada ada(with_lin_away(after({})));
    ada.types("quit");
    EXPECT_THAT(ada.session.view().prompt, testing::ContainsRegex("Wait [0-9]+ s and you win"));
    ada.types("n");
    EXPECT_EQ(ada.question(), Question::move);
    ada.session.quit();
    EXPECT_THAT(ada.table.sent, IsEmpty());
    ada.types(confirmation);
    EXPECT_EQ(ada.table.sent, Requests{protocol::Leave{}});
  }
}

TEST(Session, TheWarningGoesWhenTheOpponentIsBack) {
  Ada ada(with_lin_away(after({})));
  ada.types("quit");
  ada.hears(after({}));
  EXPECT_EQ(ada.question(), Question::move);
}

TEST(Narration, NamesWhoReallyLeftWhenTheOtherWasOnlyAway) {
  Match match;
  match.leave(Mark::X);
  for (State closed : {protocol::state_of(match, {.x = "Ada", .o = "Lin"}), won_by_x()}) {
    Ada ada(with_lin_away(closed.result->reason == reason::left ? after({}) : won_by_x()));
    closed.status = Status::closed;
    closed.players.x->online = closed.players.o->online = false;
    EXPECT_THAT(ada.hears(closed), testing::Not(testing::Contains(HasSubstr("Lin (O) left"))));
    EXPECT_EQ(ada.session.view().leaver, Mark::X);
    EXPECT_EQ(summary_of(ada.session.view()),
              closed.result->reason == reason::left
                  ? "Ada (X) left the match. Lin (O) wins! Ada 0, Lin 1, 0 draws."
                  : "Ada (X) wins! Ada 1, Lin 0, 0 draws.");
  }
}

TEST(Narration, DecliningARematchDoesNotReadAsLosingByLeaving) {
  Ada ada(won_by_x());
  State closed = won_by_x();
  closed.status = Status::closed;
  closed.players.o->online = false;
  ada.hears(closed);
  EXPECT_EQ(summary_of(ada.session.view()),
            "Ada (X) wins! Ada 1, Lin 0, 0 draws. Lin (O) left after that game.");
}

TEST(Session, NoForfeitCountsDownWhileTheServerIsOutOfReach) {
  Ada ada(with_lin_away(after({})));
  ada.hears(ConnectionChanged{.up = false});
  EXPECT_FALSE(ada.session.view().state->players.o->forfeit_ms);
}

TEST(Session, AReturningHostChoosesBetweenTheOldMatchAndANewOne) {
  const Invitation host{.commands = {"ttt join pc"}, .from_host = true};
  Ada afresh(after({}), Style::letters, host, {.is_person = true}, true);
  EXPECT_THAT(afresh.session.view().prompt, HasSubstr("Carry on against Lin (O)?"));
  afresh.types("N");
  EXPECT_EQ(afresh.table.fresh_starts, 1);

  Ada carries_on(after({}), Style::letters, host, {.is_person = true}, true);
  carries_on.types("CC");
  EXPECT_EQ(carries_on.table.sent, Requests{play("CC", 0)});

  const Ada script(after({}), Style::letters, host, {}, true);
  EXPECT_EQ(script.question(), Question::move);
  EXPECT_THAT(script.greeting, testing::Contains(HasSubstr("type new")));
}

TEST(Session, AHostGetsTheLinkToItsOwnRoomAndItsServersWarnings) {
  State state = waiting();
  state.room = "my den";
  const Ada ada(
      state, Style::letters,
      {.page = net::Address{.host = "pc"}, .warnings = {"No discovery."}, .from_host = true});
  EXPECT_EQ(ada.session.view().link, "http://pc:7753/r/my%20den?join");
  EXPECT_EQ(ada.session.view().watch_link, "http://pc:7753/r/my%20den?watch");
  EXPECT_THAT(ada.greeting, testing::Contains("No discovery."));
}

TEST(Session, AHeldRoomAsksForNoMoveUntilItsMakerIsBack) {
  State held = after({});
  held.held = true;
  held.players.x->online = false;
  FakeTable table;
  Session session(table, Style::letters);
  table.post(Seated{.mine = {.o = true}});
  table.post(held);
  session.poll();
  EXPECT_THAT(texts_of(*session.poll()),
              testing::Contains(HasSubstr("Waiting for Ada to come back")));
  EXPECT_FALSE(session.view().has_match());
  table.post(after({}));
  EXPECT_THAT(texts_of(*session.poll()), ElementsAre("Ada (X) is back."));
}

State starting(const Lines& moves) {
  State state = after(moves);
  state.settings.clock = 30;
  state.starting = true;
  return state;
}

TEST(Session, SaysThatTheClockHasNotBegunAndWhenItDoes) {
  Ada ada(starting({}));
  EXPECT_THAT(ada.greeting, testing::Contains(HasSubstr("The clock has not begun")));
  EXPECT_THAT(ada.hears(starting({"CC"})), IsEmpty());
  State begun = starting({"CC", "TL"});
  begun.starting = false;
  EXPECT_THAT(ada.hears(begun), ElementsAre("Lin (O) played TL.", HasSubstr("clock is running")));
  State rematch = starting({});
  rematch.game = 2;
  EXPECT_THAT(ada.hears(rematch), ElementsAre(HasSubstr("The clock has not begun")));
}

TEST(Session, QuittingAGameThatHasNotBegunIsNotCalledALoss) {
  Ada ada(starting({"CC"}));
  State state = starting({"CC"});
  state.players.o = {.name = "Lin", .online = false, .forfeit_ms = 120'000};
  EXPECT_THAT(ada.hears(state), ElementsAre(HasSubstr("is away"), HasSubstr("nobody loses")));
  ada.types("quit");
  EXPECT_THAT(ada.table.sent, ElementsAre(protocol::Leave{}));
}

TEST(Session, AMatchThatEndsWithNoResultSaysSoAndAnEarlierScoreStands) {
  for (const auto& [game, words] :
       {std::pair{1, "The match ended with no result."},
        {2, "Game 2 ended with no result, so the score stands: Ada 1, Lin 0, 0 draws."}}) {
    State state = starting({});
    state.game = game;
    state.score.wins.x = game - 1;
    Ada ada(state);
    state.status = Status::closed;
    state.players.o->online = false;
    state.halt();
    EXPECT_THAT(ada.hears(state), ElementsAre("Lin (O) left the match.", words));
    EXPECT_EQ(summary_of(ada.session.view()), std::string("Lin (O) left the match. ") + words);
  }
}

TEST(Session, OnlyTheServersWordMakesAnOpponentTheComputer) {
  State state = after({});
  state.players.o->name = "Computer/best";
  EXPECT_FALSE(Ada(state).session.view().is_practice);
  state.players.o->computer = true;
  EXPECT_TRUE(Ada(state).session.view().is_practice);
}

TEST(Session, ChatToSomebodyWhoIsAwaySaysSo) {
  State state = after({});
  state.players.o->online = false;
  Ada ada(state);
  EXPECT_THAT(ada.hears(protocol::Chat{"Ada", Mark::X, "hi"}),
              ElementsAre("<X Ada> hi", HasSubstr("Lin (O) is away")));
}

TEST(Session, APersonIsToldThatGuestIsNotRated) {
  State state = waiting();
  state.players.x->name = "Guest";
  state.unrated = protocol::Unrated::guest;
  EXPECT_THAT(Ada(state, Style::letters, {}, {.is_person = true}).greeting,
              testing::Contains(HasSubstr("You are Guest, whose games are not rated.")));
}

TEST(Session, ATableSaysOnceWhyItIsNotRatedAndWhenItIsAgain) {
  using enum protocol::Unrated;
  State state = after({});
  Ada ada(state, Style::letters, {}, {.is_person = true});
  for (const auto& [reason, words] : {std::pair(guest, "one player is Guest"),
                                      {is_private, "private"},
                                      {same_name, "the same name"},
                                      {no_key, "another device"}}) {
    state.unrated = reason;
    EXPECT_THAT(ada.hears(state), ElementsAre(HasSubstr(words)));
    EXPECT_THAT(ada.hears(state), IsEmpty());
    EXPECT_THAT(Ada(state).greeting, testing::Each(testing::Not(HasSubstr("rated"))));
  }
  EXPECT_THAT(ada.hears(after({})), ElementsAre("Games here are rated now."));
}

TEST(Session, ANumberedNameIsExplainedOnceHoweverOftenTheLinkDrops) {
  Ada ada(waiting(), Style::letters, {}, {.is_person = true});
  const protocol::Welcome numbered{.name = "Ada 2", .wanted = "Ada"};
  EXPECT_THAT(ada.hears(numbered), ElementsAre(HasSubstr("so you are Ada 2.")));
  EXPECT_THAT(ada.hears(numbered), IsEmpty());
  EXPECT_THAT(ada.hears(protocol::Welcome{.name = "Ada"}), ElementsAre("You are now Ada."));

  ada.types("Name  Zoë B ");
  ada.types("code http://attic:7753/#code=K7Q-M2X-PDA.");
  EXPECT_THAT(ada.types("name " + std::string(33, 'a')), ElementsAre(HasSubstr("the limit is 32")));
  EXPECT_THAT(ada.types("give"), ElementsAre(HasSubstr("Nobody is asking")));
  EXPECT_EQ(ada.table.sent, (Requests{protocol::Rename{"Zoë B"}, protocol::Redeem{"K7Q-M2X-PDA"}}));
}

TEST(Session, AHostAnswersOnlyTheClaimThatTheyWereShown) {
  using Claim = NameClaims::Claim;
  const Claim lin{1, "Lin 2", "Lin"};
  const Claim sam{2, "Sam 2", "Sam"};
  Loop loop;
  std::vector<Claim> given;
  NameClaims claims(
      loop, [&] { return std::vector{sam, lin}; }, [&](const Claim& one) { given.push_back(one); });
  FakeTable table;
  Session session(table, Style::letters, {}, {}, &claims);
  session.give_name();
  EXPECT_THAT(texts_of(session.poll().value()), ElementsAre(HasSubstr("Lin 2 asked to be Lin.")));
  session.enter("give up");
  session.enter("ignore");
  EXPECT_FALSE(session.poll());
  loop.wait_until([&] { return claims.current() == sam; });
  session.give_name();
  EXPECT_THAT(given, IsEmpty());
  session.poll();
  session.give_name();
  session.give_name();
  EXPECT_THAT(given, ElementsAre(sam));
}

TEST(Session, AReviewTakesBackAYesSoThatNoGameStartsBehindIt) {
  State state = won_by_x();
  state.again.x = true;
  Ada ada(state);
  ada.types("review");
  EXPECT_EQ(ada.session.take_review().value().moves, (Lines{"TL", "CL", "TC", "CC", "TR"}));
  EXPECT_EQ(ada.table.sent, Requests{protocol::Withdraw{}});

  state.opener.reset();
  EXPECT_THAT(Ada(state).types("review"), ElementsAre(HasSubstr("cannot do that")));
}

TEST(Session, MuteHidesOnlyOtherPeoplesChat) {
  Ada ada(after({}));
  const protocol::Chat lins{.name = "Lin", .mark = Mark::O, .text = "boo"};
  ada.types("mute");
  EXPECT_THAT(ada.hears(lins), IsEmpty());
  EXPECT_THAT(ada.hears(protocol::Chat{.name = "Ada", .mark = Mark::X, .text = "hi"}),
              ElementsAre("<X Ada> hi"));
  ada.types("UNMUTE");
  EXPECT_THAT(ada.hears(lins), ElementsAre("<O Lin> boo"));
}

TEST(Session, AWordThatIsNoMoveGetsAdviceAtEveryPrompt) {
  for (const State& state : {waiting(), after({}), after({"CC"}), won_by_x()}) {
    for (const Style style : {Style::letters, Style::grid}) {
      Ada ada(state, style, {}, {.is_person = true});
      EXPECT_THAT(ada.types("gg"), ElementsAre(HasSubstr("type: say gg")));
      EXPECT_THAT(ada.types("brb"), ElementsAre(HasSubstr("type: say brb")));
      EXPECT_THAT(ada.types("Resgin"), ElementsAre(HasSubstr("Did you mean resign?")));
      EXPECT_THAT(ada.types("undo"), ElementsAre(HasSubstr("against the computer only")));
      EXPECT_THAT(ada.table.sent, IsEmpty());
      EXPECT_FALSE(ada.session.view().row);
    }
  }
}

TEST(Session, ANewcomerToUltimateIsToldOnceWhyTheBoardIsForced) {
  const auto explains = testing::Contains(HasSubstr("picks the next board"));
  Ada ada(after({}, "ultimate"), Style::letters, {}, {.is_new_to_ultimate = true});
  EXPECT_THAT(ada.greeting, testing::Not(explains));
  EXPECT_THAT(ada.hears(after({"CC TL", "TL BC"}, "ultimate")),
              testing::Contains(HasSubstr("square BC of its board, so you play in board BC.")));
  EXPECT_THAT(ada.hears(after({"CC TL", "TL BC", "BC TR", "TR CL"}, "ultimate")),
              testing::Not(explains));
  EXPECT_THAT(Ada(after({"CC TL", "TL BC"}, "ultimate")).greeting, testing::Not(explains));
}

TEST(Narration, GivesTheRivalryFromTheLeadersSide) {
  const auto text = [](int wins, int draws, int losses) {
    return rivalry_text(
        {.name = "Ada", .against = "Lin", .wins = wins, .draws = draws, .losses = losses});
  };
  EXPECT_EQ(text(12, 4, 9), "Ada leads Lin 12-9, 4 draws");
  EXPECT_EQ(text(1, 0, 2), "Lin leads Ada 2-1");
  EXPECT_EQ(text(0, 1, 0), "Ada and Lin are level at 0-0, 1 draw");
  EXPECT_EQ(text(0, 0, 0), "");
}

TEST(Session, AGuestIsShownLinksOnlyToAServerThatHasAPage) {
  for (const bool has_page : {false, true}) {
    FakeTable table;
    Session session(table, Style::letters, {.page = net::Address{.host = "pc"}});
    table.post(protocol::Welcome{.name = "Ada", .serves_page = has_page});
    table.post(Seated{.mine = {.x = true}});
    table.post(waiting());
    while (session.poll()) continue;
    EXPECT_EQ(session.view().link.empty(), !has_page);
    EXPECT_EQ(session.view().watch_link.empty(), !has_page);
  }
}

}  // namespace
}  // namespace ttt::client
