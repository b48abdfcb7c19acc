#pragma once

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/thread_pool.hpp>

#include <filesystem>
#include <string>

#include "server/class/class_api.hpp"
#include "server/net/server.hpp"

namespace ttt::server {

/// Joins a class to the server: to its site and its names, to a thread that waits for the disk, and
/// to the `ttt class` that runs its bots. See common/protocol/class_work.hpp.
class ClassHost {
 public:
  /// Throws, in words for the teacher, if the class cannot be opened.
  ClassHost(asio::io_context& io, const std::filesystem::path& folder, Server& server,
            web::Site& site);

  /// Carries out one of the teacher's lines of common/protocol/hosted.hpp, and answers it.
  void obey(const std::string& verb, const std::string& name);

 private:
  Surroundings surroundings();
  void off_the_loop(std::function<Afterwards()> work);
  protocol::work::Message take_line(std::size_t size);
  void read_outcome();

  asio::io_context& io_;
  Server& server_;
  std::filesystem::path folder_;
  asio::posix::stream_descriptor worker_;
  std::string unread_;
  protocol::work::Setup setup_;
  ClassStore store_;
  Classroom classroom_;
  ClassApi api_;
  asio::thread_pool disk_{1};  ///< Last, so that it stops before what it uses is gone.
};

}  // namespace ttt::server
