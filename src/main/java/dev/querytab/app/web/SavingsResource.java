package dev.querytab.app.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.pages.CheckPage;
import dev.querytab.app.pages.FindingPage;
import dev.querytab.app.pages.SavingsPage;
import dev.querytab.model.input.InputException;
import dev.querytab.savings.tracking.FindingActions;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestForm;
import org.jspecify.annotations.Nullable;

/** The savings pages with their forms, and the page that checks a query. */
@Path("/")
public final class SavingsResource {
  private final CostData costData;
  private final PageRenderer renderer;

  SavingsResource(Server server, PageRenderer renderer) {
    this.costData = server.costData();
    this.renderer = renderer;
  }

  @GET
  @Path("savings")
  public Response savings(UriInfo uri) {
    return renderer.withForms(
        uri,
        200,
        request ->
            request
                .url()
                .option("id")
                .map(id -> FindingPage.of(request, id, Instant.now()))
                .orElseGet(() -> SavingsPage.of(request, Instant.now())));
  }

  @POST
  @Path("savings")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response mark(
      @RestForm @Nullable String action,
      @RestForm("id") @Nullable String sentId,
      @RestForm @Nullable String reason,
      @RestForm @Nullable String days,
      @RestForm("fixed_on") @Nullable String fixedOn) {
    FindingActions marks = new FindingActions(costData);
    String id = Strings.nullToEmpty(sentId);
    switch (Strings.nullToEmpty(action)) {
      case "dismiss" -> marks.dismiss(id, Strings.nullToEmpty(reason));
      case "snooze" ->
          marks.snooze(id, requireNonNullElse(Ints.tryParse(Strings.nullToEmpty(days)), 0));
      case "done" -> marks.done(id);
      case "reopen" -> marks.reopen(id, Strings.nullToEmpty(fixedOn));
      default -> throw new InputException("The action must be dismiss, snooze, done or reopen");
    }
    return Redirects.to("/savings");
  }

  @GET
  @Path("check")
  public Response checkForm(UriInfo uri) {
    return renderer.withForms(uri, 200, request -> CheckPage.form(request, "", null));
  }

  @POST
  @Path("check")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response check(UriInfo uri, @RestForm("sql") @Nullable String sent) {
    // A browser sends its own line ends.
    String sql = Strings.nullToEmpty(sent).replace("\r\n", "\n");
    try {
      return renderer.withForms(uri, 200, request -> CheckPage.result(request, sql));
    } catch (InputException e) {
      return renderer.withForms(
          uri, 400, request -> CheckPage.form(request, sql, e.getMessage() + "."));
    }
  }
}
