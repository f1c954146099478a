// A search matches a text that has each of its words, in any order. Case, accents and commas do not count.

// Letters that Unicode does not take apart, as people type them without the key.
const plainLetters = { "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ς": "σ", "’": "'" };

function folded(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[^\0-\x7f]/g, (letter) => plainLetters[letter] ?? letter);
}

function matcherFor(search) {
  const words = folded(search).split(/[\s,]+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (text) => {
    const whole = folded(text);
    return words.every((word) => whole.includes(word));
  };
}
