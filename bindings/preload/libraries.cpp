#include "libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstring>
#include <optional>
#include <string>

namespace bd::preload {
namespace {

const char* file_holding(const void* address) {
  Dl_info info{};
  return address != nullptr && dladdr(address, &info) != 0 ? info.dli_fname : nullptr;
}

const char* own_file() { return file_holding(reinterpret_cast<void*>(&own_file)); }

void* already_open(const char* file) {
  return file != nullptr ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

/// The library that defines cuSOLVER's functions within `scope`. This one is not among those that we define,
/// so the answer is never ourselves.
void* cusolver_within(void* scope) { return already_open(file_holding(dlsym(scope, "cusolverDnGetStream"))); }

void* first_loaded_cusolver() {
  std::string file;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* found) {
        if (std::strstr(object->dlpi_name, "/libcusolver.so") == nullptr) return 0;
        *static_cast<std::string*>(found) = object->dlpi_name;
        return 1;
      },
      &file);
  return file.empty() ? nullptr : already_open(file.c_str());
}

class Binder {
 public:
  explicit Binder(void* library) : library_(library) {}

  template <class Function>
  void bind(Function*& function, const std::string& name) {
    function = reinterpret_cast<Function*>(dlsym(library_, name.c_str()));
    if (function == nullptr) missing_ = name;
  }

  Routines routines(const std::string& prefix, const std::string& eigensolver) {
    Routines all{};
    bind(all.potrf_pointers, prefix + "potrfBatched");
    bind(all.potrf_strided, prefix + "potrfStridedBatched");
    bind(all.potrf_bytes, prefix + "potrfBatched_bufferSize");
    bind(all.potrs_pointers, prefix + "potrsBatched");
    bind(all.potrs_strided, prefix + "potrsStridedBatched");
    bind(all.potrs_bytes, prefix + "potrsBatched_bufferSize");
    bind(all.syevd_strided, prefix + eigensolver + "StridedBatched");
    bind(all.syevd_bytes, prefix + eigensolver + "Batched_bufferSize");
    return all;
  }

  [[nodiscard]] const std::string& missing() const { return missing_; }

 private:
  void* library_;
  std::string missing_;
};

/// LD_PRELOAD may give a relative path, and the program may change directory before its first call.
const std::string& own_folder() {
  static const std::string* const folder = [] {
    char* resolved = realpath(own_file(), nullptr);
    const std::string file = resolved != nullptr ? resolved : own_file();
    std::free(resolved);
    return new std::string(file.substr(0, file.rfind('/') + 1));
  }();
  return *folder;
}

__attribute__((constructor)) void remember_own_folder() { own_folder(); }

std::optional<Bdsolve> open_bdsolve() {
  const auto give_up = [](const std::string& reason) {
    std::fprintf(stderr, "bdsolve: the preload leaves every call to cuSOLVER: %s\n", reason.c_str());
    return std::nullopt;
  };
  const std::string path = own_folder() + BD_SONAME;
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return give_up(dlerror());
  Binder binder(library);
  Bdsolve api{};
  binder.bind(api.create, "bdCreate");
  binder.bind(api.create_with_backend, "bdCreateWithBackend");
  binder.bind(api.destroy, "bdDestroy");
  binder.bind(api.set_stream, "bdSetStream");
  binder.bind(api.set_workspace, "bdSetWorkspace");
  binder.bind(api.last_error, "bdGetLastErrorMessage");
  api.real32 = binder.routines("bdS", "syevd");
  api.real64 = binder.routines("bdD", "syevd");
  api.complex32 = binder.routines("bdC", "heevd");
  api.complex64 = binder.routines("bdZ", "heevd");
  if (!binder.missing().empty()) return give_up(path + " has no " + binder.missing());
  return api;
}

}  // namespace

void* cusolver_of(const void* caller) {
  // Python opens its extensions privately, so that RTLD_NEXT does not see what they link.
  if (void* scope = already_open(file_holding(caller))) {
    void* found = cusolver_within(scope);
    dlclose(scope);
    if (found != nullptr) return found;
  }
  void* found = cusolver_within(RTLD_NEXT);
  return found != nullptr ? found : first_loaded_cusolver();
}

const Routines* Bdsolve::routines(cudaDataType type) const {
  if (type == CUDA_R_32F) return &real32;
  if (type == CUDA_R_64F) return &real64;
  if (type == CUDA_C_32F) return &complex32;
  return type == CUDA_C_64F ? &complex64 : nullptr;
}

const Bdsolve* bdsolve() {
  static const std::optional<Bdsolve> api = open_bdsolve();
  return api ? &*api : nullptr;
}

}  // namespace bd::preload
