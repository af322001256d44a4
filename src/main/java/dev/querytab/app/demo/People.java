package dev.querytab.app.demo;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A hundred people in the console, whose queries hardly ever come back. */
final class People {
  private static final int COUNT = 100;
  private static final double MISTYPED = 0.08;

  final List<String> addresses = new ArrayList<>();

  private final Company.Staff staff;
  private final List<Company.Client> clients = new ArrayList<>();
  private final List<DbtModel> tables;

  People(Company.Staff staff, Collection<DbtModel> models) {
    this.staff = staff;
    for (int index = 0; index < COUNT; index++) {
      addresses.add(
          nth(staff.firstNames(), index) + "." + nth(staff.lastNames(), index) + "@example.com");
      String project = "acme-" + nth(staff.teams(), index);
      clients.add(
          new Company.Client(
              addresses.get(index),
              project,
              "bquxjob_<<short-hex>>_<<short-hex>>",
              Map.of(),
              null,
              List.of()));
    }
    tables = models.stream().filter(DbtModel::isFactOrDimension).toList();
  }

  private static String nth(List<String> values, int index) {
    return values.get(index % values.size());
  }

  void run(SimulatedDay day, int queriesAWeekday) {
    for (Instant at : Schedule.inOfficeHours(queriesAWeekday).times(day)) {
      Company.Client person = Placeholders.favour(day.random, clients);
      DbtModel model = Placeholders.pick(day.random, tables);
      String pattern = Placeholders.pick(day.random, staff.queries());
      Run.Outcome outcome = Run.Outcome.DONE;
      if (day.random.nextDouble() < MISTYPED) {
        outcome = Run.Outcome.MISTYPED;
        pattern = pattern.replace("<<measure>>", "net_revenue");
      }
      Step step = Step.question(pattern, model.tableName(), model.table(), day.random, day.date);
      day.run(new Run(person, person.account(), Map.of(), Map.of(), List.of(step), outcome), at);
    }
  }
}
