package dev.querytab.app.pages;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Gathers a page's downloads into its one menu. A panel offers a download where it knows the title,
 * with the tag {@code download}, but Qute has written the menu by then. Users' text is escaped, so
 * it cannot hold these comments.
 */
final class DownloadMenu {
  private static final Pattern OFFER =
      Pattern.compile("<!--download-->(.*?)<!--/download-->\\s*", Pattern.DOTALL);
  private static final Pattern MENU =
      Pattern.compile("<!--menu-->(.*?)<!--downloads-->(.*?)<!--/menu-->", Pattern.DOTALL);

  private DownloadMenu() {}

  /** A page that offers nothing gets no menu. */
  static String gather(String html) {
    String links =
        OFFER
            .matcher(html)
            .results()
            .map(offer -> offer.group(1))
            .distinct()
            .collect(Collectors.joining());
    return MENU.matcher(OFFER.matcher(html).replaceAll(""))
        .replaceFirst(
            menu ->
                links.isEmpty()
                    ? ""
                    : Matcher.quoteReplacement(menu.group(1) + links + menu.group(2)));
  }
}
