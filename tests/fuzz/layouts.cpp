#include "harness/intake/layouts.hpp"
#include "tests/fuzz/fuzz.hpp"

void usbox::fuzz(std::string_view input) {
    for (const Layout& layout : lms_layouts()) {
        if (const auto claim = claim_by(layout, input)) {
            require(!claim->id.empty() && claim->id.find('/') == std::string::npos &&
                    input.ends_with(claim->file));
        }
    }
    require(input.starts_with(plain_claim(input, false).id));
}
