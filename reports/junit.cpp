#include "reports/junit.hpp"

#include "harness/model/text.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/chrono.h>
#include <pugixml.hpp>

namespace usbox {
namespace {

// Escaping can make a text five times as long.
constexpr std::size_t text_budget = std::size_t{4} << 20;

void set(pugi::xml_node& node, const char* name, const std::string& value) {
    node.append_attribute(name).set_value(value.c_str());
}

void set_time(pugi::xml_node& node, Duration time) {
    set(node, "time", fmt::format("{:.3f}", to_seconds(time)));
}

void add_text(pugi::xml_node& parent, const char* tag, const std::string& text, std::size_t limit) {
    if (!text.empty()) {
        parent.append_child(tag).text().set(excerpt(text, limit).c_str());
    }
}

void add_case(pugi::xml_node& suite, const std::string& group, const TestResult& result, std::size_t limit) {
    pugi::xml_node node = suite.append_child("testcase");
    set(node, "classname", group);
    set(node, "name", visible_line(result.name));
    set_time(node, result.usage.wall);
    if (result.status == Status::skipped) {
        pugi::xml_node skipped = node.append_child("skipped");
        set(skipped, "message", result.message);
    } else if (result.status != Status::passed) {
        const std::string verdict(name_of(result.verdict.value_or(Verdict::harness_error)));
        pugi::xml_node fault = node.append_child(result.status == Status::error ? "error" : "failure");
        set(fault, "type", verdict);
        set(fault, "message", result.message.empty() ? verdict : result.summary());
        fault.text().set(
            fmt::format("{}: {}\n{}", verdict, result.summary(),
                        excerpt(diff_text(result) + result.staff_message + result.details, limit))
                .c_str());
        add_text(node, "system-out", result.output, limit);
        add_text(node, "system-err", result.errors, limit);
    }
}

void add_suite(pugi::xml_node& root, const Report& report, const Sheet& sheet, std::size_t limit) {
    // Jenkins takes what follows the last dot for a class in a package.
    const auto undotted = [](std::string name) {
        std::ranges::replace(name, '.', '_');
        return name;
    };
    const std::string group = undotted(visible_line(report.suite)) +
                              (report.kind != Report::Kind::run ? "." + undotted(sheet.id) : "");
    Duration time = report.kind != Report::Kind::run ? Duration{} : report.elapsed;
    for (const TestResult& result :
         report.kind != Report::Kind::run ? std::span(sheet.tests) : std::span<const TestResult>()) {
        time += result.usage.wall;
    }
    pugi::xml_node suite = root.append_child("testsuite");
    set(suite, "name", report.kind != Report::Kind::run ? group : visible_line(report.suite));
    set(suite, "tests", std::to_string(sheet.tests.size()));
    set(suite, "failures", std::to_string(sheet.count(Status::failed)));
    set(suite, "errors", std::to_string(sheet.count(Status::error)));
    set(suite, "skipped", std::to_string(sheet.count(Status::skipped)));
    set_time(suite, time);
    set(suite, "timestamp", fmt::format("{:%FT%T}", fmt::gmtime(report.started)));

    pugi::xml_node properties = suite.append_child("properties");
    const auto add_property = [&](const char* name, std::string_view value) {
        pugi::xml_node property = properties.append_child("property");
        set(property, "name", name);
        set(property, "value", std::string(value));
    };
    if (report.modes) {
        add_property("isolation", name_of(report.modes->isolation));
        add_property("accounting", name_of(report.modes->accounting));
    }
    add_property("complete", sheet.complete ? "true" : "false");

    for (const TestResult& result : sheet.tests) {
        add_case(suite, group, result, limit);
    }
    std::string logs;
    for (const BuildResult& build : sheet.builds) {
        logs += build.log.empty() ? ""
                                  : fmt::format("build of {}:\n{}\n", visible_line(build.program), build.log);
    }
    add_text(suite, "system-out", logs, limit);
}

struct StringWriter final : pugi::xml_writer {
    void write(const void* data, std::size_t size) override {
        text.append(static_cast<const char*>(data), size);
    }
    std::string text;
};

} // namespace

std::string junit_xml(std::span<const Report> reports) {
    std::size_t tests = 0;
    std::size_t failures = 0;
    std::size_t errors = 0;
    std::size_t texts = 1;
    Duration elapsed{};
    for (const Report& report : reports) {
        failures += report.count(Status::failed);
        errors += report.count(Status::error);
        elapsed += report.elapsed;
        for (const Sheet& sheet : report.sheets) {
            tests += sheet.tests.size();
            texts += sheet.builds.size();
            for (const TestResult& result : sheet.tests) {
                texts += 3 -
                         static_cast<std::size_t>(result.details.empty() && result.staff_message.empty() &&
                                                  !result.why().diff) -
                         static_cast<std::size_t>(result.output.empty()) -
                         static_cast<std::size_t>(result.errors.empty());
            }
        }
    }
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    set(declaration, "version", "1.0");
    set(declaration, "encoding", "UTF-8");
    pugi::xml_node root = document.append_child("testsuites");
    set(root, "tests", std::to_string(tests));
    set(root, "failures", std::to_string(failures));
    set(root, "errors", std::to_string(errors));
    set_time(root, elapsed);
    for (const Report& report : reports) {
        for (const Sheet& sheet : report.sheets) {
            add_suite(root, report, sheet, text_budget / texts);
        }
    }
    StringWriter writer;
    document.save(writer, "  ");
    return std::move(writer.text);
}

} // namespace usbox
