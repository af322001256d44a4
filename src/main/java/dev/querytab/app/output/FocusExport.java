package dev.querytab.app.output;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.invoice.InvoiceReconciler;
import dev.querytab.analysis.showback.MonthlyStatement;
import dev.querytab.analysis.showback.MonthlyStatement.Line;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement in the columns of the FinOps Open Cost and Usage Specification. */
public final class FocusExport {
  public static final String VERSION = "1.0";

  private static final String GOOGLE = "Google Cloud";

  /** The account may not be null, and only the billing export names it. */
  private static final String UNKNOWN_ACCOUNT = "unknown";

  private FocusExport() {}

  /** Costs may not be null either, so a line whose cost is unknown is left out. */
  public static DataTable of(ReadSession session, MonthlyStatement statement) {
    BillingTerms terms = session.pricing().terms();
    BigDecimal paid = terms.paidShare();
    if (paid.signum() == 0) {
      throw new InputException(
          "FOCUS needs list costs, which cannot be worked out from a discount of 100%");
    }
    Map<String, String> accounts = new InvoiceReconciler(session).accounts();
    Set<String> all = Set.copyOf(accounts.values());
    String otherwise = all.size() == 1 ? all.iterator().next() : UNKNOWN_ACCOUNT;
    Period month = Months.period(statement.month(), statement.period().zone());
    DataTable.Of<Line> table = new DataTable.Of<>();
    BiConsumer<String, Function<Line, @Nullable Object>> column =
        (name, value) -> table.add(name, null, Display.TEXT, value);
    column.accept("BilledCost", line -> amount(line, BigDecimal.ONE));
    column.accept(
        "BillingAccountId",
        line ->
            line.project() == null
                ? otherwise
                : accounts.getOrDefault(line.project(), UNKNOWN_ACCOUNT));
    column.accept("BillingAccountName", line -> null);
    column.accept("BillingCurrency", line -> terms.currency());
    column.accept("BillingPeriodEnd", line -> month.end());
    column.accept("BillingPeriodStart", line -> month.start());
    column.accept("ChargeCategory", line -> "Usage");
    column.accept("ChargeClass", line -> null);
    column.accept(
        "ChargeDescription",
        line ->
            "BigQuery "
                + (JobGroup.IDLE.equals(line.team()) ? "idle " : "")
                + line.kind().word()
                + " in "
                + Location.display(line.location()));
    column.accept("ChargeFrequency", line -> "Usage-Based");
    column.accept("ChargePeriodEnd", line -> statement.period().end());
    column.accept("ChargePeriodStart", line -> statement.period().start());
    column.accept("ConsumedQuantity", Line::quantity);
    column.accept("ConsumedUnit", Line::unit);
    column.accept("ContractedCost", line -> amount(line, BigDecimal.ONE));
    column.accept("EffectiveCost", line -> amount(line, BigDecimal.ONE));
    column.accept("InvoiceIssuerName", line -> GOOGLE);
    column.accept("ListCost", line -> amount(line, paid));
    column.accept("PricingQuantity", Line::quantity);
    column.accept("PricingUnit", Line::unit);
    column.accept("ProviderName", line -> GOOGLE);
    column.accept("PublisherName", line -> GOOGLE);
    column.accept("RegionId", Line::location);
    column.accept("RegionName", line -> Location.display(line.location()));
    column.accept("ServiceCategory", line -> "Analytics");
    column.accept("ServiceName", line -> "BigQuery");
    column.accept("SubAccountId", Line::project);
    column.accept("SubAccountName", Line::project);
    column.accept(
        "Tags",
        line ->
            line.team() == null || JobGroup.IDLE.equals(line.team()) ? null : tags(line.team()));
    column.accept("x_Team", Line::team);
    column.accept("x_ChargeKind", line -> line.kind().word());
    column.accept("x_Estimated", Line::estimated);
    column.accept("x_UnpricedCount", Line::unpriced);
    return table.from(statement.lines().stream().filter(line -> line.cost() != null).toList());
  }

  /** A semicolon is escaped, or the guard against spreadsheet formulas would alter the value. */
  private static String tags(String team) {
    return Json.object().put("team", team).toString().replace(";", "\\u003b");
  }

  /** To nine places, which is what a NUMERIC column takes. */
  private static BigDecimal amount(Line line, BigDecimal divisor) {
    return requireNonNull(line.cost()).divide(divisor, 9, RoundingMode.HALF_EVEN);
  }
}
