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

  static Phrase of(String sql) {
    char[] folded = new char[sql.length()];
    int length = 0;
    boolean afterWord = false;
    boolean afterGap = false;
    for (int index = 0; index < sql.length(); index++) {
      char c = sql.charAt(index);
      if (isWordPart(c)) {
        if (afterWord && afterGap) {
          folded[length++] = ' ';
        }
        folded[length++] = lower(c);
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
      if (index < text.length() && isWordPart(text.charAt(index))) {
        word.append(lower(text.charAt(index)));
      } else if (!word.isEmpty()) {
        action.accept(word.toString());
        word.setLength(0);
      }
    }
  }

  private static boolean isWordPart(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  /** By way of upper case, since some letters have two small forms. */
  private static char lower(char c) {
    return Character.toLowerCase(c < 128 ? c : Character.toUpperCase(c));
  }
}
