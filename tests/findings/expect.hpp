#pragma once

#include <boost/test/unit_test.hpp>
#include <set>
#include <simcu/simcu.hpp>
#include <string>

/// The kinds of finding that `body` causes, sorted and separated by spaces.
template <class Body>
std::string kinds_found(Body body) {
  const simcu::CaptureFindings capture;
  body();
  std::set<std::string> kinds;
  for (const simcu::Finding& finding : capture.findings()) {
    kinds.insert(to_string(finding.kind));
    BOOST_TEST_MESSAGE(finding.report);
    BOOST_TEST_REQUIRE(!finding.locations.empty());
    BOOST_TEST(finding.locations[0].file.find("tests/findings/") != std::string::npos);
    BOOST_TEST(finding.locations[0].line > 0);
  }
  std::string text;
  for (const std::string& kind : kinds) text += (text.empty() ? "" : " ") + kind;
  return text;
}

template <class... Parameters, class... Arguments>
std::string kinds_found(void (*kernel)(Parameters...), const simcu::LaunchConfig& config,
                        const Arguments&... arguments) {
  return kinds_found([&] { simcu::launch(kernel, config, arguments...); });
}

template <class T = int>
simcu::DeviceArray<T> zeros(std::size_t count) {
  return simcu::to_device(std::vector<T>(count));
}
