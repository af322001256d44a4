package dev.querytab.capacity;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** The jobs that ended in one location at these times, less what some fixes would remove. */
record Sample(Reading reading, String location, RangeSet<Instant> times, Fixes fixes) {
  Sample after(Fixes others) {
    return new Sample(reading, location, times, others);
  }

  /** Makes it what the views of capacity/replayed.sql show. */
  void stage(List<String> projects, String reservation) {
    reading
        .handle()
        .createUpdate(Sql.file("capacity/set-demand"))
        .bind("start", times.span().lowerEndpoint())
        .bind("end", times.span().upperEndpoint())
        .bind("starts", micros(Range::lowerEndpoint))
        .bind("ends", micros(Range::upperEndpoint))
        .bind("location", location)
        .bind("projects", String.join("\n", projects))
        .bind("reservation", reservation)
        .bind("fixed", fixes.cuts().keySet().toString())
        .bind("cuts", fixes.cuts().values().toString())
        .execute();
    Sql.runScript(reading.handle(), "capacity/replayed");
  }

  private String micros(Function<Range<Instant>, Instant> edge) {
    return times.asRanges().stream().map(edge).map(Sql::micros).toList().toString();
  }

  Demand demandOf(List<String> projects) {
    Demand demand = new Demand(this);
    demand.add(projects, "");
    return demand;
  }
}
