#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>

namespace ttt::client {

/// The cores that this process may use, after its affinity and its container's quota.
unsigned usable_cores();

/// The whole cores that a control group may use, if it has a limit.
std::optional<unsigned> core_quota(const std::filesystem::path& mount, std::filesystem::path group);

/// What is left to do with a piece of work's result, such as printing it. It may be empty.
using FollowUp = std::function<void()>;

/// Calls `work(i)` for each i below `count`, on `jobs` threads, and begins no more after a stop.
/// The follow-ups are called one at a time, in order of i.
void in_parallel(std::size_t count, unsigned jobs, const std::stop_token& stop,
                 const std::function<FollowUp(std::size_t)>& work);

}  // namespace ttt::client
