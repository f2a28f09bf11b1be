// Loads and stores with cache hints, and address spaces.
#pragma once

#define SIMCU_DEVICE static __device__ __forceinline__

namespace __simcu {
/// Copies through volatile words, which a GPU does not keep in a multiprocessor's own cache.
template <class T>
SIMCU_DEVICE T load_past_cache(const T* address) {
  using Word =
      std::conditional_t<alignof(T) % 8 == 0, unsigned long long,
                         std::conditional_t<alignof(T) % 4 == 0, unsigned,
                                            std::conditional_t<alignof(T) % 2 == 0, unsigned short, unsigned char>>>;
  struct {
    Word each[sizeof(T) / sizeof(Word)];
  } words;
  for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i)
    words.each[i] = reinterpret_cast<const volatile Word*>(address)[i];
  return __builtin_bit_cast(T, words);
}
template <class T>
struct Same {
  using Type = T;
};
}  // namespace __simcu

#define SIMCU_LOAD(name, value)           \
  template <class T>                      \
  SIMCU_DEVICE T name(const T* address) { \
    return value;                         \
  }
SIMCU_LOAD(__ldg, *address)
SIMCU_LOAD(__ldca, *address)
SIMCU_LOAD(__ldcs, *address)
SIMCU_LOAD(__ldlu, *address)
SIMCU_LOAD(__ldcg, __simcu::load_past_cache(address))
SIMCU_LOAD(__ldcv, __simcu::load_past_cache(address))
#undef SIMCU_LOAD

#define SIMCU_STORE(name)                                                     \
  template <class T>                                                          \
  SIMCU_DEVICE void name(T* address, typename __simcu::Same<T>::Type value) { \
    *address = value;                                                         \
  }
SIMCU_STORE(__stwb)
SIMCU_STORE(__stcg)
SIMCU_STORE(__stcs)
SIMCU_STORE(__stwt)
#undef SIMCU_STORE

#define SIMCU_SPACE(Name, name)                                                                             \
  SIMCU_DEVICE unsigned __is##Name(const void* pointer) {                                                   \
    unsigned inside;                                                                                        \
    asm("{ .reg .pred p; isspacep." #name " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(inside) : "l"(pointer)); \
    return inside;                                                                                          \
  }                                                                                                         \
  SIMCU_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {                                       \
    size_t address;                                                                                         \
    asm("cvta.to." #name ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                                    \
    return address;                                                                                         \
  }                                                                                                         \
  SIMCU_DEVICE void* __cvta_##name##_to_generic(size_t address) {                                           \
    void* pointer;                                                                                          \
    asm("cvta." #name ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                       \
    return pointer;                                                                                         \
  }
SIMCU_SPACE(Global, global)
SIMCU_SPACE(Shared, shared)
SIMCU_SPACE(Local, local)
#undef SIMCU_SPACE

// A launch never overlaps the one before it in its stream, so there is nothing to wait for or to allow.
SIMCU_DEVICE void cudaGridDependencySynchronize() {}
SIMCU_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

#undef SIMCU_DEVICE
