#include "harness/model/lms_time.hpp"

#include "harness/model/names.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include <fmt/core.h>

namespace usbox {
namespace {

using Groups = std::map<std::string, std::string>;

// In English, German, Dutch, French, Spanish, Portuguese, Italian and the Scandinavian languages.
constexpr auto month_names = name_list(
    "january januari jänner janvier enero janeiro gennaio",
    "february februari février febrero fevereiro febbraio", "march märz maart mrt mars marts marzo março",
    "april avril abril aprile", "may mai mei maj mayo maio maggio", "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio", "augustus augusti août agosto",
    "september septembre septiembre setembro settembre", "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember desember décembre diciembre dezembro dicembre");

// In Catalan, Finnish, Indonesian, Russian, Turkish and Ukrainian. These count only in full, since their
// starts are other languages' abbreviations. Polish and Czech are left out: their November is Croatian's
// October.
constexpr auto whole_month_names =
    name_list("gener tammikuuta января ocak січня", "febrer helmikuuta февраля Şubat şubat лютого",
              "març maaliskuuta maret марта mart березня", "huhtikuuta апреля nisan квітня",
              "maig toukokuuta мая mayıs травня", "juny kesäkuuta июня haziran червня",
              "juliol heinäkuuta июля temmuz липня", "agost elokuuta agustus августа ağustos серпня",
              "setembre syyskuuta сентября eylül вересня", "lokakuuta октября ekim жовтня",
              "marraskuuta ноября kasım листопада", "desembre joulukuuta декабря aralık грудня");

// From 1. The word may be cut short.
std::optional<int> month_called(std::string_view word) {
    for (const std::string_view of : {"d'", "d’"}) {
        if (word.starts_with(of)) {
            word.remove_prefix(of.size());
        }
    }
    std::set<int> months;
    for (std::size_t index = 0; index < month_names.size(); ++index) {
        for (const std::string_view name : os::split(month_names[index], ' ')) {
            if (name.starts_with(word)) {
                months.insert(static_cast<int>(index) + 1);
            }
        }
        if (std::ranges::count(os::split(whole_month_names[index], ' '), word) > 0) {
            months.insert(static_cast<int>(index) + 1);
        }
    }
    if (months.size() != 1) {
        return std::nullopt;
    }
    return *months.begin();
}

// Gives the groups year, month (as a number), day and clock.
std::optional<Groups> split_date(std::string_view text) {
    static const std::array numeric{
        BytePattern(R"(\D*(?P<year>\d{4})\D{1,4}(?P<month>\d\d?)\D{1,4}(?P<day>\d\d?)(?P<clock>\D.*))"),
        BytePattern(R"(\D*(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})(?P<clock>\D.*))")};
    static const BytePattern either_order(
        R"(\D*(?P<day>\d\d?)[-/_](?P<month>\d\d?)[-/_](?P<year>\d{4})(?P<clock>\D.*))");
    static const std::array worded{
        BytePattern(
            R"(\D*(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\d ,.]{3,})[ ,.]+(?:de )?(?P<year>\d{4})(?P<clock>\D.*))"),
        BytePattern(
            R"((?:\D* )?(?P<month>[^\d ,.]{3,})\.? (?P<day>\d\d?),? (?P<year>\d{4})(?P<clock>\D.*))")};

    for (const BytePattern& pattern : numeric) {
        if (auto date = pattern.match(text)) {
            return date;
        }
    }
    if (auto date = either_order.match(text)) {
        const int first = std::stoi(date->at("day"));
        const int second = std::stoi(date->at("month"));
        if (first != second && std::max(first, second) <= 12) {
            return std::nullopt;
        }
        date->at("day") = std::to_string(std::max(first, second));
        date->at("month") = std::to_string(std::min(first, second));
        return date;
    }
    for (const BytePattern& pattern : worded) {
        auto date = pattern.match(text);
        const std::optional<int> month = date ? month_called(date->at("month")) : std::nullopt;
        if (month) {
            date->at("month") = std::to_string(*month);
            return date;
        }
    }
    return std::nullopt;
}

// Gives "9:05 pm" or "21:05:30". Any word that is not known could mean the afternoon, so it is refused.
std::optional<std::string> plain_clock(std::string_view text) {
    static const BytePattern clock(
        R"((?:[ ,.t-]|日|\(...曜日\)|星期...|일|at|um|om|à|às|a las|alle|klo|kl|г|р|pazartesi|salı|Çarşamba|perşembe|cumartesi|cuma|pazar)*(?P<hour>\d\d?)(?:[:._h]| h )?(?P<minute>\d\d))"
        R"((?:[:._](?P<second>\d\d))?(?: |\xc2\xa0|\xe2\x80\xaf)*(?:(?P<half>[ap])\.? ?m\.?|uhr|uur|h)?)");
    auto parts = clock.match(text);
    if (!parts) {
        return std::nullopt;
    }
    std::string plain = parts->at("hour") + ":" + parts->at("minute");
    if (!parts->at("second").empty()) {
        plain += ":" + parts->at("second");
    }
    if (!parts->at("half").empty()) {
        plain += " " + parts->at("half") + "m";
    }
    return plain;
}

} // namespace

std::optional<LocalTime> parse_lms_time(std::string_view text) {
    if (const auto time = parse_local_time(text)) {
        return time;
    }
    const std::optional<Groups> date = split_date(ascii_lower(trim(text)));
    const std::optional<std::string> clock = date ? plain_clock(date->at("clock")) : std::nullopt;
    if (!clock) {
        return std::nullopt;
    }
    return parse_local_time(
        fmt::format("{}-{}-{} {}", date->at("year"), date->at("month"), date->at("day"), *clock));
}

} // namespace usbox
