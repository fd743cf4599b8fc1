// Memory of the back end under test.
#pragma once

#include <cstddef>
#include <vector>

namespace bd::test {

/// The bytes before and after every buffer that no call may change.
constexpr size_t kGuardBytes = 512;

/// With --small a buffer ends where its allocation does, so that memcheck sees reads past it too.
size_t trailing_guard_bytes();

/// Blocks until the copy is done.
void copy_bytes(void* to, const void* from, size_t bytes);

/// An allocation. Small ones are reused, because freeing device memory waits for the whole device.
class Block {
 public:
  explicit Block(size_t bytes);
  ~Block();
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  [[nodiscard]] char* data() const { return data_; }

 private:
  size_t capacity_;
  char* data_ = nullptr;
};

/// A buffer with its guard bands, and host copies of it from before and after a call.
struct Region {
  Region(size_t bytes, size_t offset)
      : before(bytes), after(bytes), block(offset + bytes), address(block.data() + offset) {}

  void upload() const { copy_bytes(address, before.data(), before.size()); }
  void download() { copy_bytes(after.data(), address, after.size()); }

  std::vector<char> before;
  std::vector<char> after;
  Block block;
  char* address;  ///< In the block, unless a test has moved the region to memory of its own.
};

/// Workspace to lend, `offset` bytes from an aligned address and between guard bands.
class GuardedWorkspace {
 public:
  GuardedWorkspace(size_t bytes, size_t offset, unsigned char contents);

  [[nodiscard]] char* data() const { return block_.data() + lead_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] bool guards_intact() const;

 private:
  size_t lead_;
  size_t bytes_;
  char contents_;
  Block block_;
};

}  // namespace bd::test
