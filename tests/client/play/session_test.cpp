// What a session sends for what is typed, and what it says of what arrives.
#include "client/play/session.hpp"

#include <gmock/gmock.h>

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
  void send(const protocol::Request& request) override { sent.push_back(request); }
  void ask_for_hint() override {}

  Requests sent;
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
  explicit Ada(const State& state, Style style = Style::letters, Invitation invitation = {})
      : session(table, style, std::move(invitation)) {
    hears(Seated{.mine = {.x = true}});
    greeting = hears(state);
  }

  Lines hears(Event event) {
    table.post(std::move(event));
    return texts_of(session.poll().value());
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
  EXPECT_THAT(ada.hears(Refusal(code::bad_square, "Try CL.")), ElementsAre("Try CL."));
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
  ada.hears(Refusal(code::not_playing, "The game is over."));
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

TEST(Table, OldStatesGiveWayWhileNobodyTakesThem) {
  FakeTable table;
  State state;
  for (state.game = 1; state.game <= 10'005; ++state.game) table.post(state);
  EXPECT_EQ(std::get<State>(table.next_event().value()).game, 6);
}

TEST(Session, OnlyAnAnswerToTheMoveBringsTheQuestionBack) {
  Ada ada(after({}));
  ada.types("CC");
  State lin_away = after({});
  lin_away.players.o->online = false;
  ada.hears(lin_away);
  ada.hears(Refusal(code::rate_limited, "Not so fast."));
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
  EXPECT_THAT(ada.hears(Refusal(code::wrong_board, "Play in BC.")),
              ElementsAre("You must play in rows 6-8, columns 3-5."));
}

}  // namespace
}  // namespace ttt::client
