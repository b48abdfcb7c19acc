#pragma once

#include <SQLiteCpp/Database.h>

#include <span>

namespace ttt::server {

/// Marks a file as ours: "ttt!" in the header's application id.
inline constexpr int application_id = 0x74747421;

/// The steps from an empty file to the current schema. A database's version is how many it has had.
std::span<const char* const> migrations();

/// Takes the steps that the database has not had yet, all or none of them.
void migrate(SQLite::Database& database, std::span<const char* const> steps);

}  // namespace ttt::server
