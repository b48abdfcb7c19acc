// A class's requests, its memory and its disk together, with the test as its worker.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <deque>
#include <set>

#include "common/text/unicode.hpp"
#include "server/class/class_api.hpp"
#include "server/core/names.hpp"
#include "tests/server/quiet_log.hpp"
#include "tests/server/web/scripted_stream.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

namespace work = protocol::work;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string adas_key(32, 'a');
const std::string lins_key(32, 'b');

class ClassTest : public testing::Test {
 protected:
  struct Response {
    int status = 0;
    std::string text;
    nlohmann::json json() const { return nlohmann::json::parse(text); }
    std::string error() const { return fmt::format("{} {}", status, json().value("error", "")); }
  };

  struct Visitor {
    std::shared_ptr<test::ScriptedStream> stream;
    Transport transport;

    Response response() {
      transport.receive();
      const std::string& output = stream->output;
      if (output.empty()) return {};
      return {std::stoi(output.substr(9)), output.substr(output.find("\r\n\r\n") + 4)};
    }
  };

  ClassTest() { start(); }

  /// As after a crash: what the disk had yet to do is lost.
  void start() {
    disk.clear();
    tasks.clear();
    store.reset();
    const Surroundings around{
        .off_the_loop = [this](const auto& work) { disk.push_back(work); },
        .assign = [this](const work::Message& task) { tasks.push_back(task); },
        .now = [this] { return now; },
        .is_free_for =
            [this](auto name, auto& key) {
              return keys_of(name).empty() || keys_of(name).contains(key);
            },
        .belongs_to = [this](auto name, auto& key) { return keys_of(name).contains(key); },
        .take_name = [this](auto name, auto& key) { keys_of(name).insert(key); }};
    classroom.emplace(store.emplace(folder.path()), setup, around, limits);
    api.emplace(*classroom, *store, around, "server", setup.languages);
    site.open_class({"id", [this](const auto& request) { return api->answer(request); }});
  }

  std::set<std::string>& keys_of(std::string_view name) { return names[name_key(name)]; }

  void wait_for_disk() {
    for (; !disk.empty(); disk.pop_front()) disk.front()()();
  }

  Visitor begin(const std::string& start, const std::string& key, const std::string& rest) {
    const auto stream = std::make_shared<test::ScriptedStream>();
    stream->bytes_per_read = 32'768;
    stream->input = fmt::format("{} HTTP/1.0\r\nAuthorization: Bearer {}\r\n{}", start, key, rest);
    Visitor visitor{stream, {stream, site}};
    visitor.transport.receive();
    return visitor;
  }

  Response finish(Visitor visitor) {
    wait_for_disk();
    return visitor.response();
  }

  Response get(const std::string& path, const std::string& key = adas_key) {
    return finish(begin("GET /c/id" + path, key, "\r\n"));
  }

  Visitor begin_upload(const std::string& name, const std::string& body, std::size_t length,
                       const std::string& file = "bot.py", const std::string& key = adas_key) {
    return begin(fmt::format("POST /c/id/bots?name={}&file={}", name, file), key,
                 fmt::format("Content-Length: {}\r\n\r\n{}", length, body));
  }

  Response upload(const std::string& name, const std::string& body = "code",
                  const std::string& file = "bot.py", const std::string& key = adas_key) {
    return finish(begin_upload(name, body, body.size(), file, key));
  }

  template <typename Task>
  Task take_task() {
    const auto found =
        std::ranges::find_if(tasks, [](auto& task) { return std::holds_alternative<Task>(task); });
    if (found == tasks.end()) throw std::logic_error("there is no such task");
    Task task = std::get<Task>(*found);
    tasks.erase(found);
    return task;
  }

  void judge(const std::optional<std::string>& fault = {}) {
    classroom->take(work::Verdict{.bot = take_task<work::Check>().bot.id, .fault = fault});
    wait_for_disk();
  }

  /// O crashes. Each side's notes name it.
  void play() {
    const auto bots = take_task<work::Play>().bots;
    const auto notes = [](BotId bot) { return fmt::format("notes of {}.", bot); };
    classroom->take(work::Game{.bots = {bots.x.id, bots.o.id},
                               .winner = Mark::X,
                               .forfeit = {{.fault = "crashed", .errors = notes(bots.o.id)}},
                               .turns = {{{1, notes(bots.x.id)}}, {{1, notes(bots.o.id)}}}});
    wait_for_disk();
  }

  void hand_in(const std::string& name, const std::string& body = "code",
               const std::string& file = "bot.py", const std::string& key = adas_key) {
    ASSERT_EQ(upload(name, body, file, key).status, 202) << name;
    judge();
  }

  /// "NAME=TEXT" for each file below there, leaving out the class's own.
  std::set<std::string> files(const std::string& below = "") const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / below)) {
      const std::string name = entry.path().lexically_relative(folder / below);
      if (entry.is_regular_file() && !name.starts_with(".class/")) {
        found.insert(name + '=' + test::read_file(entry.path()));
      }
    }
    return found;
  }

  QuietLog quiet;
  test::TempFolder folder;
  work::Setup setup{.cores = 2};
  ClassLimits limits;
  std::int64_t now = 1000;
  std::map<std::string, std::set<std::string>> names;
  std::deque<std::function<Afterwards()>> disk;
  std::vector<work::Message> tasks;
  std::optional<ClassStore> store;
  std::optional<Classroom> classroom;
  std::optional<ClassApi> api;
  web::Site site{{}};
};

TEST_F(ClassTest, AnUploadIsAnsweredOnlyOnceItIsOnTheDisk) {
  Visitor visitor = begin_upload("Ada", "code", 4);
  EXPECT_EQ(visitor.response().status, 0);
  EXPECT_THAT(tasks, IsEmpty());
  EXPECT_EQ(begin("GET /c/id/bots/1", adas_key, "\r\n").response().status, 404);
  EXPECT_EQ(begin_upload("ada", "code", 4, "a.py", lins_key).response().error(), "409 name_taken");
  wait_for_disk();
  EXPECT_EQ(visitor.response().text, "{\"id\":1}\n");
  EXPECT_THAT(keys_of("Ada"), ElementsAre(hash_of(adas_key)));

  start();
  EXPECT_EQ(test::read_file(folder / take_task<work::Check>().bot.folder / "bot.py"), "code");
}

TEST_F(ClassTest, TheFolderHoldsTheLatestUploadThatKeepsTheRulesAndNoMore) {
  upload("Ada", "broken");
  judge("crashed");
  EXPECT_THAT(files(), IsEmpty());
  hand_in("Ada", "first", "a.py");
  hand_in("ADA", "second", "b.cpp");
  upload("Ada", "broken too");
  judge("crashed");
  EXPECT_THAT(files(), ElementsAre("Ada/b.cpp=second"));
  EXPECT_EQ(files(".class/uploads").size(), 4);
  EXPECT_THAT(files(".class/set-aside"), IsEmpty());
  EXPECT_EQ(get("/bots/1/source").text, "broken");

  const auto list = get("/bots?name=ada").json();
  EXPECT_EQ(list["name"], "Ada");
  EXPECT_EQ(list["handed_in"], 3);
  EXPECT_EQ(
      list["uploads"][0].dump(),
      R"({"age":0,"bytes":10,"file":"bot.py","id":4,"ok":false,"status":"done","version":4})");
}

TEST_F(ClassTest, NoNameIsAPath) {
  for (const char* name : {"..", ".", ".class", "..%2Fx", "%2Fetc", "a%2Fb", "a%252Fb", "100%25",
                           "__MACOSX", "J.R.", "-rf"}) {
    hand_in(name, "1", "..%2F..%5C.-bot.py");
  }
  EXPECT_THAT(files(),
              ElementsAre("%2E.%2Fx/bot.py=1", "%2E./bot.py=1", "%2E/bot.py=1", "%2Eclass/bot.py=1",
                          "%2Fetc/bot.py=1", "%5F_MACOSX/bot.py=1", "-rf/bot.py=1", "100%/bot.py=1",
                          "J.R./bot.py=1", "a%252Fb/bot.py=1", "a%2Fb/bot.py=1"));
}

TEST_F(ClassTest, WhatTheTeacherPutInTheFolderIsNeverLost) {
  test::write_file(folder / "notes", "mine");
  EXPECT_EQ(upload("notes").error(), "409 name_taken");
  hand_in("Ada");
  test::write_file(folder / "Ada/bot.py", "mended");
  start();
  EXPECT_THAT(files(), ElementsAre("Ada/bot.py=mended", "notes=mine"));
  hand_in("Ada", "next");
  EXPECT_THAT(files(), ElementsAre("Ada/bot.py=next", "notes=mine"));
  EXPECT_THAT(files(".class/set-aside"), ElementsAre(testing::EndsWith("/bot.py=mended")));
}

TEST_F(ClassTest, AHandInThatACrashCutShortIsFinishedAtTheNextStart) {
  hand_in("Ada", "first");
  upload("Ada", "second");
  // The folder cannot be written, so the verdict is stored and no more.
  remove_all(folder / ".class/set-aside");
  test::write_file(folder / ".class/set-aside", "");
  EXPECT_THROW(judge(), std::runtime_error);
  EXPECT_THAT(files(), ElementsAre("Ada/bot.py=first"));
  remove(folder / ".class/set-aside");
  start();
  EXPECT_THAT(files(), ElementsAre("Ada/bot.py=second"));
  EXPECT_EQ(get("/bots/2").json()["handed_in"], 2);
}

TEST_F(ClassTest, AnUploadThatTheDiskRefusesLeavesNoTrace) {
  test::write_file(folder / ".class/uploads", "");
  EXPECT_EQ(upload("Ada").error(), "507 full");
  EXPECT_THAT(classroom->class_list().students, IsEmpty());
  remove(folder / ".class/uploads");
  EXPECT_EQ(upload("Ada", "code", "bot.py", lins_key).status, 202);
}

TEST_F(ClassTest, ARequestThatLacksSomethingSaysWhat) {
  EXPECT_EQ(upload("Ada", "code", "bot.py", "short").error(), "401 no_key");
  for (const std::string& name : {std::string(), std::string("+guest"), std::string("Best"),
                                  std::string("a%0Ab"), std::string("%FF"), std::string(33, 'a')}) {
    EXPECT_EQ(upload(name).error(), "400 bad_name") << name;
  }
  for (const std::string& file :
       {std::string(), std::string(".."), std::string("a/"), std::string(121, 'a')}) {
    EXPECT_EQ(upload("Ada", "code", file).error(), "400 bad_file") << file;
  }
  EXPECT_EQ(upload("Ada", "").error(), "400 empty");
  EXPECT_EQ(finish(begin("DELETE /c/id/bots/1", adas_key, "\r\n")).error(), "405 bad_method");
  for (const char* path : {"/bots/x", "/bots/-1", "/bots/99999999999999999999", "/other"}) {
    EXPECT_EQ(get(path).error(), "404 not_found") << path;
  }
  EXPECT_THAT(classroom->class_list().students, IsEmpty());
}

TEST_F(ClassTest, AMebibyteIsTakenAndMoreIsRefusedAtOnce) {
  const std::string most(1 << 20, 'a');
  EXPECT_EQ(begin_upload("Ada", "", most.size() + 1).response().error(), "413 too_large");
  EXPECT_EQ(begin_upload("Ada", "", 1ULL << 63U).response().error(), "413 too_large");
  EXPECT_EQ(begin("POST /c/id/bots?name=Ada&file=a.py", adas_key,
                  "Transfer-Encoding: chunked\r\n\r\nffffff\r\na" + most)
                .response()
                .error(),
            "413 too_large");
  EXPECT_EQ(upload("Ada", most).status, 202);
  EXPECT_TRUE(get("/bots/1/source").text == most);
}

TEST_F(ClassTest, StalledUploadsHaveBoundedMemoryAndBlockNoSmallOne) {
  limits.arriving_bytes = 100'000;
  start();
  const std::string large(60'000, 'a');
  std::optional stalled(begin_upload("Ada", large, 900'000));
  EXPECT_EQ(upload("Lin", large).error(), "503 busy");
  EXPECT_EQ(upload("Ada").status, 202);
  stalled.reset();
  EXPECT_EQ(upload("Lin", large).status, 202);
}

TEST_F(ClassTest, ALimitThatIsPassedWhileABodyArrivesStillHolds) {
  Visitor slow = begin_upload("Ada", "co", 4);
  upload("Ada");
  slow.stream->input = "de";
  EXPECT_EQ(slow.response().error(), "429 waiting");
}

TEST_F(ClassTest, EachLimitIsRefusedInWords) {
  limits = {
      .per_minute = 2, .uploads = 3, .students = 2, .student_bytes = 2000, .class_bytes = 3000};
  start();
  hand_in("Ada");
  now += 20;
  hand_in("Ada");
  EXPECT_EQ(upload("Ada").error(), "429 too_fast");
  EXPECT_THAT(upload("Ada").text, HasSubstr("Try again in 40 seconds."));
  now += 40;
  hand_in("Ada");
  now += 60;
  EXPECT_EQ(upload("Ada").error(), "429 too_many");

  hand_in("Lin", std::string(1500, 'a'));
  EXPECT_EQ(upload("Lin", std::string(500, 'a')).error(), "429 too_many");
  EXPECT_EQ(upload("Sam").error(), "429 too_many");
  start();
  classroom->set_removed("Lin", true, [] {});
  wait_for_disk();
  EXPECT_EQ(upload("Sam", std::string(1500, 'a')).error(), "507 full");
  EXPECT_EQ(upload("Sam").status, 202);
}

TEST_F(ClassTest, UploadsWaitInTurnAndGoAheadOfTheLadder) {
  hand_in("Ada");
  for (const char* name : {"B", "C", "D", "E"}) upload(name);
  EXPECT_EQ(get("/bots/3").json()["status"], "running");
  EXPECT_EQ(get("/bots/5").json()["queue"], 2);
  EXPECT_EQ(get("/ladder").json()["waiting"], 4);
  play();
  for (int left = 4; left > 0; --left) {
    EXPECT_THROW(take_task<work::Play>(), std::logic_error);
    judge();
  }
  EXPECT_EQ(tasks.size(), 2);
}

TEST_F(ClassTest, NobodySeesAnothersSourceOrNotes) {
  hand_in("Ada");
  hand_in("Lin", "code", "bot.py", lins_key);
  while (!contains(get("/bots/1/games").text, "Lin")) play();
  for (const char* path : {"/bots/1", "/bots/1/source", "/bots/1/games"}) {
    EXPECT_EQ(get(path, lins_key).text, get("/bots/7", lins_key).text);
    EXPECT_EQ(get(path, "").status, 404);
  }
  EXPECT_EQ(get("/bots?name=Ada", lins_key).error(), "409 name_taken");
  play();
  play();
  EXPECT_THAT(get("/bots/1/games").text,
              testing::AllOf(HasSubstr("notes of 1."), Not(HasSubstr("notes of 2."))));
  EXPECT_THAT(get("/games").text, testing::AllOf(HasSubstr("crashed"), Not(HasSubstr("notes"))));
}

TEST_F(ClassTest, UploadsGoWithAHandOverButNotWithANameThatTheServerForgot) {
  hand_in("Ada");
  keys_of("Ada").insert(hash_of(lins_key));
  EXPECT_EQ(get("/bots/1", lins_key).status, 200);
  keys_of("Ada") = {hash_of(lins_key)};
  EXPECT_EQ(get("/bots/1", lins_key).status, 404);
  EXPECT_EQ(get("/bots/1").status, 200);

  names.clear();
  start();
  EXPECT_THAT(keys_of("Ada"), ElementsAre(hash_of(adas_key)));
}

TEST_F(ClassTest, TheTeacherClosesAndRemovesForGoodAndCanUndoBoth) {
  hand_in("Ada");
  play();
  const std::string ladder = get("/ladder").text;
  classroom->set_open(false, [] {});
  classroom->set_removed("ada", true, [] {});
  wait_for_disk();
  for (int run = 0; run < 2; ++run, start()) {
    EXPECT_EQ(upload("Lin").error(), "403 closed");
    EXPECT_EQ(upload("Ada").error(), "403 removed");
    EXPECT_THAT(get("/ladder").text + get("/games").text, Not(HasSubstr("Ada")));
    EXPECT_THAT(files(), IsEmpty());
  }
  EXPECT_THAT(tasks, IsEmpty());
  classroom->set_open(true, [] {});
  classroom->set_removed("Ada", false, [] {});
  EXPECT_EQ(get("/ladder").json()["open"], false);  // It was answered before the disk had it.
  EXPECT_EQ(get("/ladder").text, ladder);
  EXPECT_THAT(files(), ElementsAre("Ada/bot.py=code"));
}

TEST_F(ClassTest, TheTeacherSeesWhoIsStuck) {
  hand_in("Ada");
  for (const char* fault : {"crashed", "was late"}) {
    upload("Ada");
    judge(fault);
  }
  EXPECT_THAT(classroom->class_list().students,
              ElementsAre(protocol::hosted::StudentLine{.name = "Ada",
                                                        .uploads = 3,
                                                        .last_upload = now,
                                                        .handed_in = 1,
                                                        .rating = 1000,
                                                        .failures = 2,
                                                        .fault = "was late"}));
}

TEST_F(ClassTest, ItKeepsItsLinkItsRulesAndALadderForEachSetOfRules) {
  setup.variant = "ultimate";
  start();
  hand_in("Ada");
  for (int game = 0; game < 3; ++game) play();
  const std::string id = classroom->id();
  const std::string ladder = get("/ladder").text;
  EXPECT_THAT(id, testing::MatchesRegex("[a-z2-9]{4}-[a-z2-9]{4}-[a-z2-9]{4}"));

  setup.variant.reset();
  start();
  EXPECT_EQ(classroom->id(), id);
  EXPECT_EQ(get("/about").json()["variant"], "ultimate");
  EXPECT_EQ(get("/ladder").text, ladder);
  setup.variant = "classic";
  start();
  EXPECT_THAT(get("/games").json()["games"], IsEmpty());
  setup.variant = "ultimate";
  start();
  EXPECT_EQ(get("/ladder").text, ladder);
}

}  // namespace
}  // namespace ttt::server
