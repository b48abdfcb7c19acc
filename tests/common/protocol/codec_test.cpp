// Messages to and from JSON: requests are read strictly, and responses tolerantly.
#include "common/protocol/codec.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>
#include <set>

#include "common/text/render.hpp"

namespace ttt::protocol {
namespace {

using namespace std::string_literals;

std::string verdict(const std::string& line) {
  const auto decoded = decode_request(line);
  const auto* refusal = std::get_if<Refusal>(&decoded);
  return refusal ? refusal->code : "accepted";
}

Request request(const std::string& line) { return std::get<Request>(decode_request(line)); }

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Requests, EveryTypeIsReadAndSurvivesARoundTrip) {
  const std::vector<std::pair<std::string, Request>> examples{
      {R"({"type":"hello"})", Hello{}},
      {R"({"type":"hello","name":"\"林\\","protocol":1,"heartbeat":5})", Hello{"\"林\\", 1, 5}},
      {R"({"type":"join"})", Join{}},
      {R"({"type":"join","room":"den","variant":"ultimate","first":"alternate","private":true,)"
       R"("clock":30})",
       Join{"den", "ultimate", First::alternate, true, 30}},
      {R"({"type":"move","square":"CC TL"})", Play{.move = "CC TL"}},
      {R"({"type":"move","row":0,"col":2,"game":3,"ply":4})", Play{Cell{0, 2}, 3, 4}},
      {R"({"type":"again","answer":true})", Again{true}},
      {R"({"type":"again","answer":false})", Again{false}},
      {R"({"type":"resign"})", Resign{}},
      {R"({"type":"leave"})", Leave{}},
      {R"({"type":"ping"})", Ping{}},
      {R"({"type":"resume","token":"abc"})", Resume{"abc"}},
      {R"({"type":"watch","room":"den"})", Watch{"den"}},
      {R"({"type":"chat","text":"well played"})", Say{"well played"}},
      {R"({"type":"rooms","after":"den"})", ListRooms{"den"}},
      {R"({"type":"history","before":4294967300})", ListGames{.before = 4'294'967'300}},
      {R"({"type":"history","id":7})", ListGames{.id = 7}},
      {R"({"type":"history","player":" Ada "})", ListGames{.player = "Ada"}},
      {R"({"type":"join","token":"0123456789abcdef0123456789abcdef"})",
       Join{.token = "0123456789abcdef0123456789abcdef"}},
      {R"({"type":"join","computer":" Best","mark":"o"})",
       Join{.computer = engine::Level::best, .mark = Mark::O}},
      {R"({"type":"standings"})", ListStandings{"classic", 0}},
      {R"({"type":"standings","variant":"ULTIMATE","skip":100})", ListStandings{"ultimate", 100}},
      {R"({"type":"rivalry","name":"Ada","against":"Lin"})", AskRivalry{"Ada", "Lin"}},
      {R"({"type":"join","room":"den","existing":true,"clock":0})",
       Join{.room = "den", .clock = 0, .existing = true}},
      {R"({"type":"withdraw"})", Withdraw{}},
      {R"({"type":"presence","here":false})", Presence{false}},
      {R"({"type":"rename","name":" Ada"})", Rename{"Ada"}},
      {R"({"type":"recap"})", AskRecap{}},
      {R"({"type":"review","variant":"Classic","first":"o","moves":["CC","TL"]})",
       AskReview{"classic", Mark::O, {"CC", "TL"}}},
      {R"({"type":"hint"})", AskHint{}},
      {R"({"type":"undo"})", Undo{}},
      {R"({"type":"open_party"})", OpenParty{"ultimate", 20, 900}},
      {R"({"type":"open_party","variant":"classic","clock":1,"seconds":5})",
       OpenParty{"classic", 1, 5}},
      {R"({"type":"enter","party":"fox ","token":"0123456789abcdef0123456789abcdef"})",
       Enter{"fox", "0123456789abcdef0123456789abcdef"}},
      {R"({"type":"follow","party":"fox"})", Follow{"fox"}},
      {R"({"type":"steer","party":"fox","key":"k","action":"End"})",
       Steer{"fox", "k", Action::end}},
      {R"({"type":"steer","party":"fox","key":"k","action":"remove","name":"Ada"})",
       Steer{"fox", "k", Action::remove, "Ada"}},
      {R"({"type":"steer","party":"fox","key":"k","action":"rename","name":"Alxe","to":"Alex "})",
       Steer{"fox", "k", Action::rename, "Alxe", "Alex"}},
      {R"({"type":"steer","party":"fox","key":"k","action":"start","format":"Rounds"})",
       Steer{.party = "fox", .key = "k", .format = Format::rounds}},
      {R"({"type":"parties"})", ListFinishedParties{}},
      {R"({"type":"rename","name":"Ada","key":"0123456789abcdef0123456789abcdef"})",
       Rename{"Ada", "0123456789abcdef0123456789abcdef"}},
      {R"({"type":"hand_over"})", HandOver{}},
      {R"({"type":"redeem","code":"K7Q-M2X-PDA"})", Redeem{"K7Q-M2X-PDA"}}};
  std::set<std::size_t> types;
  for (const auto& [line, meaning] : examples) {
    EXPECT_EQ(request(line), meaning) << line;
    const std::string encoded = encode_request(meaning);
    EXPECT_EQ(encoded.find('\n'), encoded.size() - 1) << line;
    EXPECT_EQ(request(encoded), meaning) << line;
    types.insert(meaning.index());
  }
  EXPECT_EQ(types.size(), std::variant_size_v<Request>);
}

TEST(Requests, AByteOrderMarkSpacesAndUnknownFieldsAreIgnored) {
  EXPECT_EQ(request("\uFEFF { \"type\" : \"ping\", \"new\" : [1, {}] } \r"), Request(Ping{}));
  EXPECT_EQ(request(R"({"type":"watch","room":"  den "})"), Request(Watch{"den"}));
}

TEST(Requests, MustBeJsonInUtf8WithNoNul) {
  for (const std::string& line :
       {"TL"s, R"({"type":"ping")"s, R"({"type":"ping"}{"type":"ping"})"s, "{'type':'ping'}"s,
        R"({"type":"ping"})"s + '\0', R"({"type":"ping"})"s + '\0' + "more",
        "{\"type\":\"ping\",\"x\":\"\xFF\"}"s, "{\"type\":\"ping\",\"x\":\"\xC0\xAF\"}"s,
        R"({"type":"hello","name":"\ud800"})"s}) {
    EXPECT_EQ(verdict(line), "bad_json") << line;
  }
}

TEST(Requests, MustBeObjectsOfAKnownType) {
  for (const char* line : {"[]", "7", "null", R"("ping")", "{}", R"({"type":7})"}) {
    EXPECT_EQ(verdict(line), "bad_message") << line;
  }
  EXPECT_EQ(verdict(R"({"type":"dance"})"), "unknown_type");
}

TEST(Requests, FieldsMustBePresentAndOfTheRightType) {
  for (const char* line :
       {R"({"type":"move"})", R"({"type":"move","row":1})", R"({"type":"move","square":5})",
        R"({"type":"again"})", R"({"type":"again","answer":1})", R"({"type":"resume"})",
        R"({"type":"watch"})", R"({"type":"chat"})", R"({"type":"hello","name":["Ada"]})",
        R"({"type":"join","first":"o"})", R"({"type":"join","variant":"chess"})",
        R"({"type":"join","private":"yes"})", R"({"type":"join","room":" "})"}) {
    EXPECT_EQ(verdict(line), "bad_message") << line;
  }
}

TEST(Requests, OnlyIntegersAreIntegers) {
  for (const std::string value : {"1.5", R"("1")", "true", "1e999", "18446744073709551615"}) {
    EXPECT_EQ(verdict(R"({"type":"move","col":1,"row":)" + value + "}"), "bad_message") << value;
  }
}

TEST(Requests, ALargeNumberDoesNotWrapOntoTheBoard) {
  for (const std::string row : {"4294967297", "4294967300", "-4294967295"}) {
    const Request move = request(R"({"type":"move","col":1,"row":)" + row + "}");
    EXPECT_FALSE(find_variant("ultimate")->contains(std::get<Cell>(std::get<Play>(move).move)));
  }
}

TEST(Requests, SecondsHaveARange) {
  const auto expect_range = [](const std::string& start, int least, int most) {
    const auto with = [&](std::int64_t n) { return verdict(start + std::to_string(n) + "}"); };
    EXPECT_EQ(with(least - 1), "bad_message");
    EXPECT_EQ(with(least), "accepted");
    EXPECT_EQ(with(most), "accepted");
    EXPECT_EQ(with(most + 1), "bad_message");
    EXPECT_EQ(with(4'294'967'300), "bad_message");
  };
  expect_range(R"({"type":"hello","heartbeat":)", 1, 3'600);
  expect_range(R"({"type":"join","clock":)", 0, 86'400);
  expect_range(R"({"type":"open_party","clock":)", 1, 600);
  expect_range(R"({"type":"open_party","seconds":)", 5, 14'400);
}

TEST(Requests, ARefusalNamesTheFieldThatIsWrong) {
  for (const auto& [line, field] : std::vector<std::pair<std::string, std::string>>{
           {R"({"type":"join","token":"0123456789ABCDEF0123456789ABCDEF"})", "token"},
           {R"({"type":"join","token":"abc"})", "token"},
           {R"({"type":"join","computer":"hard"})", "computer"},
           {R"({"type":"join","computer":"best","room":"den"})", "room"},
           {R"({"type":"join","computer":"best","mark":"Z"})", "mark"},
           {R"({"type":"standings","skip":-1})", "skip"},
           {R"({"type":"standings","skip":1.5})", "skip"},
           {R"({"type":"standings","variant":"chess"})", "variant"},
           {R"({"type":"rivalry","name":"Ada"})", "against"},
           {R"({"type":"join","existing":true})", "room"},
           {R"({"type":"review","variant":"classic","first":"X","moves":"CC"})", "moves"},
           {R"({"type":"enter","party":"fox","token":"abc"})", "token"},
           {R"({"type":"steer","party":"fox","key":"k","action":"pause"})", "action"},
           {R"({"type":"steer","party":"fox","key":"k","action":"remove"})", "name"},
           {R"({"type":"history","player":" "})", "player"}}) {
    const auto refusal = std::get<Refusal>(decode_request(line));
    EXPECT_EQ(refusal.code, code::bad_message) << line;
    EXPECT_NE(refusal.text.find('"' + field + '"'), std::string::npos) << refusal.text;
  }
}

TEST(Requests, MayNestSixteenLevels) {
  const auto nested = [](int levels) {
    return R"({"type":"ping","x":)" + repeated("[", levels - 1) + repeated("]", levels - 1) + "}";
  };
  EXPECT_EQ(verdict(nested(16)), "accepted");
  EXPECT_EQ(verdict(nested(17)), "bad_message");
  EXPECT_EQ(verdict(nested(2000)), "bad_message");
}

TEST(Requests, TextThatOthersSeeIsShortAndHarmless) {
  const auto expect_limit = [](const std::string& start, int most) {
    const auto with = [&](const std::string& text) { return verdict(start + '"' + text + "\"}"); };
    EXPECT_EQ(with(repeated("林", most)), "accepted") << start;
    EXPECT_EQ(with(repeated("a", most + 1)), "bad_message") << start;
    for (const char* text : {R"(a\nb)", R"(a\u0000b)", R"(\u001b[2J)", R"(a\u202eb)", "a\x7F"}) {
      EXPECT_EQ(with(text), "bad_message") << start << text;
    }
  };
  expect_limit(R"({"type":"hello","name":)", 32);
  expect_limit(R"({"type":"join","room":)", 32);
  expect_limit(R"({"type":"chat","text":)", 200);
}

TEST(Refusals, SayInFieldsWhatTheirSentenceSays) {
  const auto details = [](const Request& request) {
    const Refusal refusal = std::get<Refusal>(decode_request(encode_request(request)));
    EXPECT_EQ(decode_response(encode_response(refusal)), Response(refusal));
    return fmt::format("{} {} {}", refusal.field.value_or("-"), refusal.limit.value_or(0),
                       refusal.character.value_or("-"));
  };
  EXPECT_EQ(details(Rename{std::string(33, 'a')}), "name 32 -");
  EXPECT_EQ(details(Say{std::string(201, 'a')}), "text 200 -");
  EXPECT_EQ(details(Say{"a\tb"}), "text 0 U+0009");
  EXPECT_EQ(details(Watch{""}), "room 0 -");
  EXPECT_EQ(details(Join{.existing = true}), "- 0 -");
}

const std::string won_line =
    R"({"type":"state","room":"attic","variant":"classic","first":"x","game":1,"ply":5,)"
    R"("status":"over","players":{"X":{"name":"Ada","online":true},)"
    R"("O":{"name":"Lin","online":true}},"board":"XXXOO....","last":"TR","turn":null,)"
    R"("legal":[],"again":[],"rendering":"   L   C   R\nT  X | X | X\n  ---+---+---\n)"
    R"(C  O | O |\n  ---+---+---\nB    |   |\n","result":{"winner":"X","reason":"line",)"
    R"("line":["TL","TC","TR"],"text":"X wins!"},"score":{"X":1,"O":0,"draws":0,)"
    R"("text":"Scoreboard:\nPlayer X has won 1 game.\nPlayer O has won 0 games.\n"},)"
    R"("opener":"X","moves":["TL","CL","TC","CC","TR"]})"
    "\n";

State won_state() {
  Match match;
  for (const char* square : {"TL", "CL", "TC", "CC", "TR"}) match.play(match.turn(), square);
  State state = state_of(match, {.x = "Ada", .o = "Lin"});
  state.room = "attic";
  return state;
}

State read_state(const std::string& line) { return std::get<State>(decode_response(line).value()); }

TEST(Responses, AreWrittenAsTheProtocolSays) {
  EXPECT_EQ(encode_response(won_state()), won_line);
  EXPECT_EQ(encode_response(Refusal("square_taken", "CC is taken.")),
            R"({"type":"error","code":"square_taken","text":"CC is taken."})"s + '\n');
  EXPECT_EQ(encode_response(Joined{.room = "den"}),
            R"({"type":"joined","room":"den","mark":null,"token":null})"s + '\n');
  EXPECT_EQ(encode_response(state_of(Match())).find("Scoreboard"), std::string::npos);
}

TEST(Responses, AStateKeepsNothingOfTheOneBefore) {
  State full = state_of(Match(*find_variant("ultimate")));
  full.settings.is_private = true;
  full.settings.clock = 30;
  full.clock_ms = 1;
  full.players.x->forfeit_ms = 2;
  State waiting = state_of(Match());
  waiting.status = Status::waiting;
  waiting.players.o.reset();
  waiting.halt();
  for (const State& state : {full, waiting, won_state(), full}) {
    EXPECT_EQ(read_state(encode_response(state)), state);
  }
  EXPECT_EQ(encode_response(won_state()), won_line);
  EXPECT_EQ(encode_response(waiting).find("Scoreboard"), std::string::npos);
}

TEST(Responses, EveryTypeSurvivesARoundTrip) {
  State offered = won_state();
  offered.again.o = true;
  State timed = state_of(Match(*find_variant("ultimate"), First::alternate));
  timed.settings.is_private = true;
  timed.settings.clock = 30;
  timed.clock_ms = 29'500;
  timed.players.o = {.name = "Lin", .online = false, .forfeit_ms = 120'000};
  const GameRecord game{.id = 4'294'967'300,
                        .variant = "classic",
                        .players = {.x = "Ada", .o = "Lin"},
                        .first = Mark::O,
                        .moves = {"CC", "TL"},
                        .result = Result::of(Mark::X, reason::timeout),
                        .ended = "2024-02-29T12:00:00Z",
                        .fault = "crashed"};
  const RoomSummary room{.room = "den", .players = {.x = "Ada"}};
  const RoomSummary left{.room = "q",
                         .settings = {.first = First::alternate, .clock = 5},
                         .status = Status::over,
                         .quick = true,
                         .away = true};

  std::set<std::size_t> types;
  for (const Response& response : std::vector<Response>{
           Welcome{.name = "\"林\\", .server_id = "id", .grace = 120, .serves_page = true},
           Joined{"den", Mark::O, "abc"},
           Joined{.room = "den"},
           offered,
           timed,
           Refusal("room_full", "It is full."),
           Pong{},
           Chat{"Ada", Mark::X, "hi"},
           Chat{.name = "Sam", .text = "hi"},
           RoomList{},
           RoomList{{room, left}, true},
           GameList{},
           GameList{{game, game}, true},
           Standings{"classic", {{"Ada", 1516, 6, 3, 2, 1}}, true},
           Rivalry{"Ada", "Lin", 12, 4, 9},
           Recap{{Chat{"Ada", Mark::X, "hi"}}},
           Joined{"den", Mark::O, "abc", "fox"},
           RoomList{.parties = {{"fox", "ultimate", 20, PartyStatus::ending, 31}}},
           Review{{50, 0},
                  {{0, "TL", "CC", {"CC"}, {"TL", "CC"}, true, {"CC"}, true}},
                  {{2, "TR"}},
                  {1},
                  {{1, "punished"}}},
           Hint{"CC", 61, false},
           PartyOpened{"fox", "key"},
           Welcome{.name = "Sam 2", .wanted = "Sam"},
           Proof{"d75a98", "e55643"},
           Code{"K7Q-M2X-PDA"},
           FinishedParties{{{"fox", "classic", 20, PartyStatus::over, 3, true, 60, {"Ada"}}}},
           PartyState{.players = {{.name = "Ada", .byes = 1, .away = true, .sits_out = true}},
                      .format = Format::rounds,
                      .round = 2,
                      .next = "owl",
                      .last_game = LastGame{"fox-1", "Lin", Mark::O, Outcome::bye},
                      .removed = {{"Rude"}}},
           PartyState{.players = {{"Ada", 5, 4, 2, 1, 1, Doing::playing}}, .you = "Ada"},
           PartyState{.status = PartyStatus::running, .boards = {{timed}}}}) {
    const std::string line = encode_response(response);
    EXPECT_EQ(line.find('\n'), line.size() - 1) << line;
    EXPECT_EQ(decode_response(line), response) << line;
    types.insert(response.index());
  }
  EXPECT_EQ(types.size(), std::variant_size_v<Response>);
  EXPECT_EQ(decode_game(encode_game(game)), game);
}

/// Bytes of every kind: those that JSON escapes, whole characters, and scraps of them.
std::string any_text(std::mt19937& random) {
  const std::vector<std::string> pieces{
      "\"", "\\", "/",  "\n", "\r",     "\t",     "\x7F",         "\0"s,      "{",       "[",
      "a",  "é",  "林", "🙂", "\u2028", "\uFFFD", "\xED\xA0\x80", "\xC0\xAF", "\xF0\x9F"};
  std::string text;
  for (auto count = random() % 12; count > 0; --count) {
    text += random() % 4 == 0 ? std::string(1, static_cast<char>(random()))
                              : pieces[random() % pieces.size()];
  }
  return text;
}

/// The text as nlohmann itself would send it. How many U+FFFD stand for a scrap is left open.
std::string mended(const std::string& text) {
  using nlohmann::json;
  std::string whole = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  while (whole.find("\uFFFD\uFFFD") != std::string::npos) {
    whole = replaced(whole, "\uFFFD\uFFFD", "\uFFFD");
  }
  return whole;
}

TEST(Writing, NlohmannReadsBackAnyTextAndAnyNumber) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    State state = won_state();
    state.room = any_text(random);
    state.players.o->name = any_text(random);
    state.result->line = {any_text(random), any_text(random)};
    state.game = round % 2 == 0 ? INT64_MIN + round : INT64_MAX >> round % 63;
    const std::string line = encode_response(state);
    ASSERT_EQ(line.find('\n'), line.size() - 1) << line;

    const auto read = nlohmann::json::parse(line);
    EXPECT_EQ(mended(read["room"]), mended(state.room));
    EXPECT_EQ(mended(read["players"]["O"]["name"]), mended(state.players.o->name));
    EXPECT_EQ(mended(read["result"]["line"][1]), mended(state.result->line[1]));
    EXPECT_EQ(read["game"], state.game);
  }
}

TEST(Writing, AKeptWriterGivesEachLineAlone) {
  Writer writer;
  const Chat long_chat{.name = "Ada", .text = std::string(5000, '"')};
  EXPECT_EQ(decode_response(encode_response(long_chat, writer)), Response(long_chat));
  EXPECT_EQ(encode_response(won_state(), writer), won_line);
}

TEST(Requests, AnUnknownTypeIsToldOfAllTheOthers) {
  EXPECT_EQ(std::get<Refusal>(decode_request(R"({"type":"dance"})")).text,
            "No message has that type. Try hello, join, move, again, resign, leave, ping, resume, "
            "watch, chat, rooms, history, standings, rivalry, withdraw, presence, rename, recap, "
            "review, hint, undo, open_party, enter, follow, steer, hand_over, redeem or parties.");
}

TEST(Notices, SurviveARoundTrip) {
  for (const hosted::Notice& notice : std::vector<hosted::Notice>{
           hosted::Started{"::1", 65535, {"10.0.0.2"}, false, {"No discovery."}},
           hosted::Others{2, 1}, hosted::Failed{"No room."}}) {
    EXPECT_EQ(decode_notice(encode_notice(notice)), notice);
  }
  EXPECT_THROW(decode_notice(R"({"started":{}})"), std::runtime_error);
}

TEST(Responses, WhatALaterServerAddsIsTolerated) {
  EXPECT_FALSE(decode_response(R"({"type":"fireworks","colour":"red"})"));
  EXPECT_EQ(read_state(replaced(won_line, R"("ply")", R"("new":[{}],"ply")")), won_state());
  EXPECT_EQ(decode_response(R"({"type":"error","code":"new","text":"No."})"),
            Response(Refusal("new", "No.")));
  EXPECT_EQ(
      read_state(replaced(won_line, R"("reason":"line")", R"("reason":"new")")).result->reason,
      "new");

  const std::string other_game = replaced(won_line, "classic", "4x4");
  const State unknown = read_state(
      replaced(replaced(other_game, R"("XXXOO....")", "[[1]]"), R"("legal":[])", R"("legal":[7])"));
  EXPECT_EQ(unknown.variant(), nullptr);
  EXPECT_EQ(unknown.rendering, render(*won_state().position, Style::letters));
}

TEST(Responses, ARecordWithAMissingFieldSaysWhichOne) {
  try {
    decode_game(R"({"id":1,"variant":"classic","players":{"X":"Ada","O":"Lin"},"first":"X"})");
    FAIL();
  } catch (const Malformed& error) {
    EXPECT_STREQ(error.what(), R"(the field "moves" is missing)");
  }
}

TEST(Responses, TextComesOutPrintable) {
  EXPECT_EQ(decode_response(encode_response(Chat{.name = "a\nb", .text = "\x1B[2J"})),
            Response(Chat{.name = "a?b", .text = "?[2J"}));
}

TEST(Responses, WhatNoServerWouldSendIsMalformed) {
  const std::string opening = encode_response(state_of(Match()));
  for (
      const std::string& line :
      {"SSH-2.0-OpenSSH"s, "[]"s, "{}"s, R"({"type":"state"})"s,
       R"({"type":"welcome","protocol":1e999})"s, R"({"type":"joined","room":"a","mark":"Z"})"s,
       replaced(won_line, "XXXOO....", "XXX"), replaced(won_line, "XXXOO....", "XXXOO...?"),
       replaced(opening, R"("TL")", R"("ZZ")"), replaced(opening, ".........", "X........"),
       replaced(opening, R"("turn":"X")", R"("turn":null)"), replaced(opening, "legal", "other"),
       replaced(replaced(won_line, "classic", "4x4"), "rendering", "other"),
       R"({"type":"state","room":"a","variant":"classic","first":"x","game":1,"ply":0,"status":"waiting",)"
       R"("players":{"X":null,"O":{"name":"Lin","online":true}},"board":".........","legal":[],"again":[],)"
       R"("score":{"X":0,"O":0,"draws":0}})"s}) {
    EXPECT_THROW(decode_response(line), Malformed) << line;
  }
}

}  // namespace
}  // namespace ttt::protocol
