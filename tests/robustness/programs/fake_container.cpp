// Preloaded, this shows a program the control groups under FAKE_ROOT, and with NO_THREADS set lets it start no thread.
#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" {

// It is what std::ifstream calls.
FILE* fopen64(const char* path, const char* mode) {
  const char* root = std::getenv("FAKE_ROOT");
  std::string name = path;
  if (root && (name == "/proc/self/cgroup" || name.rfind("/sys/fs/cgroup/", 0) == 0)) name = root + name;
  return reinterpret_cast<decltype(&fopen64)>(dlsym(RTLD_NEXT, "fopen64"))(name.c_str(), mode);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*), void* argument) noexcept {
  if (std::getenv("NO_THREADS")) return EAGAIN;
  return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, body,
                                                                                         argument);
}
}
