package dev.querytab.app.pages;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.savings.rules.RuleResult;
import dev.querytab.savings.tracking.FindingActions;
import dev.querytab.savings.tracking.FindingLog;
import dev.querytab.savings.tracking.LedgerLine;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import dev.querytab.savings.tracking.SqlCoverage;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jboss.resteasy.reactive.RestForm;
import org.jspecify.annotations.Nullable;

/** The to-do list, what has been saved, and what could not be checked. */
@Path("/savings")
public final class SavingsPage {
  /** Until the rules have run, {@code reviewed} is false and an empty list means nothing. */
  @CheckedTemplate(basePath = "pages")
  public record SavingsView(
      Header header,
      boolean reviewed,
      FindingList estimated,
      FindingList unestimated,
      Grid ledger,
      @Nullable Grid setAside,
      Checks checks)
      implements Page {}

  /** How the rules fared: which found nothing, and what they lacked or left out. */
  public record Checks(
      int count, @Nullable String summary, List<String> caveats, String checkHref) {}

  private final PageRenderer renderer;
  private final CostData costData;

  SavingsPage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  @GET
  @PageInfo(
      title = "Findings",
      place = Place.SAVINGS,
      position = 10,
      forms = true,
      options = {"id", "show"})
  public Response get() {
    Optional<String> id = renderer.url().option("id");
    return renderer.render(
        request -> id.isPresent() ? FindingPage.of(request, id.get()) : of(request));
  }

  /** Receives the forms of a finding's page. */
  @POST
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response post(
      @RestForm @Nullable String action,
      @RestForm("id") @Nullable String sentId,
      @RestForm @Nullable String reason,
      @RestForm @Nullable String days,
      @RestForm("fixed_on") @Nullable String fixedOn) {
    FindingActions actions = new FindingActions(costData);
    String id = nullToEmpty(sentId);
    switch (nullToEmpty(action)) {
      case "dismiss" -> actions.dismiss(id, nullToEmpty(reason));
      case "snooze" -> actions.snooze(id, requireNonNullElse(Ints.tryParse(nullToEmpty(days)), 0));
      case "done" -> actions.done(id);
      case "reopen" -> actions.reopen(id, nullToEmpty(fixedOn));
      default -> throw new InputException("The action must be dismiss, snooze, done or reopen");
    }
    return renderer.redirectToPage();
  }

  static SavingsView of(PageRequest request) {
    SavingsReport savings = SavingsReport.of(request.session());
    Formats formats = request.formats();
    List<OpenFinding> findings = savings.openFindings(request.filter().conditions());
    Map<Boolean, List<OpenFinding>> estimated =
        findings.stream().collect(Collectors.partitioningBy(open -> open.addedSaving() != null));
    String promised =
        savings.promised() == null
            ? ""
            : ", against " + formats.money(savings.promised()) + " promised";
    SqlCoverage sql = savings.sqlCoverage();
    List<Page.Stat> stats =
        List.of(
            new Page.Stat(
                "On offer",
                request.estimate(savings.total(findings)),
                savings.uncounted() > 0 ? "a month, at least" : "a month"),
            savings.realised() == null
                ? new Page.Stat("Realised", "-", "no fix is measured yet")
                : new Page.Stat(
                    "Realised", formats.money(savings.realised()), "a month" + promised),
            new Page.Stat(
                "Saved so far",
                savings.savedSoFar() == null ? "-" : formats.money(savings.savedSoFar()),
                "by all fixes of the last year"),
            new Page.Stat(
                "SQL that parses",
                sql.texts() == 0 ? "-" : Formats.percent((double) sql.parsed() / sql.texts()),
                savings.hasReview()
                    ? "of " + Formats.count(sql.texts(), "query")
                    : "not checked yet"));
    List<String> notes = new ArrayList<>(savings.notes(request.filter().conditions(), formats));
    notes.addAll(savings.ledgerNotes());
    List<FindingLog.Entry> setAside = savings.setAside(request.session().now());
    return new SavingsView(
        Page.Header.undated(savings.headline(findings, formats), stats, notes),
        savings.isConclusive(),
        FindingList.of(request, "todo", requireNonNull(estimated.get(true))),
        FindingList.of(request, "look", requireNonNull(estimated.get(false))),
        ledger(request, savings.ledger()),
        setAside.isEmpty() ? null : setAside(request, setAside),
        checks(request, savings));
  }

  static Grid ledger(PageRequest request, List<LedgerLine> lines) {
    Formats formats = request.formats();
    return new GridBuilder<>(lines)
        .text("title", "Change", line -> line.fix().snapshot().title())
        .style("advice")
        .link(line -> FindingPage.url(request, line.fix().findingId()))
        .detail(LedgerLine::status)
        .money("promised", "Promised", LedgerLine::promised)
        .dashIfNull()
        .money("monthly_saving", "Realised", LedgerLine::monthlySaving)
        .style("lead")
        .dashIfNull()
        .money(
            "monthly_before",
            "Before",
            line -> line.measured() == null ? null : line.measured().before())
        .minor()
        .detail(
            line ->
                line.measured() == null ? null : formats.money(line.measured().after()) + " after")
        .money("saved_so_far", "So far", LedgerLine::savedSoFar)
        .minor()
        .build(request, "ledger");
  }

  private static Grid setAside(PageRequest request, List<FindingLog.Entry> entries) {
    return new GridBuilder<>(entries)
        .text("title", "Change", entry -> entry.snapshot().title())
        .style("advice")
        .link(entry -> FindingPage.url(request, entry.id()))
        .text("why", "Why", entry -> whyAside(entry, request.formats()))
        .build(request, "aside");
  }

  static String whyAside(FindingLog.Entry entry, Formats formats) {
    return entry.snoozedUntil() != null
        ? "Snoozed until " + formats.time(entry.snoozedUntil())
        : "Dismissed: " + entry.reason();
  }

  private static Checks checks(PageRequest request, SavingsReport savings) {
    List<RuleResult> passed =
        savings.ruleResults().stream()
            .filter(check -> check.findings().isEmpty() && check.gaps().isEmpty())
            .toList();
    List<String> caveats = new ArrayList<>();
    savings
        .gaps()
        .forEach((gap, rules) -> caveats.add(gap + " That affects: " + titles(rules) + "."));
    for (RuleResult check : savings.ruleResults()) {
      if (check.leftOut() > 0) {
        String more = Formats.count(check.leftOut(), "smaller finding");
        caveats.add(check.title() + ": " + more + " will come up as these are dealt with.");
      }
    }
    String summary =
        passed.isEmpty() ? null : passed.size() + " found nothing: " + titles(passed) + ".";
    return new Checks(
        savings.ruleResults().size(),
        savings.pending() != null ? savings.pending() : summary,
        caveats,
        request.url().to("/check").where(List.of()).href());
  }

  static String titles(List<RuleResult> checks) {
    return checks.stream().map(RuleResult::title).collect(Collectors.joining("; "));
  }
}
