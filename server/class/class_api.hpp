#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/class/classroom.hpp"
#include "server/class/game_report.hpp"
#include "server/web/site.hpp"

namespace ttt::server {

/// The name and the key that a request gives, or its refusal.
std::variant<Uploader, web::HttpResponse> uploader_in(const web::ClassRequest& request);

/// Answers the requests of docs/class-http.md.
class ClassApi {
 public:
  ClassApi(Classroom& classroom, ClassStore& store, Surroundings around, std::string server_id,
           std::vector<protocol::work::Language> languages);

  web::Answer answer(const web::ClassRequest& request);

 private:
  web::HttpResponse describe_class(const web::ClassRequest& request) const;
  web::HttpResponse describe_ladder() const;
  web::Answer answer_for_student(const web::ClassRequest& request);
  web::Answer receive_upload(const web::ClassRequest& request, const Uploader& who);
  web::HttpResponse list_uploads(const Uploader& who) const;
  web::Answer answer_for_upload(const web::ClassRequest& request, std::string_view path);
  web::Answer describe_upload(const Upload& upload);
  web::Answer report_games(const Upload* own);

  void upload_fields(protocol::Writer& field, const Upload& upload) const;
  GameReport report_of(std::vector<NumberedGame> games, protocol::work::Rules rules) const;

  /// Reads from the store off the event loop, and then on it makes the response from that.
  web::Deferred after_reading(const auto& read, const auto& respond);

  Classroom& classroom_;
  ClassStore& store_;
  Surroundings around_;
  std::string server_id_;
  std::vector<protocol::work::Language> languages_;
  std::shared_ptr<std::int64_t> arriving_bytes_ = std::make_shared<std::int64_t>();
};

}  // namespace ttt::server
