package dev.querytab.googlesql.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.querytab.googlesql.text.Token.Kind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a query's literals say about how far back it reads, which masking would lose. The estimate
 * errs towards the past: every interval in the text is subtracted from its oldest date.
 *
 * @param anchored whether the text names a date or the current time, and builds dates in no other
 *     way
 * @param oldest the oldest date that it spells out, if it is anchored
 * @param stepsBack the sum of its intervals and truncations, in days, if it is anchored
 */
public record LiteralFacts(
    boolean parameterized, boolean anchored, @Nullable LocalDate oldest, double stepsBack) {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)");
  private static final int MAX_DAYS = 1_000_000;
  private static final Map<String, Double> DAYS_IN =
      Map.ofEntries(
          Map.entry("MICROSECOND", 1 / 86_400e6),
          Map.entry("MILLISECOND", 1 / 86_400e3),
          Map.entry("SECOND", 1 / 86_400.0),
          Map.entry("MINUTE", 1 / 1440.0),
          Map.entry("HOUR", 1 / 24.0),
          Map.entry("DAY", 1.0),
          Map.entry("WEEK", 7.0),
          Map.entry("ISOWEEK", 7.0),
          Map.entry("MONTH", 31.0),
          Map.entry("QUARTER", 92.0),
          Map.entry("YEAR", 366.0),
          Map.entry("ISOYEAR", 371.0));
  private static final List<String> DATE_BUILDERS =
      List.of(
          "PARSE_",
          "TIMESTAMP_SECONDS",
          "TIMESTAMP_MILLIS",
          "TIMESTAMP_MICROS",
          "DATE_FROM_UNIX_DATE",
          "EXTRACT",
          "CONCAT",
          "FORMAT",
          "MAKE_INTERVAL");

  /** How many whole days back from its run the query reads; null if the text does not tell. */
  public @Nullable Integer lookBackDays(Instant ranAt) {
    if (!anchored || parameterized) {
      return null;
    }
    long sinceOldest =
        oldest == null
            ? 0
            : Math.max(
                0, LocalDate.ofInstant(ranAt, ZoneOffset.UTC).toEpochDay() - oldest.toEpochDay());
    return (int) Math.min(MAX_DAYS, Math.ceil((double) sinceOldest + stepsBack));
  }

  static LiteralFacts of(Tokens tokens) {
    Finder finder = new Finder(tokens);
    for (int index = 0; index < tokens.size() && !finder.unknowable; index++) {
      finder.read(index);
    }
    boolean parameterized = tokens.next(Kind.PARAMETER, 0) < tokens.size();
    return (finder.usesCurrentTime || finder.oldest != null) && !finder.unknowable
        ? new LiteralFacts(parameterized, true, finder.oldest, finder.stepsBack)
        : new LiteralFacts(parameterized, false, null, 0);
  }

  private static final class Finder {
    private final Tokens tokens;
    boolean usesCurrentTime;
    boolean unknowable;
    boolean truncates;
    @Nullable LocalDate oldest;
    double stepsBack;

    /** For each open bracket: -1 if it gives no date; else 0, or the commas so far of DATE(. */
    private final Deque<Integer> brackets = new ArrayDeque<>();

    /** By depth: whether it is DATE( or DATETIME(, which also take a year, month and day. */
    private final BitSet fromParts = new BitSet();

    /** The index of the last token of the latest expression that may be a date. */
    private int dateEnd = -1;

    Finder(Tokens tokens) {
      this.tokens = tokens;
    }

    void read(int index) {
      switch (tokens.kind(index)) {
        case STRING -> date(index);
        case WORD -> word(index);
        case SYMBOL -> symbol(index, tokens.symbol(index));
        default -> {}
      }
    }

    private void symbol(int index, char symbol) {
      int before = index - 1;
      if (symbol == '(') {
        boolean call = tokens.is(before, Kind.WORD) && tokens.spelledKeyword(before) == null;
        boolean mayGiveDate =
            !call
                || tokens.startsWith(before, "DATE")
                || tokens.startsWith(before, "TIMESTAMP")
                || tokens.startsWith(before, "LAST_DAY");
        brackets.push(mayGiveDate ? 0 : -1);
        fromParts.set(
            brackets.size(), tokens.isWord(before, "DATE") || tokens.isWord(before, "DATETIME"));
      } else if (symbol == ',' && fromParts.get(brackets.size())) {
        brackets.push(brackets.pop() + 1);
        unknowable |= requireNonNull(brackets.peek()) >= 2;
      } else if (symbol == ')' && !brackets.isEmpty()) {
        dateEnd = brackets.pop() >= 0 ? index : dateEnd;
      } else if (dateEnd == before
          && (symbol == '-' || symbol == '+')
          && !tokens.isWord(index + 1, "INTERVAL")) {
        // Day arithmetic, as in CURRENT_DATE() - 7. A longer expression has an unknown value.
        unknowable |= tokens.is(index + 2, '*') || tokens.is(index + 2, '/');
        addStepBack(index + 1, 1.0);
        dateEnd = index + 1;
      }
    }

    private void word(int index) {
      if (tokens.is(index + 1, '(')) {
        truncates |= tokens.spells(tokens.end(index) - "_TRUNC".length(), "_TRUNC");
        for (String builder : DATE_BUILDERS) {
          unknowable |= tokens.startsWith(index, builder);
        }
      }
      if (tokens.startsWith(index, "CURRENT_")) {
        usesCurrentTime = true;
        dateEnd = index;
      }
      if (tokens.isWord(index, "INTERVAL")) {
        int amount = tokens.is(index + 1, '-') ? index + 2 : index + 1;
        addStepBack(amount, daysIn(amount + 1));
        dateEnd = amount + 1;
      } else if (truncates && tokens.is(index - 1, ',')) {
        stepsBack += requireNonNullElse(daysIn(index), 0.0);
      }
    }

    private void addStepBack(int amount, @Nullable Double unit) {
      Long count = Longs.tryParse(tokens.text(amount));
      if (count == null || unit == null) {
        unknowable = true;
      } else {
        stepsBack += count * unit;
      }
    }

    private void date(int index) {
      int start = tokens.start(index);
      if (tokens.end(index) - start < 10 || !Lexer.isDigit(tokens.bytes()[start + 1])) {
        return;
      }
      Matcher date = DATE.matcher(tokens.sql()).region(start + 1, tokens.end(index));
      if (date.lookingAt()) {
        dateEnd = index;
        try {
          LocalDate day =
              LocalDate.of(
                  Integer.parseInt(date.group(1)),
                  Integer.parseInt(date.group(2)),
                  Integer.parseInt(date.group(3)));
          oldest = oldest == null || day.isBefore(oldest) ? day : oldest;
        } catch (DateTimeException notADate) {
          unknowable = true;
        }
      }
    }

    private @Nullable Double daysIn(int unit) {
      return DAYS_IN.get(tokens.text(unit).toUpperCase(Locale.ROOT));
    }
  }
}
