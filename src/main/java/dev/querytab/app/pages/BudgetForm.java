package dev.querytab.app.pages;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.Settings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.input.InputException;
import dev.querytab.model.input.TypedNumbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a budget from its form, and fills the form from a budget. */
final class BudgetForm {
  /** The hidden field with the name of the budget that is being edited. */
  static final String EDITED = "edited";

  private enum Scope {
    ALL,
    EACH_USER
  }

  /** A value may hold commas, so only one that comes before the next "dimension=" separates. */
  private static final Splitter FILTERS =
      Splitter.on(Pattern.compile(",(?=\\s*[\\w:.-]+\\s*=)"))
          .trimResults(CharMatcher.whitespace().or(CharMatcher.is(',')))
          .omitEmptyStrings();

  private static final Splitter PERCENTS =
      Splitter.on(Pattern.compile("[,;%\\s]+")).omitEmptyStrings();

  private BudgetForm() {}

  static Form blank(List<Condition> conditions) {
    return Form.empty().with("per", Budget.Term.MONTH).with("where", written(conditions));
  }

  static Form filled(Budget budget) {
    return blank(budget.conditions())
        .with(EDITED, budget.name())
        .with("name", budget.name())
        .with("amount", TypedNumbers.write(budget.amount()))
        .with("unit", budget.unit())
        .with("per", budget.term())
        .with("for", budget.eachUser() ? Scope.EACH_USER : Scope.ALL)
        .with("thresholds", thresholds(budget))
        .with("channel", budget.channel());
  }

  static String thresholds(Budget budget) {
    return String.join(", ", Lists.transform(budget.thresholds(), percent -> percent + "%"));
  }

  /** Empty if any field is refused. The edited budget is null for a new one. */
  static Optional<Budget> read(Form form, Settings settings, @Nullable Budget edited) {
    Optional<String> name = form.required("name", "Give the budget a name", Budget::checkName);
    Budget.Unit unit = form.choice("unit", Budget.Unit.MONEY);
    Optional<BigDecimal> amount =
        form.required("amount", "Enter an amount", text -> amount(text, unit, settings));
    Budget.Term term = form.choice("per", Budget.Term.MONTH);
    // An untouched filter is kept as it is, even if its text could be read in another way.
    List<Condition> conditions =
        edited != null && written(edited.conditions()).equals(form.value("where"))
            ? edited.conditions()
            : form.optional("where", BudgetForm::conditions).orElse(List.of());
    boolean eachUser = form.choice("for", Scope.ALL) == Scope.EACH_USER;
    List<Integer> thresholds = form.optional("thresholds", BudgetForm::percents).orElse(List.of());
    String channel = form.optional("channel", text -> channel(text, settings)).orElse(null);
    return form.isRefused()
        ? Optional.empty()
        : Optional.of(
            new Budget(
                name.orElseThrow(),
                amount.orElseThrow(),
                unit,
                term,
                conditions,
                eachUser,
                thresholds,
                channel));
  }

  private static BigDecimal amount(String text, Budget.Unit unit, Settings settings) {
    BigDecimal amount =
        unit == Budget.Unit.MONEY
            ? TypedNumbers.money(text, settings.formats().currency())
            : TypedNumbers.without(text, "TiB");
    BigDecimal least = new BigDecimal(unit.least());
    BigDecimal most = new BigDecimal(unit.most());
    if (amount.compareTo(least) < 0 || amount.compareTo(most) > 0) {
      throw new InputException(
          amount.compareTo(least) < 0
              ? "Enter at least " + TypedNumbers.write(least)
              : "Enter at most " + TypedNumbers.write(most));
    }
    return amount;
  }

  private static List<Condition> conditions(String text) {
    return Budget.checkConditions(
        FILTERS
            .splitToStream(text)
            .map(filter -> Condition.parse(filter.replaceFirst("\\s*=\\s*", "=")))
            .toList());
  }

  private static List<Integer> percents(String text) {
    return PERCENTS
        .splitToStream(text)
        .map(each -> TypedNumbers.whole(TypedNumbers.percent(each), 1, Budget.MAX_THRESHOLD))
        .toList();
  }

  private static String channel(String name, Settings settings) {
    return settings
        .alerts()
        .channel(name)
        .map(AlertSettings.Channel::name)
        .orElseThrow(() -> InputException.ofValue(name, "is no longer a channel"));
  }

  private static String written(List<Condition> conditions) {
    return String.join(", ", Lists.transform(conditions, Condition::written));
  }
}
