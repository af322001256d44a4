package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.check.CheckResult;
import dev.querytab.savings.check.SqlChecker;
import dev.querytab.savings.rules.SqlFault;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Paste a query, and see what is wrong with it and what it would cost. */
public final class CheckPage {
  private static final String TITLE = "Check a query";

  private CheckPage() {}

  public static Page form(PageRequest request, String sql, @Nullable String refusal) {
    return Page.message(
        TITLE,
        requireNonNullElse(refusal, "See what a query would cost, before it runs."),
        editor(request, sql));
  }

  public static Page result(PageRequest request, String sql) {
    CheckResult verdict = new SqlChecker(request.session(), target(request)).check("The text", sql);
    Formats formats = request.formats();
    List<Panel> panels = new ArrayList<>();
    List<Remark> remarks = verdict.remarks(false);
    List<Remark> minor = verdict.remarks(true);
    Panel findings =
        new Panel("findings", "Findings")
            .withIntro(intro(verdict))
            .withPoints(verdict.sentences(formats))
            .withRemedies(remedies(remarks));
    if (verdict.history() != null) {
      findings.withLinks(
          List.of(
              new Page.Link(
                  "This query's history", request.url().to("/queries/" + verdict.fingerprint()))));
    }
    panels.add(findings);
    if (!minor.isEmpty()) {
      Panel more =
          new Panel("minor", Formats.count(minor.size(), "minor remark"))
              .withIntro(
                  "True, but unlikely to lower the bill unless the tables are large or the query runs often.")
              .withRemedies(remedies(minor));
      more.folded = true;
      panels.add(more);
    }
    panels.add(editor(request, sql));
    String found =
        verdict.problem() != null
            ? "Could not check this SQL"
            : Formats.count(remarks.size(), "finding");
    String price =
        verdict.cost() != null
            ? "; one run costs "
                + (requireNonNull(verdict.dryRun()).upperBound() ? "at most " : "")
                + formats.unitMoney(verdict.cost())
            : verdict.monthlyCost() != null
                ? "; it costs " + formats.money(verdict.monthlyCost()) + " a month"
                : "";
    return new Page(TITLE, found + price + ".", List.of(), panels, List.of(), false);
  }

  private static @Nullable String intro(CheckResult verdict) {
    SqlReview.Problem problem = verdict.problem();
    if (problem != null) {
      return "Line " + problem.line() + ": " + problem.message();
    }
    if (!verdict.withoutLayout().isEmpty()) {
      return CheckResult.layoutsMissing(verdict.withoutLayout())
          + (verdict.remarks(false).isEmpty()
              ? " The other rules found nothing worth changing."
              : "");
    }
    return verdict.remarks(false).isEmpty() ? "The SQL rules found nothing worth changing." : null;
  }

  private static List<Panel.Remedy> remedies(List<Remark> remarks) {
    return remarks.stream()
        .map(
            remark ->
                new Panel.Remedy(
                    "Line " + remark.line() + ": " + remark.message(),
                    SqlFault.worth(remark.rule())
                        + "\n"
                        + remark.rule().fix()
                        + "\nMind: "
                        + remark.rule().risk(),
                    null))
        .toList();
  }

  private static Panel editor(PageRequest request, String sql) {
    SqlChecker.Target target = target(request);
    Panel panel =
        new Panel("editor", "SQL")
            .withIntro(
                "It is neither run nor stored. "
                    + (target == null
                        ? "No project is configured, so there is no dry run and no price."
                        : "It is sent to BigQuery for a free dry run in "
                            + target.project()
                            + "."));
    panel.editor =
        new Form.Input("sql", "GoogleSQL", sql, "SELECT * FROM sales.orders LIMIT 10", List.of());
    return panel;
  }

  private static SqlChecker.@Nullable Target target(PageRequest request) {
    return SqlChecker.Target.of(request.session().settings().collect(), null, null);
  }
}
