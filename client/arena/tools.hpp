// Showing a sandbox the interpreters and compilers that it needs, wherever they are installed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/sandbox/sandbox.hpp"

namespace ttt::client {

/// Finds a program on PATH, past any version manager's shim, and adds its installation to the
/// command's files. Gives the path by which to run it, or nothing if it is not installed.
std::optional<std::string> provide_tool(const std::string& name, Command& command);

/// Whether a program lies in a `bin` folder, beside a `lib`.
bool is_in_an_installation(const std::filesystem::path& program);

/// Provides the usual interpreters and compilers, if a script's text names them.
void provide_tools_named_in(const std::string& text, Command& command);

/// Whether Python has a module of this name, which a classmate's file must not replace.
bool is_installed_in_python(const std::string& module);

/// A line for /bin/sh. It sees the current folder but for hidden files, and what its words name.
Command typed_command(const std::string& line, const Limits& limits);

}  // namespace ttt::client
