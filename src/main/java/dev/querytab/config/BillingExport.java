package dev.querytab.config;

import dev.querytab.model.facts.ProjectId;
import dev.querytab.model.input.InputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table that Cloud Billing exports to. Its name is checked, since it goes into SQL. */
public record BillingExport(String project, String dataset, String table, String location) {
  private static final Pattern NAME = Pattern.compile("(.+)\\.(\\w+)\\.([\\w-]+)");

  static BillingExport parse(String text, String location) {
    Matcher parts = NAME.matcher(text.strip());
    if (!parts.matches()) {
      throw new InputException(
          "\"" + text + "\" is not a table's name in the form project.dataset.table");
    }
    return new BillingExport(
        ProjectId.parse(parts.group(1)), parts.group(2), parts.group(3), location);
  }

  public String name() {
    return project + "." + dataset + "." + table;
  }

  /** The detailed export, which names jobs, is gcp_billing_export_resource_v1_ACCOUNT. */
  public boolean detailed() {
    return table.contains("export_resource_");
  }
}
