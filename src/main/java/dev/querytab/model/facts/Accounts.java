package dev.querytab.model.facts;

import java.util.regex.Pattern;

/** Tells people from service accounts by their address. */
public final class Accounts {
  /** Google's service accounts, and workloads signed in through identity federation. */
  public static final String SERVICE_PATTERN =
      "gserviceaccount\\.com$|/workloadidentitypools/|\\.svc\\.id\\.goog";

  /** Stands for the account, and every other value, of slots that were billed and not used. */
  public static final String IDLE = "(idle capacity)";

  private static final Pattern SERVICE = Pattern.compile(SERVICE_PATTERN);

  private Accounts() {}

  public static boolean isService(String user) {
    return SERVICE.matcher(user).find();
  }

  /** The user's value in the dimension "account". */
  public static String typeOf(String user) {
    return isService(user) ? "service" : "person";
  }

  /**
   * As pages and messages show it: without the ending that service accounts share, and with unused
   * slots by that name.
   */
  public static String shorten(String text) {
    return text.replace(".iam.gserviceaccount.com", "").replace(IDLE, "Unused slots");
  }
}
