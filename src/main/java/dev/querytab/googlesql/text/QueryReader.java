package dev.querytab.googlesql.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import dev.querytab.googlesql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Derives {@link QueryFacts} from query texts. Most texts differ from an earlier one only in
 * literals, so the costly part is cached by the text's outline: the text without those literals.
 */
public final class QueryReader {
  private static final int MAX_CACHED_OUTLINES = 150_000;

  private record Analysis(
      Fingerprint fingerprint,
      String name,
      @Nullable CacheBlocker cacheBlocker,
      long maskedHash,
      @Nullable String modelType,
      boolean callsRemoteService) {}

  private final Cache<Long, Analysis> outlines =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED_OUTLINES).build();
  private final boolean keepLiterals;

  public QueryReader(boolean keepLiterals) {
    this.keepLiterals = keepLiterals;
  }

  public QueryFacts read(String sql) {
    return read(sql, false);
  }

  /** For a text that BigQuery refused ({@link ErrorRedactor#textRefused}), names are masked too. */
  public QueryFacts read(String sql, boolean refused) {
    boolean namesMasked = refused && !keepLiterals;
    List<Token> tokens = Lexer.splitEitherDialect(sql);
    AtomicReference<@Nullable String> masked = new AtomicReference<>();
    Analysis analysis =
        namesMasked
            ? analyse(sql, true, masked::set)
            : outlines.get(outlineHash(sql, tokens), key -> analyse(sql, false, masked::set));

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
        analysis.fingerprint(),
        analysis.name(),
        analysis.cacheBlocker(),
        exactHash,
        Fingerprint.hash(new String(code, 0, length)),
        () ->
            keepLiterals
                ? sql
                : requireNonNullElseGet(masked.get(), () -> masked(SqlText.of(sql), namesMasked)),
        keepLiterals ? exactHash : analysis.maskedHash(),
        comments,
        LiteralFacts.of(sql, tokens),
        analysis.modelType(),
        analysis.callsRemoteService(),
        namesMasked,
        HourHash.of(sql, tokens));
  }

  private static String masked(SqlText text, boolean names) {
    return names ? Masker.literalsAndNames(text) : Masker.literals(text);
  }

  /** The masked text goes to the consumer, not the cache, since it is stored only once. */
  private static Analysis analyse(String sql, boolean namesMasked, Consumer<String> maskedText) {
    SqlText text = SqlText.of(sql);
    String masked = masked(text, namesMasked);
    maskedText.accept(masked);
    SqlText shown = namesMasked ? SqlText.of(masked) : text;
    return new Analysis(
        Fingerprint.of(Normalizer.normalize(text)),
        QueryName.of(shown),
        CacheBlocker.find(shown),
        Fingerprint.hash(masked),
        ModelUse.type(text),
        ModelUse.callsRemoteService(text));
  }

  /** Keeps any literal that could affect the analysis, so equal outlines give equal results. */
  private static long outlineHash(String sql, List<Token> tokens) {
    StringBuilder outline = new StringBuilder(sql.length());
    int copied = 0;
    boolean stringsMatter = tokens.stream().anyMatch(token -> makesStringsSignificant(sql, token));
    Token previous = new Token(Kind.WORD, 0, 0);
    for (Token token : tokens) {
      Kind kind = token.kind();
      if (kind == Kind.COMMENT
          || (kind == Kind.STRING
              && !stringsMatter
              && (token.end() < sql.length() || Lexer.isClosed(sql, token)))
          || (kind == Kind.NUMBER && !mayPrecedeNameOrOrdinal(sql, previous))) {
        outline.append(sql.substring(copied, token.start()));
        copied = token.end();
        outline.append(kind == Kind.COMMENT ? "\0-" : kind == Kind.STRING ? "\0'" : "\0#");
      }
      previous = kind == Kind.COMMENT ? previous : token;
    }
    outline.append(sql.substring(copied));
    return Hashing.farmHashFingerprint64().hashBytes(outline.toString().getBytes(UTF_8)).asLong();
  }

  private static boolean makesStringsSignificant(String sql, Token token) {
    return token.isWord(sql, "IMMEDIATE")
        || token.isWord(sql, "EXTERNAL_QUERY")
        || token.isWord(sql, "MODEL_TYPE");
  }

  private static boolean mayPrecedeNameOrOrdinal(String sql, Token token) {
    return token.kind() == Kind.SYMBOL
        ? ",-.:$".indexOf(sql.charAt(token.start())) >= 0
        : token.isWord(sql, "BY");
  }
}
