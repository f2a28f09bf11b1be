// Marks are calls that stand for memory accesses while both images are still one module. They keep each access
// as the source wrote it, while the locals around it are broken up into registers.
#pragma once

#include <optional>

#include "compiler/lower/program.hpp"

namespace simcu::compiler {

/// Returns the pointer that a load, a store or an atomic then uses.
struct AccessMark {
  static constexpr const char* kName = "simcu.access";
  enum Argument : std::uint8_t { Pointer, Size, Alignment, Flags, Site };
};

/// Stands for a memcpy. Each side has these four arguments; an alignment of 0 says that it needs no check.
struct CopyMark {
  static constexpr const char* kName = "simcu.copy";
  enum Argument : std::uint8_t { Pointer, Written, Alignment, Site, Size = 8 };
  static constexpr unsigned kTarget = 0;
  static constexpr unsigned kSource = 4;
};

/// Stands for a memset.
struct FillMark {
  static constexpr const char* kName = "simcu.fill";
  enum Argument : std::uint8_t { Pointer, Byte, Size, Alignment, Site };
};

/// Says whether the part of a local that was just read came from written memory.
struct WrittenMark {
  static constexpr const char* kName = "simcu.written";
  enum Argument : std::uint8_t { Written, Site };
};

/// View calls it; see simcu_cuda/prelude.h.
inline constexpr const char* kViewIndex = "__simcu_view_index";

/// The size of a local, of a struct passed by value or of a constant; nothing for any other value.
std::optional<u64> size_of_object(const llvm::Value& value, const llvm::DataLayout& layout);

/// The instruction that uses an access mark, unless it was dropped as unused.
llvm::Instruction* access_of(llvm::CallInst& mark);

/// Gives a flag to each byte of the locals that whole structs are copied into, and keeps the flags up to date.
/// Returns the flags for the local side of each copy that is yet to be marked.
llvm::DenseMap<const llvm::Instruction*, llvm::Value*> track_copied_locals(llvm::Function& function);

/// Whether the load is the first step of storing to a bit field.
bool only_fills_bit_field(const llvm::LoadInst& load);
/// The site flags that follow from how the value of each marked read is used.
llvm::DenseMap<const llvm::CallInst*, u32> classify_reads(llvm::Function& function);
/// Whether the read may be repeated: it is in a loop, or in a function that something else calls.
inline constexpr u32 kMayRepeat = 1U << 31;

}  // namespace simcu::compiler
