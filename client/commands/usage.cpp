#include "client/commands/usage.hpp"

#include <fmt/ranges.h>

#include "common/system/command_line.hpp"

namespace ttt::client {

void Usage::describe(const std::string& name, const std::string& summary, const Words& examples) {
  app_ = app_->add_subcommand(name, summary);
  app_->footer(fmt::format("Examples:\n  {}", fmt::join(examples, "\n  ")));
}

Usage& Usage::flag(const std::string& name, const std::string& help, bool& target) {
  last_ = app_->add_flag(name, target, help);
  return *this;
}

Usage& Usage::flag(const std::string& name, const std::string& help,
                   const std::function<void()>& set) {
  last_ = app_->add_flag_callback(name, set, help);
  return *this;
}

Usage& Usage::text(const std::string& name, const std::string& type, const std::string& help,
                   const Read& read) {
  last_ = app_->add_option_function<std::string>(name, read, help);
  last_->type_name(type)->check(not_empty());
  return *this;
}

Usage& Usage::path(const std::string& name, const std::string& type, const std::string& help,
                   std::optional<std::filesystem::path>& target) {
  return text(name, type, help, [&target](const std::string& value) { target = value; });
}

Usage& Usage::ip_address(const std::string& name, const std::string& help,
                         std::optional<std::string>& target) {
  text(name, "ADDRESS", help, [&target](const std::string& value) { target = value; });
  last_->transform(ttt::ip_address());
  return *this;
}

Usage& Usage::choice(const std::string& name, const std::string& type, const std::string& help,
                     const Words& choices, const Read& read) {
  text(name, type, help, read);
  last_->transform(one_of(choices));
  return *this;
}

Usage& Usage::words(const std::string& name, const std::string& type, const std::string& help,
                    Words& target) {
  last_ = app_->add_option(name, target, help)->type_name(type);
  // An option takes one word each time, so that it does not swallow a positional argument.
  if (last_->nonpositional()) last_->allow_extra_args(false)->check(not_empty());
  return *this;
}

Usage& Usage::whole_number(const std::string& name, const std::string& type,
                           const std::string& help, std::uint64_t least, std::uint64_t most,
                           const std::function<void(std::uint64_t)>& read) {
  text(name, type, help, [read](const std::string& digits) { read(std::stoull(digits)); });
  last_->transform(decimal(least, most));
  return *this;
}

void Usage::required() { last_->required(); }

}  // namespace ttt::client
