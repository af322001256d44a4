package dev.querytab.rows;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.CapacitySpan;
import java.time.Instant;
import java.util.List;

/** A project in one location, which is what a view covers. */
public record ProjectLocation(String project, String location) {
  public CapacitySpan span(CapacitySpan.Kind kind, Range<Instant> range) {
    return new CapacitySpan(kind, project, location, range.lowerEndpoint(), range.upperEndpoint());
  }

  public RangeSet<Instant> covered(CapacitySpan.Kind kind, List<CapacitySpan> spans) {
    RangeSet<Instant> covered = TreeRangeSet.create();
    spans.stream()
        .filter(
            span ->
                span.kind() == kind
                    && span.project().equals(project)
                    && span.location().equals(location))
        .forEach(span -> covered.add(span.range()));
    return covered;
  }
}
