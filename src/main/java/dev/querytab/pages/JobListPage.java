package dev.querytab.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.answers.Table.Display;
import dev.querytab.jobs.JobFinder;
import dev.querytab.jobs.JobFinder.Show;
import dev.querytab.jobs.JobFinder.Sort;
import dev.querytab.jobs.StoredJob;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.price.BillingFacts;
import dev.querytab.price.Certainty;
import dev.querytab.price.Pricing;
import dev.querytab.spend.Caveats;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Accounts;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Tally;
import dev.querytab.usage.Totals;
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

  public static Page of(Visit visit) {
    Place place = visit.place();
    Show show = place.option("show", Show.ALL);
    Sort sort = place.option("sort", Sort.COST);
    Order order = place.option("order", Order.DESCENDING);
    int page = place.page(MAX_PAGES);
    Totals total = visit.spend().total();
    if (visit.wantsCsv()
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
            visit.wantsCsv() ? 0 : (page - 1) * ROWS,
            visit.limit("jobs", ROWS + 1));
    List<StoredJob> jobs = new JobFinder(visit.reading()).list(visit.filter(), slice);
    Sorting sorting =
        (listing, column) ->
            listing.sortable(
                place
                    .with("sort", column)
                    .with(
                        "order",
                        column == sort && order == Order.DESCENDING
                            ? Order.ASCENDING
                            : Order.DESCENDING),
                column == sort ? order.name().toLowerCase(Locale.ROOT) : null);
    Panel panel =
        new Panel("jobs", "Jobs")
            .withTabs(
                visit.tabs(
                    "jobs",
                    "show",
                    List.of(Show.values()),
                    show,
                    choice ->
                        choice.name().charAt(0)
                            + choice.name().substring(1).toLowerCase(Locale.ROOT)))
            .withIntro(
                visit.filter().conditions().stream()
                        .anyMatch(condition -> condition.dimension().splitsJobs())
                    ? "Each job is shown at its whole cost; the total has only these tables' share."
                    : null)
            .rows(
                visit,
                listing(visit, jobs.stream().limit(visit.limit("jobs", ROWS)).toList(), sorting),
                Breakdowns.noJobs(visit))
            .withLinks(Paging.links(place, page, jobs.size() > ROWS && page < MAX_PAGES));
    return new Page(
        "Jobs", headline(visit), List.of(), List.of(panel), Caveats.of(visit.spend()), true);
  }

  /** Idle capacity is in the period's total, but is no job's. */
  private static String headline(Visit visit) {
    Spend spend = visit.spend();
    if (spend.total().cost() == null) {
      return OverviewPage.spent(visit) + ".";
    }
    Tally ofJobs = new Tally();
    Tally idle = new Tally();
    spend
        .selection()
        .forEachCoarse(
            (profile, jobs, bytes, slotMs, charge) -> {
              BillingClass billing = spend.selection().cube().billing(profile);
              (billing.rate().basis().idle() ? idle : ofJobs)
                  .add(billing, jobs, bytes, slotMs, charge);
            });
    Pricing pricing = visit.reading().pricing();
    Totals total = ofJobs.totals(pricing);
    String ofIdle =
        idle.isEmpty() ? "" : " Idle capacity cost " + visit.cost(idle.totals(pricing)) + ".";
    if (spend.days().stream().noneMatch(spend::hasJobData)) {
      return "No jobs are collected for this period." + ofIdle;
    }
    return Formats.count(total.jobs(), "job")
        + " cost "
        + (total.cost() == null ? "an unknown amount" : visit.cost(total))
        + "; "
        + Formats.count(total.failedJobs())
        + " failed or were cancelled."
        + ofIdle;
  }

  static Panel costliest(Visit visit, String title) {
    List<StoredJob> jobs =
        new JobFinder(visit.reading()).list(visit.filter(), JobFinder.Slice.costliest(BRIEF_ROWS));
    return of(visit, "costliest", title, jobs)
        .withLinks(List.of(new Page.Link("All these jobs", visit.to("/jobs"))));
  }

  static Panel of(Visit visit, String id, String title, List<StoredJob> jobs) {
    return new Panel(id, title)
        .rows(visit, listing(visit, jobs, (listing, column) -> {}), Breakdowns.noJobs(visit));
  }

  /** Makes the last column's heading a link, on the page that can sort. */
  private interface Sorting {
    void offer(Listing<StoredJob> listing, Sort column);
  }

  private static Listing<StoredJob> listing(Visit visit, List<StoredJob> jobs, Sorting sorting) {
    Cube cube = visit.spend().selection().cube();
    Listing<StoredJob> listing =
        new Listing<>(jobs)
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
                    : cube.name(Dimension.Kind.FINGERPRINT.dimension(), job.fingerprint()))
        .style("stacked")
        .link(visit::job)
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
                new JobFinder(visit.reading())::costWithStatements)
            .shownAs(job -> cost(visit, job)),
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

  static String cost(Visit visit, StoredJob job) {
    boolean estimated =
        job.done()
            && !job.hasChildren()
            && job.billing().rate().basis().certainty() == Certainty.ESTIMATED;
    return (estimated ? "≈\u00a0" : "")
        + visit.formats().unitMoney(new JobFinder(visit.reading()).costWithStatements(job));
  }

  static String describe(StoredJob job) {
    BillingFacts facts = job.billing().facts();
    return requireNonNullElse(facts.statementType(), requireNonNullElse(facts.jobType(), "Job"))
        + " "
        + requireNonNullElse(job.destination(), job.summedJobs() == null ? job.id() : "jobs");
  }
}
