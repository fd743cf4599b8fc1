#include "machine.hpp"

#include <bdsolve.h>

#include <cctype>
#include <fstream>

#include "gpu.hpp"
#include "vendor_routes.hpp"

namespace bench {
namespace {

std::string cuda_version(int number) {
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

/// The kernel module's release, or where that is hidden the CUDA version that the driver supports.
std::string driver_version() {
  std::ifstream file("/proc/driver/nvidia/version");
  std::string word;
  while (file >> word && word != "GCC") {
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 && word.find('.') != std::string::npos)
      return word;
  }
  int number = 0;
  check(cudaDriverGetVersion(&number), "cudaDriverGetVersion");
  return "for CUDA " + cuda_version(number);
}

}  // namespace

Machine describe_machine() {
  int device = 0;
  check(cudaGetDevice(&device), "looking for one");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  int runtime = 0;
  check(cudaRuntimeGetVersion(&runtime), "cudaRuntimeGetVersion");
  int library = 0;
  bdGetVersion(&library);
  return {properties.name, driver_version(), cuda_version(runtime), cusolver_version(),
          std::to_string(library / 10000) + "." + std::to_string(library / 100 % 100) + "." +
              std::to_string(library % 100)};
}

}  // namespace bench
