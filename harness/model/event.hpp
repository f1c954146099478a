#pragma once

// The one stream that feeds every reporter. Events arrive one at a time, from any thread.

#include "harness/model/result.hpp"

#include <functional>

namespace usbox {

struct SuiteStarted {
    const Report& report; // Without results yet.
    std::size_t tests;
    unsigned workers;
};
struct BuildFinished {
    const BuildResult& result;
};
// A test that reads a framework's report has several results.
struct TestFinished {
    std::span<const TestResult> results;
};
// With --logs, before its TestFinished.
struct TestLogged {
    std::string_view name;
    std::string_view log;
};
struct ExpectedUpdated {
    std::string_view file;
    bool created;
};
struct SuiteFinished {
    const Report& report;
};

using Event =
    std::variant<SuiteStarted, BuildFinished, TestFinished, TestLogged, ExpectedUpdated, SuiteFinished>;
using EventSink = std::function<void(const Event&)>;

} // namespace usbox
