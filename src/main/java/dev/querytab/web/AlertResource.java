package dev.querytab.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.querytab.alert.Budgets;
import dev.querytab.alert.Mutes;
import dev.querytab.config.BudgetSettings;
import dev.querytab.demo.Demo;
import dev.querytab.ledger.Budget;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.InputException;
import dev.querytab.pages.AlertsPage;
import dev.querytab.pages.BudgetsPage;
import dev.querytab.send.Letter;
import dev.querytab.send.Outbox;
import dev.querytab.send.Watchman;
import dev.querytab.send.WeeklyReport;
import dev.querytab.usage.Books;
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

  private final Books books;
  private final Renderer renderer;

  AlertResource(Server server, Renderer renderer) {
    this.books = server.books();
    this.renderer = renderer;
  }

  @GET
  @Path("budgets")
  public Response budgets(UriInfo uri) {
    return renderer.withForms(
        uri, 200, visit -> BudgetsPage.of(visit, Instant.now(), Map.of(), null, null));
  }

  @POST
  @Path("budgets")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response changeBudget(UriInfo uri, MultivaluedMap<String, String> sent) {
    Map<String, String> form = form(sent);
    try {
      switch (form.getOrDefault("action", "")) {
        case "delete" -> Budgets.remove(books.store(), form.getOrDefault("name", ""));
        case "save" -> Budgets.save(books, BudgetsPage.fields(form));
        default -> {
          Budget preview =
              BudgetSettings.parse(BudgetsPage.fields(form), books.settings().alerts());
          return renderer.withForms(
              uri, 200, visit -> BudgetsPage.of(visit, Instant.now(), form, preview, null));
        }
      }
      return Redirects.to("/budgets");
    } catch (InputException e) {
      return renderer.withForms(
          uri, 400, visit -> BudgetsPage.of(visit, Instant.now(), form, null, e.getMessage()));
    }
  }

  @GET
  @Path("alerts")
  public Response alerts(UriInfo uri) {
    return renderer.withForms(uri, 200, visit -> AlertsPage.of(visit, Instant.now()));
  }

  @POST
  @Path("alerts")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response changeAlerts(MultivaluedMap<String, String> sent) throws InterruptedException {
    Map<String, String> form = form(sent);
    String action = form.getOrDefault("action", "");
    if (action.equals("test")) {
      Demo.refuseIfDemo(books.store(), books.settings().data());
      new Watchman(books, Clock.systemUTC()).test();
    } else {
      int days =
          action.equals("unmute")
              ? 0
              : requireNonNullElse(Ints.tryParse(form.getOrDefault("days", "")), -1);
      Mutes.set(
          books.store(), AlertsPage.subject(form.getOrDefault("subject", "")), Instant.now(), days);
    }
    return Redirects.to("/alerts");
  }

  @GET
  @Path("report")
  public Response report(UriInfo uri, RoutingContext request) {
    FilterRequest asked = renderer.place(uri).request();
    Letter letter =
        books.read(
            reading ->
                WeeklyReport.preview(reading, asked.conditions(), asked.to(), Instant.now()));
    return email(letter.html(), request);
  }

  @GET
  @Path("report/{id}")
  public Response sentReport(@PathParam("id") String id, RoutingContext request) {
    return email(
        books
            .store()
            .read(handle -> Outbox.emailOf(handle, id))
            .orElseThrow(NotFoundException::new),
        request);
  }

  private static Response email(String html, RoutingContext request) {
    request.response().headers().set("Content-Security-Policy", EMAIL_POLICY);
    return Response.ok(html, Renderer.HTML).build();
  }

  private static Map<String, String> form(MultivaluedMap<String, String> sent) {
    return sent.keySet().stream().collect(Collectors.toMap(Function.identity(), sent::getFirst));
  }
}
