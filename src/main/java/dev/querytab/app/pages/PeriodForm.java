package dev.querytab.app.pages;

import com.google.common.collect.Maps;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The dates above a page. If they are refused, the page shows its usual period and says why. */
final class PeriodForm {
  private static final Set<String> DATES = Set.of("from", "to");

  private PeriodForm() {}

  static Form read(Map<String, List<String>> parameters) {
    Form form = Form.posted(parameters);
    Optional<LocalDate> from = form.optional("from", Period::parseDay);
    Optional<LocalDate> to = form.optional("to", Period::parseDay);
    if (from.isPresent() && to.isPresent()) {
      form.attempt("to", () -> new Period(from.get(), to.get(), ZoneOffset.UTC));
    }
    return form;
  }

  static Form filled(PeriodPicker period) {
    return Form.empty().with("from", period.from()).with("to", period.to());
  }

  static Map<String, List<String>> withoutDates(Map<String, List<String>> parameters) {
    return Maps.filterKeys(parameters, name -> !DATES.contains(name));
  }
}
