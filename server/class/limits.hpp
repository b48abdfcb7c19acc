// The numbers that docs/class-http.md promises.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ttt::server {

struct ClassLimits {
  static constexpr std::int64_t mebibyte = std::int64_t{1024} * 1024;

  std::int64_t bytes = mebibyte;  ///< Of one upload.
  std::int64_t per_minute = 20;   ///< Uploads under one name,
  std::int64_t uploads = 500;     ///< and in all.
  std::int64_t students = 300;

  /// Of uploads with their verdicts.
  std::int64_t student_bytes = 64 * mebibyte;
  std::int64_t class_bytes = 1024 * mebibyte;

  /// Of uploads that are still arriving, and so in memory. A small one is taken even past this.
  std::int64_t arriving_bytes = 64 * mebibyte;
  static constexpr std::size_t small_bytes = std::size_t{32} * 1024;
};

void fields(auto& field, const ClassLimits& limits) {
  field("bytes", limits.bytes);
  field("per_minute", limits.per_minute);
  field("uploads", limits.uploads);
  field("student_bytes", limits.student_bytes);
  field("students", limits.students);
  field("class_bytes", limits.class_bytes);
}

}  // namespace ttt::server
