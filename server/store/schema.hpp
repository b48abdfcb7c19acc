// The formats of the database, and the way from each to the next.
#pragma once

#include <SQLiteCpp/Database.h>

namespace ttt::server {

inline constexpr unsigned current_format = 3;

/// 0 for an empty file.
unsigned format_of(SQLite::Database& database);

/// Lets SQL call `key_of`.
void add_key_function(SQLite::Database& database);

/// Brings an empty or older database to the current format. Call it inside a transaction.
void upgrade(SQLite::Database& database);

}  // namespace ttt::server
