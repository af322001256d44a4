package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DownloadMenuTest {
  private static final String MENU = "<!--menu-->[<!--downloads-->]<!--/menu-->";

  private static String offer(String link) {
    return "<!--download-->" + link + "<!--/download-->\n";
  }

  @Test
  void eachOfferMovesIntoTheMenuOnce() {
    assertThat(DownloadMenu.gather(MENU + "a" + offer("$1") + "b" + offer("\\2") + offer("$1")))
        .isEqualTo("[$1\\2]ab");
  }

  @Test
  void aPageWithoutOffersHasNoMenu() {
    assertThat(DownloadMenu.gather(MENU + "a")).isEqualTo("a");
  }
}
