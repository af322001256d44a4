package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.FindingSubject;
import dev.querytab.savings.tracking.FindingLog;
import dev.querytab.savings.tracking.Fix;
import dev.querytab.savings.tracking.LedgerLine;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One finding: the change, the reasons and the sums, with what has become of it. */
public final class FindingPage {
  private FindingPage() {}

  public static Page of(PageRequest request, String id, Instant now) {
    SavingsReport savings = SavingsReport.of(request.session());
    FindingLog.Entry entry = savings.log().entries().get(id);
    if (entry == null) {
      throw new PageNotFoundException("There is no finding with the id " + id + ".");
    }
    Optional<Finding> found = savings.finding(id);
    Optional<OpenFinding> todo =
        savings.todos(List.of()).stream()
            .filter(open -> open.finding().id().equals(id))
            .findFirst();
    List<Panel> panels = new ArrayList<>();
    found.ifPresent(
        finding ->
            panels.addAll(
                explain(request, finding, todo.map(open -> open.overlap(request.formats())))));
    List<LedgerLine> fixes =
        savings.ledger().stream().filter(line -> line.fix().findingId().equals(id)).toList();
    if (!fixes.isEmpty()) {
      panels.add(
          0,
          new Panel("ledger", "What it saved, a month")
              .rows(request, SavingsPage.ledger(request, fixes), ""));
    }
    panels.add(followUp(request, entry, savings.log(), found.isPresent(), now));
    found
        .filter(finding -> finding.subject().kind() == FindingSubject.Kind.QUERY)
        .flatMap(finding -> new JobFinder(request.session()).sampleText(finding.subject().key()))
        .ifPresent(text -> panels.add(QueryPage.sql(request, text)));
    return new Page(
        "Finding · " + entry.promise().rule(),
        found.map(Finding::title).orElse(entry.promise().title()) + ".",
        found.map(finding -> stats(request, finding)).orElse(List.of()),
        panels,
        List.of(),
        false);
  }

  private static List<Page.Stat> stats(PageRequest request, Finding finding) {
    return List.of(
        new Page.Stat(
            "Saves",
            finding.saving() == null ? "-" : SavingsPage.about(request, finding.saving()),
            finding.saving() == null ? "no estimate" : "a month"),
        new Page.Stat(
            "At stake",
            finding.atStake() == null ? "-" : request.formats().money(finding.atStake()),
            finding.atStake() == null ? "no dollar figure" : "the month's spend that it touches"));
  }

  private static List<Panel> explain(
      PageRequest request, Finding finding, Optional<String> overlap) {
    FindingSubject subject = finding.subject();
    PageUrl about =
        switch (subject.kind()) {
          case QUERY -> request.detail(Dimension.Kind.FINGERPRINT.dimension(), subject.key());
          case TABLE -> request.detail(Dimension.Kind.TABLE.dimension(), subject.key());
          case DATASET ->
              request.url().to("/storage").and(Dimension.Kind.DATASET.dimension(), subject.key());
          case PROJECT ->
              request.url().to("/").and(Dimension.Kind.PROJECT.dimension(), subject.key());
          case LOCATION ->
              request.url().to("/what-if").and(Dimension.Kind.LOCATION.dimension(), subject.key());
          case JOBS, SHARDS -> null;
        };
    return List.of(
        new Panel("change", "The change")
            .withFacts(
                List.of(
                    new Panel.Fact("About", subject.name(), about == null ? null : about.href()),
                    new Panel.Fact(
                        "Owner",
                        requireNonNullElse(finding.owner(), Formats.UNKNOWN)
                            + (finding.team() == null ? "" : ", of the team " + finding.team()),
                        null)))
            .withRemedies(
                List.of(
                    new Panel.Remedy("What to do", finding.change(), finding.statement()),
                    new Panel.Remedy("What could go wrong", finding.risk(), null))),
        new Panel("evidence", "Evidence").halfWidth().withPoints(finding.evidence()),
        new Panel("sums", "Arithmetic and assumptions")
            .halfWidth()
            .withPoints(
                Stream.of(
                        finding.arithmetic().stream(),
                        overlap.stream(),
                        finding.assumptions().stream().map(assumption -> "Assumed: " + assumption))
                    .flatMap(Function.identity())
                    .toList()));
  }

  private static Panel followUp(
      PageRequest request,
      FindingLog.Entry entry,
      FindingLog log,
      boolean stillFound,
      Instant now) {
    Formats formats = request.formats();
    Optional<Fix> fix = log.fixOf(entry.id());
    String state =
        entry.setAside(now)
            ? SavingsPage.whyAside(entry, formats)
            : fix.isPresent()
                ? "It is fixed, and will reopen if the data shows that it is back."
                : !stillFound
                    ? "It is no longer found. If its spend stays down, it will show among the savings realised."
                    : entry.reopenedAt() != null
                        ? "It was fixed, but was found again on "
                            + formats.time(entry.reopenedAt())
                            + "."
                        : "Open since "
                            + formats.time(entry.firstFound())
                            + ". We notice a fix by ourselves, within about a week.";
    Panel panel =
        new Panel("follow-up", "Follow up")
            .withIntro(state)
            .withLinks(List.of(new Page.Link("All savings", request.to("/savings"))));
    Form.Input id = Form.Input.hidden("id", entry.id());
    if (entry.setAside(now) || fix.isPresent()) {
      panel.forms =
          List.of(
              new Form(
                  "/savings",
                  List.of(
                      id,
                      Form.Input.hidden(
                          "fixed_on", fix.map(made -> made.fixedOn().toString()).orElse(""))),
                  List.of(
                      new Page.Field("reopen", fix.isPresent() ? "It was not fixed" : "Reopen"))));
    } else {
      panel.forms =
          List.of(
              new Form("/savings", List.of(id), List.of(new Page.Field("done", "Mark as done"))),
              new Form(
                  "/savings",
                  List.of(id, new Form.Input("days", "Days", "30", "", List.of("7", "30", "90"))),
                  List.of(new Page.Field("snooze", "Snooze"))),
              new Form(
                  "/savings",
                  List.of(
                      id,
                      new Form.Input("reason", "Reason", "", "Kept for the auditors", List.of())),
                  List.of(new Page.Field("dismiss", "Dismiss"))));
    }
    return panel;
  }
}
