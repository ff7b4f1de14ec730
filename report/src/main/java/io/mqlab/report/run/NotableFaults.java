package io.mqlab.report.run;

import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Chooses the faults to list when a long run has too many. */
final class NotableFaults {
  static final String RULE = "those with losses, doubts or the longest outages";

  /** A fault and its place in the run, from 1. */
  record Numbered(int number, FaultRecord fault) {}

  private NotableFaults() {}

  /** At most {@code limit} faults, in the order in which they struck. */
  static List<Numbered> of(RunResult result, int limit) {
    List<FaultRecord> faults = result.faults();
    TreeMap<Long, FaultRecord> byStart = new TreeMap<>();
    faults.forEach(fault -> byStart.put(fault.startMs(), fault));
    TreeSet<Long> startsBeforeLoss = new TreeSet<>();
    result.losses().stream()
        .map(loss -> byStart.floorKey(loss.endMs()))
        .filter(Objects::nonNull)
        .forEach(startsBeforeLoss::add);
    Comparator<FaultRecord> mildestFirst =
        Comparator.comparing((FaultRecord fault) -> startsBeforeLoss.contains(fault.startMs()))
            .thenComparing(fault -> fault.doubt() != null)
            .thenComparing(fault -> Objects.requireNonNullElse(fault.writeOutageMs(), 0L));
    return IntStream.range(0, faults.size())
        .mapToObj(index -> new Numbered(index + 1, faults.get(index)))
        .sorted(Comparator.comparing(Numbered::fault, mildestFirst.reversed()))
        .limit(limit)
        .sorted(Comparator.comparingInt(Numbered::number))
        .toList();
  }
}
