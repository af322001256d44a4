package dev.querytab.analysis.capacity;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** The jobs that ended in one location at these times, less what the fixes would remove. */
record ReplayedJobs(
    ReadSession session, String location, RangeSet<Instant> times, FixReductions fixes) {
  ReplayedJobs(ReadSession session, String location, RangeSet<Instant> times) {
    this(session, location, times, FixReductions.NONE);
  }

  ReplayedJobs after(FixReductions others) {
    return new ReplayedJobs(session, location, times, others);
  }

  /** Defines the temporary views replayed_jobs and replayed_times for the queries that follow. */
  void stage(List<String> projects, String reservation) {
    session
        .handle()
        .createUpdate(Sql.file("analysis/capacity/set-demand"))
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
    Sql.runScript(session.handle(), "analysis/capacity/replayed");
  }

  private String micros(Function<Range<Instant>, Instant> edge) {
    return times.asRanges().stream().map(edge).map(Sql::micros).toList().toString();
  }

  SlotDemand demandOf(List<String> projects) {
    SlotDemand demand = new SlotDemand(this);
    demand.add(projects, "");
    return demand;
  }
}
