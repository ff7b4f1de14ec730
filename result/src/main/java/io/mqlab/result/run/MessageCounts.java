package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/**
 * The account of every message in a run, warm-up included.
 *
 * @param failed certainly not written
 * @param indeterminate perhaps written
 * @param received distinct messages delivered, added up over the groups
 * @param lost acknowledged, and never delivered to some group after a complete drain; null while
 *     any are unread
 * @param truncated acknowledged and delivered, but missing from a last read of the log
 * @param unread acknowledged, and not delivered to some group, with no proof that it is lost
 * @param removed acknowledged, and deleted by retention before some group had read it
 * @param duplicated deliveries beyond the first to the same group
 * @param reordered acknowledged, and first delivered after a later message of the same producer and
 *     partition
 * @param corrupted deliveries whose checksum is wrong
 * @param unexpected delivered, though never sent or certainly not written
 */
public record MessageCounts(
    @Nullable Long attempted,
    @Nullable Long acknowledged,
    @Nullable Long failed,
    @Nullable Long indeterminate,
    @Nullable Long received,
    @Nullable Long lost,
    @Nullable Long truncated,
    @Nullable Long unread,
    @Nullable Long removed,
    @Nullable Long duplicated,
    @Nullable Long reordered,
    @Nullable Long corrupted,
    @Nullable Long unexpected) {

  /** For a workload that has no messages. */
  public static final MessageCounts NONE =
      new MessageCounts(
          null, null, null, null, null, null, null, null, null, null, null, null, null);
}
