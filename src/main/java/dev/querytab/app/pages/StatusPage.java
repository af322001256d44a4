package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.ingest.collect.CollectionNotice;
import dev.querytab.ingest.collect.CollectionProblem;
import dev.querytab.ingest.collect.CollectionSource;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.ingest.collect.TextSource;
import dev.querytab.ingest.collect.ViewStatus;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Sku;
import dev.querytab.store.coverage.CollectedRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is collected, what is failing and how to fix it, and what collecting costs. */
public final class StatusPage {
  private record Attempt(Collector.Feed feed, @Nullable ViewStatus status) {}

  private record PriceLine(String location, Sku sku, PriceList.@Nullable Price price) {}

  private static final int OWN_COST_DAYS = 30;
  private static final int MAX_SPANS = 200;

  private StatusPage() {}

  public static Page of(PageRequest request, Collector collector) {
    List<ViewStatus> statuses = collector.statuses();
    List<Panel> panels = new ArrayList<>();
    List<ViewStatus> troubled =
        statuses.stream()
            .filter(status -> status.problem() != null && remark(status) == null)
            .toList();
    if (!troubled.isEmpty()) {
      panels.add(
          new Panel("problems", "To fix")
              .withRemedies(troubled.stream().map(StatusPage::remedy).toList()));
    }
    List<CollectionNotice> notices = collector.notices();
    if (!notices.isEmpty()) {
      panels.add(
          new Panel("notices", "Working, with limits")
              .withRemedies(notices.stream().limit(MAX_SPANS).map(StatusPage::remedy).toList()));
    }
    panels.add(sources(request, collector, statuses));
    List<TextSource> texts = collector.textSources();
    if (!texts.isEmpty()) {
      panels.add(texts(request, texts));
    }
    panels.add(coverage(request));
    panels.add(prices(request));
    String headline =
        collector.sources().isEmpty()
            ? "Nothing is being collected."
            : !troubled.isEmpty()
                ? "Collection needs attention: " + Formats.count(troubled.size(), "problem") + "."
                : statuses.isEmpty()
                    ? "The first collection is under way."
                    : notices.isEmpty()
                        ? "Collection is working."
                        : "Collection is working, with "
                            + Formats.count(notices.size(), "limit")
                            + ".";
    return new Page(
        "Status",
        headline,
        collector.sources().isEmpty() ? List.of() : List.of(ownCost(request, collector.sources())),
        panels,
        List.of(),
        false);
  }

  private static @Nullable String remark(@Nullable ViewStatus status) {
    CollectionProblem problem = status == null ? null : status.problem();
    return problem != null && problem.kind() == CollectionProblem.Kind.REMARK
        ? problem.summary()
        : null;
  }

  private static Panel.Remedy remedy(CollectionNotice notice) {
    return new Panel.Remedy(notice.source() + ", " + notice.subject(), notice.text(), notice.fix());
  }

  private static Panel.Remedy remedy(ViewStatus status) {
    CollectionProblem problem = requireNonNull(status.problem());
    return new Panel.Remedy(
        status.source() + ", " + status.view().subject(),
        problem.summary()
            + (status.view().optional() ? "\n" + status.view().use().ifFailing() : "")
            + (problem.detail().isEmpty() ? "" : "\nThe error: " + problem.detail()),
        problem.fix());
  }

  /**
   * Our queries are jobs of the project that runs them, so we see their cost only if we collect it.
   */
  private static Page.Stat ownCost(PageRequest request, List<CollectionSource> sources) {
    Set<List<String>> collected =
        sources.stream()
            .map(source -> List.of(source.project(), source.location()))
            .collect(Collectors.toSet());
    boolean seen =
        sources.stream()
            .allMatch(source -> collected.contains(List.of(source.runIn(), source.location())));
    if (!seen) {
      return new Page.Stat(
          "Querytab's own queries",
          Formats.UNKNOWN,
          "add the project in collect.run-in to collect.projects to see their cost");
    }
    Period period =
        Period.endingOn(
            request.period().dayOf(request.session().summary().newest()),
            OWN_COST_DAYS,
            request.period().zone());
    Condition own = new Condition(Dimension.label(Job.OWN_LABEL), "collector");
    Totals totals = new Spend(request.session(), new Filter(period, List.of(own))).total();
    if (totals.jobs() == 0) {
      return new Page.Stat(
          "Querytab's own queries", Formats.UNKNOWN, "each shows up in the collection after it");
    }
    return new Page.Stat(
            "Querytab's own queries",
            request.cost(totals),
            Formats.count(totals.jobs(), "job") + " in " + OWN_COST_DAYS + " days")
        .linking(request.url().to("/jobs").lastDays(OWN_COST_DAYS).where(List.of(own)));
  }

  private static Panel sources(
      PageRequest request, Collector collector, List<ViewStatus> statuses) {
    Map<String, ViewStatus> byKey =
        statuses.stream()
            .collect(
                Collectors.toMap(status -> status.source() + status.view(), Function.identity()));
    List<Attempt> attempts =
        collector.feeds().stream()
            .map(feed -> new Attempt(feed, byKey.get(feed.source() + feed.view())))
            .toList();
    GridBuilder<Attempt> listing =
        new GridBuilder<>(attempts)
            .text("source", "Source", attempt -> attempt.feed().source())
            .detail(
                attempt ->
                    attempt.feed().onlyOwnJobs()
                        ? "only this account's own jobs"
                        : remark(attempt.status()))
            .text("view", "What", attempt -> attempt.feed().view().subject())
            .text(
                "state",
                "State",
                attempt ->
                    attempt.status() == null
                        ? "Not read yet"
                        : attempt.status().failed() ? "Failing" : "Working")
            .style("time")
            .add(
                "last_success",
                "Last success",
                Display.TIME,
                attempt -> attempt.status() == null ? null : attempt.status().succeededAt())
            .shownAs(
                attempt ->
                    attempt.status() == null || attempt.status().succeededAt() == null
                        ? "never"
                        : null);
    return new Panel("sources", "Sources")
        .rows(
            request,
            listing,
            "No project is configured. To collect one, start with: ./querytab serve --project PROJECT");
  }

  private static Panel texts(PageRequest request, List<TextSource> sources) {
    List<TextSource> lacking = sources.stream().filter(source -> source.problem() != null).toList();
    long projects = sources.stream().map(TextSource::project).distinct().count();
    long withText = projects - lacking.stream().map(TextSource::project).distinct().count();
    String summary =
        "Text is read from "
            + Formats.count(withText)
            + " of the "
            + Formats.count(projects, "project")
            + " whose jobs came without it. No total depends on it."
            + (lacking.stream().anyMatch(TextSource::refused)
                ? " A project that refuses needs roles/bigquery.resourceViewer, and is asked again after a day."
                : "");
    return new Panel("texts", "SQL text")
        .withIntro(summary)
        .rows(
            request,
            new GridBuilder<>(lacking.stream().limit(request.limit("texts", MAX_SPANS)).toList())
                .text("project", "Without text", TextSource::project)
                .text("location", "Location", source -> Location.display(source.location()))
                .text("problem", "Why", TextSource::problem),
            summary);
  }

  private static Panel coverage(PageRequest request) {
    GridBuilder<CollectedRange> listing =
        new GridBuilder<>(
                request.session().summary().spans().stream()
                    .filter(span -> !span.range().isEmpty())
                    .limit(request.limit("coverage", MAX_SPANS))
                    .toList())
            .text(
                "project",
                "Project",
                span ->
                    span.project() != null
                        ? span.project()
                        : span.reach() == CollectedRange.Scope.ORGANIZATION
                            ? "(the organization)"
                            : Dimension.Kind.PROJECT.dimension().unattributed())
            .style("time")
            .text("location", "Location", span -> Location.display(span.location()))
            .style("time")
            .text("how", "How", span -> how(span.reach()))
            .minor()
            .add("from", "From", Display.TIME, CollectedRange::from)
            .add("until", "Until", Display.TIME, CollectedRange::until);
    return new Panel("coverage", "Jobs in the store")
        .withIntro("Outside these times cost is unknown, not zero.")
        .rows(request, listing, "There are no jobs yet.")
        .withLinks(List.of(new Page.Link("Import a file", "/import", false)));
  }

  private static String how(CollectedRange.Scope reach) {
    return switch (reach) {
      case PROJECT, ORGANIZATION -> "Collected";
      case OWN_JOBS -> "Collected, own jobs only";
      case WHOLE_EXPORT -> "Imported";
      case EXPORT, SPARSE_EXPORT -> "Imported; days without jobs are unknown";
    };
  }

  private static Panel prices(PageRequest request) {
    PriceList prices = request.session().pricing().prices();
    List<PriceLine> lines =
        request.session().summary().billingClasses().values().stream()
            .map(BillingClass::rate)
            .filter(rate -> rate.sku() != null)
            .map(
                rate ->
                    new PriceLine(
                        rate.location(),
                        requireNonNull(rate.sku()),
                        prices.find(rate.location(), rate.sku()).orElse(null)))
            .distinct()
            .sorted(Comparator.comparing(PriceLine::location).thenComparing(PriceLine::sku))
            .toList();
    GridBuilder<PriceLine> listing =
        new GridBuilder<>(lines)
            .text("setting", "Setting", line -> line.sku().setting(line.location()))
            .text(
                "usd",
                "US dollars",
                line -> line.price() == null ? "none" : line.price().usd().toPlainString())
            .style("time")
            .text(
                "source",
                "Source",
                line ->
                    line.price() == null
                        ? null
                        : line.price().source()
                            + (line.price().confirmed() ? "" : ", unconfirmed"));
    return new Panel("prices", "Compute prices in use")
        .rows(request, listing, "No job has needed a price yet.");
  }
}
