#include "python/native/calls.hpp"

#include <atomic>
#include <csignal>
#include <string_view>
#include <thread>

#include "api/src/backends.hpp"
#include "python/native/binding.hpp"
#include "python/native/errors.hpp"

namespace simcu::python {
namespace {

using detail::Checker;

bool device_used = false;
unsigned long main_thread = 0;
nb::handle get_signal_handler;
nb::handle default_signal_handler;

/// While it lives, SIGINT cancels the simulator's work before it reaches Python's handler.
class Interruption {
 public:
  /// A program with a handler of its own may mean to go on, so its work is left alone.
  static bool is_wanted() {
    return PyThread_get_thread_ident() == main_thread && get_signal_handler(SIGINT).is(default_signal_handler);
  }
  /// It is odd while work is being dropped.
  static unsigned count() { return count_; }

  explicit Interruption(Checker& checker) {
    checker_ = &checker;
    state_ = State::Armed;
    sigaction(SIGINT, nullptr, &earlier_);
    struct sigaction action = earlier_;
    action.sa_handler = on_signal;
    const bool is_plain =
        !(earlier_.sa_flags & SA_SIGINFO) && earlier_.sa_handler != SIG_DFL && earlier_.sa_handler != SIG_IGN;
    if (is_plain) sigaction(SIGINT, &action, nullptr);
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() {
    sigaction(SIGINT, &earlier_, nullptr);
    if (State armed = State::Armed; state_.compare_exchange_strong(armed, State::Idle)) return;
    // The handler may still be running on another thread.
    while (state_ != State::Fired) std::this_thread::yield();
    checker_->recover();
    ++count_;
  }

 private:
  enum class State : char { Idle, Armed, Firing, Fired };

  static void on_signal(int signal) {
    earlier_.sa_handler(signal);
    if (State armed = State::Armed; !state_.compare_exchange_strong(armed, State::Firing)) return;
    ++count_;
    checker_->cancel();
    state_ = State::Fired;
  }

  static inline Checker* checker_ = nullptr;
  static inline struct sigaction earlier_ = {};
  static inline std::atomic<State> state_ = State::Idle;
  static inline std::atomic<unsigned> count_ = 0;
};

std::string text_of(PyObject* text) {
  if (!text || !PyUnicode_Check(text)) return {};
  const nb::object bytes = nb::steal(PyUnicode_AsEncodedString(text, "utf-8", "replace"));
  if (!bytes) throw nb::python_error();
  return PyBytes_AS_STRING(bytes.ptr());
}

/// The innermost line of Python outside this package.
SourceLocation python_caller() {
  nb::object current = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  while (current) {
    auto* frame = reinterpret_cast<PyFrameObject*>(current.ptr());
    const std::string module = text_of(PyDict_GetItemString(nb::steal(PyFrame_GetGlobals(frame)).ptr(), "__name__"));
    if (module.rfind("simcu.", 0) != 0 && module != "contextlib") {
      const nb::object kept = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
      const auto* code = reinterpret_cast<PyCodeObject*>(kept.ptr());
      return {text_of(code->co_filename), PyFrame_GetLineNumber(frame), text_of(code->co_name)};
    }
    current = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(frame)));
  }
  return {"Python", 0, ""};
}

void call_checked(Checker& checker, Findings findings, const std::function<void()>& call) {
  const SourceLocation caller = python_caller();
  const unsigned interruptions = Interruption::count();
  std::exception_ptr failure;
  bool faulted = false;
  {
    std::optional<Interruption> interruption;
    if (Interruption::is_wanted()) interruption.emplace(checker);
    const nb::gil_scoped_release unlocked;
    checker.name_caller(&caller);
    try {
      call();
    } catch (const KernelFault&) {
      faulted = true;
      failure = std::current_exception();
    } catch (...) {
      failure = std::current_exception();
    }
    checker.name_caller(nullptr);
    if (faulted) checker.recover();
    interruption.reset();
  }
  if (findings == Findings::Kept) return;
  if (interruptions % 2 != 0 || interruptions != Interruption::count()) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    throw StateError("the device's pending work was cancelled by Ctrl-C");
  }
  if (faulted || (findings == Findings::Raised && !failure)) {
    if (const std::vector<Finding> found = checker.take_findings(); !found.empty()) raise_findings(found);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void call_device(Findings findings, const std::function<void()>& call) {
  if (findings == Findings::Kept && detail::is_forked_child()) return call();
  Checker* checker = detail::backend().checker();
  if (!std::exchange(device_used, true) && checker) checker->hold_findings();
  if (!checker) {
    const nb::gil_scoped_release unlocked;
    return call();
  }
  // A destructor may run while an exception is on its way up, and calling Python needs that out of the way.
  std::optional<nb::error_scope> pending;
  if (findings == Findings::Kept) pending.emplace();
  call_checked(*checker, findings, call);
}

void bind_calls(nb::module_& module) {
  const nb::module_ signals = nb::module_::import_("_signal");
  get_signal_handler = nb::object(signals.attr("getsignal")).release();
  default_signal_handler = nb::object(signals.attr("default_int_handler")).release();
  main_thread = nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  module.def("device_used", [] { return device_used; });
}

}  // namespace simcu::python
