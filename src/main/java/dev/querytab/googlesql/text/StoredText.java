package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;

/** A stored query text, whole or masked, inspected to migrate or match its fingerprint. */
public final class StoredText {
  private final SqlText parsed;
  private final Tokens text;

  public StoredText(String stored) {
    this.parsed = SqlText.of(stored);
    this.text = parsed.code();
  }

  /** Masking removes ordinals and embedded SQL, so this may differ from its runs' fingerprint. */
  public Fingerprint fingerprintOnceMasked() {
    return Fingerprint.of(
        Normalizer.normalize(SqlText.of(Masker.literals(parsed).toString()).code()));
  }

  public boolean misquoted() {
    return parsed.misquoted();
  }

  public boolean mayHaveLostOrdinals() {
    boolean afterBy = false;
    for (int index = 0; index < text.size(); index++) {
      afterBy |= text.isWord(index, "BY");
      if (afterBy && text.isWord(index, "?")) {
        return true;
      }
    }
    return false;
  }

  public boolean showsLiterals() {
    for (int index = 0; index < text.size(); index++) {
      if (text.kind(index) == Kind.NUMBER
          || (text.kind(index) == Kind.STRING
              && !parsed.misquoted()
              && !text.text(index).equals("'?'"))) {
        return true;
      }
    }
    return false;
  }

  /** Whether masking removed SQL that the text held in strings. */
  public boolean lostEmbeddedSql() {
    return EmbeddedSql.mayBeIn(text) && text.sql().contains("'?'");
  }

  /** Whether the text shows that release 0.2.0 gave it a fingerprint other than this one. */
  public boolean changedForm(Fingerprint current) {
    return parsed.misquoted()
        || parsed.tokens().stream().anyMatch(token -> text.sql().startsWith("//", token.start()))
        || (EmbeddedSql.mayBeIn(text) && !lostEmbeddedSql())
        || !current.equals(Fingerprint.of(Normalizer.withGeneratedNames(text)));
  }
}
