package io.mqlab.result.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a side's runs fared under faults. Those that failed count here, as they do in no figure of
 * speed. A count is absent if no run has it.
 *
 * @param lossUnknown the runs that could not tell whether they lost messages
 * @param outagesMs one for each fault that has one, shortest first
 * @param recoveriesMs the same
 * @param unrecovered the faults after which the cluster was not seen whole again
 */
public record Safety(
    @Nullable Long acknowledged,
    @Nullable Long lost,
    int lossUnknown,
    @Nullable Long erased,
    @Nullable Long duplicated,
    int faults,
    List<Long> outagesMs,
    List<Long> recoveriesMs,
    int unrecovered) {}
