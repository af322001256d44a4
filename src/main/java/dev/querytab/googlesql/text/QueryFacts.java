package dev.querytab.googlesql.text;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is derived from one query text before its literals and comments are dropped.
 *
 * @param exactHash of the whole text, by which BigQuery's cache matches queries
 * @param codeHash of the text without comments and spacing
 * @param keptText the text as it will be stored; lazy, since the store often has it already
 * @param comments unmasked, to detect the tool that ran the query; not stored
 * @param modelType of a CREATE MODEL, in upper case; REMOTE for a remote model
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
    LiteralFacts literals,
    @Nullable String modelType,
    boolean callsRemoteService,
    boolean namesMasked,
    @Nullable Long hourHash) {}
