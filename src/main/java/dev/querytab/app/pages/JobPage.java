package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.jobs.CostExplanation;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.LabelMatch;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One job: what it did, and the arithmetic of its cost. */
public final class JobPage {
  private final PageRequest request;
  private final PageRequest unfiltered;
  private final StoredJob job;
  private final List<Panel.Fact> facts = new ArrayList<>();

  private JobPage(PageRequest request, StoredJob job) {
    this.request = request;
    this.unfiltered = PageRequest.of(request.url().where(List.of()), request.session());
    this.job = job;
  }

  public static Page of(PageRequest request, String id) {
    JobFinder finder = new JobFinder(request.session());
    List<StoredJob> jobs =
        finder.withId(id).stream()
            .filter(
                job ->
                    request.filter().allows(Kind.PROJECT, job.project())
                        && request.filter().allows(Kind.LOCATION, job.location()))
            .toList();
    if (jobs.isEmpty()) {
      throw new PageNotFoundException(
          "There is no job "
              + id
              + " in the store. It may be older than what was collected, or in another project or location.");
    }
    return jobs.size() > 1
        ? Page.message(
            "Job",
            jobs.size() + " jobs have the id " + id + ".",
            JobListPage.of(request, "jobs", "Choose one", jobs))
        : new JobPage(request, jobs.get(0)).page(finder);
  }

  private Page page(JobFinder finder) {
    Pricing pricing = request.session().pricing();
    List<StoredJob> children = job.hasChildren() ? finder.children(job) : List.of();
    String who = " run by " + requireNonNullElse(job.user(), "an unknown account");
    String headline =
        job.cost(pricing) == null
            ? "The cost of this job," + who + ", is unknown."
            : "This job," + who + ", cost " + JobListPage.cost(request, job) + ".";
    boolean partlySummed = job.hasChildren() && finder.ranAmongSums(job);
    if (job.summedJobs() != null) {
      headline =
          "This sum of "
              + Formats.count(job.summedJobs(), "job")
              + ","
              + who
              + (job.cost(pricing) == null
                  ? ", has an unknown cost."
                  : ", cost " + JobListPage.cost(request, job) + ".");
    } else if (partlySummed) {
      headline =
          "The cost of this script,"
              + who
              + ", is unknown: its statements count, but some may be in hourly sums.";
    } else if (job.hasChildren()) {
      BigDecimal cost = finder.costWithStatements(job);
      headline =
          "This script,"
              + who
              + ", cost "
              + (cost == null ? "an unknown amount" : request.formats().unitMoney(cost))
              + " in "
              + Formats.count(children.size(), "statement")
              + ".";
    }
    List<Panel> panels = new ArrayList<>();
    String console = job.consoleUrl();
    panels.add(
        new Panel("arithmetic", "How it is priced")
            .withIntro(CostExplanation.of(job, pricing, request.formats()))
            .withLinks(
                console == null
                    ? List.of()
                    : List.of(new Page.Link("Open in the Google Cloud console", console, false))));
    panels.add(
        new Panel("facts", job.summedJobs() == null ? "The job" : "The jobs, in all")
            .withFacts(facts(finder)));
    Optional.ofNullable(job.textId())
        .flatMap(finder::text)
        .ifPresent(text -> panels.add(QueryPage.sql(request, text)));
    if (!children.isEmpty()) {
      panels.add(
          JobListPage.of(
              request,
              "statements",
              partlySummed ? "Its statements that were kept whole" : "Its statements",
              children));
    }
    return Page.message("Job", headline, panels.toArray(Panel[]::new));
  }

  private List<Panel.Fact> facts(JobFinder finder) {
    JobFinder.JobLists lists = finder.lists(job);
    Long summed = job.summedJobs();
    BillingFacts billing = job.billing().facts();
    Formats formats = request.formats();
    add(summed == null ? "Id" : "Jobs", summed == null ? job.id() : Formats.count(summed), null);
    add(
        "Outcome",
        job.outcome() + (billing.errorReason() == null ? "" : " (" + billing.errorReason() + ")"),
        null);
    add("Error", job.errorMessage(), null);
    if (job.fingerprint() != null && !job.hasChildren()) {
      add(
          "Query",
          unfiltered.spend().usage().name(Kind.FINGERPRINT.dimension(), job.fingerprint()),
          unfiltered.detail(Kind.FINGERPRINT.dimension(), job.fingerprint()));
    }
    add(
        "Part of script",
        job.parentId(),
        job.parentId() == null || finder.withId(job.parentId()).isEmpty()
            ? null
            : request.job(job.parentId(), job));
    add("User", job.user(), unfiltered.detail(Kind.USER.dimension(), job.user()));
    filterable("Project", Kind.PROJECT, job.project());
    add("Location", Location.display(job.location()), null);
    filterable(
        "Type",
        Kind.STATEMENT,
        billing.statementType() != null ? billing.statementType() : billing.jobType());
    filterable("Tool", Kind.TOOL, job.tool());
    filterable("For", Kind.ORIGIN, job.origin());
    add("Scheduled by", job.scheduler(), null);
    add("Created", job.createdAt() == null ? null : formats.time(job.createdAt()), null);
    add(
        summed == null ? "Ended" : "The last ended",
        job.done() ? formats.time(job.at()) : null,
        null);
    add(
        "Ran for",
        summed == null && job.done() && job.startedAt() != null
            ? Formats.decimal(Duration.between(job.startedAt(), job.at()).toMillis() / 1000.0)
                + " s"
            : null,
        null);
    add(
        "Billed",
        job.bytesBilled() == null ? "not reported" : Formats.bytes(job.bytesBilled()),
        null);
    add(
        "Processed",
        job.bytesProcessed() == null ? null : Formats.bytes(job.bytesProcessed()),
        null);
    add("Slot time", job.slotMs() == null ? null : Formats.count(job.slotMs()) + " ms", null);
    add("Reservation", billing.reservation(), null);
    lists
        .tablesRead()
        .forEach(table -> add("Read", table, unfiltered.detail(Kind.TABLE.dimension(), table)));
    add("Wrote", job.destination(), unfiltered.detail(Kind.TABLE.dimension(), job.destination()));
    for (String pair : lists.labels()) {
      LabelMatch label = LabelMatch.parse(pair);
      add("Label", pair, unfiltered.to("/").and(Dimension.label(label.key()), label.value()));
    }
    return facts;
  }

  private void filterable(String label, Kind kind, @Nullable String value) {
    add(label, value, unfiltered.to("/").and(kind.dimension(), value));
  }

  private void add(String label, @Nullable String value, @Nullable PageUrl link) {
    if (value != null) {
      facts.add(new Panel.Fact(label, value, link == null ? null : link.href()));
    }
  }
}
