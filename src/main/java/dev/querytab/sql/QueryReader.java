package dev.querytab.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import dev.querytab.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out the facts of query texts. Most texts differ from an earlier one only in literals, so
 * the costly part is remembered under the text's outline: the text without those literals.
 */
public final class QueryReader {
  private static final int REMEMBERED_OUTLINES = 150_000;

  private record Known(
      Fingerprint fingerprint,
      String name,
      @Nullable CacheBlocker cacheBlocker,
      long maskedHash,
      @Nullable String modelType,
      boolean callsRemoteService) {}

  private final Cache<Long, Known> outlines =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_OUTLINES).build();
  private final boolean keepLiterals;

  public QueryReader(boolean keepLiterals) {
    this.keepLiterals = keepLiterals;
  }

  public QueryFacts read(String sql) {
    List<Token> tokens = Lexer.split(sql);
    long outline =
        Hashing.farmHashFingerprint64().hashBytes(outline(sql, tokens).getBytes(UTF_8)).asLong();
    Known known = outlines.get(outline, key -> analyse(sql));

    List<String> comments = new ArrayList<>();
    char[] code = new char[sql.length() + tokens.size()];
    int length = 0;
    for (Token token : tokens) {
      if (token.kind() == Kind.COMMENT) {
        comments.add(token.text(sql));
      } else {
        sql.getChars(token.start(), token.end(), code, length);
        // The character left between tokens keeps "a b" apart from "ab".
        length += token.end() - token.start() + 1;
      }
    }
    long exactHash = Fingerprint.hash(sql);
    return new QueryFacts(
        known.fingerprint(),
        known.name(),
        known.cacheBlocker(),
        exactHash,
        Fingerprint.hash(new String(code, 0, length)),
        () -> keepLiterals ? sql : Masker.query(SqlText.of(sql)),
        keepLiterals ? exactHash : known.maskedHash(),
        comments,
        Inputs.of(sql, tokens),
        known.modelType(),
        known.callsRemoteService());
  }

  private static Known analyse(String sql) {
    SqlText text = SqlText.of(sql);
    QueryShape shape = QueryShape.of(text);
    return new Known(
        shape.fingerprint(),
        shape.name(),
        shape.cacheBlocker(),
        Fingerprint.hash(Masker.query(text)),
        ModelUse.type(text),
        ModelUse.callsRemoteService(text));
  }

  /** Leaves in any literal that might bear on the shape, so equal outlines mean equal shapes. */
  private static String outline(String sql, List<Token> tokens) {
    StringBuilder outline = new StringBuilder(sql.length());
    int copied = 0;
    boolean stringsMatter = false;
    Token previous = new Token(Kind.WORD, 0, 0);
    for (Token token : tokens) {
      Kind kind = token.kind();
      stringsMatter |=
          token.isWord(sql, "IMMEDIATE")
              || token.isWord(sql, "EXTERNAL_QUERY")
              || token.isWord(sql, "MODEL_TYPE");
      if (kind == Kind.COMMENT
          || (kind == Kind.STRING && !stringsMatter)
          || (kind == Kind.NUMBER && !mayLeadNameOrOrdinal(sql, previous))) {
        outline.append(sql.substring(copied, token.start()));
        copied = token.end();
        if (kind == Kind.COMMENT) {
          Masker.comment(sql, token, outline);
        } else {
          outline.append(kind == Kind.STRING ? "\0'" : "\0#");
        }
      }
      previous = kind == Kind.COMMENT ? previous : token;
    }
    return outline.append(sql.substring(copied)).toString();
  }

  private static boolean mayLeadNameOrOrdinal(String sql, Token token) {
    return token.kind() == Kind.SYMBOL
        ? ",-.:$".indexOf(sql.charAt(token.start())) >= 0
        : token.isWord(sql, "BY");
  }
}
