package dev.querytab.pages;

import dev.querytab.explain.Comparison;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.ledger.Formats;
import dev.querytab.spend.Caveats;
import dev.querytab.usage.Accounts;
import dev.querytab.usage.Totals;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One person or service account. */
public final class UserPage {
  private UserPage() {}

  public static Page of(Visit all, String key) {
    String user = key.toLowerCase(Locale.ROOT);
    if (all.spend().selection().cube().keys(Kind.USER.dimension()).codeOf(user) < 0) {
      throw new NoSuchPage("No stored job was run by " + key + ".");
    }
    Visit visit = all.about(Kind.USER, user);
    Totals total = visit.spend().total();
    List<Page.Stat> stats =
        List.of(
            OverviewPage.costAndShare(visit, all),
            OverviewPage.change(visit, new Comparison(visit.spend(), WhyPage.against(visit))),
            new Page.Stat(
                    "Jobs",
                    Formats.count(total.jobs()),
                    Formats.count(total.failedJobs()) + " failed or cancelled")
                .linking(visit.to("/jobs")),
            OverviewPage.hitRate(visit));
    List<Panel> panels =
        List.of(
            Charts.spend(visit, Kind.FINGERPRINT.dimension()),
            Breakdowns.tabbed(
                visit, "what", "What it ran", Kind.FINGERPRINT, Kind.TOOL, Kind.ORIGIN, Kind.TEAM),
            Breakdowns.tabbed(
                visit, "where", "On which data", Kind.TABLE, Kind.WRITTEN_TABLE, Kind.PROJECT),
            JobListPage.costliest(visit, "Costliest jobs"));
    String headline =
        total.cost() == null
            ? "What " + user + " spent is unknown."
            : user + " spent " + visit.cost(total) + ".";
    return new Page(
        Accounts.isService(user) ? "Service account" : "Person",
        headline,
        stats,
        Stream.concat(SavingsPage.brief(visit), panels.stream()).toList(),
        Caveats.of(visit.spend()),
        true);
  }
}
