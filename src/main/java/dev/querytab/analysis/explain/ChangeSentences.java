package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Says a change in plain words: which query, whose, what changed, and since when. */
record ChangeSentences(Formats formats) {
  /** One account's runs of the query in one period. */
  record Side(long runs, long misses, BigDecimal cost) {
    double hitRate() {
      return 1 - (double) misses / runs;
    }

    BigDecimal perMiss() {
      return cost.divide(BigDecimal.valueOf(Math.max(1, misses)), MathContext.DECIMAL64);
    }
  }

  /** What follows the query's name, or without one, the whole sentence. */
  String write(
      ChangeCause cause,
      @Nullable UnexplainedReason doubt,
      @Nullable String query,
      @Nullable String user,
      Side was,
      Side is,
      @Nullable LocalDate firstDay) {
    String account = requireNonNullElse(user, "an unknown account");
    String since = firstDay == null ? "" : " since " + Formats.day(firstDay);
    if (query == null) {
      return "Jobs without query text, run by "
          + account
          + ", cost "
          + formats.money(is.cost())
          + " against "
          + formats.money(was.cost())
          + ".";
    }
    String when = firstDay == null ? " (no one day stands out)" : since;
    String times = Formats.count(is.runs(), "time");
    return switch (cause) {
      case NEW_QUERY ->
          " is new: "
              + account
              + " has run it "
              + times
              + since
              + ", at "
              + formats.unitMoney(is.perMiss())
              + " a run"
              + (is.misses() < is.runs() ? " when not cached." : ".");
      case STOPPED_QUERY ->
          " has stopped: "
              + account
              + " had run it "
              + Formats.count(was.runs(), "time")
              + (firstDay == null ? "." : ", last on " + Formats.day(firstDay.minusDays(1)) + ".");
      case MORE_RUNS, FEWER_RUNS ->
          " runs "
              + (cause == ChangeCause.MORE_RUNS ? "more" : "less")
              + " often"
              + when
              + ": "
              + account
              + " ran it "
              + times
              + ", against "
              + (was.runs() == 0 ? "not at all" : Formats.count(was.runs()))
              + " before.";
      case HEAVIER_RUNS, LIGHTER_RUNS ->
          " is "
              + growth(was, is)
              + (cause == ChangeCause.HEAVIER_RUNS ? "heavier" : "lighter")
              + when
              + ": a run by "
              + account
              + " cost "
              + formats.unitMoney(is.perMiss())
              + " on average"
              + (formats.unitMoney(was.perMiss()).equals(formats.unitMoney(is.perMiss()))
                  ? ""
                  : ", against " + formats.unitMoney(was.perMiss()))
              + ".";
      case LOST_CACHE_HITS, MORE_CACHE_HITS ->
          " hits the cache "
              + (cause == ChangeCause.LOST_CACHE_HITS ? "less" : "more")
              + when
              + ": "
              + Formats.percent(is.hitRate())
              + " of this period's runs by "
              + account
              + ", against "
              + Formats.percent(was.hitRate())
              + ".";
      case OTHER ->
          ", run by "
              + account
              + ", cost "
              + formats.money(is.cost())
              + " against "
              + formats.money(was.cost())
              + ", but "
              + requireNonNull(doubt).reason()
              + ".";
    };
  }

  String idle(BigDecimal was, BigDecimal is) {
    return "Idle capacity, which is slots billed and not used, cost "
        + formats.money(is)
        + " against "
        + formats.money(was)
        + ".";
  }

  String pace(@Nullable BigDecimal monthly) {
    return monthly == null ? "" : " That is about " + formats.money(monthly) + " a month.";
  }

  private static String growth(Side was, Side is) {
    double before = was.perMiss().doubleValue();
    return before == 0
        ? ""
        : Formats.percent(Math.abs(is.perMiss().doubleValue() / before - 1)) + " ";
  }
}
