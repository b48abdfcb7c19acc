#pragma once

#include <cstdint>
#include <filesystem>

#include "client/arena/process.hpp"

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

  /// Returns once it is listening.
  explicit ServerProcess(const std::filesystem::path& database);

  std::uint16_t port() const { return port_; }
  CpuSeconds cpu() const;
  double resident_kib() const;
  std::ptrdiff_t open_descriptors() const;

 private:
  client::Process process_;
  std::filesystem::path proc_;
  std::uint16_t port_ = 0;
};

}  // namespace ttt::bench
