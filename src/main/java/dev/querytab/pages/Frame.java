package dev.querytab.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.collect.Collector;
import dev.querytab.collect.View;
import dev.querytab.collect.ViewStatus;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.price.Terms;
import dev.querytab.spend.Caveats;
import dev.querytab.usage.Inventory;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What surrounds every page: navigation, the period and filters, and how fresh the data is.
 *
 * @param progress of a backfill under way
 * @param warnings about collection, which lead to the status page
 */
public record Frame(
    List<Page.Link> navigation,
    String period,
    List<Page.Link> periods,
    LocalDate from,
    LocalDate to,
    String path,
    List<Page.Field> periodFields,
    List<Page.Field> searchFields,
    String search,
    List<Page.Link> filters,
    boolean demo,
    List<String> progress,
    List<String> warnings,
    String footer) {

  private static final List<List<String>> SECTIONS =
      List.of(
          List.of("Overview", "/"),
          List.of("Why it changed", "/why"),
          List.of("Savings", "/savings"),
          List.of("Queries", "/queries"),
          List.of("Users", "/users"),
          List.of("Labels", "/labels"),
          List.of("Tables", "/tables"),
          List.of("Jobs", "/jobs"),
          List.of("Cache", "/cache"),
          List.of("Storage", "/storage"),
          List.of("Capacity", "/capacity"),
          List.of("Invoice", "/invoice"),
          List.of("Showback", "/showback"),
          List.of("Budgets", "/budgets"),
          List.of("Alerts", "/alerts"),
          List.of("Status", "/status"));

  public static Frame of(Visit visit, Collector collector) {
    // A job's project and location are part of its address, not a filter to carry on with.
    Place place =
        visit.place().path().startsWith("/jobs/") ? visit.place().where(List.of()) : visit.place();
    Period period = visit.period();
    StoreState state = StoreState.of(visit.reading());
    List<Page.Link> navigation =
        SECTIONS.stream()
            .map(
                section ->
                    new Page.Link(
                        section.get(0),
                        place.to(section.get(1)).url(),
                        place.path().equals(section.get(1))
                            || place.path().startsWith(section.get(1) + "/")))
            .toList();
    List<String> warnings = new ArrayList<>();
    if (visit.spend().coverage().onlyOwnJobs(period)) {
      warnings.add(Caveats.ONLY_OWN_JOBS);
    }
    state.statuses().stream()
        .filter(
            status ->
                status.problem() != null
                    && status.view() == View.JOBS
                    && !place.path().equals("/status"))
        .limit(2)
        .map(status -> status.source() + ": " + requireNonNull(status.problem()).summary())
        .forEach(warnings::add);
    return new Frame(
        navigation,
        Formats.period(period),
        periods(place, period.dayOf(visit.reading().inventory().newest())),
        period.from(),
        period.to(),
        place.path(),
        place.lastDays(FilterRequest.DEFAULT_DAYS).fields(),
        place.to("/search").fields(),
        place.option("q").orElse(""),
        place.request().conditions().stream().map(condition -> removal(visit, condition)).toList(),
        state.demo(),
        collector.progress(),
        warnings,
        footer(visit, state));
  }

  /** Navigation alone, for a page that has no place or data. */
  public static Frame bare() {
    List<Page.Link> navigation =
        SECTIONS.stream()
            .map(section -> new Page.Link(section.get(0), section.get(1), false))
            .toList();
    return new Frame(
        navigation,
        "",
        List.of(),
        LocalDate.EPOCH,
        LocalDate.EPOCH,
        "/",
        List.of(),
        List.of(),
        "",
        List.of(),
        false,
        List.of(),
        List.of(),
        "");
  }

  private static List<Page.Link> periods(Place place, LocalDate newest) {
    YearMonth last = YearMonth.from(newest).minusMonths(1);
    Map<String, Place> choices = new LinkedHashMap<>();
    for (int days : List.of(1, 7, 30, 90, 180)) {
      choices.put(days == 1 ? "Latest day" : days + " days", place.lastDays(days));
    }
    choices.put("This month", place.during(newest.withDayOfMonth(1), newest));
    choices.put("Last month", place.during(last.atDay(1), last.atEndOfMonth()));
    return choices.entrySet().stream()
        .map(
            choice ->
                new Page.Link(
                    choice.getKey(),
                    choice.getValue().url(),
                    choice.getValue().request().equals(place.request())))
        .toList();
  }

  private static Page.Link removal(Visit visit, Condition condition) {
    Dimension dimension = condition.dimension();
    List<Condition> others =
        visit.place().request().conditions().stream()
            .filter(other -> !other.equals(condition))
            .toList();
    return new Page.Link(
        dimension.title()
            + ": "
            + visit.spend().selection().cube().name(dimension, condition.value()),
        visit.place().where(others));
  }

  private static String footer(Visit visit, StoreState state) {
    Inventory inventory = visit.reading().inventory();
    Formats formats = visit.formats();

    String collected =
        state.statuses().stream()
            .map(ViewStatus::succeededAt)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .map(at -> "Last collected " + formats.time(at) + ". ")
            .orElse("");
    String data =
        inventory.hasJobs()
            ? "Jobs from "
                + Formats.day(visit.period().dayOf(inventory.oldest()))
                + " to "
                + formats.time(inventory.newest())
                + ". "
            : "";
    return collected + data + prices(visit);
  }

  static String prices(Visit visit) {
    Terms terms = visit.reading().pricing().terms();
    String discount =
        terms.discountPercent().signum() == 0
            ? ""
            : " less " + terms.discountPercent().toPlainString() + "%";
    return "Days are in "
        + visit.formats().zone()
        + ". List prices"
        + discount
        + " in "
        + terms.currency()
        + ", before the free tier; ≈ marks an estimate.";
  }
}
