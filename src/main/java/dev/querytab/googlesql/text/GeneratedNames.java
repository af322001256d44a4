package dev.querytab.googlesql.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the generated parts of a name with placeholders: timestamps, UUIDs, hashes and random
 * letters. Versions, years and short numbers are kept.
 */
final class GeneratedNames {
  private static final String ID = "{id}";
  private static final int MIN_NAME_LENGTH = 6;
  private static final String END = "(?![0-9A-Za-z])";

  private static final Pattern TEMPORARY =
      Pattern.compile("(?i)(?<![a-z])(?:te?mp|temporary|scratch)(?![a-z])");

  /** An id after one of these words says whose table it is, so it is stable and is kept. */
  private static final Pattern OWNER_PREFIX =
      Pattern.compile(
          "(?i)(?<![a-z])(?:tenant|customer|client|account|org|company|user|workspace)(?:_id)?[_-]$");

  private static final Pattern UUID =
      Pattern.compile("(?i)[0-9a-f]{8}(?:[_-][0-9a-f]{4}){3}[_-][0-9a-f]{12}");

  /** A day, and its time to any precision. */
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?:\\{date}|(?<![0-9])%s)(?:[Tt_-]?\\d{2,}+){0,5}[Zz]?%s"
              .formatted(TableNames.WHOLE_DAY, END));

  /** A time after a day that, in a temporary name, has already been replaced as an id. */
  private static final Pattern TIME_AFTER_ID = Pattern.compile("\\{id}_\\d{6}(?:_?\\d+)?" + END);

  /** Seconds since 1970, or any finer unit, from 2017 to 2033. */
  private static final Pattern EPOCH =
      Pattern.compile("(?<!\\d)1[5-9]\\d{8}(?:\\d{3}){0,3}(?!\\d)");

  private static final Pattern BUILD =
      Pattern.compile("(?i)(?<![a-z])(pr|mr|pull|ci|build|run)_?\\d+(?:_\\d+)?" + END);

  private static final Pattern LOOKER_BUILD =
      Pattern.compile("(?<=^L[A-Z]_)(?=[A-Z]*\\d)[0-9A-Z]{8,}(?=_)");

  private static final Pattern WORD = Pattern.compile("[0-9A-Za-z]{5,}");
  private static final Pattern YEAR = Pattern.compile("(?<!\\d)20[0-3]\\d(?!\\d)");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher HEX = DIGIT.or(CharMatcher.inRange('a', 'f'));

  /** For each letter from a to z, those that often follow it in words. */
  private static final List<String> FOLLOWERS =
      Splitter.on(' ')
          .splitToList(
              "bcdfgiklmnprstuvwxy aeilorsuy acehiklortuy adegiorsuy abcdefgilmnpqrstvwxy aefilortu"
                  + " aeghilnorsu aeiortu abcdefglmnoprstvz aeou aeis adeilostuy abeimopsuy"
                  + " acdefgiknostuvy abcdfgiklmnoprstuvw aehiloprstu u acdegikmnorstuvy"
                  + " acehiklmnopstuy acehilorstuy abcdegilmnprst aeio aehino ept elmops aeo");

  /** {@link #FOLLOWERS}, with a bit for each letter. */
  private static final int[] FOLLOWER_BITS =
      FOLLOWERS.stream()
          .mapToInt(letters -> letters.chars().map(letter -> 1 << (letter - 'a')).sum())
          .toArray();

  /** A word without digits needs this many rare pairs of letters to look random. */
  private static final int LEAST_RARE_PAIRS = 4;

  /** The last group of a UUID. */
  private static final int LONGEST_HEX_GROUP = 12;

  private GeneratedNames() {}

  /** Whether a name is only letters between single underscores, and none of them may be an id. */
  static boolean isMadeOfWords(byte[] text, int start, int end) {
    int word = start;
    int rarePairs = 0;
    for (int i = start; i < end; i++) {
      int letter = (text[i] | 32) - 'a';
      if (text[i] == '_' && i > word) {
        word = i + 1;
        rarePairs = 0;
      } else if (letter < 0 || letter >= 26 || i - word + 1 >= LONGEST_HEX_GROUP) {
        return false;
      } else if (i > word) {
        rarePairs += (~FOLLOWER_BITS[(text[i - 1] | 32) - 'a'] >> letter) & 1;
        if (rarePairs >= LEAST_RARE_PAIRS && i - word + 1 >= MIN_NAME_LENGTH) {
          return false;
        }
      }
    }
    return true;
  }

  /** Generalizes the dataset and the table of a dotted name. The project stays as it is. */
  static String generalize(String name) {
    if (name.length() < MIN_NAME_LENGTH || name.length() > TableNames.MAX_PART_LENGTH) {
      return name;
    }
    List<String> parts = new ArrayList<>(Splitter.on('.').splitToList(name));
    int last = parts.size() - 1;
    boolean inTemporaryDataset = false;
    if (last > 0) {
      // Legacy SQL joins the project to the dataset with a colon.
      int start = parts.get(last - 1).lastIndexOf(':') + 1;
      String dataset = parts.get(last - 1).substring(start);
      inTemporaryDataset = TEMPORARY.matcher(dataset).find();
      String result =
          generalizePart(BUILD.matcher(dataset).replaceAll("$1_" + ID), inTemporaryDataset);
      parts.set(
          last - 1, parts.get(last - 1).substring(0, start) + TableNames.withoutDates(result));
    }
    String table = parts.get(last);
    parts.set(last, generalizePart(table, inTemporaryDataset || TEMPORARY.matcher(table).find()));
    return String.join(".", parts);
  }

  private static String generalizePart(String name, boolean temporary) {
    String result = name;
    boolean anyDigit = DIGIT.matchesAnyOf(name);
    if (anyDigit) {
      result = LOOKER_BUILD.matcher(result).replaceAll(ID);
      result = replaceIds(result, UUID, temporary, id -> true);
      result = TIMESTAMP.matcher(result).replaceAll("{date}");
      result = TIME_AFTER_ID.matcher(result).replaceAll(ID);
    }
    result =
        replaceIds(result, WORD, temporary, word -> isRandom(Ascii.toLowerCase(word), temporary));
    return anyDigit ? replaceIds(result, EPOCH, temporary, epoch -> true) : result;
  }

  private static String replaceIds(
      String name, Pattern candidates, boolean temporary, Predicate<String> isId) {
    return candidates
        .matcher(name)
        .replaceAll(
            found ->
                isId.test(found.group())
                        && (temporary
                            || !OWNER_PREFIX.matcher(name.substring(0, found.start())).find())
                    ? ID
                    : Matcher.quoteReplacement(found.group()));
  }

  /** Whether a word looks random. Less evidence is needed in a name that says it is temporary. */
  private static boolean isRandom(String word, boolean temporary) {
    int digits = DIGIT.countIn(word);
    int length = word.length();
    if (digits == length) {
      return temporary || length > 12;
    }
    if (length < (temporary ? 6 : digits > 0 ? 8 : 10)) {
      return false;
    }
    if (digits > 0 && HEX.matchesAllOf(word)) {
      return true;
    }
    if (length <= 10 && YEAR.matcher(word).find()) {
      return false;
    }
    int pairs = 0;
    int rarePairs = 0;
    for (int i = 1; i < length; i++) {
      char first = word.charAt(i - 1);
      char second = word.charAt(i);
      if (!DIGIT.matches(first) || !DIGIT.matches(second)) {
        pairs++;
        rarePairs += DIGIT.matches(first) || FOLLOWERS.get(first - 'a').indexOf(second) < 0 ? 1 : 0;
      }
    }
    boolean mixed = DIGIT.matchesAnyOf(DIGIT.trimTrailingFrom(word));
    if (temporary && mixed) {
      return rarePairs >= 3 && 3 * rarePairs > pairs;
    }
    return rarePairs >= (temporary && digits == 0 ? LEAST_RARE_PAIRS : 5) && 2 * rarePairs >= pairs;
  }
}
