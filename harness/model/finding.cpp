#include "harness/model/finding.hpp"

#include <algorithm>

namespace usbox {
namespace {

void append_texts(const std::vector<Finding>& findings, bool holds_grade, std::vector<std::string>& texts) {
    for (const Finding& finding : findings) {
        if (finding.holds_grade == holds_grade) {
            texts.push_back(finding.text);
        }
    }
}

} // namespace

void Findings::add(Finding finding) {
    if (std::ranges::find(findings_, finding) == findings_.end()) {
        findings_.push_back(std::move(finding));
    }
}

void Findings::add(const Findings& others) {
    for (const Finding& finding : others.findings_) {
        add(finding);
    }
}

void Findings::note(Finding::Kind kind, std::string text, Finding::Audience audience) {
    add({.kind = kind, .audience = audience, .text = std::move(text)});
}

void Findings::tell(Finding::Kind kind, std::string text) {
    note(kind, std::move(text), Finding::Audience::student);
}

void Findings::hold(Finding::Kind kind, std::string text, Finding::Audience audience) {
    add({.kind = kind, .audience = audience, .holds_grade = true, .text = std::move(text)});
}

void Findings::release() {
    std::erase_if(findings_, [](const Finding& finding) { return finding.holds_grade; });
}

bool Findings::holds_grade() const {
    return std::ranges::any_of(findings_, &Finding::holds_grade);
}

Findings Findings::for_student() const {
    Findings shown;
    for (const Finding& finding : findings_) {
        if (finding.audience == Finding::Audience::student) {
            shown.findings_.push_back(finding);
        }
    }
    return shown;
}

std::vector<std::string> Findings::reviews() const {
    std::vector<std::string> texts;
    append_texts(findings_, true, texts);
    return texts;
}

std::vector<std::string> Findings::notes() const {
    std::vector<std::string> texts;
    append_texts(findings_, false, texts);
    return texts;
}

std::vector<std::string> Findings::texts() const {
    std::vector<std::string> texts = reviews();
    append_texts(findings_, false, texts);
    return texts;
}

} // namespace usbox
