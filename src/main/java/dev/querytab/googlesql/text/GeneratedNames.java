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
 * Knows the generated parts of a name by their form: clocks, UUIDs, hashes and random letters.
 * Versions, years and short numbers are none.
 */
final class GeneratedNames {
  private static final String ID = "{id}";
  private static final int SHORTEST = 6;
  private static final String END = "(?![0-9A-Za-z])";

  private static final Pattern TEMPORARY =
      Pattern.compile("(?i)(?<![a-z])(?:te?mp|temporary|scratch)(?![a-z])");

  /** What follows one of these tells whose table it is, and lasts. */
  private static final Pattern OWNER =
      Pattern.compile(
          "(?i)(?<![a-z])(?:tenant|customer|client|account|org|company|user|workspace)(?:_id)?[_-]$");

  private static final Pattern UUID =
      Pattern.compile("(?i)[0-9a-f]{8}(?:[_-][0-9a-f]{4}){3}[_-][0-9a-f]{12}");

  /** A day, and its time to any precision. */
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:\\{date}|(?<![0-9])%s)(?:[Tt_-]?\\d{2,}+){0,5}[Zz]?%s"
              .formatted(TableNames.WHOLE_DAY, END));

  /** In a temporary name, the day has already been taken for an id. */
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

  private GeneratedNames() {}

  /** For a dotted name, in which the project stays as it is. */
  static String general(String name) {
    if (name.length() < SHORTEST || name.length() > TableNames.MAX_PART_LENGTH) {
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
      String general = part(BUILD.matcher(dataset).replaceAll("$1_" + ID), inTemporaryDataset);
      parts.set(
          last - 1, parts.get(last - 1).substring(0, start) + TableNames.withoutDates(general));
    }
    String table = parts.get(last);
    parts.set(last, part(table, inTemporaryDataset || TEMPORARY.matcher(table).find()));
    return String.join(".", parts);
  }

  private static String part(String name, boolean temporary) {
    String general = name;
    boolean anyDigit = DIGIT.matchesAnyOf(name);
    if (anyDigit) {
      general = LOOKER_BUILD.matcher(general).replaceAll(ID);
      general = withIds(general, UUID, temporary, id -> true);
      general = CLOCK.matcher(general).replaceAll("{date}");
      general = TIME_AFTER_ID.matcher(general).replaceAll(ID);
    }
    general =
        withIds(general, WORD, temporary, word -> isRandom(Ascii.toLowerCase(word), temporary));
    return anyDigit ? withIds(general, EPOCH, temporary, epoch -> true) : general;
  }

  private static String withIds(
      String name, Pattern candidates, boolean temporary, Predicate<String> isId) {
    return candidates
        .matcher(name)
        .replaceAll(
            found ->
                isId.test(found.group())
                        && (temporary || !OWNER.matcher(name.substring(0, found.start())).find())
                    ? ID
                    : Matcher.quoteReplacement(found.group()));
  }

  /** A name that says it is temporary needs less proof. */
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
    int odd = 0;
    for (int i = 1; i < length; i++) {
      char first = word.charAt(i - 1);
      char second = word.charAt(i);
      if (!DIGIT.matches(first) || !DIGIT.matches(second)) {
        pairs++;
        odd += DIGIT.matches(first) || FOLLOWERS.get(first - 'a').indexOf(second) < 0 ? 1 : 0;
      }
    }
    boolean mixed = DIGIT.matchesAnyOf(DIGIT.trimTrailingFrom(word));
    if (temporary && mixed) {
      return odd >= 3 && 3 * odd > pairs;
    }
    return odd >= (temporary && digits == 0 ? 4 : 5) && 2 * odd >= pairs;
  }
}
