package dev.querytab.app.pages;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sidebar, and the tabs of the place that the reader is in.
 *
 * @param place null on an error page
 * @param tabs empty for a place with one page
 * @param detail whether the page has no tab of its own, as one about a single job has none
 */
public record Navigation(
    List<Item> places, Page.@Nullable Link place, List<Page.Link> tabs, boolean detail) {

  public record Item(Place place, Page.Link link) {}

  /** Every link keeps the period and the filters of the URL. */
  static Navigation of(SiteMap.Entry page, PageUrl url, boolean admin) {
    Place place = page.info().place();
    List<Item> places = places(path -> url.to(path).href(), place);
    List<SiteMap.Entry> tabs =
        SiteMap.tabs(place).stream().filter(tab -> admin || !tab.info().adminOnly()).toList();
    boolean detail = page.info().position() == 0;
    List<Page.Link> links =
        tabs.stream()
            .map(
                tab ->
                    new Page.Link(
                        tab.info().title(),
                        url.to(tab.path()).href(),
                        detail ? page.path().startsWith(tab.path() + "/") : tab.equals(page)))
            .toList();
    Page.Link home = new Page.Link(place.title(), links.get(0).href(), !detail);
    return new Navigation(places, home, links.size() > 1 ? links : List.of(), detail);
  }

  static Navigation nowhere() {
    return new Navigation(places(path -> path, null), null, List.of(), false);
  }

  private static List<Item> places(UnaryOperator<String> href, @Nullable Place current) {
    return Stream.of(Place.values())
        .map(
            place ->
                new Item(
                    place,
                    new Page.Link(
                        place.title(),
                        href.apply(SiteMap.tabs(place).get(0).path()),
                        place == current)))
        .toList();
  }
}
