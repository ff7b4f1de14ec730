package io.mqlab.engine.judge;

import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.measure.Recovery;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Sample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Parts a run's samples into those under a fault or its recovery, and the calm rest. A recovery
 * lasts until the cluster is whole and the producers work again.
 */
final class FaultWindows {
  // A shorter stall can be the machine's own.
  private static final long SURELY_NOTICED_MS = 500;
  static final long SHORTEST_TELLING_MS = 100;

  /** What ended in some samples, and how much of the load's time they cover. */
  record Sends(long acknowledged, long unacknowledged, long refused, long loadMs) {
    static final Sends NONE = new Sends(0, 0, 0, 0);

    Sends plus(Sends other) {
      return new Sends(
          acknowledged + other.acknowledged,
          unacknowledged + other.unacknowledged,
          refused + other.refused,
          loadMs + other.loadMs);
    }
  }

  private final long loadEndMs;
  private final Deque<FaultRecord> toCome;
  private final List<FaultRecord> open = new ArrayList<>();
  private final Set<FaultRecord> noticed = new HashSet<>();
  private final Recovery recovery = new Recovery();
  private Sends calm = Sends.NONE;
  private Sends disturbed = Sends.NONE;
  // Sends that work again, and may yet turn out to have been a lull.
  private Sends recovering = Sends.NONE;
  private long wholeAtMs;

  FaultWindows(RecordedRun run) {
    loadEndMs = run.phases().loadEndMs();
    toCome =
        run.faults().stream()
            .filter(fault -> fault.lengthMs() > 0 || fault.doubt() == null)
            .sorted(Comparator.comparingLong(FaultRecord::startMs))
            .collect(Collectors.toCollection(ArrayDeque::new));
    if (!toCome.isEmpty()) {
      run.series().accept(this::add);
    }
  }

  Sends calm() {
    return calm.plus(recovering);
  }

  Sends disturbed() {
    return disturbed;
  }

  /** The last fault, if sends were still failing or stalled after it when the run ended. */
  Optional<FaultRecord> unrecovered() {
    return recovering.acknowledged() > 0 || disturbed.unacknowledged() == 0
        ? Optional.empty()
        : open.stream().max(Comparator.comparingLong(FaultRecord::endMs));
  }

  /** Whether a client died, met an error or a new leader, or was kept waiting. */
  boolean noticed(FaultRecord fault) {
    return fault.failover() != null || noticed.contains(fault);
  }

  private void add(Sample sample) {
    while (!toCome.isEmpty() && toCome.peek().startMs() < sample.endMs()) {
      FaultRecord fault = toCome.remove();
      open.add(fault);
      wholeAtMs =
          Math.max(wholeAtMs, fault.endMs() + Objects.requireNonNullElse(fault.recoveryMs(), 0L));
    }
    open.stream().filter(fault -> shows(sample, fault)).forEach(noticed::add);
    recovery.add(sample);
    long loadMs = Math.max(0, Math.min(sample.endMs(), loadEndMs) - sample.startMs());
    recovering =
        recovering.plus(
            new Sends(sample.acknowledged(), sample.unacknowledged(), sample.refused(), loadMs));
    if (open.isEmpty() || (sample.startMs() >= wholeAtMs && recovery.holdsSince(wholeAtMs))) {
      calm = calm();
      open.clear();
    } else if (recovery.begunSince(wholeAtMs)) {
      return;
    } else {
      disturbed = disturbed.plus(recovering);
    }
    recovering = Sends.NONE;
  }

  private static boolean shows(Sample sample, FaultRecord fault) {
    Latencies latency = sample.latency();
    double readersWaitMs =
        latency.endToEnd() == null || latency.publish() == null
            ? 0
            : latency.endToEnd().maxMs() - latency.publish().maxMs();
    long telling =
        fault.lengthMs() < SHORTEST_TELLING_MS
            ? SURELY_NOTICED_MS
            : Math.min(fault.lengthMs() / 2, SURELY_NOTICED_MS);
    return sample.unacknowledged() > 0
        || Math.max((double) sample.writeGapMs(), readersWaitMs) >= (double) telling;
  }
}
