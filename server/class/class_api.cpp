#include "server/class/class_api.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <ranges>
#include <utility>

#include "common/game/typing.hpp"
#include "common/protocol/requests.hpp"
#include "common/text/unicode.hpp"
#include "server/core/names.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

using protocol::Writer;
using web::HttpResponse;
using web::json_refusal;

HttpResponse json_object(const auto& list, http_status status = HTTP_STATUS_OK) {
  Writer json;
  json.write_object(list);
  return web::json_response(json.end_line(), status);
}

HttpResponse refuse_upload(const UploadRefusal& refusal) {
  constexpr std::array<std::pair<http_status, std::string_view>, 8> by_kind{
      {{HTTP_STATUS_CONFLICT, "name_taken"},
       {HTTP_STATUS_FORBIDDEN, "removed"},
       {HTTP_STATUS_FORBIDDEN, "closed"},
       {HTTP_STATUS_PAYLOAD_TOO_LARGE, "too_large"},
       {HTTP_STATUS_TOO_MANY_REQUESTS, "waiting"},
       {HTTP_STATUS_TOO_MANY_REQUESTS, "too_fast"},
       {HTTP_STATUS_TOO_MANY_REQUESTS, "too_many"},
       {HTTP_STATUS_INSUFFICIENT_STORAGE, "full"}}};
  const auto [status, code] = by_kind.at(static_cast<std::size_t>(refusal.kind));
  const std::int64_t seconds = refusal.seconds_to_wait;
  return json_refusal(status, code, refusal.message,
                      seconds > 0 ? fmt::format("Retry-After: {}\r\n", seconds) : "");
}

HttpResponse refuse_as_unknown(std::string_view message) {
  return json_refusal(HTTP_STATUS_NOT_FOUND, "not_found", message);
}

HttpResponse refuse_without_key() {
  return json_refusal(HTTP_STATUS_UNAUTHORIZED, "no_key",
                      "Send your key as \"Authorization: Bearer KEY\". A key is 32 lower-case hex "
                      "digits, which you choose and keep.",
                      "WWW-Authenticate: Bearer\r\n");
}

std::optional<KeyHash> key_hash_in(const web::HttpRequest& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string header(trim(request.authorization.value_or("")));
  if (!lowercase(header).starts_with(scheme)) return std::nullopt;
  const std::string key(trim(std::string_view(header).substr(scheme.size())));
  return protocol::rule::token(key) ? std::nullopt : std::optional(hash_of(key));
}

/// A body while it arrives, which counts towards the memory that all such may take.
class ArrivingBody {
 public:
  explicit ArrivingBody(std::shared_ptr<std::int64_t> total) : total_(std::move(total)) {}
  ~ArrivingBody() { *total_ -= counted_; }
  ArrivingBody(const ArrivingBody&) = delete;
  ArrivingBody& operator=(const ArrivingBody&) = delete;

  void add(std::string_view piece) {
    bytes += piece;
    counted_ += std::ssize(piece);
    *total_ += std::ssize(piece);
  }

  std::string bytes;

 private:
  std::shared_ptr<std::int64_t> total_;
  std::int64_t counted_ = 0;
};

/// What a function lists, as an object that can stand in a list.
struct Listed {
  std::function<void(Writer&)> list;
};

void fields(Writer& field, const Listed& object) { object.list(field); }

}  // namespace

std::variant<Uploader, HttpResponse> uploader_in(const web::ClassRequest& request) {
  const auto key_hash = key_hash_in(request.http);
  if (!key_hash) return refuse_without_key();
  const auto refuse = [](const std::string& message) {
    return json_refusal(HTTP_STATUS_BAD_REQUEST, "bad_name", message);
  };
  std::string name = request.url.value_of("name").value_or("");
  if (const auto fault = protocol::rule::name(name)) {
    return refuse(fmt::format("The name {}.", fault->text));
  }
  if (is_guest(name_or_guest(name))) return refuse("Choose a name of your own, other than Guest.");
  if (engine::level_named(name_key(name))) {
    return refuse("That name is a level of the computer's. Choose another.");
  }
  return Uploader{name, *key_hash};
}

ClassApi::ClassApi(Classroom& classroom, ClassStore& store, Surroundings around,
                   std::string server_id, std::vector<protocol::work::Language> languages)
    : classroom_(classroom),
      store_(store),
      around_(std::move(around)),
      server_id_(std::move(server_id)),
      languages_(std::move(languages)) {}

web::Deferred ClassApi::after_reading(const auto& read, const auto& respond) {
  const auto work = [read, respond](const web::Reply& reply) -> Afterwards {
    try {
      return [reply, respond, found = read()] { reply(respond(found)); };
    } catch (const std::runtime_error& error) {
      log_warning("the class's files cannot be read: {}", error.what());
      return [reply] { reply(refuse_as_unknown("The host can no longer read that.")); };
    }
  };
  return {.respond = [this, work](const web::Reply& reply) {
    around_.off_the_loop([work, reply] { return work(reply); });
  }};
}

web::Answer ClassApi::answer(const web::ClassRequest& request) {
  const std::string_view path = request.url.path;
  const http_method method = request.http.method;
  if (method != HTTP_GET && method != HTTP_HEAD && (method != HTTP_POST || path != "/bots")) {
    return json_refusal(HTTP_STATUS_METHOD_NOT_ALLOWED, "bad_method",
                        "An upload is a POST to the class's /bots, and all else is a GET.",
                        path == "/bots" ? "Allow: GET, HEAD, POST\r\n" : "Allow: GET, HEAD\r\n");
  }
  if (path == "/about") return describe_class(request);
  if (path == "/ladder") return describe_ladder();
  if (path == "/games") return report_games(nullptr);
  if (path == "/bots") return answer_for_student(request);
  constexpr std::string_view uploads = "/bots/";
  if (path.starts_with(uploads)) return answer_for_upload(request, path.substr(uploads.size()));
  return refuse_as_unknown("The class has nothing at that address.");
}

HttpResponse ClassApi::describe_class(const web::ClassRequest& request) const {
  const protocol::work::Rules& rules = classroom_.rules();
  return json_object([&](Writer& field) {
    field("server_id", server_id_);
    field("title", printable(store_.folder().path().filename().string()));
    fields(field, rules);
    field("side", find_variant(rules.variant)->side);
    field("first_move_ms", rules.first_move_ms());
    field("open", classroom_.is_open());
    field("link", request.link());
    field("limits", classroom_.limits());
    field("languages", languages_);
  });
}

HttpResponse ClassApi::describe_ladder() const {
  std::vector<Listed> players;
  for (const Rung& rung : classroom_.ladder().standings()) {
    players.push_back({[this, rung](Writer& field) {
      field("name", rung.name);
      field("place", rung.place);
      field("rating", rung.rating);
      field("games", rung.games());
      field("wins", rung.wins);
      field("draws", rung.draws);
      field("losses", rung.losses);
      field.flag("computer", rung.bot < 0);
      if (rung.bot > 0) field("version", classroom_.find_upload(rung.bot)->version);
      field.flag("provisional", rung.is_provisional);
    }});
  }
  return json_object([&](Writer& field) {
    field("open", classroom_.is_open());
    field("waiting", classroom_.unjudged_count());
    field("players", players);
  });
}

web::Answer ClassApi::answer_for_student(const web::ClassRequest& request) {
  const auto read = uploader_in(request);
  const auto* who = std::get_if<Uploader>(&read);
  if (!who) return std::get<HttpResponse>(read);
  if (request.http.method == HTTP_POST) return receive_upload(request, *who);
  if (!classroom_.may_use(*who)) return refuse_upload(*classroom_.refusal_of(*who, 0));
  return list_uploads(*who);
}

/// Whatever can be refused by its head is, before any of its body is read.
web::Answer ClassApi::receive_upload(const web::ClassRequest& request, const Uploader& who) {
  const auto file = file_name_in(request.url.value_of("file").value_or(""));
  if (!file) {
    return json_refusal(HTTP_STATUS_BAD_REQUEST, "bad_file",
                        fmt::format("Give the file's name, such as bot.py, in {} bytes at most.",
                                    max_file_name_bytes));
  }
  const auto length = std::min<std::uint64_t>(request.http.content_length, INT32_MAX);
  if (const auto refusal = classroom_.refusal_of(who, static_cast<std::int64_t>(length))) {
    return refuse_upload(*refusal);
  }

  const auto body = std::make_shared<ArrivingBody>(arriving_bytes_);
  const auto take_body = [this, body, who](std::string_view piece) -> std::optional<HttpResponse> {
    body->add(piece);
    const ClassLimits& limits = classroom_.limits();
    if (std::ssize(body->bytes) > limits.bytes) {
      return refuse_upload(*classroom_.refusal_of(who, std::ssize(body->bytes)));
    }
    if (body->bytes.size() <= ClassLimits::small_bytes ||
        *arriving_bytes_ <= limits.arriving_bytes) {
      return std::nullopt;
    }
    return json_refusal(HTTP_STATUS_SERVICE_UNAVAILABLE, "busy",
                        "Too many large uploads are arriving at once. Try again in a moment.");
  };
  const auto respond = [this, body, who, file](const web::Reply& reply) {
    if (body->bytes.empty()) {
      reply(json_refusal(HTTP_STATUS_BAD_REQUEST, "empty", "The upload is empty."));
      return;
    }
    // The body stays counted until it is on the disk.
    classroom_.upload(who, *file, std::move(body->bytes), [reply, body](const auto& outcome) {
      const auto* id = std::get_if<BotId>(&outcome);
      reply(id ? json_object([id](Writer& field) { field("id", *id); }, HTTP_STATUS_ACCEPTED)
               : refuse_upload(std::get<UploadRefusal>(outcome)));
    });
  };
  return web::Deferred{take_body, respond};
}

HttpResponse ClassApi::list_uploads(const Uploader& who) const {
  const Student nobody{who.name};
  const Student* found = classroom_.find_student(who.name);
  const Student& student = found ? *found : nobody;
  std::vector<Listed> uploads;
  for (const Upload* upload : student.uploads | std::views::reverse) {
    if (upload->status == Upload::Status::saving) continue;
    uploads.push_back({[this, upload](Writer& field) { upload_fields(field, *upload); }});
  }
  return json_object([&](Writer& field) {
    field("name", student.name);
    if (!student.is_removed) field("handed_in", student.handed_in);
    field.flag("removed", student.is_removed);
    field("uploads", uploads);
  });
}

/// Somebody else's upload cannot be told from one that there is not.
web::Answer ClassApi::answer_for_upload(const web::ClassRequest& request, std::string_view path) {
  BotId id = 0;
  const std::string_view part(std::from_chars(path.begin(), path.end(), id).ptr, path.end());
  const Upload* upload = classroom_.find_upload(id);
  const auto key_hash = key_hash_in(request.http);
  if (upload && key_hash && classroom_.may_use({upload->file.student, *key_hash})) {
    if (part.empty()) return describe_upload(*upload);
    if (part == "/games") return report_games(upload);
    if (part == "/source") {
      return after_reading(
          [this, file = upload->file] { return store_.folder().read(file); },
          [](const std::string& bytes) {
            return HttpResponse{
                .headers =
                    "Content-Type: application/octet-stream\r\n"
                    "Content-Disposition: attachment\r\nCache-Control: no-store\r\n",
                .body = bytes};
          });
    }
  }
  return refuse_as_unknown("The key that was sent, if any, has no such upload.");
}

web::Answer ClassApi::describe_upload(const Upload& upload) {
  using protocol::work::Verdict;
  const auto describe = [this, &upload](const std::optional<Verdict>& verdict) {
    return json_object([&](Writer& field) {
      upload_fields(field, upload);
      const Student& student = *classroom_.find_student(upload.file.student);
      if (!student.is_removed) field("handed_in", student.handed_in);
      if (!verdict) return;
      field("text", verdict->text);
      field("errors", verdict->errors);
      if (verdict->games.empty()) return;
      std::vector<NumberedGame> games;
      for (const auto& game : verdict->games) games.push_back({std::ssize(games) + 1, game});
      GameReport report = report_of(std::move(games), verdict->rules);
      report.own = {upload.file.id, verdict->file, verdict->warnings};
      field("report", report);
    });
  };
  if (upload.status != Upload::Status::done) return describe(std::nullopt);
  return after_reading([this, id = upload.file.id] { return store_.verdict_on(id); }, describe);
}

web::Answer ClassApi::report_games(const Upload* own) {
  const auto bot = own ? std::optional(own->file.id) : std::nullopt;
  return after_reading([this, bot] { return store_.latest_games(bot); },
                       [this, own](const std::vector<NumberedGame>& games) {
                         GameReport report = report_of(games, classroom_.rules());
                         if (own) report.own = {own->file.id, own->file.name};
                         return json_object([&](Writer& field) { fields(field, report); });
                       });
}

void ClassApi::upload_fields(Writer& field, const Upload& upload) const {
  constexpr std::array statuses{"saving", "waiting", "running", "done"};
  field("id", upload.file.id);
  field("version", upload.version);
  field("file", upload.file.name);
  field("bytes", upload.bytes);
  field("age", std::max<std::int64_t>(0, around_.now() - upload.arrived));
  field("status", statuses.at(static_cast<std::size_t>(upload.status)));
  if (upload.status == Upload::Status::waiting) field("queue", classroom_.place_in_queue(upload));
  if (upload.status == Upload::Status::done) field("ok", !upload.fault);
}

GameReport ClassApi::report_of(std::vector<NumberedGame> games, protocol::work::Rules rules) const {
  return {std::move(rules), std::move(games), [this](BotId bot) {
            const auto level = protocol::work::level_of(bot);
            return level ? std::string(name_of(*level)) : classroom_.find_upload(bot)->file.student;
          }};
}

}  // namespace ttt::server
