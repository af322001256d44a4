package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.JobFinder.Show;
import dev.querytab.analysis.jobs.JobFinder.Sort;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.Certainty;
import dev.querytab.pricing.Pricing;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The jobs of a filter, sorted and paged. */
public final class JobListPage {
  private enum Order {
    DESCENDING,
    ASCENDING
  }

  private static final int ROWS = 50;
  private static final int MAX_PAGES = 200;
  private static final int MAX_CSV_ROWS = 100_000;
  private static final int BRIEF_ROWS = 8;

  private JobListPage() {}

  public static Page of(PageRequest request) {
    PageUrl url = request.url();
    Show show = url.option("show", Show.ALL);
    Sort sort = url.option("sort", Sort.COST);
    Order order = url.option("order", Order.DESCENDING);
    int page = url.page(MAX_PAGES);
    Totals total = request.spend().total();
    if (request.wantsCsv()
        && (show == Show.ALL
                ? total.jobs()
                : show == Show.UNPRICED ? total.unpricedJobs() : total.failedJobs())
            > MAX_CSV_ROWS) {
      throw new InputException(
          "A CSV of jobs holds at most "
              + Formats.count(MAX_CSV_ROWS)
              + ". Choose a shorter period, or add a filter");
    }
    JobFinder.Slice slice =
        new JobFinder.Slice(
            show,
            sort,
            order == Order.ASCENDING,
            request.wantsCsv() ? 0 : (page - 1) * ROWS,
            request.limit("jobs", ROWS + 1));
    List<StoredJob> jobs = new JobFinder(request.session()).list(request.filter(), slice);
    Sorting sorting =
        (listing, column) ->
            listing.sortable(
                url.with("sort", column)
                    .with(
                        "order",
                        column == sort && order == Order.DESCENDING
                            ? Order.ASCENDING
                            : Order.DESCENDING),
                column == sort ? order.name().toLowerCase(Locale.ROOT) : null);
    Panel panel =
        new Panel("jobs", "Jobs")
            .withTabs(
                request.tabs(
                    "jobs",
                    "show",
                    List.of(Show.values()),
                    show,
                    choice ->
                        choice.name().charAt(0)
                            + choice.name().substring(1).toLowerCase(Locale.ROOT)))
            .withIntro(
                request.filter().conditions().stream()
                        .anyMatch(condition -> condition.dimension().splitsJobs())
                    ? "Each job is shown at its whole cost; the total has only these tables' share."
                    : null)
            .rows(
                request,
                listing(
                    request, jobs.stream().limit(request.limit("jobs", ROWS)).toList(), sorting),
                Breakdowns.noJobs(request))
            .withLinks(Paging.links(url, page, jobs.size() > ROWS && page < MAX_PAGES));
    return new Page(
        "Jobs", headline(request), List.of(), List.of(panel), SpendNotes.of(request.spend()), true);
  }

  /** Idle capacity is in the period's total, but is no job's. */
  private static String headline(PageRequest request) {
    Spend spend = request.spend();
    if (spend.total().cost() == null) {
      return OverviewPage.spent(request) + ".";
    }
    CostAccumulator ofJobs = new CostAccumulator();
    CostAccumulator idle = new CostAccumulator();
    spend.usage().coarseGroups().forEach(sums -> (sums.group().isIdle() ? idle : ofJobs).add(sums));
    Pricing pricing = request.session().pricing();
    Totals total = ofJobs.totals(pricing);
    String ofIdle =
        idle.isEmpty() ? "" : " Idle capacity cost " + request.cost(idle.totals(pricing)) + ".";
    if (spend.days().stream().noneMatch(spend::hasJobData)) {
      return "No jobs are collected for this period." + ofIdle;
    }
    return Formats.count(total.jobs(), "job")
        + " cost "
        + (total.cost() == null ? "an unknown amount" : request.cost(total))
        + "; "
        + Formats.count(total.failedJobs())
        + " failed or were cancelled."
        + ofIdle;
  }

  static Panel costliest(PageRequest request, String title) {
    List<StoredJob> jobs =
        new JobFinder(request.session())
            .list(request.filter(), JobFinder.Slice.costliest(BRIEF_ROWS));
    return of(request, "costliest", title, jobs)
        .withLinks(List.of(new Page.Link("All these jobs", request.to("/jobs"))));
  }

  static Panel of(PageRequest request, String id, String title, List<StoredJob> jobs) {
    return new Panel(id, title)
        .rows(request, listing(request, jobs, (listing, column) -> {}), Breakdowns.noJobs(request));
  }

  /** Makes the last column's heading a link, on the page that can sort. */
  private interface Sorting {
    void offer(GridBuilder<StoredJob> listing, Sort column);
  }

  private static GridBuilder<StoredJob> listing(
      PageRequest request, List<StoredJob> jobs, Sorting sorting) {
    Usage usage = request.spend().usage();
    GridBuilder<StoredJob> listing =
        new GridBuilder<>(jobs)
            .csvOnly("project", StoredJob::project)
            .csvOnly("location", StoredJob::location)
            .csvOnly("job_id", StoredJob::id);
    listing
        .text(
            "query",
            "Job",
            job ->
                job.fingerprint() == null || job.hasChildren()
                    ? describe(job)
                    : usage.name(Dimension.Kind.FINGERPRINT.dimension(), job.fingerprint()))
        .style("stacked")
        .link(request::job)
        .detail(JobListPage::whose)
        .csvOnly("user", StoredJob::user);
    sorting.offer(
        listing.add("end_time", "Ended", Display.TIME, job -> job.done() ? job.at() : null).minor(),
        Sort.TIME);
    listing
        .text("outcome", "Outcome", StoredJob::outcome)
        .style("time")
        .detail(job -> job.outcome().equals("Failed") ? job.billing().facts().errorReason() : null);
    sorting.offer(
        listing
            .add("bytes_billed", "Billed", Display.BYTES, StoredJob::bytesBilled)
            .shownAs(job -> job.bytesBilled() == null && !job.billing().unpriced() ? "-" : null)
            .minor(),
        Sort.BYTES);
    sorting.offer(
        listing
            .add("slot_ms", "Slot ms", Display.COUNT, StoredJob::slotMs)
            .shownAs(job -> job.slotMs() == null ? "-" : null)
            .minor(),
        Sort.SLOTS);
    sorting.offer(
        listing
            .add(
                "cost",
                "Cost",
                Display.UNIT_MONEY,
                new JobFinder(request.session())::costWithStatements)
            .shownAs(job -> cost(request, job)),
        Sort.COST);
    return listing.csvOnly(
        "summed_jobs", job -> job.summedJobs() == null ? null : job.summedJobs().toString());
  }

  private static @Nullable String whose(StoredJob job) {
    String user = job.user() == null ? null : Accounts.shorten(job.user());
    return job.summedJobs() == null
        ? user
        : "Sum of " + Formats.count(job.summedJobs(), "job") + (user == null ? "" : " by " + user);
  }

  static String cost(PageRequest request, StoredJob job) {
    boolean estimated =
        job.done()
            && !job.hasChildren()
            && job.billing().rate().basis().certainty() == Certainty.ESTIMATED;
    return (estimated ? "≈\u00a0" : "")
        + request.formats().unitMoney(new JobFinder(request.session()).costWithStatements(job));
  }

  static String describe(StoredJob job) {
    BillingFacts facts = job.billing().facts();
    return requireNonNullElse(facts.statementType(), requireNonNullElse(facts.jobType(), "Job"))
        + " "
        + requireNonNullElse(job.destination(), job.summedJobs() == null ? job.id() : "jobs");
  }
}
