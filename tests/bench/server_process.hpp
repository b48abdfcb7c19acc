#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ttt::bench {

/// The real ttt-server on 127.0.0.1, with its defaults, measured from outside through /proc.
class ServerProcess {
 public:
  struct CpuSeconds {
    double user = 0;
    double kernel = 0;
    double total() const { return user + kernel; }
    CpuSeconds operator-(const CpuSeconds& earlier) const {
      return {user - earlier.user, kernel - earlier.kernel};
    }
  };

  /// Returns once it is listening. `preload` is a library to load into it.
  explicit ServerProcess(const std::filesystem::path& database, const std::string& preload = "");
  ~ServerProcess();
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  std::uint16_t port() const { return port_; }
  CpuSeconds cpu() const;
  double resident_kib() const { return status_field("VmRSS:"); }
  double peak_resident_kib() const { return status_field("VmHWM:"); }
  std::ptrdiff_t open_descriptors() const;

 private:
  std::filesystem::path proc(std::string_view file) const;
  double status_field(std::string_view key) const;

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;  ///< Closing it waits for the server.
  pid_t pid_ = 0;
  std::uint16_t port_ = 0;
};

}  // namespace ttt::bench
