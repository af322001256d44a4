package dev.querytab.spend;

import dev.querytab.ledger.Filter;
import dev.querytab.usage.Reading;
import java.util.List;

/** The label keys in use, the most useful to group by first. */
public final class LabelKeys {
  private LabelKeys() {}

  public static List<String> of(Reading reading, Filter filter) {
    return reading.query("spend/label-keys", filter).mapTo(String.class).list();
  }
}
