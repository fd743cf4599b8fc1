// A launch's parameters hold each row's head with the place of its tail, and then the tails. A thread stores
// one word. Reading parameters is only fast where a warp's lanes read the same address, so the blocks are
// single warps, which spread over the multiprocessors.
#include <cstring>
#include <vector>

#include "runtime/upload.hpp"

namespace bd::cuda {
namespace {

constexpr int kThreads = 32;
constexpr int kMostWords = 8184;  // With the other parameters, within CUDA's 32,764 bytes.

template <int kWords>
struct Words {
  uint32_t at[kWords];
};

template <int kWords>
__global__ void store_rows(uint32_t* to, int rows, RowShape shape,
                           const __grid_constant__ Words<kWords> words) {
  const int i = blockIdx.x * kThreads + threadIdx.x, row = i / shape.words, k = i % shape.words;
  if (row >= rows) return;
  const int head = row * (shape.head + 1), tails = rows * (shape.head + 1);
  to[i] = words.at[k < shape.head ? head + k : tails + words.at[head + shape.head] + k - shape.head];
}

template <int kWords>
void launch_rows(uint32_t* to, int rows, RowShape shape, const std::vector<uint32_t>& packed,
                 cudaStream_t stream) {
  Words<kWords> words{};
  std::memcpy(words.at, packed.data(), packed.size() * sizeof(uint32_t));
  launch(store_rows<kWords>, {static_cast<unsigned>(rows * shape.words + kThreads - 1) / kThreads, kThreads},
         stream, to, rows, shape, words);
}

/// Packs as many of the rows as one launch holds, and returns their number.
int pack_rows(const char* from, int rows, RowShape shape, std::vector<uint32_t>& packed) {
  const auto word = [&](int index) {
    uint32_t value = 0;
    std::memcpy(&value, from + index * sizeof(value), sizeof(value));
    return value;
  };
  std::vector<uint32_t> tails;
  packed.clear();
  int row = 0;
  for (; row < rows && packed.size() + tails.size() + shape.words < kMostWords; ++row) {
    const int first = row * shape.words, end = first + shape.words;
    uint32_t differs = row == 0 ? 1 : 0;
    for (int i = first + shape.head; row > 0 && i < end; ++i) differs |= word(i) ^ word(i - shape.words);
    for (int i = first + shape.head; differs != 0 && i < end; ++i) tails.push_back(word(i));
    for (int i = first; i < first + shape.head; ++i) packed.push_back(word(i));
    packed.push_back(tails.size() - (shape.words - shape.head));
  }
  packed.insert(packed.end(), tails.begin(), tails.end());
  return row;
}

}  // namespace

void upload(void* device, const void* host, int rows, RowShape shape, cudaStream_t stream) {
  std::vector<uint32_t> packed;
  packed.reserve(kMostWords);
  for (int done = 0, count = 0; done < rows; done += count) {
    const size_t first = size_t{1} * done * shape.words;
    count = pack_rows(static_cast<const char*>(host) + first * sizeof(uint32_t), rows - done, shape, packed);
    // A launch takes longer the more parameters its kernel declares.
    const auto piece = packed.size() <= 400    ? launch_rows<400>
                       : packed.size() <= 1000 ? launch_rows<1000>
                       : packed.size() <= 3000 ? launch_rows<3000>
                                               : launch_rows<kMostWords>;
    piece(static_cast<uint32_t*>(device) + first, count, shape, packed, stream);
  }
}

}  // namespace bd::cuda
