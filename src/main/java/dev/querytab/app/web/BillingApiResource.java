package dev.querytab.app.web;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.auth.AccessPolicy;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.InvoiceAnswer;
import dev.querytab.app.output.ShowbackAnswer;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Months;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.time.YearMonth;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The invoice and the teams' statements as JSON. They are about whole months, and take no filter.
 */
@Path(AccessPolicy.API_ROOT)
@Produces(ApiResource.JSON)
public final class BillingApiResource {
  private final CostData costData;

  BillingApiResource(CostData costData) {
    this.costData = costData;
  }

  @GET
  @Path("invoice")
  public String invoice(UriInfo uri) {
    return answer(uri, InvoiceAnswer::of);
  }

  @GET
  @Path("showback")
  public String showback(UriInfo uri) {
    return answer(uri, ShowbackAnswer::of);
  }

  @GET
  @Path("showback/focus")
  public String focus(UriInfo uri) {
    return answer(uri, ShowbackAnswer::focus);
  }

  private String answer(
      UriInfo uri, BiFunction<ReadSession, @Nullable YearMonth, Answer> question) {
    if (!Set.of("month").containsAll(uri.getQueryParameters().keySet())) {
      throw new InputException("This takes no parameter but month");
    }
    YearMonth month =
        Optional.ofNullable(uri.getQueryParameters().getFirst("month"))
            .map(Months::parse)
            .orElse(null);
    return costData.read(session -> Json.write(question.apply(session, month).json()));
  }
}
