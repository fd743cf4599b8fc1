// The unit tests, which reach inside the library and need no GPU.
#include "support/harness.hpp"

int main(int argc, char** argv) { return bd::test::run_suite(argc, argv, nullptr); }
