package dev.querytab.app.pages;

import com.google.common.base.CaseFormat;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.JobFinder.Show;
import dev.querytab.analysis.jobs.JobFinder.Sort;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** The jobs of a filter, sorted and paged. */
@Path("/jobs")
public final class JobListPage {
  /** With {@code split}, the filter counts only a share of each job. */
  @CheckedTemplate(basePath = "pages")
  public record JobListView(
      Header header, List<Link> tabs, boolean split, Grid jobs, List<Link> paging)
      implements Page {}

  private enum Order {
    DESCENDING,
    ASCENDING
  }

  private static final int ROWS = 50;
  private static final int MAX_PAGES = 200;

  private final PageRenderer renderer;

  JobListPage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @PageInfo(
      title = "Jobs",
      place = Place.EXPLORE,
      position = 30,
      needsJobs = true,
      options = {"show", "sort", "order", "page"})
  public Response get() {
    return renderer.render(JobListPage::of);
  }

  public static JobListView of(PageRequest request) {
    PageUrl url = request.url();
    Show show = url.option("show", Show.ALL);
    Sort sort = url.option("sort", Sort.COST);
    Order order = url.option("order", Order.DESCENDING);
    int page = url.page(MAX_PAGES);
    int offset = request.wantsCsv() ? 0 : (page - 1) * ROWS;
    int limit = request.limit("jobs", ROWS + 1);
    JobFinder.Slice slice =
        new JobFinder.Slice(show, sort, order == Order.ASCENDING, offset, limit);
    List<StoredJob> jobs = new JobFinder(request.session()).list(request.filter(), slice);
    BiConsumer<GridBuilder<StoredJob>, Sort> sorter =
        (grid, column) -> {
          Order next =
              column == sort && order == Order.DESCENDING ? Order.ASCENDING : Order.DESCENDING;
          grid.sortable(
              url.with("sort", column).with("order", next),
              column == sort ? order.name().toLowerCase(Locale.ROOT) : null);
        };
    return new JobListView(
        Page.Header.dated(headline(request), List.of(), SpendNotes.of(request.spend())),
        request.tabs(
            "jobs",
            "show",
            List.of(Show.values()),
            show,
            choice -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, choice.name())),
        request.filter().conditions().stream().anyMatch(each -> each.dimension().splitsJobs()),
        JobGrid.of(request, "jobs", request.first("jobs", ROWS, jobs), sorter),
        url.paging(page, jobs.size() > ROWS && page < MAX_PAGES));
  }

  /** Idle capacity is in the period's total, but is no job's. */
  private static String headline(PageRequest request) {
    Spend spend = request.spend();
    if (spend.total().cost() == null) {
      return SpendStats.spent(request) + ".";
    }
    CostAccumulator ofJobs = new CostAccumulator();
    CostAccumulator idle = new CostAccumulator();
    spend.usage().byKind().forEach(sums -> (sums.kind().isIdle() ? idle : ofJobs).add(sums));
    Pricing pricing = request.session().pricing();
    Totals total = ofJobs.totals(pricing);
    String ofIdle =
        idle.isEmpty() ? "" : " Idle capacity cost " + request.cost(idle.totals(pricing)) + ".";
    if (spend.days().stream().noneMatch(spend::hasJobData)) {
      return "No jobs are collected for this period." + ofIdle;
    }
    String cost = total.cost() == null ? "an unknown amount" : request.cost(total);
    return "%s cost %s; %s failed or were cancelled.%s"
        .formatted(
            Formats.count(total.jobs(), "job"), cost, Formats.count(total.failedJobs()), ofIdle);
  }
}
