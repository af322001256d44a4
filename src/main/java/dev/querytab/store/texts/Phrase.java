package dev.querytab.store.texts;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A piece of SQL, to be found in any case, spacing or backticks.
 *
 * @param folded in lower case, with no spacing but one space between two words
 */
record Phrase(String folded) {
  /** A word of a phrase. At either end of the phrase it may be only part of a word in the text. */
  record Word(String text, boolean first, boolean last) {
    boolean whole() {
      return !first && !last;
    }

    boolean matches(String word) {
      if (first) {
        return last ? word.contains(text) : word.endsWith(text);
      }
      return last ? word.startsWith(text) : word.equals(text);
    }

    /** The SQL function that does the same. */
    String function() {
      if (first) {
        return last ? "contains" : "suffix";
      }
      return "prefix";
    }
  }

  private static final char[] ASCII_WORD_PARTS = new char[128];

  static {
    for (char c = 0; c < ASCII_WORD_PARTS.length; c++) {
      ASCII_WORD_PARTS[c] = anyWordPart(c);
    }
  }

  static Phrase of(String sql) {
    char[] folded = new char[sql.length()];
    int length = 0;
    boolean afterWord = false;
    boolean afterGap = false;
    for (int index = 0; index < sql.length(); index++) {
      char c = sql.charAt(index);
      char part = wordPart(c);
      if (part != 0) {
        if (afterWord && afterGap) {
          folded[length++] = ' ';
        }
        folded[length++] = part;
        afterWord = true;
        afterGap = false;
      } else if (c <= ' ' || c == '`' || c == ';' || (c > 127 && Character.isSpaceChar(c))) {
        afterGap = true;
      } else {
        folded[length++] = c;
        afterWord = false;
      }
    }
    return new Phrase(new String(folded, 0, length));
  }

  boolean isIn(Phrase text) {
    return text.folded.contains(folded);
  }

  List<Word> words() {
    List<String> texts = new ArrayList<>();
    forEachWord(folded, texts::add);
    List<Word> words = new ArrayList<>();
    for (int index = 0; index < texts.size(); index++) {
      String word = texts.get(index);
      words.add(
          new Word(
              word,
              index == 0 && folded.startsWith(word),
              index == texts.size() - 1 && folded.endsWith(word)));
    }
    return words;
  }

  /** Gives each word in lower case. Stored indexes rest on what this takes for a word. */
  static void forEachWord(String text, Consumer<String> action) {
    StringBuilder word = new StringBuilder();
    for (int index = 0; index <= text.length(); index++) {
      char part = index < text.length() ? wordPart(text.charAt(index)) : 0;
      if (part != 0) {
        word.append(part);
      } else if (!word.isEmpty()) {
        action.accept(word.toString());
        word.setLength(0);
      }
    }
  }

  /** The character in lower case, or 0 if it is no part of a word. */
  private static char wordPart(char c) {
    return c < ASCII_WORD_PARTS.length ? ASCII_WORD_PARTS[c] : anyWordPart(c);
  }

  /** By way of upper case, since some letters have two small forms. */
  private static char anyWordPart(char c) {
    return c == '_' || Character.isLetterOrDigit(c)
        ? Character.toLowerCase(Character.toUpperCase(c))
        : 0;
  }
}
