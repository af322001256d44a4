package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text's tokens, by index. They are kept in arrays because an import reads a billion of them. An
 * index a little out of range gives a token that matches nothing, which spares callers the checks.
 */
@SuppressWarnings("EnumOrdinal")
final class Tokens {
  private static final Kind[] KINDS = Kind.values();

  /** So many empty tokens stand before the first and after the last. */
  private static final int MARGIN = 4;

  private static final int KIND_MASK = 7;
  private static final int DETAIL_SHIFT = 3;
  private static final int OPENING_SHIFT = 11;
  private static final int KIND_AND_DETAIL = (1 << OPENING_SHIFT) - 1;

  private final String sql;
  private final Characters characters;
  private final byte[] bytes;

  /**
   * From the low bits up: the kind; a lone symbol's character, or a keyword's number; and the
   * {@link #opening}.
   */
  private int[] tags;

  private int[] starts;
  private int[] ends;
  private int size;
  private boolean oddSpace;

  /** A bit for each {@link #opening} that occurs, so that most searches need not be made. */
  private final long[] openings = new long[16];

  Tokens(String sql) {
    this.sql = sql;
    this.characters = Characters.of(sql);
    this.bytes = characters.bytes();
    int capacity = sql.length() / 4 + 3 * MARGIN;
    tags = new int[capacity];
    starts = new int[capacity];
    ends = new int[capacity];
  }

  void add(Kind kind, int start, int end) {
    add(kind.ordinal(), start, end);
  }

  void addSymbol(int start) {
    add(symbolTag(bytes[start]), start, start + 1);
  }

  void addWord(int start, int end) {
    add(Kind.WORD.ordinal() | (Keyword.numberAt(bytes, start, end) << DETAIL_SHIFT), start, end);
  }

  private void add(int kindAndDetail, int start, int end) {
    int slot = size++ + MARGIN;
    if (slot + MARGIN >= tags.length) {
      tags = Arrays.copyOf(tags, slot * 2);
      starts = Arrays.copyOf(starts, slot * 2);
      ends = Arrays.copyOf(ends, slot * 2);
    }
    int opening = opening(start, end);
    openings[(opening >> 6) & 15] |= 1L << opening;
    tags[slot] = kindAndDetail | (opening << OPENING_SHIFT);
    starts[slot] = start;
    ends[slot] = end;
  }

  /** Five bits each of the length and of the first character, the same in any case. */
  private int opening(int start, int end) {
    // Some letters that are not ASCII have another case that is.
    int first =
        bytes[start] >= 0
            ? bytes[start]
            : Character.toLowerCase(Character.toUpperCase(sql.charAt(start)));
    return (((end - start) & 31) << 5) | (first & 31);
  }

  private static int opening(String word) {
    return ((word.length() & 31) << 5) | (word.charAt(0) & 31);
  }

  private static int symbolTag(int symbol) {
    return Kind.SYMBOL.ordinal() | (symbol << DETAIL_SHIFT);
  }

  /** Notes white space that is not {@link Lexer#isPlainSpace plain}. */
  void addOddSpace() {
    oddSpace = true;
  }

  boolean hasOddSpace() {
    return oddSpace;
  }

  /** Drops the tokens from this index on. */
  void truncate(int index) {
    Arrays.fill(tags, index + MARGIN, size + MARGIN, 0);
    Arrays.fill(starts, index + MARGIN, size + MARGIN, 0);
    Arrays.fill(ends, index + MARGIN, size + MARGIN, 0);
    size = index;
  }

  /** Takes the comments out, and returns them. */
  List<Token> removeComments() {
    List<Token> comments = new ArrayList<>();
    int kept = 0;
    for (int from = 0; from < size; ) {
      int comment = next(Kind.COMMENT, from);
      kept = move(from, comment, kept);
      if (comment < size) {
        comments.add(get(comment));
      }
      from = comment + 1;
    }
    truncate(kept);
    return comments;
  }

  /** Puts each of these tokens, which are in the text's order, in place of those that it covers. */
  void replace(List<Token> covering) {
    int kept = 0;
    int from = 0;
    for (Token token : covering) {
      int first = Arrays.binarySearch(starts, from + MARGIN, size + MARGIN, token.start()) - MARGIN;
      kept = move(from, first, kept);
      from = first;
      while (from < size && start(from) < token.end()) {
        from++;
      }
      int slot = kept++ + MARGIN;
      tags[slot] = token.kind().ordinal() | (opening(token.start(), token.end()) << OPENING_SHIFT);
      starts[slot] = token.start();
      ends[slot] = token.end();
    }
    truncate(move(from, size, kept));
  }

  private int move(int from, int until, int to) {
    if (from != to) {
      System.arraycopy(tags, from + MARGIN, tags, to + MARGIN, until - from);
      System.arraycopy(starts, from + MARGIN, starts, to + MARGIN, until - from);
      System.arraycopy(ends, from + MARGIN, ends, to + MARGIN, until - from);
    }
    return to + until - from;
  }

  String sql() {
    return sql;
  }

  Characters characters() {
    return characters;
  }

  /** The text's {@link Characters#bytes}. */
  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  List<Token> toList() {
    List<Token> tokens = new ArrayList<>(size);
    for (int index = 0; index < size; index++) {
      tokens.add(get(index));
    }
    return tokens;
  }

  Token get(int index) {
    return new Token(kind(index), start(index), end(index));
  }

  int start(int index) {
    return starts[index + MARGIN];
  }

  int end(int index) {
    return ends[index + MARGIN];
  }

  Kind kind(int index) {
    return KINDS[tag(index) & KIND_MASK];
  }

  String text(int index) {
    return sql.substring(start(index), end(index));
  }

  boolean is(int index, Kind kind) {
    return (tag(index) & KIND_MASK) == kind.ordinal();
  }

  boolean is(int index, char symbol) {
    return (tag(index) & KIND_AND_DETAIL) == symbolTag(symbol);
  }

  /** The character of a one-character symbol, or else 0. */
  char symbol(int index) {
    return is(index, Kind.SYMBOL) ? (char) detail(index) : 0;
  }

  /** Ignores case. The word must be in upper case. */
  boolean isWord(int index, String word) {
    return tag(index) >> OPENING_SHIFT == opening(word)
        && end(index) - start(index) == word.length()
        && spells(start(index), word);
  }

  /** Like {@link #isWord}, for the token's first characters. */
  boolean startsWith(int index, String prefix) {
    return end(index) - start(index) >= prefix.length() && spells(start(index), prefix);
  }

  /** Whether the text has this word at the offset, whatever tokens it falls in. */
  boolean spells(int offset, String word) {
    if (offset < 0 || offset + word.length() > sql.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      byte c = bytes[offset + i];
      if (c != word.charAt(i) && Keyword.upper(c) != word.charAt(i)) {
        return c < 0 && sql.regionMatches(true, offset, word, 0, word.length());
      }
    }
    return true;
  }

  /** Whether any token is this word, or this symbol of one character. */
  boolean has(String word) {
    int opening = opening(word);
    int index = (openings[opening >> 6] & (1L << opening)) == 0 ? size : next(word, 0);
    return index < size;
  }

  /** The index of the first such token from this one on, or else the size. */
  private int next(String word, int from) {
    int opening = opening(word) << OPENING_SHIFT;
    int index = next(~KIND_AND_DETAIL, opening, from);
    while (index < size && !isWord(index, word)) {
      index = next(~KIND_AND_DETAIL, opening, index + 1);
    }
    return index;
  }

  int next(char symbol, int from) {
    return next(KIND_AND_DETAIL, symbolTag(symbol), from);
  }

  int next(Kind kind, int from) {
    return next(KIND_MASK, kind.ordinal(), from);
  }

  private int next(int mask, int wanted, int from) {
    int[] searched = tags;
    for (int slot = from + MARGIN, end = size + MARGIN; slot < end; slot++) {
      if ((searched[slot] & mask) == wanted) {
        return slot - MARGIN;
      }
    }
    return size;
  }

  /** Skips the words and symbols, which most tokens are. */
  int nextRare(int from) {
    int common = (1 << Kind.WORD.ordinal()) | (1 << Kind.SYMBOL.ordinal());
    int[] searched = tags;
    for (int slot = from + MARGIN, end = size + MARGIN; slot < end; slot++) {
      if (((common >> (searched[slot] & KIND_MASK)) & 1) == 0) {
        return slot - MARGIN;
      }
    }
    return size;
  }

  /** Whether nothing stands between this token and the one before it. */
  boolean adjoins(int index) {
    return end(index - 1) == start(index);
  }

  /** After a dot even a reserved word is a name. */
  @Nullable Keyword keyword(int index) {
    Keyword keyword = spelledKeyword(index);
    return keyword == null || is(index - 1, '.') ? null : keyword;
  }

  /** The keyword that a word spells, even after a dot. */
  @Nullable Keyword spelledKeyword(int index) {
    return is(index, Kind.WORD) ? Keyword.numbered(detail(index)) : null;
  }

  private int detail(int index) {
    return (tag(index) & KIND_AND_DETAIL) >> DETAIL_SHIFT;
  }

  private int tag(int index) {
    return tags[index + MARGIN];
  }
}
