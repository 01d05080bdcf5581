// Halide's kernels are a few hundred phrases, such as ";\n int _" and " + _", between numbered names.
// Unrolled code repeats the phrases, and the distances between the numbers, but not the numbers themselves.
// So a general compressor finds little, while this one predicts each phrase and each distance from those
// before it. An arithmetic coder then spends a small part of a bit on each good prediction.

#include "packed_kernels.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <unordered_map>
#include <vector>

namespace bromide::detail {

namespace {

/// The range of codes that the bits so far allow. A chance is that of a 1, out of 2^16.
struct Interval {
    uint32_t low = 0, high = UINT32_MAX;

    uint32_t last_code_of_one(uint32_t chance) const {
        return low + static_cast<uint32_t>(uint64_t{high - low} * chance >> 16);
    }

    /// Keeps the bit's part, and calls `settled` with each leading byte on which all its codes agree.
    template <class Settled>
    void narrow(bool bit, uint32_t last_of_one, const Settled& settled) {
        high = bit ? last_of_one : high;
        low = bit ? low : last_of_one + 1;
        for (; (low ^ high) >> 24 == 0; low <<= 8, high = high << 8 | 255) {
            settled(static_cast<char>(low >> 24));
        }
    }
};

class BitWriter {
public:
    bool code(bool bit, uint32_t chance) {
        interval_.narrow(bit, interval_.last_code_of_one(chance), [&](char byte) { bytes_ += byte; });
        return bit;
    }

    std::string finish() {
        for (int shift = 24; shift >= 0; shift -= 8) {
            bytes_ += static_cast<char>(interval_.low >> shift);
        }
        return bytes_;
    }

private:
    Interval interval_;
    std::string bytes_;
};

class BitReader {
public:
    explicit BitReader(const char* bytes) : bytes_(bytes) {
        for (int i = 0; i < 4; ++i) {
            take_byte();
        }
    }

    bool code(bool /*unknown*/, uint32_t chance) {
        const uint32_t last_of_one = interval_.last_code_of_one(chance);
        const bool bit = code_ <= last_of_one;
        interval_.narrow(bit, last_of_one, [&](char /*byte*/) { take_byte(); });
        return bit;
    }

private:
    void take_byte() { code_ = code_ << 8 | static_cast<unsigned char>(*bytes_++); }

    Interval interval_;
    const char* bytes_;
    uint32_t code_ = 0;
};

uint32_t mix(uint32_t hash, uint32_t value) {
    const uint32_t product = (hash ^ value) * 0x9E3779B1U + 0x7F4A7C15U;
    return product ^ product >> 15;
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// The "%rd", "_t" or "_" that `text` ends with, if any. A number after it completes a name.
std::string_view name_prefix(std::string_view text) {
    const std::size_t start = text.find_last_not_of("abcdefghijklmnopqrstuvwxyz");
    const bool is_name = start != std::string_view::npos && (text[start] == '%' || text[start] == '_');
    return is_name ? text.substr(start) : std::string_view();
}

/// The text between two numbers. The last one ends with a null character.
struct Phrase {
    explicit Phrase(std::string_view words) : text(words) {
        for (const char c : name_prefix(text)) {
            family = (family * 31 + c) % 255 + 1;
        }
        starts_line = text.find('\n') != std::string::npos;
    }

    std::string text;
    uint32_t family = 0;  ///< Of the name that follows, or 0 before a plain number.
    bool starts_line;     ///< The name that follows is then usually the one that the line defines.
};

/// Codes phrases and numbers by turns. Writing and reading take the same steps, and so learn the same. Each
/// function returns what it has coded, and a reader ignores the value that it is given.
template <class Bits>
class Model {
public:
    explicit Model(Bits& bits) : bits_(bits) {}

    /// `index` counts the phrases in the order of their first use, when they are spelled out.
    const Phrase& phrase(uint32_t index, std::string_view text) {
        uint32_t &far = guess(mix(history(12), 1)), &near = guess(mix(history(2), 2));
        const uint32_t last = recent_[0], agree = far == near ? 1 : 0;
        if (hit(index == far, mix(last, 4 + agree))) {
            index = far;
        } else if (agree == 0 && hit(index == near, mix(last, 6))) {
            index = near;
        } else if (bit(index == phrases_.size(), 7)) {
            index = static_cast<uint32_t>(phrases_.size());
        } else {
            index = integer(index, mix(last, 8));
        }
        if (index == phrases_.size()) {
            phrases_.emplace_back(spell(text));
        }
        far = near = index;
        std::copy_backward(recent_.begin(), recent_.end() - 1, recent_.end());
        recent_[0] = index;
        return phrases_[index];
    }

    /// A name is coded by its distance from the last one of its family that was defined.
    uint32_t number(uint32_t value) {
        const Phrase& before = phrases_[recent_[0]];
        uint32_t& origin = last_defined_[before.family];
        const uint32_t far = history(12), near = history(3);
        uint32_t &far_step = guess(mix(far, 9)), &far_value = guess(mix(far, 10));
        uint32_t& near_step = guess(mix(near, 11));
        const std::array<uint32_t, 3> guesses{origin + far_step, far_value, origin + near_step};
        const uint32_t context = mix(recent_[0], guesses[0] == guesses[2] ? 12 : 13);

        const auto guessed = std::find_if(guesses.begin(), guesses.end(), [&](const uint32_t& candidate) {
            const bool is_new = std::find(guesses.data(), &candidate, candidate) == &candidate;
            return is_new && hit(value == candidate, mix(context, &candidate - guesses.data()));
        });
        if (guessed != guesses.end()) {
            value = *guessed;
        } else if (before.family != 0 && bit(value <= origin, mix(recent_[0], 14))) {
            value = origin - integer(origin - value, mix(before.family, before.starts_line ? 15 : 16));
        } else {
            value = origin + integer(value - origin, mix(before.family, 17));
        }
        far_step = near_step = value - origin;
        far_value = value;
        if (before.family != 0 && before.starts_line) {
            origin = value;
        }
        return value;
    }

private:
    static constexpr uint32_t table_size = 1 << 16;

    /// The chance of a 1 in one context. It moves fast at first, and more slowly as evidence gathers.
    struct Chance {
        uint16_t of_one = 1 << 15;
        uint16_t seen = 0;
    };

    bool bit(bool value, uint32_t context) {
        Chance& chance = chances_[context % table_size];
        value = bits_.code(value, chance.of_one);
        const int target = value ? 65535 - 64 : 64;
        chance.of_one = static_cast<uint16_t>(chance.of_one + (target - chance.of_one) / (chance.seen + 2));
        chance.seen = std::min<uint16_t>(chance.seen + 1, 30);
        return value;
    }

    /// Whether a guess is right, which is likelier after others were.
    bool hit(bool is_right, uint32_t context) {
        is_right = bit(is_right, mix(context, hits_ % 8));
        hits_ = hits_ * 2 + (is_right ? 1 : 0);
        return is_right;
    }

    /// Codes how many bits value + 1 has, and then those bits.
    uint32_t integer(uint32_t value, uint32_t context) {
        const uint64_t whole = uint64_t{value} + 1;
        uint32_t length = 0;
        while (bit(whole >> (length + 1) != 0, mix(context, length))) {
            ++length;
        }
        return digits(static_cast<uint32_t>(whole), length, mix(context, 64 + length)) - 1;
    }

    /// Codes the low `count` bits of `value`, and returns them below a leading 1.
    uint32_t digits(uint32_t value, uint32_t count, uint32_t context) {
        uint32_t known = 1;
        while (count-- > 0) {
            known = known * 2 + (bit((value >> count & 1) != 0, mix(context, known)) ? 1 : 0);
        }
        return known;
    }

    std::string spell(std::string_view text) {
        std::string spelled(integer(static_cast<uint32_t>(text.size()), 18), '\0');
        uint32_t last_four = 0;
        for (std::size_t i = 0; i < spelled.size(); ++i) {
            uint32_t letter = i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
            uint32_t &far = guess(mix(mix(19, last_four), 0)), &near = guess(mix(20, last_four << 16));
            if (hit(letter == far, mix(21, (far == near ? 1 : 0) + (far == 0 ? 2 : 0)))) {
                letter = far;
            } else if (far != near && hit(letter == near, mix(22, near))) {
                letter = near;
            } else {
                letter = digits(letter, 8, mix(23, last_four >> 5 & 7)) & 255;
            }
            far = near = letter;
            last_four = last_four << 8 | letter;
            spelled[i] = static_cast<char>(letter);
        }
        return spelled;
    }

    /// What came last time in this context. Contexts may collide, which only makes a guess wrong.
    uint32_t& guess(uint32_t context) { return guesses_[context % table_size]; }

    uint32_t history(int phrases) const {
        uint32_t hash = phrases;
        for (int i = 0; i < phrases; ++i) {
            hash = hash * 1021 + recent_[i];
        }
        return mix(hash, 0);
    }

    Bits& bits_;
    std::vector<Chance> chances_ = std::vector<Chance>(table_size);
    std::vector<uint32_t> guesses_ = std::vector<uint32_t>(table_size);
    std::vector<Phrase> phrases_{Phrase("")};
    std::array<uint32_t, 12> recent_{};  // newest first
    std::array<uint32_t, 256> last_defined_{};
    uint32_t hits_ = 0;
};

/// Where the first number starts and ends. The digits of a word such as "u32" are not one, nor are any that
/// a uint32_t would not give back.
std::pair<std::size_t, std::size_t> find_number(std::string_view text) {
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::find_if_not(text.begin() + start, text.end(), is_digit) - text.begin();
        const bool fits = end == start + 1 || (end > start && end <= start + 9 && text[start] != '0');
        const bool follows_letter = start > 0 && text[start - 1] >= 'A' && text[start - 1] != '[';
        if (fits && (!follows_letter || !name_prefix(text.substr(0, start)).empty())) {
            return {start, end};
        }
    }
    return {text.size(), text.size()};
}

}  // namespace

std::string pack_kernels(std::string_view text) {
    BitWriter writer;
    Model model(writer);
    const std::string ended = std::string(text) + '\0';
    std::unordered_map<std::string_view, uint32_t> indices{{"", 0}};
    for (std::string_view rest = ended; !rest.empty();) {
        const auto [start, end] = find_number(rest);
        const std::string_view words = rest.substr(0, start);
        model.phrase(indices.try_emplace(words, indices.size()).first->second, words);
        if (end > start) {
            model.number(std::stoi(std::string(rest.substr(start, end - start))));
        }
        rest.remove_prefix(end);
    }
    return std::string(packed_kernels_mark) + writer.finish();
}

std::string unpack_kernels(const char* packed) {
    if (std::strncmp(packed, packed_kernels_mark.data(), packed_kernels_mark.size()) != 0) {
        return packed;
    }
    BitReader reader(packed + packed_kernels_mark.size());
    Model model(reader);
    std::string text = model.phrase(0, {}).text;
    while (text.empty() || text.back() != '\0') {
        text += std::to_string(model.number(0));
        text += model.phrase(0, {}).text;
    }
    text.pop_back();
    return text;
}

}  // namespace bromide::detail
