package dev.querytab.store.names;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.querytab.store.Sql;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Keeps a later file from bringing back the address of someone who was erased. */
final class ForgottenPeople {
  private static final Pattern ADDRESS = Pattern.compile("\\w[\\w.+'-]*@[\\w-]+(?:\\.[\\w-]+)+");

  private final Map<String, String> aliasByHash = new HashMap<>();

  ForgottenPeople(Handle handle) {
    Sql.forEachRow(
        handle,
        "SELECT address_hash, alias FROM forgotten",
        row -> aliasByHash.put(requireNonNull(row.text(0)), requireNonNull(row.text(1))));
  }

  /** The text with their aliases in place of their addresses. */
  @Nullable String removeFrom(@Nullable String text) {
    if (text == null || aliasByHash.isEmpty()) {
      return text;
    }
    return ADDRESS
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(requireNonNullElse(alias(found.group()), found.group())));
  }

  /** Null unless the text is the address of one of them. */
  @Nullable String alias(@Nullable String address) {
    return address == null
        ? null
        : aliasByHash.get(
            Hashing.sha256().hashString(address.toLowerCase(Locale.ROOT), UTF_8).toString());
  }
}
