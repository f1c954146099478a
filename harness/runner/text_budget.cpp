#include "harness/runner/text_budget.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {

void keep_within_budget(std::deque<TestEvidence>& tests) {
    std::vector<std::string*> texts;
    std::vector<std::size_t> sizes;
    for (TestEvidence& test : tests) {
        for (const auto member : {&TestEvidence::output, &TestEvidence::errors, &TestEvidence::details,
                                  &TestEvidence::staff_message}) {
            if (std::string& text = test.*member; !text.empty()) {
                texts.push_back(&text);
                sizes.push_back(text.size());
            }
        }
    }
    const std::size_t limit = std::max(fair_size(std::move(sizes), submission_text_budget), least_text_size);
    for (std::string* text : texts) {
        if (text->size() > limit) {
            // Assigning would keep the longer text's memory.
            shortened(*text, limit).swap(*text);
        }
    }
}

} // namespace usbox
