package dev.querytab.model.facts;

import java.util.regex.Pattern;

/** Recognises BigQuery's temporary datasets by their names. */
public final class Datasets {
  /** Users may begin a name with an underscore too, to hide the dataset. */
  private static final Pattern TEMPORARY =
      Pattern.compile("_script[0-9a-f]+|_(?=.*\\d)[0-9a-f]{4,}|_SESSION");

  /** After a project, the one name under which reads of its temporary tables are stored. */
  public static final String TEMPORARY_TABLES = ".(temporary).(tables)";

  private Datasets() {}

  /** Whether it is BigQuery's own, for query results or for the tables of a script or session. */
  public static boolean isTemporary(String dataset) {
    return dataset.startsWith("_") && TEMPORARY.matcher(dataset).matches();
  }
}
