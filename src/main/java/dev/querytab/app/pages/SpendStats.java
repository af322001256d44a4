package dev.querytab.app.pages;

import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;

/** The headline and the figures about spend that several pages share. */
final class SpendStats {
  private SpendStats() {}

  static String spent(PageRequest request) {
    Totals total = request.spend().total();
    long days = request.spend().daysWithData();
    String when =
        days == request.spend().days().size() || days == 0
            ? "in " + Formats.count(request.spend().days().size(), "day")
            : "in the " + Formats.count(days, "day") + " with data";
    if (request.period().length() == 1) {
      when = "on " + Formats.day(request.period().from());
    }
    return total.cost() == null
        ? "The cost of compute " + when + " is unknown"
        : "Compute cost " + request.spend().atLeast() + request.cost(total) + " " + when;
  }

  static Page.Stat change(PageRequest request, PeriodComparison comparison) {
    BigDecimal delta = comparison.likeForLike();
    if (delta == null) {
      return new Page.Stat("Change", Formats.UNKNOWN, "nothing to compare with");
    }
    if (comparison.unevenlyPriced()) {
      return new Page.Stat("Change", Formats.UNKNOWN, "too many jobs of one period are unpriced")
          .linking(request.to("/why"));
    }
    String tone = delta.signum() > 0 ? "up" : delta.signum() < 0 ? "down" : "";
    return new Page.Stat(
            "Change",
            request.formats().signedMoney(delta),
            "against "
                + Formats.period(comparison.before().filter().period())
                + comparison.leftOutSuffix(),
            tone,
            request.to("/why").href())
        .exactly(delta, request.formats());
  }

  static Page.Stat hitRate(PageRequest request) {
    Double rate = CacheAnalysis.hitRate(request.session(), request.filter());
    String none = "no successful SELECTs, or their hits cannot be traced";
    String value = rate == null ? "-" : Formats.percent(rate);
    return new Page.Stat("Cache-hit rate", value, rate == null ? none : "of successful SELECTs")
        .linking(request.to("/cache"));
  }

  static Page.Stat costAndShare(PageRequest part, PageRequest all) {
    Totals total = part.spend().total();
    String share = Formats.percent(total.shareOf(all.spend().total()));
    return new Page.Stat("Cost", part.cost(total), share + " of compute")
        .exactly(total.cost(), part.formats());
  }
}
