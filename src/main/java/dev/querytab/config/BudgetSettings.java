package dev.querytab.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a budget from the config, and reads and writes a stored one, which has the same fields. */
public final class BudgetSettings {
  private BudgetSettings() {}

  /**
   * The fields are those of the config, as YAML or JSON. A channel that has since left the config
   * is accepted; such alerts go to the usual channels.
   */
  public static Budget parse(String fields) {
    ConfigSection section = ConfigSection.parse("The budget", fields, Map.of());
    Budget budget = read(section, channel -> true);
    section.refuseWhatWasNotRead();
    return budget;
  }

  public static String write(Budget budget) {
    ObjectNode fields =
        Json.object()
            .put("name", budget.name())
            .put(
                budget.unit() == Budget.Unit.MONEY ? "amount" : "tib",
                budget.amount().toPlainString())
            .put("per", Ascii.toLowerCase(budget.term().name()))
            .put("each-user", budget.eachUser())
            .put("channel", budget.channel());
    budget.conditions().stream().map(Condition::written).forEach(fields.putArray("where")::add);
    budget.thresholds().stream().map(String::valueOf).forEach(fields.putArray("thresholds")::add);
    return fields.toString();
  }

  static Budget read(ConfigSection section, Predicate<String> isChannel) {
    String name = section.required("name", String::strip);
    Optional<BigDecimal> money =
        section.value(
            "amount", ValueParsers.decimal(Budget.Unit.MONEY.least(), Budget.Unit.MONEY.most()));
    Optional<BigDecimal> tib =
        section.value("tib", ValueParsers.decimal(Budget.Unit.TIB.least(), Budget.Unit.TIB.most()));
    if (money.isPresent() == tib.isPresent()) {
      throw section.invalid("amount", "give either amount, in money, or tib");
    }
    String channel = section.value("channel", ValueParsers::text).orElse(null);
    if (channel != null && !isChannel.test(channel)) {
      throw section.invalid("channel", "alerts.channels has none called " + channel);
    }
    Budget.Term term =
        section.value("per", ValueParsers.oneOf(Budget.Term.class)).orElse(Budget.Term.MONTH);
    List<Condition> where = section.values("where", Condition::parse);
    boolean eachUser = section.value("each-user", ValueParsers::flag).orElse(false);
    List<Integer> thresholds =
        section.values("thresholds", ValueParsers.whole(1, Budget.MAX_THRESHOLD));
    try {
      return new Budget(
          name,
          money.or(() -> tib).orElseThrow(),
          money.isPresent() ? Budget.Unit.MONEY : Budget.Unit.TIB,
          term,
          where,
          eachUser,
          thresholds,
          channel);
    } catch (InputException e) {
      throw section.invalid("name", String.valueOf(e.getMessage()));
    }
  }
}
