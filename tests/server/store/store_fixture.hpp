#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/store/store.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {

inline const Result top_row_result{.winner = Mark::X, .reason = "line", .line = {"TL", "TC", "TR"}};
inline const protocol::GameRecord won_game{.variant = "classic",
                                           .players = {.x = "Ada", .o = "林"},
                                           .moves = {"TL", "CL", "TC", "CC", "TR"},
                                           .result = top_row_result};

inline SavedMatch plain_match(RoomId id, Progress progress = {}) {
  return {.setup = {.id = id, .room = "den", .names = {"Ada", "林"}, .tokens = {"abc", "def"}},
          .latest = {.id = id, .progress = std::move(progress)}};
}

inline void commit_all(Store& store, const std::vector<Change>& changes) {
  ASSERT_TRUE(store.commit(changes));
}

inline void save_match(Store& store, const SavedMatch& match) {
  commit_all(store, {match.setup, match.latest});
}

inline protocol::GameList games_in(Store& store, const protocol::ListGames& query = {}) {
  return std::get<protocol::GameList>(store.answer(query));
}

/// Matches a function that throws a StoreError with these words in it.
inline auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<StoreError>(testing::HasSubstr(words));
}

class StoreTest : public testing::Test {
 protected:
  /// The database, as another program would open it.
  SQLite::Database open() const { return {path.string(), SQLite::OPEN_READWRITE}; }
  int number(const char* query) const { return open().execAndGet(query).getInt(); }

  void copy_fixture(const std::string& name) const {
    test::write_file(path, test::read_file(TTT_SOURCE_DIR "/tests/server/store/" + name));
  }

  test::TempFolder folder;
  std::filesystem::path path = folder / "server.db";
};

}  // namespace ttt::server
