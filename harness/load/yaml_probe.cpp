#include "harness/load/yaml_probe.hpp"

#include "harness/load/yaml.hpp"
#include "harness/load/yaml_source.hpp"

#include <algorithm>
#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace usbox::yaml {
namespace {

// Reads the first document of a text, as far as it is valid.
class Probe final : public YAML::EventHandler {
public:
    explicit Probe(std::string_view text) {
        std::istringstream stream(with_stand_ins(text));
        try {
            YAML::Parser(stream).HandleNextDocument(*this);
        } catch (const YAML::ParserException&) { // NOLINT(bugprone-empty-catch): the full parse reports it.
        }
    }

    [[nodiscard]] const std::string& last_scalar() const { return last_scalar_; }
    [[nodiscard]] std::size_t deepest() const { return deepest_; }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  const std::string& value) override {
        last_scalar_ = value;
    }
    void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                         YAML::EmitterStyle::value /*style*/) override {
        descend();
    }
    void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                    YAML::EmitterStyle::value /*style*/) override {
        descend();
    }
    void OnSequenceEnd() override { --depth_; }
    void OnMapEnd() override { --depth_; }

private:
    void descend() {
        ++depth_;
        deepest_ = std::max(deepest_, depth_);
    }

    std::string last_scalar_;
    std::size_t depth_ = 0;
    std::size_t deepest_ = 0;
};

} // namespace

std::string read_quoted(std::string_view scalar) {
    // A letter before the closing quote shields the empty lines.
    std::string shielded(scalar);
    shielded.insert(shielded.size() - 1, "x");
    const std::string text = restore_scalar(Probe(shielded).last_scalar());
    return text.substr(0, text.size() - 1);
}

std::size_t size_worth_parsing(std::string_view text) {
    // The count takes in brackets in quotes and comments too, so only a parse can confirm it. Each parse
    // reads at least twice as much as the one before, which keeps the time linear.
    constexpr std::size_t suspect_depth = 10'000;
    std::size_t depth = 0;
    std::size_t probed = 0;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        const char character = text[offset];
        if (character == '[' || character == '{') {
            ++depth;
        } else if ((character == ']' || character == '}') && depth > 0) {
            --depth;
        }
        if (depth > suspect_depth && offset > 2 * probed) {
            // In a text that is cut short, yaml-cpp may take each open bracket for the key of a further map.
            if (Probe(text.substr(0, offset)).deepest() > 2 * (max_depth + 1)) {
                return offset;
            }
            probed = offset;
        }
    }
    return text.size();
}

} // namespace usbox::yaml
