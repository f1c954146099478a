#pragma once

// What report.html and the feedback pages are made of. All that is not markup goes through `escaped`.

#include "harness/model/result.hpp"

namespace usbox::html {

// Visible text as the content of an element, or as a quoted attribute.
std::string escaped(std::string_view text);
// `<tag attributes>text</tag>`, or nothing for an empty text.
std::string element(std::string_view tag, std::string_view attributes, std::string_view text);

// What a page has beyond the parts here.
struct Extras {
    std::string_view style;
    std::string_view script;
};
// A whole page, which loads nothing. It can run a script only if it is given one.
std::string page(std::string_view title, std::string_view subtitle, std::string_view body,
                 const Extras& extras = {});
// A titled panel of the page, or nothing if `body` is empty.
std::string section(std::string_view id, std::string_view title, std::string_view body);
// A status or a verdict, in the status's colour.
std::string badge(Status status, std::string_view words);
// The expected lines beside the program's, as a table.
std::string side_by_side(const Diff& diff);

} // namespace usbox::html
