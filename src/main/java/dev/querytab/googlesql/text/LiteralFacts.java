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
 * @param oldest the oldest date that it spells out
 * @param stepsBack the sum of its intervals and truncations, in days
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

  static LiteralFacts of(String sql, List<Token> tokens) {
    Finder finder = new Finder(sql, tokens);
    for (int index = 0; index < tokens.size(); index++) {
      finder.read(index);
    }
    return new LiteralFacts(
        finder.parameterized,
        (finder.usesCurrentTime || finder.oldest != null) && !finder.unknowable,
        finder.oldest,
        finder.stepsBack);
  }

  private static final class Finder {
    private static final Token NOTHING = new Token(Kind.COMMENT, 0, 0);
    private final String sql;
    private final List<Token> tokens;
    boolean parameterized;
    boolean usesCurrentTime;
    boolean unknowable;
    boolean truncates;
    @Nullable LocalDate oldest;
    double stepsBack;

    /** For each open bracket: its commas so far if it may give a date, else a negative number. */
    private final Deque<Integer> brackets = new ArrayDeque<>();

    /** By depth: whether it is DATE( or DATETIME(, which also take a year, month and day. */
    private final BitSet fromParts = new BitSet();

    /** The index of the last token of the latest expression that may be a date. */
    private int dateEnd = -1;

    Finder(String sql, List<Token> tokens) {
      this.sql = sql;
      this.tokens = tokens;
    }

    void read(int index) {
      Token token = at(index);
      switch (token.kind()) {
        case PARAMETER -> parameterized = true;
        case STRING -> date(index, token);
        case WORD -> word(index, token);
        case SYMBOL -> symbol(index, token);
        default -> {}
      }
    }

    private void symbol(int index, Token token) {
      Token before = at(index - 1);
      if (token.is(sql, '(')) {
        boolean call =
            before.kind() == Kind.WORD && Keyword.at(sql, before.start(), before.end()) == null;
        boolean mayGiveDate =
            !call
                || startsWith(before, "DATE")
                || startsWith(before, "TIMESTAMP")
                || startsWith(before, "LAST_DAY");
        brackets.push(mayGiveDate ? 0 : Integer.MIN_VALUE);
        if (before.isWord(sql, "DATE") || before.isWord(sql, "DATETIME")) {
          fromParts.set(brackets.size());
        } else {
          fromParts.clear(brackets.size());
        }
      } else if (token.is(sql, ',') && !brackets.isEmpty()) {
        brackets.push(brackets.pop() + 1);
        unknowable |= fromParts.get(brackets.size()) && requireNonNull(brackets.peek()) >= 2;
      } else if (token.is(sql, ')') && !brackets.isEmpty()) {
        dateEnd = brackets.pop() >= 0 ? index : dateEnd;
      } else if (dateEnd == index - 1
          && (token.is(sql, '-') || token.is(sql, '+'))
          && !at(index + 1).isWord(sql, "INTERVAL")) {
        // Day arithmetic, as in CURRENT_DATE() - 7. A longer expression has an unknown value.
        Token after = at(index + 2);
        unknowable |= after.is(sql, '*') || after.is(sql, '/');
        addStepBack(at(index + 1), 1.0);
        dateEnd = index + 1;
      }
    }

    private void word(int index, Token token) {
      if (at(index + 1).is(sql, '(')) {
        truncates |=
            sql.regionMatches(
                true, token.end() - "_TRUNC".length(), "_TRUNC", 0, "_TRUNC".length());

        for (String builder : DATE_BUILDERS) {
          unknowable |= startsWith(token, builder);
        }
      }
      if (startsWith(token, "CURRENT_")) {
        usesCurrentTime = true;
        dateEnd = index;
      }
      if (token.isWord(sql, "INTERVAL")) {
        int amount = at(index + 1).is(sql, '-') ? index + 2 : index + 1;
        addStepBack(at(amount), daysIn(at(amount + 1)));
        dateEnd = amount + 1;
      } else if (truncates && at(index - 1).is(sql, ',')) {
        stepsBack += requireNonNullElse(daysIn(token), 0.0);
      }
    }

    private void addStepBack(Token amount, @Nullable Double unit) {
      Long count = Longs.tryParse(amount.text(sql));
      if (count == null || unit == null) {
        unknowable = true;
      } else {
        stepsBack += count * unit;
      }
    }

    private void date(int index, Token string) {
      if (string.end() - string.start() < 10 || !Lexer.isDigit(sql.charAt(string.start() + 1))) {
        return;
      }
      Matcher date = DATE.matcher(sql).region(string.start() + 1, string.end());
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

    private @Nullable Double daysIn(Token unit) {
      return DAYS_IN.get(unit.text(sql).toUpperCase(Locale.ROOT));
    }

    private boolean startsWith(Token token, String prefix) {
      return token.end() - token.start() >= prefix.length()
          && sql.regionMatches(true, token.start(), prefix, 0, prefix.length());
    }

    private Token at(int index) {
      return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
    }
  }
}
