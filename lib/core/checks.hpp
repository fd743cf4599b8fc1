// Argument checks. Each throws an Error that names the argument and its value.
#pragma once

#include <string>

#include "core/backend.hpp"

namespace bd {

[[noreturn]] void reject(const char* argument, int64_t value, const std::string& rule);

void check_not_null(const char* argument, const void* pointer);

/// Checks that `pointer` is not null, is aligned, and lies in the back end's memory.
void check_memory(const char* argument, const void* pointer, size_t alignment, const Backend& backend);

/// The mode and size arguments: all that a size query has.
void check_sizes(const PotrfProblem& problem);
void check_sizes(const PotrsProblem& problem);
void check_sizes(const SyevdProblem& problem);

/// Leading dimensions, strides and pointers. A pointer that the call will not touch may be anything.
void check_operands(const PotrfProblem& problem, const Backend& backend);
void check_operands(const PotrsProblem& problem, const Backend& backend);
void check_operands(const SyevdProblem& problem, const Backend& backend);

}  // namespace bd
