package dev.querytab.app.pages;

import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One person or service account. */
public final class UserPage {
  private UserPage() {}

  public static Page of(PageRequest all, String key) {
    String user = key.toLowerCase(Locale.ROOT);
    if (!all.spend().usage().contains(Kind.USER.dimension(), user)) {
      throw new PageNotFoundException("No stored job was run by " + key + ".");
    }
    PageRequest request = all.about(Kind.USER, user);
    Totals total = request.spend().total();
    List<Page.Stat> stats =
        List.of(
            OverviewPage.costAndShare(request, all),
            OverviewPage.change(
                request, new PeriodComparison(request.spend(), WhyPage.against(request))),
            new Page.Stat(
                    "Jobs",
                    Formats.count(total.jobs()),
                    Formats.count(total.failedJobs()) + " failed or cancelled")
                .linking(request.to("/jobs")),
            OverviewPage.hitRate(request));
    List<Panel> panels =
        List.of(
            Charts.spend(request, Kind.FINGERPRINT.dimension()),
            Breakdowns.tabbed(
                request,
                "what",
                "What it ran",
                Kind.FINGERPRINT,
                Kind.TOOL,
                Kind.ORIGIN,
                Kind.TEAM),
            Breakdowns.tabbed(
                request, "where", "On which data", Kind.TABLE, Kind.WRITTEN_TABLE, Kind.PROJECT),
            JobListPage.costliest(request, "Costliest jobs"));
    String headline =
        total.cost() == null
            ? "What " + user + " spent is unknown."
            : user + " spent " + request.cost(total) + ".";
    return new Page(
        Accounts.isService(user) ? "Service account" : "Person",
        headline,
        stats,
        Stream.concat(SavingsPage.brief(request), panels.stream()).toList(),
        SpendNotes.of(request.spend()),
        true);
  }
}
