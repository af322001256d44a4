package dev.querytab.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import com.google.common.html.HtmlEscapers;
import com.google.common.xml.XmlEscapers;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Replaces any of very many phrases in one pass over a text, the longest first. */
final class PhraseReplacer {
  /** Phrases are indexed by a prefix this long. A shorter phrase, like a SQL verb, is skipped. */
  private static final int PREFIX_LENGTH = 6;

  /** How a phrase is escaped in plain text, in an email and in a Slack message. */
  private static final List<Escaper> ESCAPERS =
      List.of(Escapers.nullEscaper(), HtmlEscapers.htmlEscaper(), XmlEscapers.xmlContentEscaper());

  private final NavigableMap<String, String> phrases = new TreeMap<>();
  private final Set<String> prefixes = new HashSet<>();
  private int longest;

  void add(String former, String present) {
    for (Escaper escaper : ESCAPERS) {
      String phrase = escaper.escape(former);
      if (phrase.length() >= PREFIX_LENGTH) {
        phrases.putIfAbsent(phrase, escaper.escape(present));
        prefixes.add(phrase.substring(0, PREFIX_LENGTH));
        longest = Math.max(longest, phrase.length());
      }
    }
  }

  String applyTo(String text) {
    StringBuilder replaced = new StringBuilder(text.length());
    int position = 0;
    while (position < text.length()) {
      String phrase = phraseAt(text, position);
      if (phrase == null) {
        replaced.append(text.charAt(position++));
      } else {
        replaced.append(requireNonNull(phrases.get(phrase)));
        position += phrase.length();
      }
    }
    return replaced.toString();
  }

  private @Nullable String phraseAt(String text, int start) {
    if (!prefixes.contains(text.substring(start, Math.min(text.length(), start + PREFIX_LENGTH)))) {
      return null;
    }
    String rest = text.substring(start, Math.min(text.length(), start + longest));
    String phrase = phrases.floorKey(rest);
    while (phrase != null && !rest.startsWith(phrase)) {
      rest = Strings.commonPrefix(rest, phrase);
      phrase = phrases.floorKey(rest);
    }
    return phrase;
  }
}
