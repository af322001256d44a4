package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Words the change in one account's runs of one query. */
record ChangeSentences(Formats formats, Side before, Side now) {
  /** The runs in one period. */
  record Side(long runs, long misses, BigDecimal cost) {
    String hitRate() {
      return Formats.percent(1 - (double) misses / runs);
    }

    BigDecimal perMiss() {
      return cost.divide(BigDecimal.valueOf(Math.max(1, misses)), MathContext.DECIMAL64);
    }
  }

  /** The rest of a sentence that begins with the query's name. */
  String ofQuery(
      ChangeCause cause,
      @Nullable UnexplainedReason unexplained,
      String account,
      @Nullable LocalDate firstDay) {
    String since = firstDay == null ? "" : " since " + Formats.day(firstDay);

    String times = Formats.count(now.runs(), "time");
    String perMiss = formats.unitMoney(now.perMiss());
    return switch (cause) {
      case NEW_QUERY -> {
        String cached = now.misses() < now.runs() ? " when not cached" : "";
        yield " is new: %s has run it %s%s, at %s a run%s."
            .formatted(account, times, since, perMiss, cached);
      }
      case STOPPED_QUERY -> {
        String last = firstDay == null ? "" : ", last on " + Formats.day(firstDay.minusDays(1));
        yield " has stopped: %s had run it %s%s."
            .formatted(account, Formats.count(before.runs(), "time"), last);
      }
      case MORE_RUNS, FEWER_RUNS -> {
        String direction = now.runs() > before.runs() ? "up" : "down";
        yield " runs %s often%s: %s ran it %s, %s from %s."
            .formatted(
                cause == ChangeCause.MORE_RUNS ? "more" : "less",
                since,
                account,
                times,
                direction,
                Formats.count(before.runs()));
      }
      case HEAVIER_RUNS, LIGHTER_RUNS -> {
        String direction = cause == ChangeCause.HEAVIER_RUNS ? "heavier" : "lighter";
        String earlier = formats.unitMoney(before.perMiss());
        String against = earlier.equals(perMiss) ? "" : ", against " + earlier;
        yield " is %s%s%s: a run by %s cost %s on average%s."
            .formatted(growth(), direction, since, account, perMiss, against);
      }
      case LOST_CACHE_HITS, MORE_CACHE_HITS -> {
        String direction = cause == ChangeCause.LOST_CACHE_HITS ? "less" : "more";
        yield " hits the cache %s%s: %s of this period's runs by %s, against %s."
            .formatted(direction, since, now.hitRate(), account, before.hitRate());
      }
      case OTHER ->
          ", run by %s, cost %s, but %s."
              .formatted(account, costs(), requireNonNull(unexplained).reason());
    };
  }

  String withoutText(String account) {
    return "Jobs without query text, run by " + account + ", cost " + costs() + ".";
  }

  String idle() {
    return "Unused slots cost " + costs() + ".";
  }

  String monthly(@Nullable BigDecimal cost) {
    return cost == null ? "" : " That is about " + formats.money(cost) + " a month.";
  }

  private String costs() {
    return formats.against(now.cost(), before.cost());
  }

  private String growth() {
    double earlier = before.perMiss().doubleValue();
    return earlier == 0
        ? ""
        : Formats.percent(Math.abs(now.perMiss().doubleValue() / earlier - 1)) + " ";
  }
}
