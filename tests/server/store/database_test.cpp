// Which files the store refuses, and what it does when others touch its own.
#include "server/store/database.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>

#include "tests/server/store/store_fixture.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;
using test::read_file;

TEST_F(StoreTest, IsReadableByItsOwnerAlone) {
  const auto expect_private = [&] {
    Store store(path);
    commit_all(store, {won_game});
    for (const auto& file : fs::directory_iterator(path.parent_path())) {
      EXPECT_EQ(file.status().permissions(), fs::perms(0600)) << file;
    }
  };
  path = folder / "new/folder/server.db";
  expect_private();
  fs::permissions(path, fs::perms(0644));  // As a restored backup might be.
  expect_private();
}

/// Starts from a sound database with a match and a finished game in it.
class DatabaseFileTest : public StoreTest {
 protected:
  DatabaseFileTest() {
    Store store(path);
    commit_all(store, {won_game});
    save_match(store, plain_match(1, {.moves = {"CC"}}));
  }

  void expect_refused_untouched(const std::string& reason) const {
    const auto contents = [&] { return read_file(path) + read_file(path.string() + "-wal"); };
    const std::string before = contents();
    try {
      Store(path).take_matches();
      ADD_FAILURE() << "It was accepted.";
    } catch (const StoreError& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, error.what());
      EXPECT_PRED_FORMAT2(testing::IsSubstring, path.string(), error.what());
    }
    EXPECT_TRUE(contents() == before) << "The file has changed.";
  }

  /// The copies that the store has saved of a database that was taken from it.
  std::vector<fs::path> rescued() const {
    std::vector<fs::path> copies;
    for (const auto& file : fs::directory_iterator(path.parent_path())) {
      if (file.path().extension().string().starts_with(".rescued-")) copies.push_back(file);
    }
    return copies;
  }

  /// After the accident, the next check must fail and leave a private copy of all that was
  /// committed, before the accident or since.
  void expect_rescued_after(const std::function<void()>& accident) const {
    {
      Store store(path);
      save_match(store, plain_match(2));
      accident();
      save_match(store, plain_match(3));
      EXPECT_THAT([&] { store.file().check_in_place(); }, fails_with("deleted, moved or"));
    }
    ASSERT_EQ(rescued().size(), 1);
    EXPECT_EQ(fs::status(rescued()[0]).permissions(), fs::perms(0600));
    Store copy(rescued()[0]);
    EXPECT_EQ(copy.take_matches().size(), 3);
    EXPECT_EQ(games_in(copy).games.size(), 1);
  }

  /// Where in the file a table's first page begins.
  std::size_t offset_of(const std::string& table) const {
    const std::string query = "SELECT rootpage FROM sqlite_schema WHERE name = '" + table + "'";
    return std::size_t{4096} * static_cast<std::size_t>(number(query.c_str()) - 1);
  }
};

TEST_F(DatabaseFileTest, ANewerOneIsRefusedUntouched) {
  open().exec("PRAGMA user_version = " + std::to_string(current_format + 1));
  expect_refused_untouched("newer");
}

TEST_F(DatabaseFileTest, OneThatAnotherServerHoldsIsRefusedUntouched) {
  {
    Store holder(path);
    expect_refused_untouched("in use");
    save_match(holder, plain_match(2));
  }
  EXPECT_EQ(Store(path).take_matches().size(), 2);
}

TEST_F(DatabaseFileTest, AForeignFileIsRefusedUntouched) {
  test::write_file(path, "");
  open().exec("CREATE TABLE recipes (name)");
  expect_refused_untouched("not a ttt database");
  test::write_file(path, "Dear diary,\n");
  expect_refused_untouched("not a ttt database");
}

TEST_F(DatabaseFileTest, ADamagedOneIsRefusedUntouched) {
  const std::string sound = read_file(path);
  test::write_file(path, sound.substr(0, sound.size() / 2));
  expect_refused_untouched("damaged");
  for (std::size_t page = 4096; page < sound.size(); page += 4096) {
    SCOPED_TRACE(page);
    test::write_file(path, std::string(sound).replace(page, 64, 64, '\xFF'));
    expect_refused_untouched("damaged");
  }
}

TEST_F(DatabaseFileTest, ABackupWithImpossibleContentsIsRefusedUntouched) {
  open().exec("PRAGMA journal_mode = DELETE");  // As VACUUM INTO makes them.
  const std::string sound = read_file(path);
  for (const char* damage : {"UPDATE progress SET moves = 'CC,CC'", "DROP TABLE games",
                             "UPDATE matches SET variant = 'chess'", "DELETE FROM server"}) {
    SCOPED_TRACE(damage);
    test::write_file(path, sound);
    open().exec(damage);
    expect_refused_untouched("damaged");
  }
}

TEST_F(DatabaseFileTest, AKilledServersLogIsRecoveredOrElseLeftUntouched) {
  const auto copy_as_if_killed = [&](const char* name) {
    fs::copy_file(path, folder / name);
    fs::copy_file(path.string() + "-wal", folder / (name + std::string("-wal")));
  };
  {
    Store store(path);
    save_match(store, plain_match(2));
    copy_as_if_killed("sound.db");
    save_match(store, plain_match(3, {.moves = {"CC", "CC"}}));
    copy_as_if_killed("damaged.db");
  }
  EXPECT_EQ(Store(folder / "sound.db").take_matches().size(), 2);
  path = folder / "damaged.db";
  expect_refused_untouched("damaged");
}

TEST_F(DatabaseFileTest, ALargeOneIsCheckedForItsMatchesButNotItsGames) {
  open().exec("UPDATE games SET line = hex(zeroblob(2200000))");
  const std::string sound = read_file(path);
  ASSERT_GT(sound.size(), 4 * 1024 * 1024);

  // Reading the matches does not show that their rows are out of order. Only the check does.
  {
    Store store(path);
    save_match(store, plain_match(2));
  }
  std::string disordered = read_file(path);
  char* row_offsets = &disordered[offset_of("matches") + 8];
  std::swap_ranges(row_offsets, row_offsets + 2, row_offsets + 2);
  test::write_file(path, disordered);
  expect_refused_untouched("out of order");

  test::write_file(path, std::string(sound).replace(offset_of("games"), 64, 64, '\xFF'));
  Store store(path);
  EXPECT_EQ(store.take_matches().size(), 1);
  EXPECT_THAT([&] { games_in(store); }, fails_with("damaged"));
  save_match(store, plain_match(1, {.moves = {"CC", "TL"}}));
}

TEST_F(DatabaseFileTest, ACommitWritesNothingWhileAnotherProgramHoldsTheLock) {
  Store store(path);
  const std::vector<Change> changes{won_game};
  {
    SQLite::Database other = open();
    other.exec("BEGIN IMMEDIATE");
    EXPECT_FALSE(store.commit(changes));
    EXPECT_EQ(games_in(store).games.size(), 1);
  }
  EXPECT_TRUE(store.commit(changes));
  EXPECT_EQ(games_in(store).games.size(), 2);
}

TEST_F(DatabaseFileTest, AnUpgradeWaitsForAnotherProgramsLock) {
  copy_fixture("version-1.db");
  SQLite::Database other = open();
  other.exec("BEGIN IMMEDIATE");
  auto matches = std::async(std::launch::async, [&] { return Store(path).take_matches().size(); });
  EXPECT_EQ(matches.wait_for(std::chrono::milliseconds(300)), std::future_status::timeout);
  other.exec("COMMIT");
  EXPECT_EQ(matches.get(), 4);
}

TEST_F(DatabaseFileTest, ADeletedOneIsRescued) {
  expect_rescued_after([&] { fs::remove(path); });
}

TEST_F(DatabaseFileTest, OneWhoseLogIsDeletedIsRescued) {
  expect_rescued_after([&] { fs::remove(path.string() + "-wal"); });
}

TEST_F(DatabaseFileTest, OneWhoseFolderIsDeletedIsRescued) {
  expect_rescued_after([&] { fs::remove_all(path.parent_path()); });
}

TEST_F(DatabaseFileTest, OneThatIsMovedWithoutItsLogIsLeftWhole) {
  expect_rescued_after([&] { fs::rename(path, folder / "moved.db"); });
  EXPECT_EQ(Store(folder / "moved.db").take_matches().size(), 3);
}

TEST_F(DatabaseFileTest, ABackupThatReplacesARunningOneIsNotHarmed) {
  fs::copy_file(path, folder / "backup.db");
  expect_rescued_after([&] { fs::rename(folder / "backup.db", path); });
  EXPECT_EQ(Store(path).take_matches().size(), 1);
}

TEST_F(DatabaseFileTest, OneDeletedAfterItsLastCommitIsRescuedAsItCloses) {
  {
    const Store store(path);
    fs::remove(path);
  }
  ASSERT_EQ(rescued().size(), 1);
  EXPECT_EQ(Store(rescued()[0]).take_matches().size(), 1);
}

/// From now on the kernel answers this thread's `fcntl` as a file system without locks would.
void take_locks_away() {
  std::array<sock_filter, 4> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 1),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{.len = filter.size(), .filter = filter.data()};
  ASSERT_EQ(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST_F(DatabaseFileTest, AFileSystemWithoutLocksIsNamedAsTheCause) {
  const std::jthread without_locks([&] {
    take_locks_away();
    expect_refused_untouched("file system without locks");
  });
}

}  // namespace
}  // namespace ttt::server
