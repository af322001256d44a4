package dev.querytab.googlesql.text;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that we keep of one query text, worked out while its literals and comments are at hand.
 *
 * @param exactHash of the whole text, which is what BigQuery's cache goes by
 * @param codeHash of the text without comments and spacing
 * @param keptText the text as it will be stored, made only if the store does not have it yet
 * @param comments unmasked, for telling the tool; not stored
 * @param modelType of a CREATE MODEL, in capitals; REMOTE for a remote model
 * @param callsRemoteService whether it calls an AI or ML function that another service bills
 * @param namesMasked whether the kept text, and so the name, lacks names as well as literals
 * @param hourHash of the literals, with timestamps cut to the hour; null if it spells out none
 */
public record QueryFacts(
    Fingerprint fingerprint,
    String name,
    @Nullable CacheBlocker cacheBlocker,
    long exactHash,
    long codeHash,
    Supplier<String> keptText,
    long keptTextHash,
    List<String> comments,
    LiteralFacts inputs,
    @Nullable String modelType,
    boolean callsRemoteService,
    boolean namesMasked,
    @Nullable Long hourHash) {}
