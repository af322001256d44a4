package dev.querytab.app.pages;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.querytab.alerting.detect.Alert;
import dev.querytab.alerting.detect.AlertEvaluator;
import dev.querytab.alerting.detect.BudgetStatus;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable;
import dev.querytab.config.AlertSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each budget's burn against plan, and the form that makes one. */
public final class BudgetsPage {
  private static final int PREVIEW_DAYS = 90;
  private static final String MONEY = "money";
  private static final String EVERYONE = "all together";
  private static final String ROUTED = "as other alerts";

  private BudgetsPage() {}

  /** The form's values as the fields of the config. */
  public static String fields(Map<String, String> form) {
    ObjectNode fields =
        Json.object()
            .put("name", form.get("name"))
            .put(MONEY.equals(form.get("unit")) ? "amount" : "tib", form.get("amount"))
            .put("per", form.get("per"));
    fields
        .put("each-user", !EVERYONE.equals(form.getOrDefault("for", EVERYONE)))
        .put("channel", ROUTED.equals(form.get("channel")) ? null : form.get("channel"));
    for (String list : List.of("where", "thresholds")) {
      Splitter.on(',')
          .trimResults()
          .omitEmptyStrings()
          .split(form.getOrDefault(list, ""))
          .forEach(fields.putArray(list)::add);
    }
    return fields.toString();
  }

  public static Page of(PageRequest request) {
    return of(request, request.session().now(), Map.of(), null, null);
  }

  /**
   * The page, with any preview or mistake first.
   *
   * @param form what the user last sent, to be shown again
   * @param preview a budget that is not saved, to be replayed over history
   */
  public static Page of(
      PageRequest request,
      Instant now,
      Map<String, String> form,
      @Nullable Budget preview,
      @Nullable String error) {
    ReadSession session = request.session();
    LocalDate today = LocalDate.ofInstant(now, session.settings().zone());
    List<BudgetStatus> burns =
        Budgets.all(session).stream()
            .map(budget -> BudgetStatus.of(session, budget, today))
            .toList();
    List<Panel> panels = new ArrayList<>();
    for (BudgetStatus burn : burns) {
      panels.add(burn(request, burn, "budget-" + panels.size()));
    }
    // After a preview or a mistake, the form is what the reader is looking for.
    int place = form.isEmpty() ? panels.size() : 0;
    panels.add(place, form(request, form, error));
    if (preview != null) {
      List<Alert> alerts =
          new AlertEvaluator(session)
              .replay(
                  Period.endingOn(today, PREVIEW_DAYS, session.settings().zone()),
                  List.of(preview),
                  false);
      GridBuilder<Alert> listing =
          new GridBuilder<>(Lists.reverse(alerts))
              .add("at", "When", DataTable.Display.TIME, Alert::at)
              .text("text", "Message", Alert::headline);
      panels.add(
          1,
          new Panel("preview", "What it would have sent in " + PREVIEW_DAYS + " days")
              .rows(request, listing, "Nothing: no threshold would have been reached.")
              .withoutCsv());
    }
    long troubled = burns.stream().filter(burn -> burn.runsOut() != null).count();
    long unknown = burns.stream().filter(BudgetStatus::inDoubt).count();
    String headline =
        burns.isEmpty()
            ? "There are no budgets yet."
            : troubled
                + " of "
                + Formats.count(burns.size(), "budget")
                + (troubled == 1 ? " has" : " have")
                + " run out or will"
                + (unknown == 0 ? "." : "; for " + unknown + " there is too little data to tell.");
    return new Page(
        "Budgets",
        headline,
        List.of(),
        panels,
        burns.stream()
            .flatMap(burn -> burn.notes().stream().map(note -> burn.budget().name() + ": " + note))
            .toList(),
        false);
  }

  private static Panel burn(PageRequest request, BudgetStatus burn, String id) {
    Budget budget = burn.budget();
    String scope =
        budget.conditions().isEmpty()
            ? "All jobs"
            : budget.conditions().stream()
                .map(Condition::written)
                .collect(Collectors.joining(", "));
    Panel panel =
        new Panel(id, budget.name() + ", " + Formats.period(burn.term()))
            .halfWidth()
            .withRemedies(
                List.of(
                    new Panel.Remedy(
                        burn.sentence(request.formats()),
                        scope
                            + (budget.eachUser() ? ", for each user" : "")
                            + ". Alerts at "
                            + budget.thresholds().stream()
                                .map(percent -> percent + "%")
                                .collect(Collectors.joining(", "))
                            + ".",
                        null)))
            .withLinks(
                List.of(
                    new Page.Link(
                        "See this spend",
                        request
                            .url()
                            .to("/")
                            .during(burn.term().from(), burn.term().to())
                            .where(budget.conditions()))));
    if (!request.session().settings().alerts().budgets().contains(budget)) {
      panel.forms =
          List.of(
              new Form(
                  "/budgets",
                  List.of(Form.Input.hidden("name", budget.name())),
                  List.of(new Page.Field("delete", "Delete this budget"))));
    }
    if (burn.days().size() == 1 || burn.used() == null) {
      return panel;
    }
    double scale = budget.unit() == Budget.Unit.TIB ? Pricing.TIB : 1;
    UnaryOperator<@Nullable Double> scaled = value -> value == null ? null : value * scale;
    List<Charts.Point> points =
        burn.days().stream()
            .map(
                day ->
                    Charts.point(
                        day.day(),
                        day.extent(),
                        scaled.apply(day.used()),
                        scaled.apply(day.forecast()),
                        day.plan() * scale))
            .toList();
    return Charts.draw(
        request,
        panel,
        "line",
        budget.unit() == Budget.Unit.TIB ? DataTable.Display.BYTES : DataTable.Display.MONEY,
        List.of("Used", "Forecast", "Even pace"),
        true,
        points);
  }

  private static Panel form(PageRequest request, Map<String, String> form, @Nullable String error) {
    List<String> channels =
        Stream.concat(
                Stream.of(ROUTED),
                request.session().settings().alerts().channels().stream()
                    .map(AlertSettings.Channel::name))
            .toList();
    List<Form.Input> inputs =
        List.of(
            input(form, "name", "Name", "Analytics"),
            input(form, "amount", "Amount", "500"),
            choice(form, "unit", "In", List.of(MONEY, "TiB billed")),
            choice(form, "per", "Per", List.of("month", "week", "day")),
            input(form, "where", "Only these jobs (optional)", "label:cost-center=analytics"),
            choice(form, "for", "For", List.of(EVERYONE, "each user")),
            input(form, "thresholds", "Alert at percent (optional)", "50, 90, 100"),
            choice(form, "channel", "Send", channels));
    Panel panel =
        new Panel("new", "A new budget")
            .withIntro(
                "Separate filters with commas, as in project=etl, team=growth. Saving under an existing name replaces that budget.");
    panel.forms =
        List.of(
            new Form(
                "/budgets",
                inputs,
                List.of(
                    new Page.Field("preview", "Preview its alerts"),
                    new Page.Field("save", "Save"))));
    return error == null
        ? panel
        : panel.withRemedies(List.of(new Panel.Remedy("It was not saved", error, null)));
  }

  private static Form.Input input(
      Map<String, String> form, String name, String label, String hint) {
    return new Form.Input(name, label, form.getOrDefault(name, ""), hint, List.of());
  }

  private static Form.Input choice(
      Map<String, String> form, String name, String label, List<String> choices) {
    return new Form.Input(name, label, form.getOrDefault(name, ""), "", choices);
  }
}
