package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the uses of BigQuery ML and AI functions that affect a query's price. */
final class ModelUse {
  private static final Pattern QUOTED_TYPE = Pattern.compile("['\"]+([A-Za-z_]{1,40})['\"]+");

  /** Those that call another service, besides GENERATE ones. Forecasts and COUNT_TOKENS do not. */
  private static final Set<String> REMOTE_FUNCTIONS =
      Set.of(
          "AI.AGG",
          "AI.CLASSIFY",
          "AI.EMBED",
          "AI.IF",
          "AI.SCORE",
          "AI.SEARCH",
          "AI.SIMILARITY",
          "ML.ANNOTATE_IMAGE",
          "ML.PROCESS_DOCUMENT",
          "ML.TRANSCRIBE",
          "ML.TRANSLATE",
          "ML.UNDERSTAND_TEXT");

  private ModelUse() {}

  /** The type of the first model that the text creates. */
  static @Nullable String type(Tokens text) {
    if (!text.has("MODEL")) {
      return null;
    }
    boolean creating = false;
    for (int index = 0; index < text.size(); index++) {
      if (createsModel(text, index)) {
        creating = true;
      } else if (text.is(index, ';')) {
        creating = false;
      } else if (creating && text.isWord(index, "REMOTE") && text.isWord(index + 1, "WITH")) {
        return "REMOTE";
      } else if (creating && text.isWord(index, "MODEL_TYPE") && text.is(index + 1, '=')) {
        Matcher type = QUOTED_TYPE.matcher(text.text(index + 2));
        return type.matches() ? type.group(1).toUpperCase(Locale.ROOT) : null;
      }
    }
    return null;
  }

  private static boolean createsModel(Tokens text, int index) {
    return text.isWord(index, "MODEL")
        && (text.isWord(index - 1, "CREATE") || text.isWord(index - 1, "REPLACE"));
  }

  static boolean callsRemoteService(Tokens text) {
    for (int index = text.next('(', 0); index < text.size(); index = text.next('(', index + 1)) {
      if (isRemote(text, index) && !runsBuiltIn(text, index)) {
        return true;
      }
    }
    return false;
  }

  /** In a FROM clause the dotted name is one token. */
  private static boolean isRemote(Tokens text, int bracket) {
    if (text.is(bracket - 1, Kind.TABLE)) {
      return isRemote(TableNames.bare(text.text(bracket - 1)).toUpperCase(Locale.ROOT));
    }
    return text.is(bracket - 2, '.')
        && !text.is(bracket - 4, '.')
        && isRemote(
            (text.text(bracket - 3) + "." + text.text(bracket - 1)).toUpperCase(Locale.ROOT));
  }

  private static boolean isRemote(String function) {
    return function.startsWith("AI.GENERATE")
        || function.startsWith("ML.GENERATE_")
        || REMOTE_FUNCTIONS.contains(function);
  }

  /** The argument "model =>" picks an embedding model that runs on BigQuery's slots. */
  private static boolean runsBuiltIn(Tokens text, int bracket) {
    int depth = 1;
    for (int index = bracket + 1; index < text.size() && depth > 0; index++) {
      if (depth == 1 && text.isWord(index, "MODEL") && text.isWord(index + 1, "=>")) {
        return true;
      }
      depth += text.is(index, '(') ? 1 : text.is(index, ')') ? -1 : 0;
    }
    return false;
  }
}
