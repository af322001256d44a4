package dev.querytab.sql;

import java.util.List;

/**
 * All that we keep of one query text, worked out while its literals and comments are at hand.
 *
 * @param exactHash of the whole text, which is what BigQuery's cache goes by
 * @param codeHash of the text without comments and spacing
 * @param keptText the text as it will be stored
 * @param comments unmasked, for telling the tool; not stored
 */
public record QueryFacts(
    QueryShape shape,
    long exactHash,
    long codeHash,
    String keptText,
    long keptTextHash,
    List<String> comments) {}
