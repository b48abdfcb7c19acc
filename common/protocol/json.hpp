// The pairs of functions by which nlohmann_json writes and reads each message. Only this folder
// includes it; everyone else uses codec.hpp.
#pragma once

#include "common/protocol/codec.hpp"
#include "common/protocol/fields.hpp"

namespace ttt {

void to_json(protocol::JsonOut& json, Mark mark);
void to_json(protocol::JsonOut& json, const Result& result);
void from_json(const protocol::JsonIn& json, Result& result);

}  // namespace ttt

namespace ttt::protocol {

// requests.cpp
void to_json(JsonOut& json, const Hello& hello);
void from_json(const JsonIn& json, Hello& hello);
void to_json(JsonOut& json, const Join& join);
void from_json(const JsonIn& json, Join& join);
void to_json(JsonOut& json, const Play& play);
void from_json(const JsonIn& json, Play& play);
void to_json(JsonOut& json, const Again& again);
void from_json(const JsonIn& json, Again& again);
void to_json(JsonOut& json, const Resume& resume);
void from_json(const JsonIn& json, Resume& resume);
void to_json(JsonOut& json, const Watch& watch);
void from_json(const JsonIn& json, Watch& watch);
void to_json(JsonOut& json, const Say& say);
void from_json(const JsonIn& json, Say& say);
void to_json(JsonOut& json, const ListRooms& query);
void from_json(const JsonIn& json, ListRooms& query);
void to_json(JsonOut& json, const ListGames& query);
void from_json(const JsonIn& json, ListGames& query);
void to_json(JsonOut& json, const ListStandings& query);
void from_json(const JsonIn& json, ListStandings& query);
void to_json(JsonOut& json, const AskRivalry& query);
void from_json(const JsonIn& json, AskRivalry& query);

// responses.cpp
void to_json(JsonOut& json, const Welcome& welcome);
void from_json(const JsonIn& json, Welcome& welcome);
void to_json(JsonOut& json, const Joined& joined);
void from_json(const JsonIn& json, Joined& joined);
void to_json(JsonOut& json, const Chat& chat);
void from_json(const JsonIn& json, Chat& chat);
void to_json(JsonOut& json, const RoomSummary& room);
void from_json(const JsonIn& json, RoomSummary& room);
void to_json(JsonOut& json, const RoomList& list);
void from_json(const JsonIn& json, RoomList& list);
void to_json(JsonOut& json, const GameRecord& game);
void from_json(const JsonIn& json, GameRecord& game);
void to_json(JsonOut& json, const GameList& list);
void from_json(const JsonIn& json, GameList& list);
void to_json(JsonOut& json, const Standing& player);
void from_json(const JsonIn& json, Standing& player);
void to_json(JsonOut& json, const Standings& standings);
void from_json(const JsonIn& json, Standings& standings);
void to_json(JsonOut& json, const Rivalry& rivalry);
void from_json(const JsonIn& json, Rivalry& rivalry);

// state.cpp
void to_json(JsonOut& json, const Occupant& occupant);
void from_json(const JsonIn& json, Occupant& occupant);
void to_json(JsonOut& json, const State& state);
void from_json(const JsonIn& json, State& state);

/// A length of time from a server, cut down to what cannot overflow a clock.
std::optional<int> duration_field(const Fields& fields, std::string_view key);

}  // namespace ttt::protocol
