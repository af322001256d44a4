package dev.querytab.app.pages;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.querytab.app.output.DataTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a page says.
 *
 * @param title in the browser's tab, and above the headline
 * @param headline the page's answer, in a sentence
 * @param notes what to know before quoting it
 * @param dated whether the period bears on it
 */
public record Page(
    String title,
    String headline,
    List<Stat> stats,
    List<Panel> panels,
    List<String> notes,
    boolean dated) {
  private static final int MAX_NAME = 120;

  /** A link, which may be to where the reader already is. */
  public record Link(String text, String href, boolean current) {
    Link(String text, PageUrl url) {
      this(text, url.href(), false);
    }
  }

  /** A form's hidden field. */
  public record Field(String name, String value) {}

  /**
   * A headline figure.
   *
   * @param tone "up" for rising cost, "down" for falling, or empty
   */
  public record Stat(
      String label, String value, String detail, String tone, @Nullable String href) {
    Stat(String label, String value, String detail) {
      this(label, value, detail, "", null);
    }

    Stat linking(PageUrl url) {
      return new Stat(label, value, detail, tone, url.href());
    }
  }

  public static Page message(String title, String headline, Panel... panels) {
    return new Page(title, headline, List.of(), List.of(panels), List.of(), false);
  }

  /** The weightiest, which is always in view. */
  public String firstNote() {
    return notes.get(0);
  }

  public List<String> laterNotes() {
    return notes.subList(1, notes.size());
  }

  public Optional<DataTable> table(String panelId) {
    return panel(panelId).map(panel -> panel.data);
  }

  /** For the download of a panel. It is safe in a header, and on any file system. */
  public String fileName(String panelId, PageRequest request) {
    String when =
        dated
            ? request.period().from() + "-to-" + request.period().to()
            : request.url().option("month").orElse("");
    String subject = panel(panelId).map(panel -> panel.subject).orElse(panelId + " " + when);
    return CharMatcher.forPredicate(letter -> letter < 128 && Character.isLetterOrDigit(letter))
            .negate()
            .trimAndCollapseFrom(Ascii.truncate("querytab " + subject, MAX_NAME, ""), '-')
        + ".csv";
  }

  private Optional<Panel> panel(String id) {
    return panels.stream().filter(panel -> panel.id.equals(id)).findFirst();
  }
}
