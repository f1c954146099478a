// Splits a source into comments, strings, numbers, keywords and the rest. It never drops or changes a character,
// and takes linear time: a token that is not closed runs to the end of its line, or of the text.

const syntaxes = (() => {
  const slashComment = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
  const hashComment = "#.*";
  const quoted = (mark) => String.raw`${mark}(?:\\[^]|[^\\\n${mark}])*${mark}?`;
  const long = (mark) => String.raw`${mark}(?:\\[^]|[^])*?(?:${mark}|$)`;
  // A lone quote may be a lifetime of Rust's, a prime of Haskell's, or a separator of digits.
  const character = String.raw`'(?:\\.[^'\n]{0,8}|[^\\'\n])'`;
  const shared = "break continue else for if return while";
  const syntax = (names, comment, strings, keywords, directive = "(?!)") => ({
    names,
    keywords: new Set(`${shared} ${keywords}`.split(/\s+/)),
    tokens: new RegExp(
      String.raw`(?<comment>${comment})|(?<string>${strings.join("|")})|(?<keyword>${directive})` +
      String.raw`|(?<number>\d[\w.]*)|(?<word>[\p{L}_][\p{L}\w]*)`, "gu"),
  });
  return [
    syntax(/\.(c|h|cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/, slashComment, [quoted('"'), character],
      `auto bool case catch char class const constexpr default delete do double enum extern false float friend goto inline
       int long namespace new nullptr operator private protected public short signed sizeof static struct switch template
       this throw true try typedef typename union unsigned using virtual void volatile`, String.raw`#[ \t]*[a-z]+`),
    syntax(/\.(java|kt|scala|cs)$/, slashComment, [long('"""'), quoted('"'), character],
      `abstract boolean byte case catch char class default def do double enum extends false final finally float fun
       implements import instanceof int interface long new null object override package private protected public record
       short static super switch this throw throws true try using val var void when`),
    syntax(/\.(js|mjs|cjs|ts)$/, slashComment, [long("`"), quoted('"'), quoted("'")],
      `async await case catch class const default delete do export extends false finally from function import in
       instanceof let new null of switch this throw true try typeof undefined var yield`),
    syntax(/\.go$/, slashComment, ["`[^`]*`?", quoted('"'), character],
      "case chan const default defer false func go import interface map nil package range select struct switch true type var"),
    syntax(/\.rs$/, slashComment, [long('"'), character],
      "as const dyn enum false fn impl in let loop match mod move mut pub ref self static struct trait true type unsafe use where"),
    syntax(/\.py$/, hashComment, [long('"""'), long("'''"), quoted('"'), quoted("'")],
      `and as assert async await class def del elif except False finally from global import in is lambda None nonlocal
       not or pass raise True try with yield`),
    syntax(/\.(rb|pl|r)$/, hashComment, [quoted('"'), quoted("'")],
      "begin case class def do elsif end false function module my nil require rescue sub true unless until use when"),
    syntax(/\.(sh|bash|mk)$|(^|\/)makefile$/, String.raw`(?<!\S)#.*`, [quoted('"'), "'[^'\\n]*'?"],
      "case do done elif esac exit export fi function in local then until"),
    syntax(/\.hs$/, String.raw`--.*|\{-[^]*?(?:-\}|$)`, [quoted('"'), character],
      "case class data deriving do import in instance let module newtype of then type where"),
  ];
})();

// A list of [kind, text]. The kind of plain text is "".
function tokensOf(name, text) {
  const syntax = syntaxes.find(({ names }) => names.test(name.toLowerCase()));
  const tokens = [];
  let end = 0;
  for (const match of syntax ? text.matchAll(syntax.tokens) : []) {
    let kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
    if (kind === "word") {
      if (!syntax.keywords.has(match[0])) continue;
      kind = "keyword";
    }
    tokens.push(["", text.slice(end, match.index)], [kind, match[0]]);
    end = match.index + match[0].length;
  }
  tokens.push(["", text.slice(end)]);
  return tokens;
}

// The same for each line, without the line feeds.
function linesOf(name, text) {
  const lines = [[]];
  for (const [kind, token] of tokensOf(name, text)) {
    token.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1).push([kind, part]);
    });
  }
  if (lines.at(-1).length === 0) lines.pop();
  return lines;
}
