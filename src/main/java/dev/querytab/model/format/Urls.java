package dev.querytab.model.format;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;

/** Escapes only what a URL cannot hold as it is, so that URLs can be read. */
public final class Urls {
  private static final Escaper ESCAPER = new PercentEscaper("-_.~@:,()*/", false);

  private Urls() {}

  /** Whether the text is an http or https address, and so safe as the target of a link. */
  public static boolean isWeb(String text) {
    return text.matches("(?i)https?://[^\\s\\p{Cntrl}/?#][^\\s\\p{Cntrl}]*");
  }

  public static String escape(String text) {
    return ESCAPER.escape(text);
  }
}
