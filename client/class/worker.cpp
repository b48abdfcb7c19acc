#include "client/class/worker.hpp"

#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <future>
#include <list>
#include <system_error>
#include <utility>

#include "common/protocol/codec.hpp"
#include "common/protocol/framing.hpp"

namespace ttt::client {

WorkSocket::WorkSocket(const protocol::work::Setup& setup) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot make a socket");
  }
  own_end = Descriptor(ends[0]);
  servers_end = Descriptor(ends[1]);
  write_whole(own_end.get(), protocol::encode_work(setup));
}

Worker::Worker(Descriptor socket, Judge& judge)
    : socket_(std::move(socket)),
      judge_(judge),
      thread_([this](const std::stop_token& stop) { take_tasks(stop); }) {}

/// A task that fails unforeseen ends the socket, and so the server, which says so to the teacher.
void Worker::take_tasks(const std::stop_token& stop) {
  const auto hang_up = [this] { ::shutdown(socket_.get(), SHUT_RDWR); };
  const std::stop_callback end_reading(stop, hang_up);
  protocol::LineFramer lines(65'536);
  std::list<std::future<void>> running;
  for (std::string bytes; !(bytes = read_some(socket_.get())).empty();) {
    running.remove_if([](const std::future<void>& task) {
      return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    lines.feed(bytes);
    while (const auto line = lines.next()) {
      running.push_back(std::async(std::launch::async, [&, task = line->text] {
        try {
          carry_out(task, stop);
        } catch (const std::exception&) {
          hang_up();
        }
      }));
    }
  }
}

void Worker::carry_out(const std::string& line, const std::stop_token& stop) {
  const auto report = [this](const auto& outcome) {
    const std::scoped_lock lock(writing_);
    if (outcome) write_whole(socket_.get(), protocol::encode_work(*outcome));
  };
  const protocol::work::Message task = protocol::decode_work(line);
  if (const auto* game = std::get_if<protocol::work::Play>(&task)) {
    // A game gives way to an upload that comes while it is in play.
    constexpr int niceness = 5;
    ::setpriority(PRIO_PROCESS, 0, niceness);  // On Linux, of this thread and what it starts.
    report(judge_.carry_out(*game, stop));
  } else {
    report(judge_.carry_out(std::get<protocol::work::Check>(task), stop));
  }
}

}  // namespace ttt::client
