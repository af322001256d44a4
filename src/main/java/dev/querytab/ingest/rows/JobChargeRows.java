package dev.querytab.ingest.rows;

import com.google.common.base.Strings;
import dev.querytab.model.facts.JobCharge;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Picks from the detailed billing export what it charges the jobs whose bytes are hidden. */
public final class JobChargeRows implements Consumer<ExportRow> {
  private static final Pattern ANALYSIS = Pattern.compile("Analysis( \\([^()]+\\))?");

  private final Set<String> hiddenIds;
  private final List<JobCharge> charges = new ArrayList<>();

  public JobChargeRows(Collection<String> hiddenIds) {
    this.hiddenIds = Set.copyOf(hiddenIds);
  }

  @Override
  public void accept(ExportRow row) {
    if (hiddenIds.isEmpty()
        || !ANALYSIS.matcher(Strings.nullToEmpty(BillingField.SKU.text(row))).matches()
        || !"regular".equals(row.lowerCase(ExportColumn.COST_TYPE))
        || !"bytes".equals(BillingField.UNIT.text(row))) {
      return;
    }
    String project = BillingField.PROJECT.text(row);
    Optional<String> id =
        JobCharge.jobId(
                BillingField.RESOURCE_NAME.text(row), BillingField.RESOURCE_GLOBAL_NAME.text(row))
            .filter(hiddenIds::contains);
    if (project != null && id.isPresent()) {
      long bytes =
          BillingField.AMOUNT
              .required(row, AmountParser::parse)
              .setScale(0, RoundingMode.HALF_UP)
              .longValue();
      charges.add(
          new JobCharge(project, BillingRows.location(row), id.get(), BillingRows.day(row), bytes));
    }
  }

  public List<JobCharge> charges() {
    return charges;
  }
}
