#include "harness/model/evidence.hpp"

namespace usbox {

const Explanation& TestEvidence::why() const {
    static const Explanation none;
    return explanation ? *explanation : none;
}

std::string TestEvidence::summary() const {
    return why().hint.empty() ? message : message + "; " + why().hint;
}

} // namespace usbox
