package dev.querytab.app.pages;

import java.util.ArrayList;
import java.util.List;

/** The links between the pages of a long list. */
final class Paging {
  private Paging() {}

  static List<Page.Link> links(PageUrl url, int page, boolean more) {
    List<Page.Link> links = new ArrayList<>();
    if (page > 1) {
      links.add(new Page.Link("Previous page", url.with("page", page - 1)));
    }
    if (more) {
      links.add(new Page.Link("Next page", url.with("page", page + 1)));
    }
    return links;
  }
}
