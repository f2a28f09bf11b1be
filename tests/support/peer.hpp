// A second process of this test program, and messages to and from it.
#pragma once

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

class Channel {
 public:
  /// A peer's channel to its parent is its standard input.
  explicit Channel(int socket = STDIN_FILENO) : socket_(socket) {}

  void send(const std::vector<std::uint8_t>& message = {0}) const {
    BOOST_REQUIRE(::send(socket_, message.data(), message.size(), MSG_NOSIGNAL) > 0);
  }
  [[nodiscard]] std::vector<std::uint8_t> receive() const {
    std::vector<std::uint8_t> message(1024);
    const ssize_t size = recv(socket_, message.data(), message.size(), 0);
    BOOST_REQUIRE_MESSAGE(size > 0, "the other process has ended");
    message.resize(static_cast<std::size_t>(size));
    return message;
  }
  void await() const { static_cast<void>(receive()); }

 protected:
  int socket_;
};

/// Runs one test case, which is disabled so that it runs nowhere else, and checks that it passes.
class Peer : public Channel {
 public:
  /// `setting` is a `NAME=value` that overrides this process's environment.
  explicit Peer(const std::string& test_case, std::string setting = "") {
    int ends[2];
    BOOST_REQUIRE_EQUAL(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
    socket_ = ends[0];
    std::vector<std::string> words = {std::filesystem::read_symlink("/proc/self/exe"), "--run_test=" + test_case,
                                      "--report_level=no"};
    if (const char* emulator = std::getenv("TEST_EMULATOR")) words.insert(words.begin(), emulator);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    std::vector<char*> environment;
    if (!setting.empty()) environment.push_back(setting.data());
    for (char** entry = environ; *entry; ++entry) environment.push_back(*entry);
    environment.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    const int error = posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    BOOST_REQUIRE_EQUAL(error, 0);
  }
  ~Peer() {
    shutdown(socket_, SHUT_WR);
    int status = -1;
    waitpid(process_, &status, 0);
    close(socket_);
    BOOST_CHECK_EQUAL(status, 0);
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

 private:
  pid_t process_ = 0;
};
