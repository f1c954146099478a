#include "reports/html/parts.hpp"

#include "reports/wording.hpp"

#include <fmt/core.h>

namespace usbox {

// The file of that name beside this one.
extern const std::string_view page_css;

namespace html {
namespace {

std::string cells(const std::optional<DiffLine>& line, std::string_view mark) {
    if (!line) {
        return "<th><td class=absent>";
    }
    return fmt::format("<th>{}<td{}>{}{}{}", line->number, mark.empty() ? "" : fmt::format(" class={}", mark),
                       escaped(line->before), element("mark", "", line->fault), escaped(line->after));
}

} // namespace

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    constexpr auto entities = name_list("&amp;", "&lt;", "&gt;", "&#34;", "&#39;");
    std::string result;
    for (auto at = text.find_first_of(special); at != std::string_view::npos;
         at = text.find_first_of(special)) {
        result.append(text.substr(0, at)).append(entities[special.find(text[at])]);
        text.remove_prefix(at + 1);
    }
    return result.append(text);
}

std::string element(std::string_view tag, std::string_view attributes, std::string_view text) {
    return text.empty() ? ""
                        : fmt::format("<{0}{1}{2}>{3}</{0}>", tag, attributes.empty() ? "" : " ", attributes,
                                      escaped(text));
}

std::string page(std::string_view title, std::string_view subtitle, std::string_view body,
                 const Extras& extras) {
    const std::string_view script = extras.script;
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{0}">
<title>{1}</title>
<style>{2}{6}</style>
<header><h1>{1}</h1>{3}</header>
<main>
{4}</main>
{5}</html>
)",
                       script.empty() ? "" : "; script-src 'unsafe-inline'", escaped(title), page_css,
                       element("p", "", subtitle), body,
                       script.empty() ? "" : fmt::format("<script>{}</script>\n", script), extras.style);
}

std::string section(std::string_view id, std::string_view title, std::string_view body) {
    return body.empty() ? ""
                        : fmt::format("<section id={}>{}{}</section>\n", id, element("h2", "", title), body);
}

std::string badge(Status status, std::string_view words) {
    return element("span", fmt::format("class=\"badge {}\"", name_of(status)), words);
}

std::string side_by_side(const Diff& diff) {
    std::string table = fmt::format("<table class=diff>{}<tr><th><th>Expected<th><th>Got",
                                    element("caption", "", place_of(diff)));
    for (const DiffRow& row : diff.rows) {
        table += "<tr>" + cells(row.expected, row.matches ? "" : "wanted") +
                 cells(row.actual, row.matches ? "" : "got");
    }
    return table + "</table>";
}

} // namespace html
} // namespace usbox
