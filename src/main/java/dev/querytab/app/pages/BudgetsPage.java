package dev.querytab.app.pages;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.collect.Lists;
import dev.querytab.alerting.detect.Alert;
import dev.querytab.alerting.detect.AlertEvaluator;
import dev.querytab.alerting.detect.BudgetStatus;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Each budget's use against its plan, and the form that makes one. */
@Path("/budgets")
public final class BudgetsPage {
  /**
   * The budgets, and the form as it was last sent.
   *
   * @param error why the form was refused
   * @param preview the alerts that the form's budget would have sent
   */
  @CheckedTemplate(basePath = "pages")
  public record BudgetsView(
      Header header,
      List<Card> budgets,
      BudgetForm form,
      List<String> channels,
      @Nullable String error,
      @Nullable Grid preview,
      int previewDays)
      implements Page {}

  /** One budget in its current term. One from the config file cannot be deleted here. */
  public record Card(
      String id,
      String name,
      String title,
      Advice status,
      @Nullable Chart chart,
      boolean deletable,
      String spendHref) {}

  private static final int PREVIEW_DAYS = 90;

  private final PageRenderer renderer;
  private final CostData costData;

  BudgetsPage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  @GET
  @PageInfo(title = "Budgets", place = Place.FINANCE, position = 20, forms = true)
  public Response get() {
    return renderer.render(BudgetsPage::of);
  }

  @POST
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response post(MultivaluedMap<String, String> sent) {
    BudgetForm form = BudgetForm.of(sent::getFirst);
    try {
      switch (nullToEmpty(sent.getFirst("action"))) {
        case "delete" -> Budgets.remove(costData.store(), nullToEmpty(form.name()));
        case "save" -> Budgets.save(costData, form.json());
        default -> {
          Budget unsaved = BudgetSettings.parse(form.json(), costData.settings().alerts());
          return renderer.render(request -> view(request, form, null, preview(request, unsaved)));
        }
      }
      return renderer.redirectToPage();
    } catch (InputException e) {
      return renderer.render(400, request -> view(request, form, e.getMessage(), null));
    }
  }

  public static BudgetsView of(PageRequest request) {
    return view(request, BudgetForm.EMPTY, null, null);
  }

  private static BudgetsView view(
      PageRequest request, BudgetForm form, @Nullable String error, @Nullable Grid preview) {
    ReadSession session = request.session();
    LocalDate today = today(session);
    List<BudgetStatus> statuses =
        Budgets.all(session).stream()
            .map(budget -> BudgetStatus.of(session, budget, today))
            .toList();
    List<String> notes = new ArrayList<>();
    List<Card> cards = new ArrayList<>();
    for (BudgetStatus status : statuses) {
      status.notes().forEach(note -> notes.add(status.budget().name() + ": " + note));
      cards.add(card(request, status, "budget-" + cards.size()));
    }
    return new BudgetsView(
        Page.Header.undated(headline(statuses), List.of(), notes),
        cards,
        form,
        session.settings().alerts().channels().stream().map(AlertSettings.Channel::name).toList(),
        error,
        preview,
        PREVIEW_DAYS);
  }

  private static LocalDate today(ReadSession session) {
    return LocalDate.ofInstant(session.now(), session.settings().zone());
  }

  private static String headline(List<BudgetStatus> statuses) {
    long troubled = statuses.stream().filter(status -> status.runsOut() != null).count();
    long unknown = statuses.stream().filter(BudgetStatus::isOutlookUnknown).count();
    if (statuses.isEmpty()) {
      return "There are no budgets yet.";
    }
    String doubt = unknown == 0 ? "." : "; for " + unknown + " there is too little data to tell.";
    String count = troubled + " of " + Formats.count(statuses.size(), "budget");
    return count + (troubled == 1 ? " has" : " have") + " run out or will" + doubt;
  }

  /** Replays history under a budget that is not saved. */
  private static Grid preview(PageRequest request, Budget budget) {
    ReadSession session = request.session();
    Period period = Period.endingOn(today(session), PREVIEW_DAYS, session.settings().zone());
    List<Alert> alerts = new AlertEvaluator(session).replay(period, List.of(budget), false);
    return new GridBuilder<>(Lists.reverse(alerts))
        .add("at", "When", Display.TIME, Alert::at)
        .text("text", "Message", Alert::headline)
        .build(request, "preview");
  }

  /** As it was written, but with a workload's name for its key. */
  private static String shown(PageRequest request, Condition condition) {
    Dimension dimension = condition.dimension();
    return condition.value() != null
            && Set.of(Kind.WORKLOAD, Kind.ORIGIN).contains(dimension.kind())
        ? dimension + "=" + request.session().names().of(dimension, condition.value())
        : condition.written();
  }

  private static Card card(PageRequest request, BudgetStatus status, String id) {
    Budget budget = status.budget();
    List<String> conditions =
        Lists.transform(budget.conditions(), condition -> shown(request, condition));
    String scope = conditions.isEmpty() ? "All jobs" : String.join(", ", conditions);
    String thresholds = String.join(", ", Lists.transform(budget.thresholds(), each -> each + "%"));
    String terms =
        scope + (budget.eachUser() ? ", for each user" : "") + ". Alerts at " + thresholds + ".";
    PageUrl spend = request.url().to("/").during(status.term().from(), status.term().to());
    return new Card(
        id,
        budget.name(),
        budget.name() + ", " + Formats.period(status.term()),
        new Advice(status.sentence(request.formats()), terms, null),
        status.days().size() == 1 || status.used() == null ? null : chart(request, status, id),
        !request.session().settings().alerts().budgets().contains(budget),
        spend.where(budget.conditions()).href());
  }

  private static Chart chart(PageRequest request, BudgetStatus status, String id) {
    boolean inBytes = status.budget().unit() == Budget.Unit.TIB;
    double scale = inBytes ? Pricing.TIB : 1;
    UnaryOperator<@Nullable Double> scaled = value -> value == null ? null : value * scale;
    List<Chart.Point> points = new ArrayList<>();
    for (var day : status.days()) {
      Double used = scaled.apply(day.used());
      Double forecast = scaled.apply(day.forecast());
      points.add(Chart.Point.of(day.day(), day.extent(), used, forecast, day.plan() * scale));
    }
    List<String> series = List.of("Used", "Forecast", "Even pace");
    return Chart.of(
        request,
        id,
        Chart.Shape.LINE,
        inBytes ? Display.BYTES : Display.MONEY,
        series,
        true,
        points);
  }
}
