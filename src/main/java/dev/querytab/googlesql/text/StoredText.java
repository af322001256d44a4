package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;

/** A text from the store, where it may be whole or masked, read for its fingerprint. */
public final class StoredText {
  private final SqlText text;

  public StoredText(String stored) {
    this.text = SqlText.of(stored);
  }

  /** Masking takes ordinals and embedded SQL, so this may not be the fingerprint of its runs. */
  public Fingerprint fingerprintOnceMasked() {
    return Fingerprint.of(Normalizer.normalize(SqlText.of(Masker.literals(text))));
  }

  public boolean mistyped() {
    return text.mistyped();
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
              && !text.mistyped()
              && !text.text(index).equals("'?'"))) {
        return true;
      }
    }
    return false;
  }

  /** Whether masking took SQL that it held in strings. */
  public boolean lostEmbeddedSql() {
    return EmbeddedSql.mayBeIn(text) && text.sql().contains("'?'");
  }

  /** Whether what is left of it shows that release 0.2.0 gave it another fingerprint than this. */
  public boolean changedForm(Fingerprint present) {
    return text.mistyped()
        || text.tokens().stream().anyMatch(token -> text.sql().startsWith("//", token.start()))
        || (EmbeddedSql.mayBeIn(text) && !lostEmbeddedSql())
        || !present.equals(Fingerprint.of(Normalizer.withGeneratedNames(text)));
  }
}
