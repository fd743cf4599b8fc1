// What the process prints.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>

#include "support/harness.hpp"

namespace bd::test {

/// Runs `body`, which must not throw, and returns what it wrote to a file descriptor.
inline std::string printed_to(int descriptor, const std::function<void()>& body) {
  std::fflush(nullptr);
  std::FILE* file = std::tmpfile();
  const int saved = dup(descriptor);
  if (file == nullptr || saved < 0) abandon_test("cannot redirect output");
  dup2(fileno(file), descriptor);
  body();
  std::fflush(nullptr);
  dup2(saved, descriptor);
  close(saved);
  std::rewind(file);
  std::string out;
  for (int c = std::fgetc(file); c != EOF; c = std::fgetc(file)) out += static_cast<char>(c);
  std::fclose(file);
  return out;
}

}  // namespace bd::test
