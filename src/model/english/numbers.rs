//! Reads small counts, in digits or in words.

const NUMBER_WORDS: [&str; 20] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Returns the number that a lower-case word such as "3", "three" or "a" stands for.
pub fn read_count(word: &str) -> Option<u32> {
    if matches!(word, "a" | "an") {
        return Some(1);
    }
    match NUMBER_WORDS.iter().position(|known| *known == word) {
        Some(index) => Some(index as u32 + 1),
        None => word.parse().ok(),
    }
}
