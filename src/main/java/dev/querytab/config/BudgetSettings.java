package dev.querytab.config;

import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a budget, from the config or from the same fields of a form. */
public final class BudgetSettings {
  private BudgetSettings() {}

  /** The fields are those of the config, as YAML or JSON. */
  public static Budget parse(String fields, AlertSettings alerts) {
    return parse(fields, name -> alerts.channel(name).isPresent());
  }

  /** Accepts a channel that has since left the config; such alerts go to the usual channels. */
  public static Budget parseStored(String fields) {
    return parse(fields, name -> true);
  }

  private static Budget parse(String fields, Predicate<String> isChannel) {
    ConfigSection section = ConfigSection.parse("The budget", fields, Map.of());
    Budget budget = read(section, isChannel);
    section.refuseWhatWasNotRead();
    return budget;
  }

  static Budget read(ConfigSection section, Predicate<String> isChannel) {
    String name = section.required("name", String::strip);
    Optional<BigDecimal> money =
        section.value("amount", ValueParsers.decimal("0.01", "1000000000000"));
    Optional<BigDecimal> tib = section.value("tib", ValueParsers.decimal("0.001", "1000000"));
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
    List<Integer> thresholds = section.values("thresholds", ValueParsers.whole(1, 1000));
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
