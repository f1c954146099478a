#pragma once

// The one stream that feeds every reporter. Events arrive one at a time, from any thread.

#include "harness/model/result.hpp"

#include <functional>

namespace usbox {

struct SuiteStarted {
    std::string_view suite;
    Modes modes;
    std::size_t tests;       // For each submission.
    std::size_t submissions; // 0 unless it is a class.
    unsigned workers;
    std::size_t longest_name; // Of a test, in bytes.
};
// A worker takes up a test or a build. An empty name says that it has none.
struct WorkerBusy {
    unsigned worker = 0;
    std::string_view submission;
    std::string_view name;
};
struct BuildFinished {
    const BuildResult& result;
};
// A test that reads a framework's report has several results.
struct TestFinished {
    std::size_t test; // Its place among the selected tests.
    std::span<const TestEvidence> results;
};
// With --logs, before its TestFinished.
struct TestLogged {
    std::string_view submission;
    std::string_view name;
    std::string_view log;
};
struct ExpectedUpdated {
    std::string_view file;
    bool created;
};
struct SubmissionFinished {
    const Evidence& evidence;
};
// The same once it is scored. Its grade is not final: lateness, groups and overrides come at the end.
struct SheetFinished {
    const Sheet& sheet;
};
struct SuiteFinished {
    const Report& report;
};

using Event = std::variant<SuiteStarted, WorkerBusy, BuildFinished, TestFinished, TestLogged, ExpectedUpdated,
                           SubmissionFinished, SheetFinished, SuiteFinished>;
using EventSink = std::function<void(const Event&)>;

} // namespace usbox
