#include "sim/memory/shadow.hpp"

#include <cstring>

namespace simcu::sim {
namespace {

constexpr std::size_t kBytesPerEntry = 3 * sizeof(std::uint64_t);

Cells cells_in(const LazyBytes& storage, std::size_t count) {
  auto* first = reinterpret_cast<std::uint64_t*>(storage.data());
  return {first, first + count, first + 2 * count};
}

}  // namespace

void fill_with_pattern(char* bytes, std::uintptr_t address, std::size_t size) {
  const std::uint64_t twice = std::uint64_t{kUnwrittenPattern} << 32 | kUnwrittenPattern;
  const auto word = static_cast<std::uint32_t>(twice >> 8 * (address % 4));
  std::size_t at = 0;
  for (; at + 4 <= size; at += 4) std::memcpy(bytes + at, &word, 4);
  std::memcpy(bytes + at, &word, size - at);
}

void Shadow::cover(std::uintptr_t start, std::size_t size) {
  release();
  start_ = start / 4 * 4;
  word_count_ = (start + size - start_ + 3) / 4;
  word_storage_ = LazyBytes(word_count_ * kBytesPerEntry);
  written_storage_ = LazyBytes(word_count_);
  words_ = cells_in(word_storage_, word_count_);
  written_ = reinterpret_cast<std::uint8_t*>(written_storage_.data());
}

void Shadow::reset() {
  // Second reads and byte cells count only where these cells point to them.
  std::memset(words_.write, 0, 2 * word_count_ * sizeof(std::uint64_t));
  std::memset(written_, 0, word_count_);
}

void Shadow::forget_accesses() { word_storage_.clear(); }

void Shadow::release() {
  word_storage_ = {};
  byte_storage_ = {};
  written_storage_ = {};
  has_bytes_ = false;
  blind_ = nullptr;
}

void Shadow::share_written(std::uint8_t* written, const std::atomic<bool>* blind) {
  written_ = written;
  blind_ = blind;
}

void Shadow::copy_written_to(std::uint8_t* written) const { std::memcpy(written, written_, word_count_); }

const Cells& Shadow::bytes() {
  if (!has_bytes_.load(std::memory_order_acquire)) {
    const std::lock_guard lock(bytes_mutex_);
    if (!has_bytes_) {
      byte_storage_ = LazyBytes(4 * word_count_ * kBytesPerEntry);
      bytes_ = cells_in(byte_storage_, 4 * word_count_);
      has_bytes_.store(true, std::memory_order_release);
    }
  }
  return bytes_;
}

void Shadow::mark_written(std::uintptr_t address, std::size_t size) {
  const std::uintptr_t end = address + size;
  for (; address < end && address % 4 != 0; ++address) mark_written_in_word(address, 1);
  const std::size_t whole_words = (end - address) / 4;
  std::memset(&written_[word_of(address)], 0xf, whole_words);
  for (address += 4 * whole_words; address < end; ++address) mark_written_in_word(address, 1);
}

void Shadow::mark_unwritten(std::uintptr_t address, std::size_t size) {
  if (blind_ && *blind_) return;
  for (const std::uintptr_t end = address + size; address < end;) {
    const auto part = static_cast<unsigned>(std::min(4 - address % 4, end - address));
    std::uint8_t* flags = &written_[word_of(address)];
    if (__atomic_load_n(flags, __ATOMIC_RELAXED) != 0) {
      __atomic_fetch_and(flags, static_cast<std::uint8_t>(~bits_of(address, part)), __ATOMIC_RELAXED);
    }
    address += part;
  }
}

std::size_t Shadow::run_length(std::uintptr_t address, std::size_t size) const {
  const bool written = is_written(address, 1);
  const std::uint8_t whole_word = written ? 0xf : 0;
  std::size_t length = 0;
  while (length < size) {
    const std::uintptr_t at = address + length;
    if (at % 4 == 0 && written_[word_of(at)] == whole_word) {
      length += 4;
    } else if (is_written(at, 1) == written) {
      ++length;
    } else {
      break;
    }
  }
  return std::min(length, size);
}

}  // namespace simcu::sim
