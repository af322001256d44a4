package dev.querytab.app.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.Email;
import dev.querytab.alerting.delivery.Outbox;
import dev.querytab.alerting.delivery.WeeklyReport;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.alerting.detect.Mutes;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.pages.AlertsPage;
import dev.querytab.app.pages.BudgetsPage;
import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.input.InputException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The budgets and alerts pages with their forms, and the preview of the weekly email. */
@Path("/")
public final class AlertResource {
  /** An email's styles are inline. The sandbox lets nothing in it run. */
  private static final String EMAIL_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'none'; sandbox";

  private final CostData costData;
  private final PageRenderer renderer;

  AlertResource(Server server, PageRenderer renderer) {
    this.costData = server.costData();
    this.renderer = renderer;
  }

  @GET
  @Path("budgets")
  public Response budgets(UriInfo uri) {
    return renderer.withForms(
        uri, 200, request -> BudgetsPage.of(request, Instant.now(), Map.of(), null, null));
  }

  @POST
  @Path("budgets")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response changeBudget(UriInfo uri, MultivaluedMap<String, String> sent) {
    Map<String, String> form = form(sent);
    try {
      switch (form.getOrDefault("action", "")) {
        case "delete" -> Budgets.remove(costData.store(), form.getOrDefault("name", ""));
        case "save" -> Budgets.save(costData, BudgetsPage.fields(form));
        default -> {
          Budget preview =
              BudgetSettings.parse(BudgetsPage.fields(form), costData.settings().alerts());
          return renderer.withForms(
              uri, 200, request -> BudgetsPage.of(request, Instant.now(), form, preview, null));
        }
      }
      return Redirects.to("/budgets");
    } catch (InputException e) {
      return renderer.withForms(
          uri, 400, request -> BudgetsPage.of(request, Instant.now(), form, null, e.getMessage()));
    }
  }

  @GET
  @Path("alerts")
  public Response alerts(UriInfo uri) {
    return renderer.withForms(uri, 200, request -> AlertsPage.of(request, Instant.now()));
  }

  @POST
  @Path("alerts")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response changeAlerts(MultivaluedMap<String, String> sent) throws InterruptedException {
    Map<String, String> form = form(sent);
    String action = form.getOrDefault("action", "");
    if (action.equals("test")) {
      Demo.refuseIfDemo(costData.store(), costData.settings().data());
      new AlertDispatcher(costData, Clock.systemUTC()).test();
    } else {
      int days =
          action.equals("unmute")
              ? 0
              : requireNonNullElse(Ints.tryParse(form.getOrDefault("days", "")), -1);
      Mutes.set(
          costData.store(),
          AlertsPage.subject(form.getOrDefault("subject", "")),
          Instant.now(),
          days);
    }
    return Redirects.to("/alerts");
  }

  @GET
  @Path("report")
  public Response report(UriInfo uri, RoutingContext http) {
    FilterRequest asked = renderer.place(uri).filterRequest();
    Email letter =
        costData.read(
            session ->
                WeeklyReport.preview(session, asked.conditions(), asked.to(), Instant.now()));
    return email(letter.html(), http);
  }

  @GET
  @Path("report/{id}")
  public Response sentReport(@PathParam("id") String id, RoutingContext http) {
    return email(
        costData
            .store()
            .read(handle -> Outbox.emailOf(handle, id))
            .orElseThrow(NotFoundException::new),
        http);
  }

  private static Response email(String html, RoutingContext http) {
    http.response().headers().set("Content-Security-Policy", EMAIL_POLICY);
    return Response.ok(html, PageRenderer.HTML).build();
  }

  private static Map<String, String> form(MultivaluedMap<String, String> sent) {
    return sent.keySet().stream().collect(Collectors.toMap(Function.identity(), sent::getFirst));
  }
}
