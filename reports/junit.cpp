#include "reports/junit.hpp"

#include "harness/text/strings.hpp"
#include "reports/audit_text.hpp"
#include "reports/gate_status.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>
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

pugi::xml_node open_case(pugi::xml_node& suite, const std::string& group, const std::string& name,
                         Duration time) {
    pugi::xml_node node = suite.append_child("testcase");
    set(node, "classname", group);
    set(node, "name", name);
    set_time(node, time);
    return node;
}

void add_fault(pugi::xml_node& node, const char* tag, std::string_view type, const std::string& message,
               const std::string& details) {
    pugi::xml_node fault = node.append_child(tag);
    set(fault, "type", std::string(type));
    set(fault, "message", message.empty() ? std::string(type) : message);
    fault.text().set(fmt::format("{}: {}\n{}", type, message, details).c_str());
}

void add_case(pugi::xml_node& suite, const std::string& group, const TestResult& result, std::size_t limit) {
    pugi::xml_node node = open_case(suite, group, visible_line(result.name), result.usage.wall);
    const Status status = gate_status(result);
    if (status == Status::skipped) {
        pugi::xml_node skipped = node.append_child("skipped");
        set(skipped, "message", gate_message(result));
    } else if (status != Status::passed) {
        add_fault(node, status == Status::error ? "error" : "failure", gate_verdict(result),
                  gate_message(result),
                  excerpt(counterexample_text({}, result) + diff_text(result) + result.staff_message +
                              result.details,
                          limit));
        add_text(node, "system-out", result.output, limit);
        add_text(node, "system-err", result.errors, limit);
    } else if (result.flaky) {
        add_text(node, "system-out", result.message, limit);
    }
}

// Prints each case as it is made, since a tree of them all would take several times the memory of the text.
class Printer final : pugi::xml_writer {
public:
    // Calls `add_children` between the tags of `element`, which must have none itself.
    template <typename AddChildren>
    void enclose(const pugi::xml_node& element, AddChildren add_children) {
        print(element, pugi::format_no_empty_element_tags);
        const std::string end_tag = text.substr(text.rfind("</"));
        text.replace(text.size() - end_tag.size(), end_tag.size(), "\n");
        ++depth_;
        add_children();
        text.append(std::size_t{2} * --depth_, ' ').append(end_tag);
    }
    void print(const pugi::xml_node& element, unsigned format = 0) {
        element.print(*this, "  ", pugi::format_indent | format, pugi::encoding_utf8, depth_);
    }

    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

private:
    void write(const void* data, std::size_t size) override {
        text.append(static_cast<const char*>(data), size);
    }

    unsigned depth_ = 0;
};

void add_properties(pugi::xml_node& parent, const Report& report, const Sheet& sheet) {
    pugi::xml_node properties = parent.append_child("properties");
    const auto add = [&](const char* name, std::string_view value) {
        pugi::xml_node property = properties.append_child("property");
        set(property, "name", name);
        set(property, "value", std::string(value));
    };
    if (report.modes) {
        add("isolation", name_of(report.modes->isolation));
        add("accounting", name_of(report.modes->accounting));
        add("startup", name_of(report.modes->startup));
    }
    add("complete", sheet.complete ? "true" : "false");
    if (sheet.grade.score && (report.scored || report.kind == Report::Kind::grade)) {
        add("score", fmt::to_string(*sheet.grade.score));
        add("max_score", fmt::to_string(sheet.grade.max_score));
    }
}

void print_suite(Printer& printer, const Report& report, const Sheet& sheet, std::size_t limit) {
    // Jenkins takes what follows the last dot for a class in a package.
    const auto undotted = [](std::string name) {
        std::ranges::replace(name, '.', '_');
        return name;
    };
    const bool is_one_of_many = report.kind != Report::Kind::run;
    const std::string group =
        undotted(visible_line(report.suite)) + (is_one_of_many ? "." + undotted(sheet.id) : "");
    Duration summed{};
    std::ranges::for_each(sheet.tests, [&](const TestResult& result) { summed += result.usage.wall; });
    std::string logs;
    for (const BuildResult& build : sheet.builds) {
        logs += build.log.empty() ? ""
                                  : fmt::format("build of {}:\n{}\n", visible_line(build.program), build.log);
    }

    pugi::xml_document part;
    pugi::xml_node suite = part.append_child("testsuite");
    set(suite, "name", is_one_of_many ? group : visible_line(report.suite));
    set(suite, "tests", std::to_string(sheet.tests.size() + report.vanished.size()));
    set(suite, "failures", std::to_string(gate_count(sheet, Status::failed) + report.vanished.size()));
    set(suite, "errors", std::to_string(sheet.count(Status::error)));
    set(suite, "skipped", std::to_string(gate_count(sheet, Status::skipped)));
    set_time(suite, is_one_of_many ? summed : report.elapsed);
    set(suite, "timestamp", fmt::format("{:%FT%T}", fmt::gmtime(report.started)));
    const auto flush = [&] {
        printer.print(suite.first_child());
        suite.remove_children();
    };
    printer.enclose(suite, [&] {
        add_properties(suite, report, sheet);
        flush();
        for (const TestResult& result : sheet.tests) {
            add_case(suite, group, result, limit);
            flush();
        }
        for (const std::string& name : report.vanished) {
            pugi::xml_node node = open_case(suite, group, name, {});
            add_fault(node, "failure", "vanished", vanished_message, {});
            flush();
        }
        add_text(suite, "system-out", logs, limit);
        flush();
    });
}

} // namespace

std::string junit_xml(std::span<const Report> reports) {
    std::size_t tests = 0;
    std::size_t failures = 0;
    std::size_t errors = 0;
    std::size_t texts = 1;
    Duration elapsed{};
    for (const Report& report : reports) {
        tests += report.vanished.size();
        failures += report.vanished.size();
        errors += report.count(Status::error);
        elapsed += report.elapsed;
        for (const Sheet& sheet : report.sheets) {
            tests += sheet.tests.size();
            failures += gate_count(sheet, Status::failed);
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
    pugi::xml_node root = document.append_child("testsuites");
    set(root, "tests", std::to_string(tests));
    set(root, "failures", std::to_string(failures));
    set(root, "errors", std::to_string(errors));
    set_time(root, elapsed);
    Printer printer;
    printer.enclose(root, [&] {
        for (const Report& report : reports) {
            for (const Sheet& sheet : report.sheets) {
                print_suite(printer, report, sheet, text_budget / texts);
            }
        }
    });
    return std::move(printer.text);
}

} // namespace usbox
