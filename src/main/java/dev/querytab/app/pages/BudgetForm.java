package dev.querytab.app.pages;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of the form for a new budget, as they were sent. A field that was not sent is null.
 *
 * @param unit "money" or "tib"
 * @param scope "all" or "each-user"
 * @param channel empty to send its alerts where other alerts go
 */
public record BudgetForm(
    @Nullable String name,
    @Nullable String amount,
    @Nullable String unit,
    @Nullable String per,
    @Nullable String where,
    @Nullable String scope,
    @Nullable String thresholds,
    @Nullable String channel) {
  static final BudgetForm EMPTY = of(field -> null);

  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  static BudgetForm of(Function<String, @Nullable String> field) {
    return new BudgetForm(
        field.apply("name"),
        field.apply("amount"),
        field.apply("unit"),
        field.apply("per"),
        field.apply("where"),
        field.apply("for"),
        field.apply("thresholds"),
        field.apply("channel"));
  }

  /** As a budget is written in the config, so that one parser checks both. */
  String json() {
    if (scope != null && !scope.equals("all") && !scope.equals("each-user")) {
      throw new InputException("Choose whether the budget is for all together or for each user");
    }
    ObjectNode fields =
        Json.object()
            .put("name", name)
            .put("money".equals(unit) ? "amount" : "tib", amount)
            .put("per", per)
            .put("each-user", "each-user".equals(scope))
            .put("channel", Strings.emptyToNull(channel));
    COMMAS.split(Strings.nullToEmpty(where)).forEach(fields.putArray("where")::add);
    COMMAS.split(Strings.nullToEmpty(thresholds)).forEach(fields.putArray("thresholds")::add);
    return fields.toString();
  }
}
