package io.mqlab.result.run;

import org.jspecify.annotations.Nullable;

/**
 * A backlog that was built with no consumers, and then read.
 *
 * @param drainMs from the start of the consumers until they had caught up; null if they never did
 * @param drainPerSecond what each group read meanwhile, new messages included
 */
public record BacklogResult(
    long bytes,
    long messages,
    long builtAtMs,
    @Nullable Long drainMs,
    @Nullable Double drainPerSecond) {}
