#include "client/arena/earlier_marks.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "client/arena/output_file.hpp"
#include "common/protocol/writer.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

Stamp stamp_in(const nlohmann::json& object) {
  Stamp stamp{.conditions = object.at("conditions"),
              .seed = std::stoull(object.at("seed").get<std::string>())};
  for (const auto& student : object.at("students")) {
    stamp.students.push_back({student.at("name"), student.at("given"), student.at("id"),
                              student.at("place"), student.at("site"), student.at("key"),
                              student.at("hasMark")});
  }
  return stamp;
}

/// The lists in an index's data that have an item for each bot.
std::vector<nlohmann::json*> lists_by_bot(nlohmann::json& data) {
  nlohmann::json& index = data.at("index");
  return {&data.at("names"),  &data.at("hasMoved"), &index.at("tallies"),
          &index.at("pages"), &index.at("files"),   &index.at("unmarked")};
}

}  // namespace

// The writer looks for it beside its type.
void fields(protocol::Writer& field, const Student& student) {  // NOLINT(misc-use-internal-linkage)
  field("name", student.name);
  field("given", student.given_name);
  field("id", student.id);
  field("place", student.place);
  field("site", student.site);
  field("key", student.key);
  field("hasMark", student.has_mark);
}

void fields(protocol::Writer& field, const Stamp& stamp) {
  field("conditions", stamp.conditions);
  field("seed", std::to_string(stamp.seed));
  field("students", stamp.students);
}

const Student* Stamp::student_named(const std::string& name) const {
  const auto student = std::ranges::find(students, name, &Student::name);
  return student == students.end() ? nullptr : &*student;
}

void Stamp::add(const std::vector<Bot>& bots) {
  for (const Bot& bot : bots) {
    if (bot.is_opponent) continue;
    std::erase_if(students, [&](const Student& student) { return student.name == bot.name; });
    students.push_back(student_of(bot));
  }
}

fs::path stamp_file_of(const fs::path& file) {
  return file.parent_path() / ('.' + file.filename().string() + ".ttt");
}

std::optional<Stamp> read_stamp_of(const fs::path& file) try {
  return stamp_in(nlohmann::json::parse(contents_of(stamp_file_of(file).c_str())));
} catch (const std::exception&) {
  return std::nullopt;  // With none, the file is moved aside, so nothing is lost.
}

void write_stamp_of(const fs::path& file, const Stamp& stamp) {
  protocol::Writer json;
  json.write(stamp);
  replace_output_file(stamp_file_of(file), json.end_line());
}

std::optional<EarlierIndex> EarlierIndex::read(const fs::path& page) try {
  constexpr std::string_view opening = R"(<script id="data" type="application/json">)";
  const std::string text = is_a_file(page) ? contents_of(page.c_str()) : "";
  if (!contains(text, opening) || !contains(text, R"("stamp":{)")) return std::nullopt;
  const std::size_t start = text.find(opening) + opening.size();
  EarlierIndex index{.data = text.substr(start, text.find('<', start) - start)};
  nlohmann::json data = nlohmann::json::parse(index.data);
  index.stamp = stamp_in(data.at("index").at("stamp"));
  for (const std::size_t bot : data.at("ranking")) {
    for (const nlohmann::json* list : lists_by_bot(data)) {
      if (bot >= list->size()) return std::nullopt;
    }
    index.pages[data["names"][bot]] = data["index"]["pages"][bot];
  }
  for (const auto& game : data.at("games")) {
    index.last_game = std::max(index.last_game, game.at("id").get<std::int64_t>());
  }
  return index;
} catch (const std::exception&) {
  return std::nullopt;
}

std::string EarlierIndex::merged_with(std::string_view newer) const {
  nlohmann::json earlier = nlohmann::json::parse(data);
  nlohmann::json all = nlohmann::json::parse(newer);
  const std::size_t opponents = all["opponents"];
  std::set<std::string> marked_again;
  for (const std::size_t bot : all["ranking"]) marked_again.emplace(all["names"][bot]);

  std::map<std::size_t, std::size_t> new_index;
  std::vector<std::size_t> ranking;
  const auto from = lists_by_bot(earlier);
  const auto to = lists_by_bot(all);
  for (const std::size_t bot : earlier["ranking"]) {
    if (marked_again.contains(earlier["names"][bot])) continue;
    ranking.push_back(new_index[bot] = all["names"].size());
    for (std::size_t list = 0; list < from.size(); ++list) to[list]->push_back(from[list]->at(bot));
  }
  for (const std::size_t bot : all["ranking"]) ranking.push_back(bot);
  std::multimap<int, std::size_t, std::greater<>> by_points;  // Equals stay in their order.
  for (const std::size_t bot : ranking) {
    const nlohmann::json& tally = all["index"]["tallies"][bot];
    const int half_points = 2 * tally.at("wins").get<int>() + tally.at("draws").get<int>();
    by_points.emplace(all["index"]["unmarked"][bot].is_null() ? half_points : -1, bot);
  }
  all["ranking"].clear();
  for (const auto& [half_points, bot] : by_points) all["ranking"].push_back(bot);

  nlohmann::json games = nlohmann::json::array();
  for (nlohmann::json& game : earlier["games"]) {
    nlohmann::json& student = game.at(game.at("X") < opponents ? "O" : "X");
    if (!new_index.contains(student)) continue;
    student = new_index[student];
    games.push_back(std::move(game));
  }
  for (const char* count : {"plannedGames", "playedGames"}) {
    all[count] = all[count].get<std::size_t>() + games.size();
  }
  games.insert(games.end(), all["games"].begin(), all["games"].end());
  all["games"] = std::move(games);
  return all.dump();
}

}  // namespace ttt::client
