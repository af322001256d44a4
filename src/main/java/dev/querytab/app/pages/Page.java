package dev.querytab.app.pages;

import dev.querytab.app.output.DataTable;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import io.quarkus.qute.TemplateInstance;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a page shows: a record whose components are the parameters of the template of the same name
 * under web/templates/pages. Each {@link Grid} in it, however nested, can be downloaded as CSV.
 */
public interface Page extends TemplateInstance {
  /**
   * What the layout shows above a page's panels.
   *
   * @param headline the page's answer, in a sentence
   * @param notes what to know before quoting it, the most important first
   * @param dated whether the page depends on the period, and so offers a choice of period
   */
  record Header(String headline, List<Stat> stats, List<String> notes, boolean dated) {
    static Header dated(String headline, List<Stat> stats, List<String> notes) {
      return new Header(headline, stats, notes, true);
    }

    static Header undated(String headline, List<Stat> stats, List<String> notes) {
      return new Header(headline, stats, notes, false);
    }

    public static Header of(String headline) {
      return undated(headline, List.of(), List.of());
    }
  }

  /** A headline figure. Its tone is "up" for rising cost, "down" for falling, or empty. */
  record Stat(
      String label,
      String value,
      String detail,
      String tone,
      @Nullable String href,
      @Nullable String exact) {
    Stat(String label, String value, String detail, String tone, @Nullable String href) {
      this(label, value, detail, tone, href, null);
    }

    Stat(String label, String value, String detail) {
      this(label, value, detail, "", null);
    }

    Stat linking(PageUrl url) {
      return new Stat(label, value, detail, tone, url.href(), exact);
    }

    /** Gives a rounded amount its exact one, as a tooltip. */
    Stat exactly(@Nullable BigDecimal amount, Formats formats) {
      return new Stat(label, value, detail, tone, href, Display.MONEY.exact(amount, formats));
    }
  }

  /** A link. It is current if it leads to what the reader already sees. */
  record Link(String text, String href, boolean current) {
    Link(String text, PageUrl url) {
      this(text, url.href(), false);
    }
  }

  /** A named value, which may be a link. */
  record Fact(String label, String value, @Nullable String href) {}

  /** A query parameter, a form's hidden field, or a choice in a list. */
  record Field(String name, String value) {}

  Header header();

  default String headline() {
    return header().headline();
  }

  default List<Stat> stats() {
    return header().stats();
  }

  default List<String> notes() {
    return header().notes();
  }

  /** The rows that ?csv=id downloads. */
  default Optional<DataTable> table(String id) {
    return Grid.find(this, id).map(Grid::data);
  }
}
