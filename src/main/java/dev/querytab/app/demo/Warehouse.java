package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All the company's tables, each as project.dataset.table. */
final class Warehouse {
  static final List<String> PROJECTS = List.of("acme-raw", "acme-dwh");

  final Map<String, Table> tables = new LinkedHashMap<>();

  Warehouse(Company company) {
    for (Company.Dataset dataset : company.datasets()) {
      dataset.tables().forEach(table -> tables.put(dataset.name() + "." + table.name(), table));
    }
  }

  Table get(String name) {
    return requireNonNull(tables.get(name), name);
  }

  /** A job bills in proportion to the sizes of the tables that it reads. */
  double growth(List<String> names, int daysAgo) {
    double usual = 0;
    double then = 0;
    for (String name : names) {
      Table table = tables.get(name);
      if (table != null) {
        usual += table.gib();
        then += table.gibOn(daysAgo);
      }
    }
    return usual == 0 ? 1 : then / usual;
  }
}
