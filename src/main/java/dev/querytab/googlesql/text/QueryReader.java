package dev.querytab.googlesql.text;

import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
    Tokens tokens = Lexer.splitEitherDialect(sql);
    TextBuilder scratch = new TextBuilder(tokens);
    List<String> comments = new ArrayList<>();
    for (int index = 0; index < tokens.size(); index++) {
      if (tokens.is(index, Kind.COMMENT)) {
        comments.add(tokens.text(index));
      } else {
        scratch.copy(tokens.start(index), tokens.end(index));
        // This keeps "a b" apart from "ab".
        scratch.append('\0');
      }
    }
    long codeHash = scratch.hash();
    long exactHash = tokens.characters().hash();
    LiteralFacts literals = LiteralFacts.of(tokens);
    Long hourHash = HourHash.of(tokens);

    // Last, because it changes the tokens.
    AtomicReference<@Nullable String> masked = new AtomicReference<>();
    Analysis analysis =
        namesMasked
            ? analyse(tokens, true, masked::set)
            : outlines.get(
                outlineHash(tokens, scratch), key -> analyse(tokens, false, masked::set));
    return new QueryFacts(
        analysis.fingerprint(),
        analysis.name(),
        analysis.cacheBlocker(),
        exactHash,
        codeHash,
        () ->
            keepLiterals
                ? sql
                : requireNonNullElseGet(
                    masked.get(), () -> Masker.literals(SqlText.of(sql)).toString()),
        keepLiterals ? exactHash : analysis.maskedHash(),
        comments,
        literals,
        analysis.modelType(),
        analysis.callsRemoteService(),
        namesMasked,
        hourHash);
  }

  /** The masked text goes to the consumer, not the cache, since it is stored only once. */
  private static Analysis analyse(Tokens tokens, boolean namesMasked, Consumer<String> maskedText) {
    SqlText parsed = new SqlText(tokens);
    Tokens text = parsed.code();
    TextBuilder masked = namesMasked ? Masker.literalsAndNames(parsed) : Masker.literals(parsed);
    maskedText.accept(masked.toString());
    Tokens shown = namesMasked ? SqlText.of(masked.toString()).code() : text;
    return new Analysis(
        Fingerprint.of(Normalizer.normalize(text)),
        QueryName.of(shown),
        CacheBlocker.find(shown),
        masked.hash(),
        ModelUse.type(text),
        ModelUse.callsRemoteService(text));
  }

  /** Keeps any literal that could affect the analysis, so equal outlines give equal results. */
  private static long outlineHash(Tokens tokens, TextBuilder outline) {
    outline.truncate(0);
    int copied = 0;
    int length = tokens.sql().length();
    boolean stringsMatter = EmbeddedSql.mayBeIn(tokens) || tokens.has("MODEL_TYPE");
    for (int index = tokens.nextRare(0);
        index < tokens.size();
        index = tokens.nextRare(index + 1)) {
      Kind kind = tokens.kind(index);
      if (kind == Kind.COMMENT
          || (kind == Kind.STRING
              && !stringsMatter
              && (tokens.end(index) < length || Lexer.isClosed(tokens.sql(), tokens.get(index))))
          || (kind == Kind.NUMBER && !mayBeNameOrOrdinal(tokens, index))) {
        outline.copy(copied, tokens.start(index));
        copied = tokens.end(index);
        outline.append('\0');
        outline.append(kind == Kind.COMMENT ? '-' : kind == Kind.STRING ? '\'' : '#');
      }
    }
    outline.copy(copied, length);
    return outline.quickHash();
  }

  private static boolean mayBeNameOrOrdinal(Tokens tokens, int number) {
    int index = number - 1;
    while (index >= 0 && tokens.is(index, Kind.COMMENT)) {
      index--;
    }
    return ",-.:$".indexOf(tokens.symbol(index)) >= 0 || tokens.isWord(index, "BY");
  }
}
