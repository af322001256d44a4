package dev.querytab.app.pages;

import dev.querytab.googlesql.text.SqlText;
import dev.querytab.googlesql.text.Token;
import java.util.ArrayList;
import java.util.List;

/** SQL in pieces for highlighting. If masked, it was stored without literals and comments. */
public record SqlListing(List<Piece> pieces, boolean masked) {
  /** A run of text, with its CSS class or an empty one. */
  public record Piece(String kind, String text) {}

  static SqlListing of(PageRequest request, String text) {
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
    return new SqlListing(pieces, !request.session().settings().keepQueryText());
  }
}
