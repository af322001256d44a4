package dev.querytab.pages;

import dev.querytab.jobs.StoredJob;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Totals;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request for a page: where the reader is, and the books as they stand. */
public record Visit(Place place, Reading reading, Spend spend, Formats formats) {
  public static Visit of(Place place, Reading reading) {
    Filter filter = reading.resolve(place.request());
    return new Visit(
        place,
        reading,
        new Spend(reading, filter),
        new Formats(reading.pricing().terms().currency(), filter.period().zone()));
  }

  Filter filter() {
    return spend.filter();
  }

  Period period() {
    return filter().period();
  }

  /** For a page about one user, query or table, which its path names. */
  Visit about(Dimension.Kind kind, String key) {
    return new Visit(
        place,
        reading,
        new Spend(reading, filter().and(new Condition(kind.dimension(), key))),
        formats);
  }

  Visit during(Period period) {
    return new Visit(
        place, reading, new Spend(reading, filter().withDaysAsPeriod().during(period)), formats);
  }

  /** Another page, under all that this one is filtered by. */
  Place to(String path) {
    return place.to(path).where(filter().conditions());
  }

  boolean wantsCsv() {
    return place.option("csv").isPresent();
  }

  /** A panel's CSV has all its rows, however few the page shows. */
  int limit(String panelId, int shown) {
    return place.option("csv").filter(panelId::equals).isPresent() ? Spend.ALL_ROWS : shown;
  }

  /** The page about a key, if its dimension has such pages. */
  @Nullable Place detail(Dimension dimension, @Nullable String key) {
    String path =
        switch (dimension.kind()) {
          case USER -> "/users/";
          case FINGERPRINT -> "/queries/";
          case TABLE, WRITTEN_TABLE -> "/tables/";
          default -> null;
        };
    return path == null || key == null || key.equals(Condition.IDLE)
        ? null
        : place.to(path + Place.step(key)).without(dimension);
  }

  Place job(StoredJob job) {
    return job(job.id(), job);
  }

  /** A job with this id, in the same project and location as another. */
  Place job(String id, StoredJob near) {
    List<Condition> where =
        List.of(
            new Condition(Dimension.Kind.LOCATION.dimension(), near.location()),
            new Condition(Dimension.Kind.PROJECT.dimension(), near.project()));
    return place.to("/jobs/" + Place.step(id)).where(where);
  }

  /** Links that set an option to each of some choices, and stay at the panel. */
  <T> List<Page.Link> tabs(
      String panelId, String option, List<T> choices, T current, Function<T, String> title) {
    return choices.stream()
        .map(
            choice ->
                new Page.Link(
                    title.apply(choice),
                    place.with(option, choice).url() + "#" + panelId,
                    choice.equals(current)))
        .toList();
  }

  /** With a sign where any of it is an estimate. */
  String cost(Totals totals) {
    return formats.money(totals.cost(), totals.estimated());
  }
}
