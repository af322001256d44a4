package dev.querytab.model.format;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import java.util.regex.Pattern;

/** Escapes only what a URL cannot hold as it is, so that URLs can be read. */
public final class Urls {
  private static final Escaper ESCAPER = new PercentEscaper("-_.~@:,()*/", false);

  /** A second slash or a backslash at the start would name another host. */
  private static final Pattern OWN_PATH = Pattern.compile("/(?![/\\\\])[!-~]*");

  private Urls() {}

  /** Whether a link to this stays on our own site. It may have a query. */
  public static boolean isOwnPath(String address) {
    return OWN_PATH.matcher(address).matches();
  }

  /** Whether the text is an http or https address, and so safe as the target of a link. */
  public static boolean isWeb(String text) {
    return text.matches("(?i)https?://[^\\s\\p{Cntrl}/?#][^\\s\\p{Cntrl}]*");
  }

  public static String escape(String text) {
    return ESCAPER.escape(text);
  }
}
