package dev.querytab.app.pages;

import dev.querytab.app.output.DataTable;
import dev.querytab.googlesql.text.SqlText;
import dev.querytab.googlesql.text.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One box on a page. Whatever parts it is given are shown, in the order of these fields. */
public final class Panel {
  /** A named value, which may lead somewhere. */
  public record Fact(String label, String value, @Nullable String href) {}

  /** Words, with any text to copy beneath them. */
  public record Remedy(String heading, String text, @Nullable String code) {}

  /** A piece of highlighted SQL. */
  public record Piece(String kind, String text) {}

  public final String id;
  public final String title;
  public boolean half;

  /** Whether its remedies stay closed until the reader opens them. */
  public boolean folded;

  public List<Page.Link> tabs = List.of();
  public @Nullable String intro;
  public List<Fact> facts = List.of();
  public List<String> points = List.of();
  public List<Remedy> remedies = List.of();
  public List<Piece> sql = List.of();
  public boolean upload;
  public Form.@Nullable Input editor;
  public List<Form> forms = List.of();

  /** As JSON for the browser to draw; the grid is then the table behind it. */
  public @Nullable String chart;

  public @Nullable Grid grid;
  public List<Page.Link> links = List.of();
  public @Nullable String csvHref;

  @Nullable DataTable data;

  /** What its download is named for, if that is more than its id and the page's period. */
  @Nullable String subject;

  public Panel(String id, String title) {
    this.id = id;
    this.title = title;
  }

  /** Whether it has a form that only an admin may send. */
  public boolean changes() {
    return upload || forms.stream().anyMatch(Form::changes);
  }

  Panel about(String what) {
    subject = what;
    return this;
  }

  Panel halfWidth() {
    half = true;
    return this;
  }

  Panel withTabs(List<Page.Link> choices) {
    tabs = choices;
    return this;
  }

  public Panel withIntro(@Nullable String text) {
    intro = text;
    return this;
  }

  Panel withFacts(List<Fact> values) {
    facts = values;
    return this;
  }

  Panel withPoints(List<String> values) {
    points = values;
    return this;
  }

  public Panel withRemedies(List<Remedy> values) {
    remedies = values;
    return this;
  }

  public Panel withLinks(List<Page.Link> values) {
    links = values;
    return this;
  }

  /** Shows the rows, or if there are none, says why. */
  Panel rows(PageRequest request, GridBuilder<?> listing, String ifEmpty) {
    data = listing.table();
    if (data.rows().isEmpty()) {
      intro = ifEmpty;
    } else if (!request.wantsCsv()) {
      grid = listing.grid(request.formats());
      csvHref = request.url().with("csv", id).href();
    }
    return this;
  }

  /** For rows that the page's address alone would not bring back. */
  Panel withoutCsv() {
    csvHref = null;
    return this;
  }

  Panel withSql(String text) {
    SqlText parsed = SqlText.of(text);
    List<Piece> pieces = new ArrayList<>();
    int copied = 0;
    for (Token token : parsed.tokens()) {
      String kind =
          switch (token.kind()) {
            case COMMENT -> "comment";
            case STRING, NUMBER, PARAMETER -> "literal";
            case TABLE -> "table";
            case WORD -> parsed.isKeyword(token) ? "keyword" : "";
            case QUOTED, SYMBOL -> "";
          };
      if (!kind.isEmpty() && token.start() >= copied) {
        pieces.add(new Piece("", text.substring(copied, token.start())));
        pieces.add(new Piece(kind, token.text(text)));
        copied = token.end();
      }
    }
    pieces.add(new Piece("", text.substring(copied)));
    sql = pieces;
    return this;
  }
}
