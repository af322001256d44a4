package dev.querytab.googlesql.text;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words and symbols of a normal form, joined with the spacing that belongs between them. */
final class Pieces {
  private final Tokens source;
  private final TextBuilder text;

  /** At n, the length of the text after n pieces. */
  private int[] ends;

  private int size;
  private boolean spaced;
  private boolean spacedBeforeBracket;

  Pieces(Tokens source) {
    this.source = source;
    this.text = new TextBuilder(source);
    this.ends = new int[source.size() + 2];
  }

  void add(String piece) {
    begin(piece.charAt(0));
    text.append(piece);
    end(piece.charAt(piece.length() - 1), Keyword.at(piece, 0, piece.length()));
  }

  void add(char symbol) {
    begin(symbol);
    text.append(symbol);
    end(symbol, null);
  }

  /** Adds a word of the source in upper or lower case. */
  void addWord(int index, boolean upper) {
    int start = source.start(index);
    int end = source.end(index);
    if (source.characters().isAscii(start, end)) {
      begin('A');
      text.copyInCase(start, end, upper);
      end('A', source.spelledKeyword(index));
    } else {
      String word = source.text(index);
      add(upper ? word.toUpperCase(Locale.ROOT) : word.toLowerCase(Locale.ROOT));
    }
  }

  private void begin(char first) {
    boolean closes = first == ',' || first == '.' || first == ';' || first == ')' || first == ']';
    boolean opens = first == '(' || first == '[';
    if (opens ? spacedBeforeBracket : spaced && !closes) {
      text.append(' ');
    }
  }

  private void end(char last, @Nullable Keyword keyword) {
    if (++size == ends.length) {
      ends = Arrays.copyOf(ends, size * 2);
    }
    ends[size] = text.length();
    spaced = last != '(' && last != '[' && last != '.';
    spacedBeforeBracket =
        keyword == null
            ? spaced && !Lexer.isWordPart(last)
            : keyword.reserved() || keyword == Keyword.VALUES;
  }

  int size() {
    return size;
  }

  boolean endsWith(char symbol) {
    return size > 0 && ends[size] - start(size - 1) == 1 && text.at(ends[size] - 1) == symbol;
  }

  /** Whether so many pieces from one index on equal those from another. */
  boolean repeats(int first, int second, int count) {
    for (int i = 0; i < count; i++) {
      if (!text.regionsEqual(
          start(first + i), ends[first + i + 1], start(second + i), ends[second + i + 1])) {
        return false;
      }
    }
    return true;
  }

  /** Keeps so many pieces. */
  void truncate(int count) {
    String last = count == 0 ? "" : text.substring(start(count - 1), ends[count]);
    size = count;
    text.truncate(ends[count]);
    if (count > 0) {
      size--;
      end(last.charAt(last.length() - 1), Keyword.at(last, 0, last.length()));
    }
  }

  private int start(int piece) {
    return text.at(ends[piece]) == ' ' ? ends[piece] + 1 : ends[piece];
  }

  TextBuilder text() {
    return text;
  }
}
